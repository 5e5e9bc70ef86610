// Works out how wide each column is, from its cells, the frame and what the person has dragged.
import type { Signal } from '@preact/signals';
import type { RefObject } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { clamp } from '../../../ui/clamp.ts';
import { textWidth } from '../types.ts';
import type { Column } from './columns.ts';

const CHARACTER_WIDTH = 8.2;
const CELL_PADDING = 26;
/** The marks for the sort and for the menu, beside a header's text. */
const HEADER_MARKS = 28;
const MAX_HEADER_LENGTH = 28;
const MIN_WIDTH = 48;
/** Text gives way down to this, if that lets a table fit its frame. */
const SQUEEZED_WIDTH = 110;
/** The first column stays in view if it takes no more of the frame than this. Text is cut to take a little less. */
const PINNED_SHARE = 0.6;
const PINNED_TEXT_SHARE = 0.4;
/** Up to this many columns are all drawn. A wider table draws those in view. */
const ALWAYS_DRAWN = 30;
const MAX_TEXT_WIDTH = 360;
const MAX_HEADER_WIDTH = 240;
const MAX_CHOSEN_WIDTH = 4_000;

export type ChosenWidths = Record<string, number>;

/** By column id, in pixels. */
interface Widths {
  /** What the numbers drawn so far need. Nothing makes a column narrower. */
  least: ReadonlyMap<string, number>;
  /** What its text was measured to need. */
  wanted: ReadonlyMap<string, number>;
  /** What the person dragged it to. */
  chosen: ChosenWidths;
}

export interface Placed {
  column: Column;
  /** Among the drawn columns. */
  place: number;
  left: number;
  width: number;
}

export interface Layout {
  placed: Placed[];
  width: number;
  /** The width of the first column if it stays in view, and else 0. */
  pinned: number;
}

function layOut(columns: Column[], { least, wanted, chosen }: Widths, frame: number): Layout {
  const floors = columns.map(({ id }) => Math.max(MIN_WIDTH, least.get(id) ?? 0));
  const natural = columns.map((column, place) =>
    Math.max(floors[place] as number, chosen[column.id] ?? Math.max(wanted.get(column.id) ?? 0, estimate(column))),
  );
  const squeezed = columns.map(({ id, type }, place) => {
    const width = natural[place] as number;
    return type === 'text' && !(id in chosen) ? clamp(width, floors[place] as number, SQUEEZED_WIDTH) : width;
  });
  const [total, smallest] = [sum(natural), sum(squeezed)];
  let widths = natural;
  if (total <= frame) {
    const free = natural.map((width, place) => ((columns[place] as Column).id in chosen ? 0 : width));
    widths = shareOut(natural, free, frame - total);
  } else if (smallest <= frame) {
    widths = shareOut(
      squeezed,
      natural.map((width, place) => width - (squeezed[place] as number)),
      frame - smallest,
    );
  } else if (frame > 0) {
    widths = natural.with(0, clamp(Math.floor(frame * PINNED_TEXT_SHARE), squeezed[0] as number, natural[0] as number));
  }

  let width = 0;
  const placed = columns.map((column, place) => {
    const left = width;
    width += widths[place] as number;
    return { column, place, left, width: width - left };
  });
  const first = widths[0] as number;
  return { placed, width, pinned: width > frame && first <= frame * PINNED_SHARE ? first : 0 };
}

/** From a sample of its cells, and a font that is assumed. */
function estimate({ header, width }: Column): number {
  const headerWidth = Math.min(MAX_HEADER_LENGTH, textWidth(header)) * (CHARACTER_WIDTH - 1.4) + HEADER_MARKS;
  return Math.ceil(Math.max(width * CHARACTER_WIDTH, headerWidth) + CELL_PADDING);
}

/** Adds `spare` to the widths by their shares, in whole pixels. */
function shareOut(widths: number[], shares: number[], spare: number): number[] {
  let left = spare;
  let leftShares = sum(shares);
  return widths.map((width, place) => {
    const share = shares[place] as number;
    const extra = share && Math.round((left * share) / leftShares);
    left -= extra;
    leftShares -= share;
    return width + extra;
  });
}

function sum(widths: number[]): number {
  return widths.reduce((total, width) => total + width, 0);
}

export function columnsInView({ placed, pinned }: Layout, from: number, frame: number): Placed[] {
  if (placed.length <= ALWAYS_DRAWN) return placed;
  const isNear = ({ left, width }: Placed): boolean => left + width > from - 200 && left < from + frame + 200;
  return placed.filter((each) => (pinned > 0 && each.place === 0) || isNear(each));
}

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
