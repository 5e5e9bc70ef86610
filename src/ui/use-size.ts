// Follows the size of an element.
import type { RefObject } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';

/** An element's inner size, kept current. Zero until it is laid out. */
export function useSize(element: RefObject<HTMLElement | null>): { width: number; height: number } {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const target = element.current as HTMLElement;
    let [measuredWidth, frame] = [0, 0];
    const measure = (): void => {
      const { clientWidth: width, clientHeight: height } = target;
      measuredWidth = width;
      setSize((before) => (before.width === width && before.height === height ? before : { width, height }));
    };
    const observer = new ResizeObserver(() => {
      cancelAnimationFrame(frame);
      // Drawing for a new width may take a scroll bar away, and a resize from within this callback is an error.
      if (measuredWidth > 0 && target.clientWidth !== measuredWidth) frame = requestAnimationFrame(measure);
      else measure();
    });
    observer.observe(target);
    measure();
    return () => {
      cancelAnimationFrame(frame);
      observer.disconnect();
    };
  }, [element]);
  return size;
}
