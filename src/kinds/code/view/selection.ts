import type { RefObject } from 'preact';
import { useEffect, useState } from 'preact/hooks';

/** Copies the selected text alone: without line numbers, with its blank lines, and with a long line in one piece. */
export function copyRows(event: ClipboardEvent, scroller: HTMLElement): void {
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
export function useSelectedRows(scroller: RefObject<HTMLElement | null>): number[] {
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
