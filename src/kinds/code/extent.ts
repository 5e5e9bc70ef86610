import { count, withSeparators } from '../../base/text.ts';
import type { DiffTotals } from './types.ts';

/** Such as `2 files, +10 -3`, for the summary and the view. */
export function diffExtent({ files, added, removed }: DiffTotals): string {
  return `${files > 0 ? `${count(files, 'file')}, ` : ''}${changeCounts(added, removed)}`;
}

export function changeCounts(added: number, removed: number): string {
  return `+${withSeparators(added)} -${withSeparators(removed)}`;
}
