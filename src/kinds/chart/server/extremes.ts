import type { Json } from '../../../base/json.ts';
import { numberText, oneLine } from '../../../base/text.ts';
import { readNumber } from '../../../data/values/numbers.ts';

/** Such as `lowest 3 (Mon), highest 12 (Fri)`. Nothing if no point has a number. */
export function extremes<Point>(
  points: readonly Point[],
  amountOf: (point: Point) => Json | undefined,
  labelOf: (point: Point, index: number) => Json | undefined,
): string | undefined {
  const amounts = points.map((point) => numberOf(amountOf(point)));
  let [lowest, highest] = [-1, -1];
  for (const [index, amount] of amounts.entries()) {
    if (amount < (amounts[lowest] ?? Infinity)) lowest = index;
    if (amount > (amounts[highest] ?? -Infinity)) highest = index;
  }
  const say = (index: number): string => {
    const label = labelOf(points[index] as Point, index);
    return numberText(amounts[index] as number) + (label == null || label === '' ? '' : ` (${oneLine(label, 60)})`);
  };
  return lowest < 0 || highest < 0 ? undefined : `lowest ${say(lowest)}, highest ${say(highest)}`;
}

/** NaN for a cell that is no number. */
export function numberOf(cell: Json | undefined): number {
  if (typeof cell === 'number') return cell;
  return (typeof cell === 'string' ? readNumber(cell)?.usual : undefined) ?? NaN;
}
