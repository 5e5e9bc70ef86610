import type { RefObject } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Column } from './columns.ts';
import { CELL_PADDING, HEADER_MARKS, type Layout, layOut, type Placed, type Widths } from './layout.ts';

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
  frame: number,
  rows: object,
): Resizable {
  const [widths, setWidths] = useState<Widths>({ least: new Map(), wanted: new Map(), chosen: new Map() });
  const layout = useMemo(() => layOut(columns, widths, frame), [columns, widths, frame]);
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
    if (least !== widths.least || wanted !== widths.wanted) setWidths((before) => ({ ...before, least, wanted }));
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
    setWidths((before) => {
      const chosen = new Map(before.chosen);
      // The columns before it must stay as they are, or its edge would not follow the pointer.
      if (layout.width <= frame)
        for (const each of layout.placed.slice(0, place)) chosen.set(each.column.id, each.width);
      if (width === undefined) chosen.delete(column.id);
      else chosen.set(column.id, Math.min(MAX_CHOSEN_WIDTH, Math.round(width)));
      return { ...before, chosen };
    });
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
