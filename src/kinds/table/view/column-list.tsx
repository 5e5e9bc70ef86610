import type { VNode } from 'preact';
import { useBatches } from '../../../ui/show-more.tsx';
import { type Column, titleOf } from './columns.ts';

const BATCH = 100;

interface ColumnListProps {
  /** All that the author lets the person see. */
  columns: Column[];
  hidden: ReadonlySet<number>;
  onChange(hidden: ReadonlySet<number>): void;
}

export function ColumnList({ columns, hidden, onChange }: ColumnListProps): VNode {
  const [listed, more] = useBatches(columns, BATCH);
  const isLastOne = hidden.size === columns.length - 1;
  const toggle = (index: number): void =>
    onChange(new Set(hidden.has(index) ? [...hidden].filter((each) => each !== index) : [...hidden, index]));
  return (
    <>
      <div class="table-column-list">
        {listed.map((column) => (
          <label key={column.index}>
            <input
              type="checkbox"
              checked={!hidden.has(column.index)}
              disabled={isLastOne && !hidden.has(column.index)}
              onChange={() => toggle(column.index)}
            />
            <bdi>{titleOf(column)}</bdi>
          </label>
        ))}
        {more}
      </div>
      <div class="row">
        <button type="button" class="button" aria-disabled={hidden.size === 0} onClick={() => onChange(new Set())}>
          Show all
        </button>
      </div>
    </>
  );
}
