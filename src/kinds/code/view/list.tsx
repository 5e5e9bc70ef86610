// The scrolling list of rows. A short text is drawn whole and a long one through a window, and both share the keys,
// copying, going to a hit and keeping the person's place.
import type { ComponentChildren, RefObject, VNode } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { sleep, useAsync } from '../../../ui/async.ts';
import { Problem } from '../../../ui/components.tsx';
import { isSelectAll } from '../../../ui/use-selection.tsx';
import { useSize } from '../../../ui/use-size.ts';
import { useVirtual } from '../../../ui/use-virtual.ts';
import type { Listing } from './listing.ts';
import { drawRow, type Marking } from './row.tsx';

/** Up to this many rows stay drawn to keep a selection that is scrolled out of view. */
const MAX_SELECTED_ROWS = 2_000;
/** Dragging the scroll bar passes many pages, and only the one that it rests on is wanted. */
const REST_MS = 40;

const ROW_HEIGHT = 20;

/** Where the person is. It outlasts a list, which a refresh may replace with one of the other sort. */
export interface ScrollPosition {
  /** The first row in view. */
  row: number;
  isAtEnd: boolean;
}

interface ListProps {
  label: string;
  listing: Listing;
  position: ScrollPosition;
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

/** Draws every row, so that rows may wrap and all of them can be selected. */
export function WholeList(props: ListProps & { wraps: boolean }): VNode {
  const { listing, marking } = props;
  const element = useRef<HTMLDivElement>(null);
  const rows = useMemo(
    () => Array.from({ length: listing.rowCount }, (_, index) => drawRow(listing, index, marking)),
    [listing, marking.pattern, marking.currentRow],
  );
  const drawn = (): HTMLElement[] => [...(element.current as HTMLElement).querySelectorAll<HTMLElement>('.code-row')];

  function firstInView(): number {
    const { scrollTop } = element.current as HTMLElement;
    return Math.max(
      0,
      drawn().findIndex((row) => row.offsetTop + row.offsetHeight > scrollTop),
    );
  }

  function scrollTo(row: number): void {
    const scroller = element.current as HTMLElement;
    scroller.scrollTop = drawn()[row]?.offsetTop ?? scroller.scrollHeight;
  }

  return (
    <Scroller {...props} element={element} firstInView={firstInView} scrollTo={scrollTo}>
      <div class="code-rows">{rows}</div>
    </Scroller>
  );
}

/** Draws the rows in view, and fetches them as they are reached. */
export function WindowedList(props: ListProps): VNode {
  const { listing, marking } = props;
  const element = useRef<HTMLDivElement>(null);
  const virtual = useVirtual(element, listing.rowCount, ROW_HEIGHT);
  const inView = [virtual.indexes[0] ?? 0, virtual.indexes.at(-1) ?? -1] as const;
  const selected = useSelectedRows(element);
  const spanned = [Math.min(inView[0], ...selected), Math.max(inView[1], ...selected)] as const;
  const [first, last] = spanned[1] - spanned[0] < MAX_SELECTED_ROWS && spanned[1] < listing.rowCount ? spanned : inView;
  const indexes = Array.from({ length: last + 1 - first }, (_, index) => first + index);

  const isLacking = indexes.some((index) => !listing.at(index));
  const wanted = useRef<unknown>(undefined);
  const load = useMemo(() => {
    const work = async (): Promise<void> => {
      await sleep(REST_MS);
      if (wanted.current === work) await listing.load(first, last + 1);
    };
    return isLacking ? work : undefined;
  }, [listing, first, last, isLacking]);
  wanted.current = load;
  const { error, retry } = useAsync(load);

  // The list only ever widens, or scrolling down past a long line would pull it back to the left.
  const rows = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const block = rows.current as HTMLElement;
    if (block.offsetWidth > (element.current as HTMLElement).clientWidth) {
      block.style.setProperty('--widest', `${block.offsetWidth}px`);
    }
  });

  function scrollTo(row: number): void {
    virtual.reveal(listing.rowCount - 1);
    if (row < listing.rowCount) virtual.reveal(row);
  }

  return (
    <>
      <Scroller
        {...props}
        element={element}
        isBusy={isLacking && !error}
        firstInView={() => virtual.inView(0)}
        scrollTo={scrollTo}
      >
        <div class="code-window" style={{ height: `${virtual.height}px` }}>
          <div ref={rows} class="code-rows" style={{ top: `${virtual.top - (inView[0] - first) * ROW_HEIGHT}px` }}>
            {indexes.map((index) => drawRow(listing, index, marking))}
          </div>
        </div>
      </Scroller>
      {error && <Problem message={error} retry={retry} />}
    </>
  );
}

