import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { drawnRows, many, rootOf, summarize } from '../../../../test/support/content.ts';
import { metricsOf } from '../types.ts';
import { valueText } from '../wording.ts';

const revenue = { op: 'sum', column: 'total' };
const monthly = { column: 'placed', unit: 'month' };
const ordersOf = (rows) => RichContent.table(['placed', 'total', 'profit'], rows);
const ROWS = [
  ['2024-01-01', '$100', 10],
  ['2024-03-01', '$50', 5],
  ['2024-03-20', '$150', 15],
  ['2024-04-02', '$200', 50],
  ['2024-04-30', '$100', 10],
  ['2024-05-03', '$10', 1],
];
const data = ordersOf(ROWS);
const metric = (more, table = data) => RichContent.metrics([{ label: 'A', value: revenue, ...more }], { data: table });
const lineOf = async (content) => (await summarize(content, 2_000)).split('\n').slice(1).join('\n');

test('a figure has its unit, its trend, and the change between the last two whole periods', async () => {
  expect(await lineOf(metric({ trend: monthly, good: 'up' }))).toBe(
    '- A: 610 [shown in $] (change: +50% 2024-04 vs 2024-03, which is good). Trend by month from 2024-01 to 2024-05: ' +
      'first 100, last 10, lowest 10, highest 300. The last is of only a part of its period',
  );
  const { view } = await rootOf(metric({ trend: monthly })).view(10_000);
  expect(view.answer.figures[0].trend.stretches.map((points) => points.length)).toEqual([1, 3]);
});

test('a share changes by points', async () => {
  const margin = { value: { op: 'sum', column: 'profit', per: revenue }, format: { style: 'percent' }, trend: monthly };
  expect(await lineOf(metric(margin))).toContain('(change: +10 points, 2024-04 vs 2024-03)');
});

test('monthly rows that are dated the first have a whole last month, unless it is this one', async () => {
  const monthsTo = (end) =>
    ordersOf(
      many(3, (n) => [
        new Date(Date.UTC(end.getUTCFullYear(), end.getUTCMonth() - n)).toISOString().slice(0, 10),
        2 ** n,
        0,
      ]),
    );
  expect(await lineOf(metric({ trend: monthly }, monthsTo(new Date('2024-03-01'))))).toContain(
    '-50% 2024-03 vs 2024-02',
  );
  expect(await lineOf(metric({ trend: monthly }, monthsTo(new Date())))).toContain('only a part of its period');
});

test.each([
  [{ op: '<=', value: '2024-04-15' }, undefined],
  [{ op: '>', value: '2024-03-01' }, undefined],
  [{ op: '<=', value: '2024-04' }, '2024-04 vs 2024-03'],
  [{ op: 'in', value: ['2024-03', '2024-04'] }, '2024-04 vs 2024-03'],
])('a period that the filter %j cuts into is not compared', async (filter, label) => {
  const { figures } = await rootOf(metric({ trend: monthly })).page({ filters: [{ column: 'placed', ...filter }] });
  expect(figures[0].deltaLabel).toBe(label);
});

test('no rows give an empty figure and a count of 0, and dates have a least', async () => {
  const items = [revenue, { op: 'count' }, { op: 'min', column: 'placed' }].map((value) => ({ label: 'A', value }));
  const values = async (table) => (await drawnRows(RichContent.metrics(items, { data: table }))).map((row) => row[1]);
  expect(await values(data)).toEqual([610, 6, '2024-01-01']);
  expect(await values(ordersOf([]))).toEqual([null, 0, null]);
  expect(await values(RichContent.table([]))).toEqual([null, 0, null]);
});

test('the latest instant is written in the time zone of the result', async () => {
  const table = RichContent.table([{ at: new Date('2024-11-03T06:30:00Z') }]);
  const latest = metric({ value: { op: 'max', column: 'at' }, format: { timeStyle: 'long' } }, table);
  const { view } = await rootOf(latest, { timeZone: 'America/New_York' }).view(10_000);
  expect(valueText(metricsOf(view, view.answer)[0], 'en-US')).toMatch(/^1:30:00\sAM EST$/);
});

test('the summary has the notes of the answers', async () => {
  const odd = ordersOf([...many(30, () => ROWS[0]), [null, 'ask Sales', 0]]);
  expect(await lineOf(metric({ trend: monthly }, odd))).toMatch(/ask Sales.*Rows with no date in "placed"/);
});

test('what cannot be worked out is refused with its cause', async () => {
  expect(() => metric({ value: { op: 'sum', column: 'cost' } })).toThrow('there is no column "cost"');
  expect(() => metric({ value: { op: 'avg', column: 'total' } })).toThrow('got "avg" (at items[0].value.op)');
  expect(() => metric({ value: 1, trend: monthly })).toThrow('a trend by period needs a value that is a figure');
  const fails = (content) => expect(summarize(content, 500)).rejects;
  await fails(RichContent.metrics([{ label: 'A', value: revenue }])).toThrow('is a figure, but has no data');
  await fails(metric({ value: { op: 'sum', column: 'placed' } })).toThrow(/"A" cannot be worked out.*it has no sum/);
  await fails(metric({ trend: { column: 'total', unit: 'day' } })).toThrow('it cannot be grouped by day');
  const endless = ordersOf([ROWS[0], ['9999-12-31', '$1', 1]]);
  await fails(metric({ trend: monthly }, endless)).toThrow('Choose a longer unit');
});
