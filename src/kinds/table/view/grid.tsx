// biome-ignore-all lint/a11y/useSemanticElements: a table element cannot hold rows that are placed by hand.
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid keeps the focus, and names its active cell.

import type { VNode } from 'preact';
import { useEffect, useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Sort } from '../../../data/query.ts';
import { Icon } from '../../../ui/components.tsx';
import type { Picks } from '../../../ui/use-selection.tsx';
import { useVirtual } from '../../../ui/use-virtual.ts';
import { shownCell } from '../types.ts';
import { type Column, columnsInView } from './columns.ts';
import { type Cell, movedBy } from './grid-keys.ts';
import type { Rows } from './use-rows.ts';

const ROW_HEIGHT = 32;
const SORT_ICONS = { ascending: 'M8 12.5v-9M4.5 7 8 3.5 11.5 7', descending: 'M8 3.5v9M4.5 9 8 12.5 11.5 9' };

interface GridProps {
  label: string;
  columns: Column[];
  rows: Rows;
  picks: Picks;
  /** Draws a column's filter, while filters are open. */
  filter: ((column: Column) => VNode) | undefined;
  onSort(column: number): void;
  /** Toggles a row, or selects from the last toggled to it. */
  onPick(row: number, extend: boolean): void;
  /** `clipped` says that the cell does not show all of its text. */
  onActive(cell: Cell, clipped: boolean): void;
}

/** Focus stays on the grid and names the active cell, which may scroll out of the document. */
export function Grid({ label, columns, rows, picks, filter, onSort, onPick, onActive }: GridProps): VNode {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const { shown } = rows;
  const total = shown.total ?? 0;
  const headerRows = filter ? 2 : 1;
  const virtual = useVirtual(scroller, total, ROW_HEIGHT, headerRows * ROW_HEIGHT);
  const [active, setActive] = useState<Cell>({ row: -1, column: 0 });
  const drawn = columnsInView(columns, virtual.left, virtual.width);
  const last = columns.at(-1) as Column;
  const cellId = (row: number, column: number): string => `${id}-${row + 1}-${column}`;
  const activeIsDrawn =
    (active.row < 0 || virtual.indexes.includes(active.row)) && drawn.some(({ index }) => index === active.column);

  useEffect(() => rows.want(virtual.indexes));
  useLayoutEffect(() => {
    virtual.reveal(0);
    setActive((before) => ({ ...before, row: -1 }));
  }, [shown]);
  useEffect(() => {
    const cell = document.getElementById(cellId(active.row, active.column));
    onActive(active, cell !== null && cell.scrollWidth > cell.clientWidth);
  }, [active, shown.at(active.row)]);

  function moveTo({ row, column }: Cell): Cell {
    const cell = { row: Math.max(-1, Math.min(total - 1, row)), column: Math.max(0, Math.min(last.index, column)) };
    const { left, width } = columns[cell.column] as Column;
    const element = scroller.current as HTMLElement;
    element.scrollLeft = Math.min(left, Math.max(element.scrollLeft, left + width - element.clientWidth));
    if (cell.row >= 0) virtual.reveal(cell.row);
    setActive(cell);
    return cell;
  }

  function activate({ row, column }: Cell, extend: boolean): void {
    if (row < 0) onSort(column);
    else onPick(row, extend);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.target !== scroller.current) return;
    const moved = movedBy(event, active, virtual.rowsInView);
    if (moved) {
      const { row } = moveTo(moved);
      if (event.shiftKey && row >= 0 && row !== active.row) onPick(row, true);
    } else if (event.key === 'Enter' || event.key === ' ') activate(active, event.shiftKey);
    else if (event.key === 'Escape' && picks.size > 0) picks.clear();
    else return;
    event.preventDefault();
  }

  // Columns share spare room by their widths.
  const sized = (width: number): { flex: string } => ({
    flex: `${drawn.length < columns.length ? 0 : width} 0 ${width}px`,
  });
  const cellProps = (row: number, { index, width, numeric }: Column): object => ({
    id: cellId(row, index),
    class: `table-cell${numeric ? ' numeric' : ''}`,
    'aria-colindex': index + 1,
    'data-active': (active.row === row && active.column === index) || undefined,
    style: sized(width),
    onClick(event: MouseEvent) {
      setActive({ row, column: index });
      // A drag that selects text is for copying.
      if (event.shiftKey || getSelection()?.isCollapsed) activate({ row, column: index }, event.shiftKey);
    },
  });
  const rowStyle = { height: `${ROW_HEIGHT}px`, paddingInlineStart: `${drawn[0]?.left ?? 0}px` };
  const minWidth = `${last.left + last.width}px`;

  return (
    <div
      ref={scroller}
      class="scroller table-grid"
      role="grid"
      tabIndex={0}
      aria-label={label}
      aria-rowcount={total + headerRows}
      aria-colcount={columns.length}
      aria-multiselectable={picks.enabled}
      aria-busy={rows.waiting}
      aria-activedescendant={activeIsDrawn ? cellId(active.row, active.column) : undefined}
      onKeyDown={onKeyDown}
      onMouseDown={(event) => event.shiftKey && event.preventDefault()}
    >
      <div role="rowgroup" class="table-head" style={{ minWidth }}>
        <div role="row" class="table-row" aria-rowindex={1} style={rowStyle}>
          {drawn.map((column) => {
            const order = orderOf(shown.query.sort, column.index);
            return (
              <div
                key={column.index}
                role="columnheader"
                aria-sort={order}
                title={column.header}
                {...cellProps(-1, column)}
              >
                <span dir="auto" class={column.header.trim() ? undefined : 'visually-hidden'}>
                  {column.header.trim() ? column.header : `Column ${column.index + 1}`}
                </span>
                {order && <Icon path={SORT_ICONS[order]} />}
              </div>
            );
          })}
        </div>
        {filter && (
          <div role="row" class="table-row" aria-rowindex={2} style={rowStyle}>
            {drawn.map((column) => (
              <div key={column.index} role="gridcell" class="table-filter" style={sized(column.width)}>
                {filter(column)}
              </div>
            ))}
          </div>
        )}
      </div>
      <div role="rowgroup" class="table-body" style={{ minWidth, height: `${virtual.height}px` }}>
        {virtual.indexes.map((index, place) => {
          const row = shown.at(index);
          return (
            <div
              key={index}
              role="row"
              class="table-row"
              aria-rowindex={index + headerRows + 1}
              aria-selected={picks.enabled ? row !== undefined && picks.has(row.id) : undefined}
              style={{ ...rowStyle, top: `${virtual.top + place * ROW_HEIGHT}px` }}
            >
              {drawn.map((column) => (
                <div key={column.index} role="gridcell" {...cellProps(index, column)}>
                  {row ? <bdi>{column.format(shownCell(row, column.index))}</bdi> : <span class="table-pending" />}
                </div>
              ))}
            </div>
          );
        })}
      </div>
    </div>
  );
}

function orderOf(sort: Sort | undefined, column: number): 'ascending' | 'descending' | undefined {
  return sort?.column !== column ? undefined : sort.descending ? 'descending' : 'ascending';
}
