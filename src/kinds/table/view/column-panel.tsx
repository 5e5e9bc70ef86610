import type { VNode } from 'preact';
import { isTemporal } from '../../../data/column-info.ts';
import { Problem } from '../../../ui/components.tsx';
import type { Choices } from './choices.ts';
import { ColumnDistribution } from './column-distribution.tsx';
import type { Column } from './columns.ts';
import type { Source } from './source.ts';
import type { Choosing } from './use-choices.ts';

interface ColumnPanelProps {
  column: Column;
  source: Source;
  choosing: Choosing;
  canHide: boolean;
  onDone(): void;
}

/** What a column's header opens. */
export function ColumnPanel({ column, source, choosing, canHide, onDone }: ColumnPanelProps): VNode {
  const { choices, change, askedNow } = choosing;
  const { index } = column;
  const { query, problem } = askedNow({ picked: { ...choices.picked, [index]: undefined } });
  const button = (label: string, next: Partial<Choices>): VNode => (
    <button
      type="button"
      class="button"
      onClick={() => {
        change(next);
        onDone();
      }}
    >
      {label}
    </button>
  );
  return (
    <>
      {query ? (
        <ColumnDistribution
          column={column}
          source={source}
          among={query}
          picked={choices.picked[index]}
          onPick={(picked) => change({ picked: { ...choices.picked, [index]: picked } })}
        />
      ) : (
        <Problem message={problem} />
      )}
      <div class="row">
        {button('Group by this', { grouping: { column: index, unit: isTemporal(column) ? 'month' : undefined } })}
        {canHide && button('Hide column', { hidden: new Set([...choices.hidden, index]) })}
      </div>
    </>
  );
}
