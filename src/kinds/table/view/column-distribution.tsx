import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { count, oneLine, withSeparators } from '../../../base/text.ts';
import type { Operand } from '../../../data/query.ts';
import { Loading, Problem } from '../../../ui/components.tsx';
import { useAsync } from '../../../ui/use-async.ts';
import type { Distribution, ValueCount } from '../types.ts';
import { groupFilter, groupValue, type PickedFilters, valueLabel } from './choices.ts';
import type { Column } from './columns.ts';
import { keyColumn } from './figures.ts';
import { Histogram } from './histogram.tsx';
import type { Source } from './source.ts';
import type { ViewQuery } from './view-query.ts';

interface DistributionProps {
  column: Column;
  source: Source;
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
