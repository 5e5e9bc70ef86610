import type { Signal } from '@preact/signals';
import type { RefObject } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Column } from './columns.ts';
import {
  CELL_PADDING,
  type ChosenWidths,
  HEADER_MARKS,
  type Layout,
  layOut,
  type Placed,
  type Widths,
} from './layout.ts';

const MAX_TEXT_WIDTH = 360;
const MAX_HEADER_WIDTH = 240;
const MAX_CHOSEN_WIDTH = 4_000;

export interface Resizable extends Layout {
  /** With no width, the column fits its cells again. */
  resize(column: Placed, width: number | undefined): void;
}

/**
 * Widens a column, before it is painted, for any number that would not fit. Text is measured only when `rows` is new,
 * so that columns stay put while the person scrolls.
 */
export function useLayout(
  grid: RefObject<HTMLElement | null>,
  columns: Column[],
  chosenWidths: Signal<ChosenWidths>,
  frame: number,
  rows: object,
): Resizable {
  const [widths, setWidths] = useState<Omit<Widths, 'chosen'>>({ least: new Map(), wanted: new Map() });
  const chosen = chosenWidths.value;
  const layout = useMemo(() => layOut(columns, { ...widths, chosen }, frame), [columns, widths, chosen, frame]);
  const measured = useRef<object>(undefined);

  useLayoutEffect(() => {
    const element = grid.current as HTMLElement;
    const least = widened(widths.least, element, '[data-whole]', 0, Infinity);
    let { wanted } = widths;
    if (measured.current !== rows) {
      wanted = widened(wanted, element, '.table-body bdi:not([data-whole])', 0, MAX_TEXT_WIDTH);
      wanted = widened(wanted, element, '.table-head bdi', HEADER_MARKS, MAX_HEADER_WIDTH);
      measured.current = rows;
    }
    if (least !== widths.least || wanted !== widths.wanted) setWidths({ least, wanted });
  });
  useEffect(() => {
    const measureAgain = (): void => {
      measured.current = undefined;
      setWidths((before) => ({ ...before }));
    };
    document.fonts.addEventListener('loadingdone', measureAgain);
    return () => document.fonts.removeEventListener('loadingdone', measureAgain);
  }, []);

  function resize({ column, place }: Placed, width: number | undefined): void {
    const next = { ...chosenWidths.value };
    // The columns before it must stay as they are, or its edge would not follow the pointer.
    if (layout.width <= frame) for (const each of layout.placed.slice(0, place)) next[each.column.id] = each.width;
    if (width === undefined) delete next[column.id];
    else next[column.id] = Math.min(MAX_CHOSEN_WIDTH, Math.round(width));
    chosenWidths.value = next;
  }

  return { ...layout, resize };
}

/** The same map, unless one of these texts needs more than its column has in it. */
function widened(
  known: ReadonlyMap<string, number>,
  grid: HTMLElement,
  texts: string,
  beside: number,
  most: number,
): ReadonlyMap<string, number> {
  let widths = known;
  for (const text of grid.querySelectorAll<HTMLElement>(texts)) {
    const id = text.closest<HTMLElement>('[data-column]')?.dataset.column as string;
    const needed = Math.min(most, text.offsetWidth + beside + CELL_PADDING);
    if (needed > (widths.get(id) ?? 0)) widths = new Map(widths).set(id, needed);
  }
  return widths;
}
