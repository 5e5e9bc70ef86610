// Scrolls through a list of any length while only the rows in view are drawn.
import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { clamp } from './clamp.ts';
import { useSize } from './use-size.ts';

/** Less than the greatest height that any browser allows an element, also when zoomed. */
const MAX_HEIGHT = 6_000_000;
/** A wheel or a finger moves less than this at a time. In a list of `MAX_HEIGHT`, the scroll bar moves more. */
const JUMP = 4_000;
/** So near to either end, the scroller and the list move together. */
const EDGE = 20_000;
const REST_MS = 150;
const OVERSCAN = 4;

export interface Virtual {
  /** The indexes of the rows to draw. */
  indexes: number[];
  /** Of the whole list, and where in it the first drawn row sits, in pixels. */
  height: number;
  top: number;
  /** The scroller's horizontal position and width. */
  left: number;
  width: number;
  rowsInView: number;
  /** Whether the list is scrolled down from its top. */
  isScrolled: boolean;
  /** The row itself if the person can see it, and else the first that they can. */
  inView(index: number): number;
  /** Scrolls as little as shows the row. */
  reveal(index: number): void;
  /** Scrolls down by this many rows, or up if that is negative. */
  scrollBy(rows: number): void;
}

/**
 * Windows a list of equal rows in a scroller, beside `inset` pixels of sticky header and footer. A list that is longer
 * than an element may be has a position of its own: small moves count pixel for pixel, so that no row is skipped, and
 * the scroll bar is put right when they rest.
 */
export function useVirtual(
  scroller: RefObject<HTMLElement | null>,
  total: number,
  rowHeight: number,
  inset = 0,
): Virtual {
  const { width, height: outer } = useSize(scroller);
  const view = Math.max(rowHeight, outer - inset);
  const height = Math.min(total * rowHeight, MAX_HEIGHT);
  const [range, fullRange] = [Math.max(0, height - view), Math.max(0, total * rowHeight - view)];
  const [, redraw] = useState({});
  const at = useRef({ top: 0, left: 0, position: 0, range, fullRange }).current;
  Object.assign(at, { range, fullRange });

  function moveTo(position: number): void {
    const element = scroller.current as HTMLElement;
    element.scrollTop = rescale(position, at.fullRange, at.range);
    Object.assign(at, { position, top: element.scrollTop, left: element.scrollLeft });
    redraw({});
  }

  useLayoutEffect(() => {
    const element = scroller.current as HTMLElement;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const follow = (): void => {
      const { scrollTop: top, scrollLeft: left } = element;
      const isStep = at.fullRange > at.range && Math.abs(top - at.top) < JUMP;
      const position = isStep
        ? clamp(at.position + top - at.top, 0, at.fullRange)
        : rescale(top, at.range, at.fullRange);
      const hasMoved = top !== at.top;
      Object.assign(at, { top, left, position });
      redraw({});
      if (!hasMoved) return;
      clearTimeout(timer);
      // Near an end there may be no room for another step, so it cannot wait.
      const isAdrift = Math.abs(rescale(position, at.fullRange, at.range) - top) > 1;
      if (isStep && isAdrift && Math.min(top, at.range - top) < JUMP) moveTo(position);
      else if (isStep) timer = setTimeout(() => moveTo(at.position), REST_MS);
    };
    element.addEventListener('scroll', follow);
    return () => {
      clearTimeout(timer);
      element.removeEventListener('scroll', follow);
    };
  }, [scroller]);

  const scrolled = clamp(at.top, 0, range);
  const position = fullRange > range ? clamp(at.position, 0, fullRange) : scrolled;
  const first = Math.max(0, Math.floor(position / rowHeight) - OVERSCAN);
  const end = Math.min(total, Math.ceil((position + view) / rowHeight) + OVERSCAN);
  return {
    indexes: Array.from({ length: end - first }, (_, index) => first + index),
    height,
    top: Math.round(scrolled - (position - first * rowHeight)),
    left: at.left,
    width,
    rowsInView: Math.max(1, Math.floor(view / rowHeight)),
    isScrolled: position > 0,
    inView(index) {
      const isSeen = (index + 1) * rowHeight > at.position && index * rowHeight < at.position + view;
      return isSeen ? index : Math.min(total - 1, Math.ceil(at.position / rowHeight));
    },
    reveal: (index) => moveTo(Math.max(0, (index + 1) * rowHeight - view, Math.min(index * rowHeight, at.position))),
    scrollBy: (rows) => moveTo(clamp(at.position + rows * rowHeight, 0, at.fullRange)),
  };
}

/** A place in one range as a place in another. Only the middle is stretched. */
function rescale(place: number, from: number, to: number): number {
  if (from === to || place <= EDGE) return place;
  if (place >= from - EDGE) return to - (from - place);
  return EDGE + ((place - EDGE) * (to - 2 * EDGE)) / (from - 2 * EDGE);
}
