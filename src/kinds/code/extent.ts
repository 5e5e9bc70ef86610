import { count, withSeparators } from '../../base/text.ts';
import type { DiffTotals } from './types.ts';

/** Such as `2 files, +10 -3`, for the summary and the view. */
export function diffExtent(totals: DiffTotals): string {
  const { files } = totals;
  return `${files > 0 ? `${count(files, 'file')}, ` : ''}${changeCounts(totals)}`;
}

export function changeCounts({ added, removed, unknown }: Omit<DiffTotals, 'files'>): string {
  return unknown ? 'line counts unknown' : `+${withSeparators(added)} -${withSeparators(removed)}`;
}
