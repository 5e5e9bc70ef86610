import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { many, rootOf } from '../../../test/support/content.ts';
import { HEADERS, randomRows } from '../../../test/support/judge.ts';
import { groupFilter } from './view/choices.ts';

const columnOf = (cells) =>
  rootOf(
    RichContent.table(
      ['a'],
      cells.map((cell) => [cell]),
    ),
  );
const countsOf = ({ bins }) => bins.map(({ from, count }) => `${from}: ${count}`);

/** The filters are judged by DuckDB in the table source's suite. */
async function expectEachToFilterToItsCount(root, column, length) {
  const { bins, values, rest } = await root.page({ distribution: column });
  const kept = async (filters) => (await root.page({ filters, locale: 'en', count: true })).total;
  for (const { from, until, count } of bins) {
    const edges = [
      { op: '>=', value: from },
      { op: '<', value: until },
    ].filter(({ value }) => value !== undefined);
    expect(await kept(edges.map((edge) => ({ ...edge, column }))), `${column}: ${from}`).toBe(count);
  }
  for (const { row, count } of values) expect(await kept([{ column, ...groupFilter(row) }])).toBe(count);
  expect([...bins, ...values].reduce((sum, { count }) => sum + count, rest.rows)).toBe(length);
  expect(bins.length).toBeLessThanOrEqual(26);
}

test.each(['UTC', 'Europe/Berlin', 'America/Santiago', 'Australia/Lord_Howe'])(
  'in %s, each bar, value and group filters to just its rows',
  async (timeZone) => {
    for (const length of [2, 9, 400]) {
      const root = rootOf(RichContent.table(HEADERS, randomRows(length, timeZone.length)), { timeZone });
      for (const column of HEADERS.keys()) {
        await expectEachToFilterToItsCount(root, column, length);
        for (const unit of [undefined, ...(column >= 3 && column <= 5 ? ['day', 'quarter', 'year'] : [])]) {
          const { rows } = await root.page({ groupBy: [{ column, unit }], aggregate: [{ op: 'count' }] });
          for (const row of rows.slice(-12)) {
            expect((await root.page({ filters: [{ column, ...groupFilter(row, unit) }], count: true })).total).toBe(
              row.cells[1],
            );
          }
        }
      }
    }
  },
);

test.each([
  ['tenths', many(50, (index) => index * 0.1 - 2)],
  ['tiny numbers', [1e-9, 3.5e-9, 0]],
  ['a ledger', ['1.200,50 €', '(5,00 €)', 'TBD', 'tbd', 'N/A', '7,25 €']],
  ['infinite cells', [1, 2, 'Infinity', '-Infinity']],
  ['close giants', [2 ** 53 - 1, 2 ** 53 - 2]],
  ['far giants', [1e300, -1e300, 5]],
  ['an outlier', [...many(500, (index) => index / 4), 1e9, -1e7]],
  ['days with no end', [...many(200, (index) => `2024-0${1 + (index % 9)}-15`), '9999-12-31']],
  ['the last days of all', ['9999-12-01', '9999-12-30', '9999-12-31']],
  ['hours when clocks change', many(12, (index) => new Date(Date.UTC(2024, 9, 26, 20 + index, 30)))],
  ['long texts', ['x'.repeat(400), 'y'.repeat(900), 'z']],
])('%s', async (_, cells) => {
  const table = RichContent.table(
    ['a'],
    cells.map((cell) => [cell]),
  );
  await expectEachToFilterToItsCount(rootOf(table, { timeZone: 'Europe/Berlin' }), 0, cells.length);
});

test('empty bars are kept, and whole numbers are not split', async () => {
  expect(countsOf(await columnOf([1, 1, 2, 4]).page({ distribution: 0 }))).toEqual(['1: 2', '2: 1', '3: 0', '4: 1']);
});

test('an outlier gets a bar of its own, and the rest spread out', async () => {
  const { bins } = await columnOf([...many(1_000, (index) => index % 100), 5e6]).page({ distribution: 0 });
  expect([bins.length, bins[0], bins.at(-1)]).toEqual([
    21,
    { from: 0, until: 5, last: 4, count: 50 },
    { from: 100, count: 1 },
  ]);
});

test.each([
  ['months', ['2024-01', '2024-02', '2024-04'], ['2024-01', '2024-02', '2024-03', '2024-04']],
  ['first days of months', ['2024-02-01', '2024-03-01', 'TBD'], ['2024-02', '2024-03']],
  ['first days of years', ['2022-01-01', '2024-01-01'], ['2022', '2023', '2024']],
  ['Mondays', ['2024-03-04', '2024-03-11'], ['Week of 2024-03-04', 'Week of 2024-03-11']],
  [
    'days between two Mondays',
    ['2024-03-04', '2024-03-05', '2024-03-11'],
    many(8, () => expect.stringMatching(/^2024-03-/)),
  ],
])('a column of %s has bars of that length', async (_, cells, names) => {
  expect((await columnOf(cells).page({ distribution: 0 })).bins.map(({ name }) => name)).toEqual(names);
});

test('a bar ends at a whole number only if no cell lies between that and the next bar', async () => {
  const firstBar = async (cells) => (await columnOf([...cells, 100]).page({ distribution: 0 })).bins[0];
  expect(await firstBar([0, 4, 50])).toEqual({ from: 0, until: 5, last: 4, count: 2 });
  expect(await firstBar([0, 4.5, 50])).toEqual({ from: 0, until: 5, count: 2 });
});
