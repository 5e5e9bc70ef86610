import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { gridOf, many, summarize } from '../../../../test/support/content.ts';
import { trendOf } from '../trend.ts';

const REVENUE = {
  label: 'Revenue',
  value: 48_200,
  format: { style: 'currency', currency: 'USD' },
  delta: 0.082,
  deltaFormat: { style: 'percent' },
  deltaLabel: 'vs last month',
  good: 'up',
  trend: [null, 30, -10, null, 50, 40],
};
const metric = (more) => RichContent.metrics([{ label: 'a', value: 1, ...more }]);

test('the summary and the rows have the change as it is shown, its verdict and the trend', async () => {
  const metrics = RichContent.metrics([REVENUE, { label: 'Plain', value: 2, deltaLabel: 'unused', trend: [] }]);
  expect((await summarize(metrics, 1_000)).split('\n').slice(1)).toEqual([
    '- Revenue: 48200 [shown in USD] (change: +8.2% vs last month, which is good). ' +
      'Trend of 6 points (2 missing): first 30, last 40, lowest -10, highest 50',
    '- Plain: 2',
  ]);
  const { headers, rows } = await gridOf(metrics);
  expect(rows.map((row) => row.join('|'))).toEqual([
    'Revenue|48200||0.082|+8.2%|vs last month|good|30|40|-10|50',
    'Plain|2|||||||||',
  ]);
  expect(headers.slice(3).join('|')).toBe(
    'delta|delta shown|delta label|delta is|trend first|trend last|trend lowest|trend highest',
  );
  expect((await gridOf(metric({ delta: 1 }))).headers).toEqual(['label', 'value', 'unit', 'delta']);
});

test('the dict has the options as they were given, with null for each gap', () => {
  expect(RichContent.metrics([REVENUE]).toDict().items).toEqual([REVENUE]);
  expect(metric({ trend: [1n, Number.NaN, undefined] }).toDict().items[0].trend).toEqual([1, null, null]);
});

test.each([
  [{ good: 'high' }, 'expected "up" or "down", got "high" (at items[0].good)'],
  [{ trend: [1, '2'] }, 'expected a finite number or null, got "2" (at items[0].trend[1])'],
  [{ trend: [Infinity] }, 'expected a finite number or null, got Infinity'],
  [{ trend: many(10_001, Number) }, 'more than the limit of 10,000 points'],
  [{ deltaFormat: { dateStyle: 'long' } }, 'this format is for dates, and not for numbers (at items[0].deltaFormat)'],
])('a bad value is refused (%#)', (more, message) => {
  expect(() => metric(more)).toThrow(message);
});

test('a short trend keeps every point, and breaks at its gaps', () => {
  expect(trendOf([1, 2, null, 3]).stretches.map((points) => points.join(' '))).toEqual(['0,1 1,2', '3,3']);
  expect(trendOf([null, null])).toBeUndefined();
});

test('a long trend is thinned, and keeps its ends, its spikes and its long gaps', () => {
  const values = many(10_000, (index) => (index >= 5_000 && index < 5_500 ? null : (index + 3) % 7));
  [values[1_234], values[8_765]] = [99, -99];
  const { stretches } = trendOf(values);
  expect(stretches).toHaveLength(2);
  expect(stretches.flat().length).toBeLessThanOrEqual(202);
  for (const index of [0, 1_234, 8_765, 9_999]) expect(stretches.flat()).toContainEqual([index, values[index]]);
});
