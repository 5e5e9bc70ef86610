import type { RefObject } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { useSize } from './use-size.ts';

/** Under every browser's largest element, also when zoomed. A longer list scrolls more than a pixel for a pixel. */
const MAX_HEIGHT = 6_000_000;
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
  /** Scrolls as little as shows the row. */
  reveal(index: number): void;
}

/** Windows a list of equal rows in a scroller, below `inset` pixels of sticky header. */
export function useVirtual(
  scroller: RefObject<HTMLElement | null>,
  total: number,
  rowHeight: number,
  inset = 0,
): Virtual {
  const { width, height: outer } = useSize(scroller);
  const [scroll, setScroll] = useState({ top: 0, left: 0 });
  useLayoutEffect(() => {
    const element = scroller.current as HTMLElement;
    const follow = (): void => setScroll({ top: element.scrollTop, left: element.scrollLeft });
    element.addEventListener('scroll', follow);
    return () => element.removeEventListener('scroll', follow);
  }, [scroller]);

  const view = Math.max(rowHeight, outer - inset);
  const height = Math.min(total * rowHeight, MAX_HEIGHT);
  const range = Math.max(0, height - view);
  const scale = range > 0 ? (total * rowHeight - view) / range : 1;
  const scrolled = Math.max(0, Math.min(scroll.top, range));
  const position = scrolled * scale;
  const first = Math.max(0, Math.floor(position / rowHeight) - OVERSCAN);
  const end = Math.min(total, Math.ceil((position + view) / rowHeight) + OVERSCAN);

  return {
    indexes: Array.from({ length: end - first }, (_, index) => first + index),
    height,
    top: Math.round(scrolled - (position - first * rowHeight)),
    left: scroll.left,
    width,
    rowsInView: Math.max(1, Math.floor(view / rowHeight)),
    reveal(index) {
      const element = scroller.current as HTMLElement;
      const [lowest, highest] = [
        Math.ceil(((index + 1) * rowHeight - view) / scale),
        Math.floor((index * rowHeight) / scale),
      ];
      element.scrollTop = Math.max(lowest, Math.min(highest, element.scrollTop));
      setScroll({ top: element.scrollTop, left: element.scrollLeft });
    },
  };
}
