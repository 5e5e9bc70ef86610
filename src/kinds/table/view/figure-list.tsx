import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { type AggregateOperator, canAggregate } from '../../../data/query.ts';
import { Chip } from './chips.tsx';
import { type Column, columnWithId, titleOf } from './columns.ts';
import { FIGURE_NAMES, type Figure, figureName, MAX_FIGURES } from './figures.ts';

const OPERATORS = Object.keys(FIGURE_NAMES) as AggregateOperator[];

interface FigureListProps {
  /** Those that a figure may be of. */
  columns: Column[];
  figures: Figure[];
  onChange(figures: Figure[]): void;
}

/** Adds figures to the groups, and removes them: the person chooses a column, and ticks what it allows. */
export function FigureList({ columns, figures, onChange }: FigureListProps): VNode {
  const [chosen, choose] = useState<string>();
  const chooser = useRef<HTMLSelectElement>(null);
  const column = columnWithId(columns, chosen) ?? likeliest(columns);
  const isFull = figures.length >= MAX_FIGURES;
  const remove = (figure: Figure): void => onChange(figures.filter((each) => each !== figure));
  return (
    <>
      <select
        ref={chooser}
        class="input"
        aria-label="Column"
        value={column.id}
        onChange={({ currentTarget }) => choose(currentTarget.value)}
      >
        {columns.map((each) => (
          <option key={each.id} value={each.id}>
            {titleOf(each)}
          </option>
        ))}
      </select>
      <fieldset class="table-column-list table-operators" aria-label={`Figures of ${titleOf(column)}`}>
        {OPERATORS.filter((op) => canAggregate(op, column)).map((op) => {
          const figure = figures.find((each) => each.op === op && each.column === column.id);
          return (
            <label key={op}>
              <input
                type="checkbox"
                checked={figure !== undefined}
                disabled={isFull && !figure}
                onChange={() => (figure ? remove(figure) : onChange([...figures, { op, column: column.id }]))}
              />
              {FIGURE_NAMES[op]}
            </label>
          );
        })}
      </fieldset>
      {isFull && <p class="hint">Groups can have at most {MAX_FIGURES} figures.</p>}
      {figures.length > 0 && (
        <div class="row">
          {figures.map((figure) => (
            <Chip
              key={`${figure.op} ${figure.column}`}
              text={figureName(figure.op, columnWithId(columns, figure.column) as Column)}
              onRemove={() => {
                remove(figure);
                chooser.current?.focus();
              }}
            />
          ))}
        </div>
      )}
    </>
  );
}

/** The column to offer first. Whole numbers may be years or ids, so one with a fraction, a unit or a format is better. */
function likeliest(columns: Column[]): Column {
  const numbers = columns.filter(({ type }) => type === 'number');
  return (numbers.find(({ decimals, unit, format }) => decimals || unit || format) ??
    numbers[0] ??
    columns[0]) as Column;
}
