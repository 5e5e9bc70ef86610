import { count, withSeparators } from '../../../base/text.ts';
import type { RowSet } from './row-set.ts';

/** Such as `40 of 900 rows`, or `12 groups, from 900 rows`. */
export function extentOf({ query, total = 0, totals }: RowSet, all: number): string {
  const matched = query.groupBy ? (totals?.cells[1] as number) : total;
  const rows = matched === all ? count(all, 'row') : `${withSeparators(matched)} of ${count(all, 'row')}`;
  return query.groupBy ? `${count(total, 'group')}, from ${rows}` : rows;
}
