// The scrolling grid of headers, filters, rows and totals. Only the rows and columns near the view are drawn.
// biome-ignore-all lint/a11y/useSemanticElements: a table element cannot hold rows that are placed by hand.
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid keeps the focus, and names its active cell.

import type { Signal } from '@preact/signals';
import type { AriaAttributes, ComponentChildren, Ref, TargetedPointerEvent, VNode } from 'preact';
import { useEffect, useId, useImperativeHandle, useRef } from 'preact/hooks';
import { cellText } from '../../../data/values/text.ts';
import { Icon } from '../../../ui/components.tsx';
import type { Picks, RangeGestures } from '../../../ui/use-selection.tsx';
import { useVirtual } from '../../../ui/use-virtual.ts';
import { type PageRow, shownCell } from '../types.ts';
import { addressIn, CellContent, Total } from './cells.tsx';
import { type Column, headingOf, titleOf } from './columns.ts';
import { type Activation, type Cell, useCursor } from './cursor.ts';
import { type ChosenWidths, columnsInView, type Placed, useLayout } from './layout.ts';
import type { Rows } from './rows.ts';

const ROW_HEIGHT = 32;
const SORT_ICONS = { ascending: 'M8 12.5v-9M4.5 7 8 3.5 11.5 7', descending: 'M8 3.5v9M4.5 9 8 12.5 11.5 9' };
const MENU_ICON = 'M4 12.5v-4M8 12.5v-9M12 12.5v-6';

export interface GridHandle {
  focus(): void;
  goTo(row: number): void;
}

/** The active cell, and whether it hides some of its text. */
export interface ActiveCell {
  row: PageRow;
  column: Column;
  clipped: boolean;
}

interface GridProps {
  handle: Ref<GridHandle>;
  label: string;
  columns: Column[];
  /** By column id, the widths that the person has chosen. */
  widths: Signal<ChosenWidths>;
  rows: Rows;
  /** The rows do not answer what the person asked last. */
  stale: boolean;
  /** Absent where the rows are groups, which open instead. */
  selection: { picks: Picks; gestures: RangeGestures } | undefined;
  /** Draws a column's filter, while filters are open. */
  filter: ((column: Column) => VNode) | undefined;
  /** With `adds`, the keys that the rows are sorted by already are to stay. */
  onSort(column: Column, adds: boolean): void;
  /** `left` is where the column starts in the frame. */
  onMenu: ((column: Column, left: number) => void) | undefined;
  onOpen(row: PageRow): void;
  onLink: ((row: PageRow, column: Column) => void) | undefined;
  onActive(cell: ActiveCell | undefined): void;
}

