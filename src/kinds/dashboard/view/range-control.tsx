// The control for a column of numbers or dates: a from and a to, and for dates some ranges to pick.
import type { VNode } from 'preact';
import { useId, useState } from 'preact/hooks';
import type { Column } from '../../table/view/columns.ts';
import type { Range } from '../types.ts';
import { type Ends, readEnds } from './choice.ts';

interface RangeControlProps {
  column: Column;
  range: Range | undefined;
  chosen: Ends;
  choose(ends: Ends | null): void;
}

export function RangeControl({ column, range, chosen, choose }: RangeControlProps): VNode {
  const id = useId();
  // What is being typed, or could not be read. It gives way when the choice changes, as by Clear.
  const [draft, setDraft] = useState<{ ends: Ends; over: string; fault?: string | undefined }>();
  const over = JSON.stringify(chosen);
  const { ends, fault } = draft?.over === over ? draft : { ends: chosen, fault: undefined };
  const isDate = chosen.type === 'date';

  function apply(next: Ends): void {
    const { fault, filters } = readEnds(next, column);
    setDraft(fault ? { ends: next, over, fault } : undefined);
    if (!fault) choose(filters.length > 0 ? next : null);
  }

  const [least, most] = (range?.ends ?? []).map((end) => (typeof end === 'number' ? column.writeFigure(end) : end));
  const field = (key: 'from' | 'to', label: string): VNode => (
    <label class="hint">
      {label}
      <input
        class="input"
        type={(isDate ? 'date' : 'text') as 'text'}
        value={ends[key]}
        maxLength={40}
        max={isDate ? '9999-12-31' : undefined}
        aria-describedby={id}
        aria-invalid={fault !== undefined}
        onInput={({ currentTarget: { value } }) => setDraft({ ends: { ...ends, [key]: value }, over, fault })}
        // A date field reports each digit of a year that is being typed.
        onChange={({ currentTarget: { value } }) =>
          (isDate && value.startsWith('0')) || apply({ ...ends, [key]: value })
        }
      />
    </label>
  );
  const zone = column.type === 'datetime' && column.zone ? `, in ${column.zone}` : '';
  return (
    <>
      <div class="filter-ends">
        {field('from', 'From')}
        {field('to', 'To')}
      </div>
      <p id={id} class="hint" role="status" data-fault={fault !== undefined}>
        {fault ??
          [least && `The data runs from ${least} to ${most}${zone}.`, ...readEnds(chosen, column).notes].join(' ')}
      </p>
      {range && range.presets.length > 0 && (
        <div class="row">
          {range.presets.map(({ label, from, to }) => {
            const isChosen = from === chosen.from && to === chosen.to;
            return (
              <button
                key={label}
                type="button"
                class="button"
                aria-pressed={isChosen}
                title={`${from} to ${to}`}
                onClick={() => apply({ type: 'date', ...(isChosen ? { from: '', to: '' } : { from, to }) })}
              >
                {label}
              </button>
            );
          })}
        </div>
      )}
    </>
  );
}
