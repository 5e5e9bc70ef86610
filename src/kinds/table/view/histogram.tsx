import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { count } from '../../../base/text.ts';
import { numberWriter } from '../../../data/values/write.ts';
import type { Bin } from '../types.ts';
import type { PickedFilters } from './choices.ts';
import type { Column } from './columns.ts';
import type { ViewFilter } from './view-query.ts';

interface HistogramProps {
  column: Column;
  bins: Bin[];
  picked: PickedFilters | undefined;
  onPick(picked: PickedFilters | undefined): void;
}

/** A bar filters to its span. Shift or a drag takes several. */
export function Histogram({ column, bins, picked, onPick }: HistogramProps): VNode {
  const [pointed, setPointed] = useState<Bin>();
  const pressed = useRef<number>(undefined);
  const most = Math.max(1, ...bins.map((bin) => bin.count));
  const bound = (op: string): ViewFilter['value'] => picked?.filters.find((filter) => filter.op === op)?.value;
  const [from, until] = [bound('>='), bound('<')];
  const isPicked = (bin: Bin): boolean =>
    (from ?? until) !== undefined &&
    (from === undefined || (bin.from !== undefined && bin.from >= from)) &&
    (until === undefined || (bin.until !== undefined && bin.until <= until));
  const write =
    column.format || column.isWritten ? column.writeFigure : numberWriter({ grouped: column.grouped }, column.locale);

  const edgeText = (edge: Bin['from']): string => (typeof edge === 'number' ? write(edge) : String(edge));

  function spanText(first: Bin, last: Bin): string {
    const [start, end] = [first.from, last.until];
    if (start === undefined) return `${typeof end === 'string' ? 'before' : 'under'} ${edgeText(end)}`;
    if (first.name && last.name) return first === last ? first.name : `${first.name} – ${last.name}`;
    if (typeof start === 'string') return `from ${start}`;
    if (typeof end !== 'number') return `${write(start)} and over`;
    if (column.decimals || !Number.isInteger(end)) return `${write(start)} to under ${write(end)}`;
    return start === end - 1 ? write(start) : `${write(start)} to ${write(end - 1)}`;
  }

  function pick(one: number, other: number): void {
    const [first, last] = [bins[Math.min(one, other)] as Bin, bins[Math.max(one, other)] as Bin];
    const edges = [['>=', first.from] as const, ['<', last.until] as const];
    const filters = edges.flatMap(([op, value]) => (value === undefined ? [] : { op, value }));
    onPick(
      filters.length === 0 || (first.from === from && last.until === until)
        ? undefined
        : { label: spanText(first, last), filters },
    );
  }

  function onClick(index: number, { shiftKey }: MouseEvent): void {
    const [start, end] = [bins.findIndex(isPicked), bins.findLastIndex(isPicked)];
    pick(shiftKey && start >= 0 ? (index < start ? end : start) : index, index);
  }

  const isOneNumber = ({ from: start, until: end }: Bin): boolean =>
    !column.decimals && Number(end) - Number(start) === 1;
  const barText = (bin: Bin): string => `${spanText(bin, bin)}: ${count(bin.count, 'row')}`;
  const [first, last] = [bins[0] as Bin, bins.at(-1) as Bin];
  return (
    <div>
      <div class="table-histogram" onPointerLeave={() => setPointed(undefined)}>
        {bins.map((bin, index) => (
          <button
            key={index}
            type="button"
            aria-label={barText(bin)}
            aria-pressed={isPicked(bin)}
            data-open={isOpen(bin) || undefined}
            onClick={(event) => onClick(index, event)}
            onFocus={() => setPointed(bin)}
            onPointerEnter={() => setPointed(bin)}
            onPointerDown={() => {
              pressed.current = index;
            }}
            onPointerUp={() => {
              if (pressed.current !== undefined && pressed.current !== index) pick(pressed.current, index);
              pressed.current = undefined;
            }}
          >
            <span style={{ height: bin.count > 0 ? `max(2px, ${(100 * bin.count) / most}%)` : 0 }} />
          </button>
        ))}
      </div>
      <p class="hint table-axis">
        <span>{isOpen(first) ? spanText(first, first) : (first.name ?? edgeText(first.from))}</span>
        <span>{isOpen(last) || last.name || isOneNumber(last) ? spanText(last, last) : edgeText(last.until)}</span>
      </p>
      <p class="hint" aria-hidden="true">
        {pointed ? barText(pointed) : 'Choose a bar to filter, or drag over several.'}
      </p>
    </div>
  );
}

/** It gathers the outlying rows at one end, and so is wider than it looks. */
function isOpen({ from, until }: Bin): boolean {
  return from === undefined || until === undefined;
}
