import { count, withSeparators } from '../../../base/text.ts';
import type { RowSet } from './row-set.ts';
import type { TableData } from './table-data.ts';

/** Such as `40 of 900 rows`, or `12 groups, from 900 rows`. */
export function extentOf({ query, total = 0, totals, uncounted }: RowSet, { view, unqueried }: TableData): string {
  const matched = query.groupBy ? (totals?.cells[1] as number) : total;
  const isNarrowed = Boolean(query.search || query.filters);
  if (uncounted) return `more than ${count(total - 1, isNarrowed ? 'matching row' : 'row')}`;
  const all = unqueried.total ?? 0;
  // A live table may have grown since it was counted.
  const isPart = view.live ? isNarrowed && !unqueried.uncounted && matched < all : matched !== all;
  const noun = view.live && isNarrowed && matched !== all ? 'matching row' : 'row';
  const rows = isPart ? `${withSeparators(matched)} of ${count(all, 'row')}` : count(matched, noun);
  return query.groupBy ? `${count(total, 'group')}, from ${rows}` : rows;
}
