// Moves the focus through a pivot by keyboard. The whole grid is one stop of the Tab key.
import type { HTMLAttributes, RefObject } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

const STOPS = '[tabindex]';
const ROWS_BY_KEY: Readonly<Record<string, number>> = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10 };

/** The props of the element that scrolls the grid. Its cells and their buttons must have a `tabIndex` of -1. */
export function useGridKeys(): HTMLAttributes<HTMLDivElement> & { ref: RefObject<HTMLDivElement | null> } {
  const ref = useRef<HTMLDivElement>(null);
  const tabStop = (): HTMLElement | null | undefined => ref.current?.querySelector('[tabindex="0"]');
  // Sorting, collapsing or paging may have taken away the cell that had the stop.
  useLayoutEffect(() => {
    if (!tabStop()) ref.current?.querySelector(STOPS)?.setAttribute('tabindex', '0');
  });
  return {
    ref,
    onFocusIn({ target }) {
      if (!(target as Element).matches(STOPS)) return;
      tabStop()?.setAttribute('tabindex', '-1');
      (target as HTMLElement).tabIndex = 0;
    },
    onKeyDown(event) {
      const cell = (event.target as Element).closest<HTMLTableCellElement>('th, td');
      const next = cell && stopAfter(event, cell);
      if (next === null) return;
      event.preventDefault();
      next?.focus({ preventScroll: true });
      if (next) bringIntoView(next, event.currentTarget);
    },
  };
}

/** Null for a key that moves nothing, and nothing at the grid's edge. */
function stopAfter(
  { key, ctrlKey, target }: KeyboardEvent,
  cell: HTMLTableCellElement,
): HTMLElement | null | undefined {
  const table = cell.closest('table') as HTMLTableElement;
  const row = cell.parentElement as HTMLTableRowElement;
  const stops = [...(ctrlKey ? table : row).querySelectorAll<HTMLElement>(STOPS)];
  if (key === 'Home' || key === 'End') return stops.at(key === 'Home' ? 0 : -1);
  if (key === 'ArrowLeft' || key === 'ArrowRight')
    return stops[stops.indexOf(target as HTMLElement) + (key === 'ArrowLeft' ? -1 : 1)];
  const distance = ROWS_BY_KEY[key];
  if (!distance) return null;
  const column = Number(cell.getAttribute('aria-colindex'));
  const rows = [...table.rows];
  const ahead = distance > 0 ? rows.slice(row.rowIndex + 1) : rows.slice(0, row.rowIndex).reverse();
  // A header that spans several rows is a cell of only the first of them.
  const inColumn = ahead.flatMap(({ cells }) =>
    [...cells].filter((other) => {
      const first = Number(other.getAttribute('aria-colindex'));
      return first <= column && column < first + other.colSpan;
    }),
  );
  return inColumn[Math.abs(distance) - 1] ?? inColumn.at(-1);
}

/** The browser takes a cell that lies under the fixed headers for one that is in sight. */
function bringIntoView(stop: HTMLElement, scroller: HTMLElement): void {
  const size = (selector: string): DOMRect => (scroller.querySelector(selector) as Element).getBoundingClientRect();
  const isInBody = stop.closest('tbody') !== null;
  const [top, bottom] = isInBody ? [size('thead').height, size('tfoot').height] : [0, 0];
  const left = stop.closest('[aria-colindex="1"]') ? 0 : size('th').width;
  scroller.style.scrollPadding = `${top}px 0 ${bottom}px ${left}px`;
  stop.scrollIntoView({ block: 'nearest', inline: 'nearest' });
}
