import type { VNode } from 'preact';
import { useBatches } from '../../../ui/show-more.tsx';
import { type Column, titleOf } from './columns.ts';

const BATCH = 100;

interface ColumnListProps {
  /** All that the author lets the person see. */
  columns: Column[];
  drawn: Column[];
  onChange(hidden: string[]): void;
}

export function ColumnList({ columns, drawn, onChange }: ColumnListProps): VNode {
  const [listed, more] = useBatches(columns, BATCH);
  const isDrawn = new Set(drawn);
  const hidden = columns.filter((column) => !isDrawn.has(column)).map(({ id }) => id);
  const toggle = ({ id }: Column): void =>
    onChange(hidden.includes(id) ? hidden.filter((each) => each !== id) : [...hidden, id]);
  return (
    <>
      <div class="table-column-list">
        {listed.map((column) => (
          <label key={column.id}>
            <input
              type="checkbox"
              checked={isDrawn.has(column)}
              disabled={drawn.length === 1 && isDrawn.has(column)}
              onChange={() => toggle(column)}
            />
            <bdi>{titleOf(column)}</bdi>
          </label>
        ))}
        {more}
      </div>
      <div class="row">
        <button type="button" class="button" aria-disabled={hidden.length === 0} onClick={() => onChange([])}>
          Show all
        </button>
      </div>
    </>
  );
}
