// Colours a pivot's figures by their size.
import type { Arranged, Line } from '../arrange.ts';

/** In percent. Text must stay legible on the darkest shade. */
const DARKEST = 38;

/**
 * Gives each cell's colour. A figure is compared only with those of its own value and depth, on all pages, and the
 * totals of open groups have no colour. Where some figures are negative, the scale runs both ways from zero.
 */
export function shadesOf({
  rows,
  columns,
  values,
  figureAt,
}: Arranged): (row: Line, column: Line, value: number) => string | undefined {
  const numberAt = (row: Line, column: Line, value: number): number =>
    row.isOpen || column.isOpen || values[value]?.type !== 'number'
      ? NaN
      : Number(figureAt(row.index, column.index, value) ?? NaN);
  const scaleOf = (row: Line, column: Line, value: number): string =>
    `${row.names.length} ${column.names.length} ${value}`;
  const ranges = new Map<string, [least: number, most: number]>();
  for (const row of rows) {
    for (const column of columns) {
      for (const value of values.keys()) {
        const number = numberAt(row, column, value);
        if (!Number.isFinite(number)) continue;
        const scale = scaleOf(row, column, value);
        const [least, most] = ranges.get(scale) ?? [number, number];
        ranges.set(scale, [Math.min(least, number), Math.max(most, number)]);
      }
    }
  }
  return (row, column, value) => {
    const number = numberAt(row, column, value);
    const [least = 0, most = 0] = ranges.get(scaleOf(row, column, value)) ?? [];
    const strength = least < 0 ? Math.abs(number) / Math.max(-least, most) : (number - least) / (most - least);
    if (!Number.isFinite(strength)) return undefined;
    return `color-mix(in srgb, var(${number < 0 ? '--danger' : '--accent'}) ${Math.round(DARKEST * strength)}%, transparent)`;
  };
}
