import type { TargetedPointerEvent } from 'preact';
import { useRef } from 'preact/hooks';

type Handler = (event: TargetedPointerEvent<HTMLElement>) => void;

/** Handlers that let a mouse drag what a scroller holds. A finger does that already. */
export function useDragToScroll(): { onPointerDown: Handler; onPointerMove: Handler } {
  const grip = useRef({ x: 0, y: 0 });
  return {
    onPointerDown({ currentTarget: box, target, pointerId, pointerType, button, clientX, clientY }) {
      // A press on the scroller itself may be one on its scroll bar.
      if (pointerType === 'touch' || button !== 0 || target === box) return;
      box.setPointerCapture(pointerId);
      grip.current = { x: box.scrollLeft + clientX, y: box.scrollTop + clientY };
    },
    onPointerMove({ currentTarget: box, pointerId, pointerType, clientX, clientY }) {
      if (pointerType === 'touch' || !box.hasPointerCapture(pointerId)) return;
      box.scrollTo(grip.current.x - clientX, grip.current.y - clientY);
    },
  };
}
