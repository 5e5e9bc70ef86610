// How a column's values are spread, as a histogram or a list of the commonest. Picking in either filters the table.
import type { VNode } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import { count, oneLine, withSeparators } from '../../../base/text.ts';
import type { Operand } from '../../../data/query.ts';
import { numberWriter } from '../../../data/values/write.ts';
import { useAsync } from '../../../ui/async.ts';
import { Loading, Problem } from '../../../ui/components.tsx';
import type { Bin, Distribution, ValueCount } from '../types.ts';
import { groupFilter, groupValue, type PickedFilters, valueLabel } from './choices.ts';
import type { Column } from './columns.ts';
import { keyColumn } from './figures.ts';
import type { ViewFilter, ViewQuery } from './query.ts';
import type { PageSource } from './source.ts';

interface DistributionProps {
  column: Column;
  source: PageSource;
  /** Without what is picked here, so that the other values stay to be picked. */
  among: ViewQuery;
  picked: PickedFilters | undefined;
  onPick(picked: PickedFilters | undefined): void;
}

export function ColumnDistribution({ column, source, among, picked, onPick }: DistributionProps): VNode {
  const { search, filters, locale } = among;
  const request = JSON.stringify({ search, filters, locale, distribution: column.index });
  const fetchDistribution = useMemo(() => () => source<Distribution>(JSON.parse(request)), [source, request]);
  const { previous, value = previous, error, retry } = useAsync(fetchDistribution);
  if (!value) return error ? <Problem message={error} retry={retry} /> : <Loading />;
  const { bins, values, rest } = value;
  if (bins.length + values.length === 0) return <p class="hint">There are no rows to count.</p>;
  return (
    <>
      {bins.length > 0 && <Histogram column={column} bins={bins} picked={picked} onPick={onPick} />}
      {values.length > 0 && <Values column={column} values={values} bins={bins} picked={picked} onPick={onPick} />}
      {rest.values > 0 && (
        <p class="hint">
          And {count(rest.values, 'other value')}, in {count(rest.rows, 'row')}.
        </p>
      )}
    </>
  );
}

type ValuesProps = Pick<DistributionProps, 'column' | 'picked' | 'onPick'> & Pick<Distribution, 'values' | 'bins'>;

/** The commonest values. Any number of them can be picked. */
function Values({ column, values, bins, picked, onPick }: ValuesProps): VNode {
  const key = useMemo(() => keyColumn(column), [column]);
  const most = Math.max(...[...values, ...bins].map((each) => each.count));
  const [filter] = picked?.filters ?? [];
  const chosen = filter?.op === 'exactly' ? (filter.value as Operand[]) : [];
  const isPicked = ({ row }: ValueCount): boolean =>
    row.cut ? filter?.value === groupFilter(row).value : chosen.includes(groupValue(row));

  function toggle(each: ValueCount): void {
    const own = groupFilter(each.row);
    // A value that was cut is asked for by its start, which cannot join a list.
    if (own.op !== 'exactly') {
      onPick(isPicked(each) ? undefined : { label: valueLabel(each.row, key), filters: [own] });
      return;
    }
    const value = groupValue(each.row);
    const list = isPicked(each) ? chosen.filter((other) => other !== value) : [...chosen, value];
    const labels = list.map((other) => {
      const listed = values.find(({ row }) => groupValue(row) === other);
      return listed ? valueLabel(listed.row, key) : oneLine(other, 60);
    });
    onPick(list.length > 0 ? { label: labels.join(', '), filters: [{ ...own, value: list }] } : undefined);
  }

  return (
    <div class="table-values">
      {values.map((each) => (
        <button
          key={each.row.id}
          type="button"
          aria-pressed={isPicked(each)}
          title={key.textIn(each.row)}
          style={{ '--share': `${(100 * each.count) / most}%` }}
          onClick={() => toggle(each)}
        >
          <bdi>{valueLabel(each.row, key)}</bdi> <span class="hint">{withSeparators(each.count)}</span>
        </button>
      ))}
    </div>
  );
}

interface HistogramProps {
  column: Column;
  bins: Bin[];
  picked: PickedFilters | undefined;
  onPick(picked: PickedFilters | undefined): void;
}

/** A bar filters to its span. Shift or a drag takes several. */
function Histogram({ column, bins, picked, onPick }: HistogramProps): VNode {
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
    if (last.last === undefined) return `${write(start)} to under ${write(end)}`;
    return start === last.last ? write(start) : `${write(start)} to ${write(last.last)}`;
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

  const isOneNumber = (bin: Bin): boolean => bin.last === bin.from;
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
