import type { ComponentChildren, RefObject, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { isSelectAll } from '../../../ui/use-range.ts';
import { useSize } from '../../../ui/use-size.ts';
import type { Listing } from './listing.ts';
import type { Marking } from './row.tsx';
import { copyRows } from './selection.ts';

export const ROW_HEIGHT = 20;

/** Where the person is. It outlasts a list, which a refresh may replace with one of the other sort. */
export interface Place {
  /** The first row in view. */
  row: number;
  isAtEnd: boolean;
}

export interface ListProps {
  label: string;
  listing: Listing;
  place: Place;
  marking: Marking;
  /** A new object each time that the current hit should be brought into view. */
  jump: object | undefined;
}

interface ScrollerProps extends ListProps {
  element: RefObject<HTMLDivElement | null>;
  wraps?: boolean;
  isBusy?: boolean;
  firstInView(): number;
  /** Puts a row at the top, or as near to it as it can go. */
  scrollTo(row: number): void;
  children: ComponentChildren;
}

/** What both sorts of list share: the keys, copying, going to a hit, and keeping the person's place. */
export function Scroller(props: ScrollerProps): VNode {
  const { element, label, listing, place, marking, jump, wraps, isBusy, firstInView, scrollTo, children } = props;
  const { view } = listing.edition;
  const { height } = useSize(element);
  const done = useRef({ isPlaced: false, wraps, jump, sideways: jump }).current;

  function notePlace(): void {
    const { scrollTop, clientHeight, scrollHeight } = element.current as HTMLElement;
    if (done.isPlaced)
      Object.assign(place, { row: firstInView(), isAtEnd: scrollTop + clientHeight > scrollHeight - 2 });
  }

  useLayoutEffect(() => {
    if (height === 0) return;
    if (view.levels && place.isAtEnd) scrollTo(listing.rowCount);
    else if (!done.isPlaced || done.wraps !== wraps) scrollTo(place.row);
    Object.assign(done, { isPlaced: true, wraps });
    notePlace();
  }, [listing, height, wraps]);

  useLayoutEffect(() => {
    const scroller = element.current as HTMLElement;
    if (marking.currentRow === undefined || height === 0) return;
    if (done.jump !== jump) {
      done.jump = jump;
      scrollTo(Math.max(0, marking.currentRow - Math.floor(height / ROW_HEIGHT / 3)));
      notePlace();
    }
    // The hit's row may still be on its way.
    const mark = done.sideways === jump ? null : scroller.querySelector('[data-current] mark');
    if (!mark) return;
    done.sideways = jump;
    bringIntoView(mark, scroller, Boolean(wraps));
  });

  function onKeyDown(event: KeyboardEvent): void {
    if (isSelectAll(event)) getSelection()?.selectAllChildren(event.currentTarget as Node);
    else if ((event.key === 'Home' || event.key === 'End') && !event.shiftKey) {
      scrollTo(event.key === 'Home' ? 0 : listing.rowCount);
      notePlace();
    } else return;
    event.preventDefault();
  }

  return (
    // biome-ignore lint/a11y/useSemanticElements: A fieldset is for a form's controls.
    <div
      ref={element}
      class="scroller code"
      role="group"
      aria-label={label}
      aria-busy={isBusy}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: The keyboard scrolls it.
      tabIndex={0}
      dir="ltr"
      data-wraps={wraps || undefined}
      style={{ '--digits': String(view.lastNumber).length, '--row-height': `${ROW_HEIGHT}px` }}
      onScroll={notePlace}
      onKeyDown={onKeyDown}
      onCopy={(event) => copyRows(event, event.currentTarget)}
    >
      {children}
    </div>
  );
}

/** `scrollIntoView` would scroll the host's page too. */
function bringIntoView(mark: Element, scroller: HTMLElement, wraps: boolean): void {
  const [hit, frame] = [mark.getBoundingClientRect(), scroller.getBoundingClientRect()];
  if (wraps && hit.bottom > frame.bottom) scroller.scrollTop += hit.top - frame.top - frame.height / 3;
  const left = hit.left - frame.left + scroller.scrollLeft;
  scroller.scrollLeft = left + hit.width < scroller.clientWidth ? 0 : left - scroller.clientWidth / 2;
}
