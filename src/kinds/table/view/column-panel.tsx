import type { VNode } from 'preact';
import { isTemporal } from '../../../data/column-info.ts';
import { Problem } from '../../../ui/components.tsx';
import { type Choices, withPicked } from './choices.ts';
import { ColumnDistribution } from './column-distribution.tsx';
import type { Column } from './columns.ts';
import type { Source } from './source.ts';
import type { Choosing } from './use-choices.ts';

interface ColumnPanelProps {
  column: Column;
  source: Source;
  choosing: Choosing;
  onDone(): void;
}

/** What a column's header opens. */
export function ColumnPanel({ column, source, choosing, onDone }: ColumnPanelProps): VNode {
  const { choices, change, drawn, askedNow } = choosing;
  const { id } = column;
  const { query, problem } = askedNow(withPicked(choices, column));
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
          picked={choices.picked[id]}
          onPick={(picked) => change(withPicked(choices, column, picked))}
        />
      ) : (
        <Problem message={problem} />
      )}
      <div class="row">
        {button('Group by this', { grouping: { column: id, unit: isTemporal(column) ? 'month' : undefined } })}
        {drawn.length > 1 && button('Hide column', { hidden: [...choices.hidden, id] })}
      </div>
    </>
  );
}
