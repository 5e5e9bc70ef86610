import type { Json } from '../../../base/json.ts';
import { oneLine } from '../../../base/text.ts';

/** The least and the greatest, such as `3 (Mon)` and `12 (Fri)`. Nothing if no point has a number. */
export function extremes<Point>(
  points: readonly Point[],
  amountOf: (point: Point) => Json | undefined,
  labelOf: (point: Point) => Json | undefined,
): [lowest: string, highest: string] | undefined {
  const found = points.flatMap((point) => {
    const amount = amountOf(point);
    return typeof amount === 'number' ? { point, amount } : [];
  });
  if (found.length === 0) return undefined;
  const say = (sign: number): string => {
    const { point, amount } = found.reduce((best, each) => (sign * each.amount > sign * best.amount ? each : best));
    const label = oneLine(labelOf(point) ?? '', 80);
    const ties = found.filter((each) => each.amount === amount).length - 1;
    return label ? `${amount} (${label}${ties > 0 ? `, and ${ties} more` : ''})` : String(amount);
  };
  return [say(-1), say(1)];
}

export function lowestAndHighest(ends: [string, string] | undefined): string {
  if (!ends) return 'no values';
  return ends[0] === ends[1] ? ends[0] : `lowest ${ends[0]}, highest ${ends[1]}`;
}
