// The panels that open over the grid: one about a column, one to choose columns, and one to choose figures.
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { isTemporal } from '../../../data/column-info.ts';
import { CLOSE_ICON, IconButton, Problem, useBatches } from '../../../ui/components.tsx';
import { FIGURE_NAMES } from '../figure-names.ts';
import { type Choices, type Choosing, withPicked } from './choices.ts';
import { type Column, columnWithId, titleOf } from './columns.ts';
import { ColumnDistribution } from './distribution.tsx';
import { allows, type ChosenFigure, figureName, MAX_FIGURES } from './figures.ts';
import type { PageSource } from './source.ts';
import { Chip } from './toolbar.tsx';

const BATCH = 100;
const OPERATORS = Object.keys(FIGURE_NAMES) as ChosenFigure['op'][];

interface PanelProps {
  title: string;
  /** Where it would like to start, in pixels. It stays inside the frame. */
  left: number;
  top: number;
  /** `byKey` is false when the person has pressed on something else, which then has the focus. */
  onClose(byKey: boolean): void;
  children: ComponentChildren;
}

/** It lies over the grid but takes part in the layout, since the frame would cut off what floats past a short table. */
export function Panel({ title, left, top, onClose, children }: PanelProps): VNode {
  const panel = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => panel.current?.focus({ preventScroll: true }), []);
  useEffect(() => {
    // A button that opens a panel closes it too, so it is left to do that itself.
    const onClick = (event: MouseEvent): void => {
      const isOpener = (event.target as Element).closest?.('[aria-haspopup="dialog"]');
      if (!isOpener && !event.composedPath().includes(panel.current as Element)) onClose(false);
    };
    document.addEventListener('click', onClick);
    return () => document.removeEventListener('click', onClick);
  });
  return (
    <div
      ref={panel}
      class="stack table-panel"
      role="dialog"
      aria-label={title}
      tabIndex={-1}
      style={{ '--left': `${left}px`, '--top': `${top}px` }}
      onKeyDown={({ key }) => key === 'Escape' && onClose(true)}
    >
      <div class="toolbar">
        <strong class="two-lines" dir="auto">
          {title}
        </strong>
        <IconButton label="Close" path={CLOSE_ICON} onClick={() => onClose(true)} />
      </div>
      {children}
    </div>
  );
}

interface ColumnPanelProps {
  column: Column;
  source: PageSource;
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

interface FigureListProps {
  /** Those that a figure may be of. */
  columns: Column[];
  figures: ChosenFigure[];
  onChange(figures: ChosenFigure[]): void;
}

/** Adds figures to the groups, and removes them: the person chooses a column, and ticks what it allows. */
export function FigureList({ columns, figures, onChange }: FigureListProps): VNode {
  const [chosen, choose] = useState<string>();
  const chooser = useRef<HTMLSelectElement>(null);
  const column = columnWithId(columns, chosen) ?? likeliest(columns);
  const isFull = figures.length >= MAX_FIGURES;
  const remove = (figure: ChosenFigure): void => onChange(figures.filter((each) => each !== figure));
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
        {OPERATORS.filter((op) => allows(column, op)).map((op) => {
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
