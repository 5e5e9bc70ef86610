// Notes where the person is in the page, and takes them back there. The chat around the frame scrolls too, and the page
// can neither read nor set that. It can learn which stretch of itself is in sight, and ask for that to be shown.
import { RESIZE_MS } from '../frame.ts';

/** A frame that the browser does not draw is never told what of it is in sight. */
const PATIENCE_MS = 200;

export interface Position {
  focused: Element | null;
  /** How far the frame itself is scrolled. */
  scrolled: number;
  /** The stretch of the page that is in sight, in pixels from its top. Its height is 0 if none is. */
  top: number;
  height: number;
}

export async function positionNow(): Promise<Position> {
  let observer: IntersectionObserver | undefined;
  const { top, height } = await new Promise<{ top: number; height: number }>((resolve) => {
    observer = new IntersectionObserver(([entry]) => resolve((entry as IntersectionObserverEntry).intersectionRect));
    observer.observe(document.body);
    setTimeout(resolve, PATIENCE_MS, { top: 0, height: 0 });
  });
  observer?.disconnect();
  return { focused: document.activeElement, scrolled: scrollY, top: top + scrollY, height };
}

/**
 * Scrolls as little as shows that stretch again. The host resizes the frame a moment later, so this is repeated at each
 * resize until that has had its time, or until the function that it gives is called.
 */
export function scrollBackTo({ scrolled, top, height }: Omit<Position, 'focused'>): () => void {
  const reveal = (): void => {
    scrollTo(0, scrolled);
    if (height === 0) return;
    const mark = document.body.appendChild(document.createElement('div'));
    mark.style.cssText = `position:absolute;top:${top}px;width:1px;height:${height}px`;
    // A frame that has yet to grow would scroll in place of the chat.
    if (top + height <= scrollY + innerHeight + 1) mark.scrollIntoView({ block: 'nearest' });
    mark.remove();
  };
  const stop = (): void => removeEventListener('resize', reveal);
  addEventListener('resize', reveal);
  setTimeout(stop, RESIZE_MS);
  reveal();
  return stop;
}
