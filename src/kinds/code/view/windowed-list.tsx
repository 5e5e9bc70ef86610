import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { Problem } from '../../../ui/components.tsx';
import { sleep } from '../../../ui/sleep.ts';
import { useAsync } from '../../../ui/use-async.ts';
import { useVirtual } from '../../../ui/use-virtual.ts';
import { drawRow } from './row.tsx';
import { type ListProps, ROW_HEIGHT, Scroller } from './scroller.tsx';
import { useSelectedRows } from './selection.ts';

/** Up to this many rows stay drawn to keep a selection that is scrolled out of view. */
const MAX_SELECTED_ROWS = 2_000;
/** Dragging the scroll bar passes many pages, and only the one that it rests on is wanted. */
const REST_MS = 40;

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
