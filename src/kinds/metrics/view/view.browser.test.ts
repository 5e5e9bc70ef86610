import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { violationsIn } from '../../../../test/support/axe.ts';
import { pageWidth, rowsOfBoxes } from '../../../../test/support/boxes.ts';
import { openView } from '../../../../test/support/browser.ts';

const format = { style: 'currency', currency: 'USD' };
const ITEMS = [
  {
    label: 'Revenue',
    value: 820,
    format,
    delta: 0.082,
    deltaFormat: { style: 'percent' },
    good: 'up',
    trend: [1, 2.5],
  },
  { label: 'A label that is long enough to take a second line', value: 2, delta: '+3 pts', good: 'down' },
  { label: 'Done', value: 3, max: 10, delta: -1, deltaLabel: 'vs last week' },
  { label: 'State', value: 'Idle' },
  { label: 'Plain', value: 5 },
];

test.each([
  [340, 'dark', [2, 2, 1]],
  [720, 'light', [3, 2]],
  [1100, 'dark', [5]],
])('at %i px, tiles wrap evenly, line up and are accessible', async (width, theme, lengths) => {
  const { view } = await openView(() => RichContent.metrics(ITEMS), { width, theme });
  const rows = await rowsOfBoxes(view.locator('.metric'));
  expect(rows.map((row) => row.length)).toEqual(lengths);
  for (const row of rows) expect(new Set(row.map((box) => `${box.width} ${box.height}`)).size).toBe(1);
  if (lengths.at(-1) === 1) expect(rows.at(-1)[0].width).toBe(rows[0][0].width);
  expect((await rowsOfBoxes(view.locator('.metric-value'))).map((row) => row.length)).toEqual(lengths);
  expect(await pageWidth(view)).toBe(width);
  expect(await violationsIn(view.locator('main'), 'main')).toEqual([]);
});

test.each([
  ['en-US', '+8.2%', 'first $1.00, last $2.50'],
  ['de-DE', '+8,2\u00a0%', 'first 1,00\u00a0$, last 2,50\u00a0$'],
])('in %s, a change reads %s, and has more than a colour to judge it', async (locale, change, trend) => {
  const { view } = await openView(() => RichContent.metrics(ITEMS), { browser: { locale } });
  const changes = view.locator('.metric-change');
  expect(await changes.allTextContents()).toEqual([change, '+3 pts', '-1']);
  const marks = (all) => all.map((each) => each.querySelector('[role="img"]')?.ariaLabel);
  expect(await changes.evaluateAll(marks)).toEqual(['good', 'bad', undefined]);
  expect(new Set(await changes.evaluateAll((all) => all.map((each) => getComputedStyle(each).color))).size).toBe(3);
  expect(await view.getByRole('img', { name: /^Trend of 2 points/ }).textContent()).toContain(trend);
});

test('flat, single, negative, broken and huge trends are drawn, and one with no number is not', async () => {
  const trends = [[5, 5], [1], [-3, -1, -2], [1, null, 2, 3], [-1.7e308, 1.7e308], [], [null]];
  const { view } = await openView(() => RichContent.metrics(trends.map((trend) => ({ label: 'a', value: 1, trend }))));
  const lines = view.locator('.sparkline path:not([class])');
  expect(await lines.evaluateAll((all) => all.map((line) => line.getAttribute('d')))).toEqual([
    'M0.0 40.0L100.0 40.0',
    'M50.0 40.0',
    'M0.0 80.0L50.0 0.0L100.0 40.0',
    'M0.0 80.0M66.7 40.0L100.0 0.0',
    'M0.0 80.0L100.0 0.0',
  ]);
  expect(await view.locator('.sparkline-dots').nth(3).getAttribute('d')).toBe('M0.0 80.0h0M100.0 0.0h0');
});

test.each([123_456.5, 1_234_567, 123_456_789_012_345.5])('%d dollars stay whole in a tile at 340 px', async (value) => {
  const item = { label: 'Sum', value, format, delta: value, good: 'up' };
  const { view } = await openView(() => RichContent.metrics([item, item]), { width: 340 });
  const isWhole = (each) =>
    each.getClientRects().length === 1 &&
    each.getBoundingClientRect().right <= each.closest('dd').getBoundingClientRect().right;
  const figures = await view.locator('.metric-value, .metric-change').all();
  expect(await Promise.all(figures.map((each) => each.evaluate(isWhole)))).toEqual([true, true, true, true]);
});