/** The scrolling element around either sort of list. */
function Scroller(props: ScrollerProps): VNode {
  const { element, label, listing, position, marking, jump, wraps, isBusy, firstInView, scrollTo, children } = props;
  const { view } = listing.loaded;
  const { height } = useSize(element);
  const done = useRef({ isPlaced: false, wraps, jump, sideways: jump }).current;

  function notePosition(): void {
    const { scrollTop, clientHeight, scrollHeight } = element.current as HTMLElement;
    if (done.isPlaced)
      Object.assign(position, { row: firstInView(), isAtEnd: scrollTop + clientHeight > scrollHeight - 2 });
  }

  useLayoutEffect(() => {
    if (height === 0) return;
    if (view.levels && position.isAtEnd) scrollTo(listing.rowCount);
    else if (!done.isPlaced || done.wraps !== wraps) scrollTo(position.row);
    Object.assign(done, { isPlaced: true, wraps });
    notePosition();
  }, [listing, height, wraps]);

  useLayoutEffect(() => {
    const scroller = element.current as HTMLElement;
    if (marking.currentRow === undefined || height === 0) return;
    if (done.jump !== jump) {
      done.jump = jump;
      scrollTo(Math.max(0, marking.currentRow - Math.floor(height / ROW_HEIGHT / 3)));
      notePosition();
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
      notePosition();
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
      onScroll={notePosition}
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

/** Copies the selected text alone: without line numbers, with its blank lines, and with a long line in one piece. */
function copyRows(event: ClipboardEvent, scroller: HTMLElement): void {
  const range = selectionIn(scroller);
  if (!range) return;
  const rows = [...scroller.querySelectorAll<HTMLElement>('.code-row')].filter((row) => range.intersectsNode(row));
  const texts = rows.map((row, index) => {
    const text = row.lastElementChild as Element;
    const part = new Range();
    part.selectNodeContents(text);
    if (range.compareBoundaryPoints(Range.START_TO_START, part) > 0)
      part.setStart(range.startContainer, range.startOffset);
    if (range.compareBoundaryPoints(Range.END_TO_END, part) < 0) part.setEnd(range.endContainer, range.endOffset);
    return (index === 0 || row.dataset.continues ? '' : '\n') + part.toString();
  });
  event.clipboardData?.setData('text/plain', texts.join(''));
  event.preventDefault();
}

/** The indexes of the rows in which the selection starts and ends. Both must stay drawn for it to last. */
function useSelectedRows(scroller: RefObject<HTMLElement | null>): number[] {
  const [rows, setRows] = useState<number[]>([]);
  useEffect(() => {
    const follow = (): void => {
      const range = selectionIn(scroller.current as HTMLElement);
      const ends = range ? [range.startContainer, range.endContainer].flatMap(rowAround) : [];
      setRows((before) => (before.join() === ends.join() ? before : ends));
    };
    document.addEventListener('selectionchange', follow);
    return () => document.removeEventListener('selectionchange', follow);
  }, [scroller]);
  return rows;
}

function selectionIn(element: HTMLElement): Range | undefined {
  const selection = getSelection();
  const range = selection?.rangeCount ? selection.getRangeAt(0) : undefined;
  return range && element.contains(range.commonAncestorContainer) ? range : undefined;
}

function rowAround(node: Node): number[] {
  const row = (node instanceof Element ? node : node.parentElement)?.closest<HTMLElement>('.code-row');
  return row ? [Number(row.dataset.row)] : [];
}
