import type { VNode } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import { drawRow } from './row.tsx';
import { type ListProps, Scroller } from './scroller.tsx';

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