/** Focus stays on the grid and names the active cell, which may scroll out of the document. */
export function Grid(props: GridProps): VNode {
  const { label, columns, rows, selection, filter, onMenu, onLink } = props;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const { shown } = rows;
  const { total = 0, totals, query } = shown;
  const [above, below] = [filter ? 2 : 1, totals ? 1 : 0];
  const virtual = useVirtual(scroller, total, ROW_HEIGHT, (above + below) * ROW_HEIGHT);
  const layout = useLayout(scroller, columns, props.widths, virtual.width, shown);
  const drawn = columnsInView(layout, virtual.left, virtual.width);
  const picks = selection?.picks.enabled ? selection.picks : undefined;
  const openMenu = ({ column, left }: Placed): void => onMenu?.(column, left - virtual.left);

  function onActivate({ row: index, column: place }: Cell, { follows, shiftKey }: Activation): void {
    const [row, column] = [shown.at(index), columns[place] as Column];
    const isLink = follows && row && column.link && addressIn(cellText(shownCell(row, column.index)));
    if (index < 0) props.onSort(column, shiftKey);
    else if (isLink && onLink) onLink(row, column);
    else if (follows && selection?.gestures.open) selection.gestures.open(index);
    else if (selection) selection.gestures.toggle(index);
    else if (row) props.onOpen(row);
  }

  function onEscape(): boolean {
    const hasPicks = picks !== undefined && (picks.shown.size > 0 || picks.waiting);
    if (hasPicks) picks.clear();
    return hasPicks;
  }

  /** Keeps a press that extends the selection or opens a row from selecting text. */
  function onMouseDown(event: MouseEvent): void {
    const opens = event.detail === 2 && selection?.gestures.open;
    if ((event.shiftKey || opens) && !(event.target instanceof HTMLInputElement)) event.preventDefault();
  }

  const gestures = picks && selection?.gestures;
  const cursor = useCursor({
    scroller,
    virtual,
    layout,
    rows: shown,
    gestures,
    onActivate,
    onEscape,
    onMenu: openMenu,
  });
  const { active } = cursor;
  const cellId = (row: number, place: number): string => `${id}-${row + 1}-${place}`;
  const activeIsDrawn =
    (active.row < 0 || virtual.indexes.includes(active.row)) && drawn.some(({ place }) => place === active.column);

  useImperativeHandle(props.handle, () => ({
    focus: () => scroller.current?.focus({ preventScroll: true }),
    // Like scrolling, it leaves a range's start where it is, so that a range can end far from there.
    goTo(row) {
      // From below, so that the row ends up at the top with those after it in view.
      virtual.reveal(Math.min(total - 1, row + virtual.rowsInView));
      cursor.moveTo({ row, column: active.column });
      scroller.current?.focus({ preventScroll: true });
    },
  }));
  useEffect(() => rows.want(virtual.indexes));
  useEffect(() => {
    const [row, column] = [shown.at(active.row), columns[active.column] as Column];
    const cell = document.getElementById(cellId(active.row, active.column));
    props.onActive(row && { row, column, clipped: cell !== null && cell.scrollWidth > cell.clientWidth });
  }, [shown.at(active.row), columns[active.column]]);

  /** With a `row`, the cells can be active. */
  const cells = (content: (placed: Placed) => ComponentChildren, row?: number): VNode[] =>
    drawn.map((placed, at) => {
      const { column, place, left, width } = placed;
      const before = drawn[at - 1];
      const gap = left - (before ? before.left + before.width : 0);
      const isHeader = row === -1;
      return (
        <div
          key={column.id}
          class={`table-cell${column.type === 'number' ? ' numeric' : ''}${layout.pinned && place === 0 ? ' pinned' : ''}`}
          style={{ width: `${width}px`, marginLeft: gap ? `${gap}px` : undefined }}
          data-column={column.id}
          {...{ role: isHeader ? 'columnheader' : 'gridcell' }}
          {...((row !== undefined || drawn.length < columns.length) && { 'aria-colindex': place + 1 })}
          {...(isHeader && headerAria(column, orderOf(column)))}
          {...(row !== undefined && {
            id: cellId(row, place),
            'data-active': (active.row === row && active.column === place) || undefined,
            onClick: (event: MouseEvent) => cursor.onClick({ row, column: place }, event),
          })}
        >
          {content(placed)}
        </div>
      );
    });
  function orderOf({ index }: Column): Order | undefined {
    const { sort = [] } = query;
    const key = sort.find(({ column }) => column === index);
    return (
      key && { direction: key.descending ? 'descending' : 'ascending', place: sort.indexOf(key) + 1, keys: sort.length }
    );
  }
  const header = (placed: Placed): VNode => (
    <Header
      placed={placed}
      order={orderOf(placed.column)}
      isFiltered={query.filters?.some(({ column }) => column === placed.column.index) ?? false}
      onMenu={onMenu && (() => openMenu(placed))}
      onResize={(width) => layout.resize(placed, width)}
    />
  );
  const minWidth = `${layout.width}px`;

  return (
    <div
      ref={scroller}
      class="scroller table-grid"
      role="grid"
      tabIndex={0}
      aria-label={label}
      aria-rowcount={above + total + below}
      aria-colcount={columns.length}
      aria-multiselectable={picks !== undefined}
      aria-busy={rows.waiting}
      aria-activedescendant={activeIsDrawn ? cellId(active.row, active.column) : undefined}
      data-stale={props.stale || undefined}
      data-groups={!selection || undefined}
      data-scrolled={virtual.left > 0 || undefined}
      onKeyDown={cursor.onKeyDown}
      onMouseDown={onMouseDown}
    >
      <div role="rowgroup" class="table-head" style={{ minWidth }}>
        <div role="row" class="table-row table-headers" aria-rowindex={1}>
          {cells(header, -1)}
        </div>
        {filter && (
          <div role="row" class="table-row table-filters" aria-rowindex={2}>
            {cells(({ column }) => filter(column))}
          </div>
        )}
      </div>
      <div role="rowgroup" class="table-body" style={{ minWidth, height: `${virtual.height}px` }}>
        {virtual.indexes.map((index, place) => {
          const row = shown.at(index);
          const content = ({ column }: Placed): VNode =>
            row ? (
              <CellContent row={row} column={column} onLink={onLink && (() => onLink(row, column))} />
            ) : (
              <span class="table-pending" />
            );
          return (
            <div
              key={index}
              role="row"
              class="table-row"
              aria-rowindex={above + index + 1}
              aria-selected={picks && row !== undefined && picks.shown.has(row.id)}
              style={{ top: `${virtual.top + place * ROW_HEIGHT}px` }}
            >
              {cells(content, index)}
            </div>
          );
        })}
      </div>
      {totals && (
        <div role="rowgroup" class="table-foot" style={{ minWidth }}>
          <div role="row" class="table-row" aria-rowindex={above + total + 1}>
            {cells(({ column }) => (
              <Total totals={totals} column={column} ofGroups={!selection} />
            ))}
          </div>
        </div>
      )}
    </div>
  );
}

