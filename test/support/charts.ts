// Records and specifications that the chart tests share.
import { many } from './content.ts';

export const SALES = [40, 45, 50, 70, 5, 5, 20, 20, 20].map((sales, index) => ({
  quarter: `Q${Math.floor(index / 3) + 1}`,
  region: ['North', 'South', 'East'][index % 3],
  sales,
}));

/** The first 91 days of 2024. Each `at` is the evening before in Los Angeles. */
export const DAYS = many(91, (index) => {
  const at = new Date(Date.UTC(2024, 0, index + 1, 2)).toISOString();
  return { day: at.slice(0, 10), at, n: 1, rank: index };
});

/** A channel that is text names its field. */
export function specOf(mark, values, channels, more) {
  const entries = Object.entries(channels).map(([name, def]) => [name, typeof def === 'string' ? { field: def } : def]);
  return { data: { values }, mark, encoding: Object.fromEntries(entries), ...more };
}

export const sum = (field) => ({ field, aggregate: 'sum' });