/** How a column sorts the rows. Its `place` among all the `keys` counts from 1. */
interface Order {
  direction: keyof typeof SORT_ICONS;
  place: number;
  keys: number;
}

/** ARIA lets only one header have `aria-sort`, so the place and direction of several keys are given in words. */
function headerAria(column: Column, order: Order | undefined): AriaAttributes {
  const { direction, place, keys = 0 } = order ?? {};
  return {
    'aria-label': headingOf(column),
    'aria-sort': place === 1 ? direction : undefined,
    'aria-description': keys > 1 ? `Sort key ${place} of ${keys}, ${direction}` : undefined,
  };
}

interface HeaderProps {
  placed: Placed;
  order: Order | undefined;
  isFiltered: boolean;
  /** Absent for a column that has no distribution. */
  onMenu: (() => void) | undefined;
  onResize(width: number | undefined): void;
}

/** What a column's header holds. The grid handles its keys. */
function Header({ placed: { column, width }, order, isFiltered, onMenu, onResize }: HeaderProps): VNode {
  const grip = useRef(0);
  const title = titleOf(column);

  function startResizing(event: TargetedPointerEvent<HTMLElement>): void {
    event.currentTarget.setPointerCapture(event.pointerId);
    grip.current = event.clientX - width;
  }

  return (
    <>
      <span class={column.header.trim() ? 'table-title' : 'visually-hidden'} dir="auto" title={title}>
        <bdi>{headingOf(column)}</bdi>
      </span>
      {order && (
        <span class="table-order" aria-hidden="true" title="Shift+click another header to sort by that too">
          <Icon path={SORT_ICONS[order.direction]} />
          {order.keys > 1 && order.place}
        </span>
      )}
      {onMenu && (
        <button
          type="button"
          class="table-menu"
          tabIndex={-1}
          aria-label={`Explore ${title}`}
          aria-haspopup="dialog"
          title="Distribution, group and hide"
          data-filtered={isFiltered || undefined}
          onClick={onMenu}
        >
          <Icon path={MENU_ICON} />
        </button>
      )}
      <span
        class="table-resizer"
        aria-hidden="true"
        onPointerDown={startResizing}
        onPointerMove={({ currentTarget, pointerId, clientX }) =>
          currentTarget.hasPointerCapture(pointerId) && onResize(clientX - grip.current)
        }
        onDblClick={() => onResize(undefined)}
      />
    </>
  );
}
