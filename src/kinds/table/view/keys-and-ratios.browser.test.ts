import { RichContent } from 'mcp-vitrine';
import { sqlSource } from 'mcp-vitrine/sql';
import { expect, onTestFinished, test } from 'vitest';
import { violationsIn } from '../../../../test/support/axe.ts';
import { openView } from '../../../../test/support/browser.ts';
import { startDuckdb } from '../../../../test/support/engines/duckdb.ts';
import { downloadedLines, footerOf, rowsIn } from '../../../../test/support/tables.ts';

const total = { op: 'sum', column: 'profit', per: { op: 'sum', column: 'revenue' } };
const percent = { style: 'percent', maximumFractionDigits: 1 };
const MARGIN = 'round(100 * sum(profit) / sum(revenue), 1)';

/** Sales from DuckDB, or from a copy of its rows. */
async function openSales(where, length) {
  const engine = await startDuckdb();
  onTestFinished(engine.stop);
  await engine.exec(`create table sales as select ['Oslo', 'Lima', 'Rome'][n % 3 + 1] as city, (n * n % 97 + 3)::int as revenue,
    (n % 11 + n % 3 * 5)::int as profit, profit / revenue as margin from range(${length}) t(n)`);
  const [sql, options] = [
    'select * from sales',
    { columns: ['city', 'revenue', 'profit', { name: 'margin', format: percent, total }] },
  ];
  let shop: object;
  const prepare = (vitrine) => (shop = vitrine.source('shop', sqlSource({ dialect: 'duckdb', run: engine.run })));
  const make = async () =>
    where === 'SQL' ? shop.table({ sql }, options) : RichContent.table(await engine.plainRun(sql), options);
  const opened = await openView(make, { prepare });
  const judged = async (query) => (await engine.plainRun(query)).map((row) => Object.values(row).join(' | '));
  return { ...opened, judged, header: (name) => opened.view.getByRole('columnheader', { name }) };
}

const PLACES = [
  ['the page', 30],
  ['memory', 3_000],
  ['SQL', 3_000],
];

test.each(PLACES)('in %s, Shift adds a sort key, which the model and a file get too', async (where, length) => {
  const opened = await openSales(where, length);
  const { view, header, press, told, asModel, judged } = opened;
  const expected = await judged('select city, revenue, profit from sales order by city, profit desc, revenue');
  const withoutMargin = (row) =>
    row
      .split(/,| \| /)
      .slice(0, 3)
      .join(' | ');
  await header('city').click();
  await header('profit').click({ modifiers: ['Shift'] });
  await press('Shift+Enter', 'ArrowLeft', 'Shift+Enter');
  await expect
    .poll(() => view.getByRole('columnheader').allTextContents())
    .toEqual(['city1', 'revenue3', 'profit2', 'margin']);
  await rowsIn(view).toSatisfy((rows) => rows.every((row, at) => withoutMargin(row) === expected[at]));
  expect(await header('profit').getAttribute('aria-description')).toBe('Sort key 2 of 3, descending');
  await told('Model context').toContain('{"column":"profit","descending":true},{"column":"revenue"');
  expect((await asModel()).slice(2, 12).map(withoutMargin)).toEqual(expected.slice(0, 10));
  expect((await downloadedLines(opened)).slice(1).map(withoutMargin)).toEqual(expected);
  if (where === 'the page') expect(await violationsIn(view.locator('main'), 'main')).toEqual([]);

  await header('profit').click({ modifiers: ['Shift'] });
  await expect
    .poll(() => view.getByRole('columnheader').allTextContents())
    .toEqual(['city1', 'revenue2', 'profit', 'margin']);
  await header('revenue').click();
  await expect.poll(() => view.locator('.table-order').allTextContents()).toEqual(['']);
});

test.each(PLACES)(
  'in %s, a total that is a ratio follows the search, and each group has its own',
  async (where, length) => {
    const { view, button, judged, asModel, told } = await openSales(where, length);
    const footer = async (among) => [
      '',
      '',
      '',
      `Overall ${await judged(`select ${MARGIN} from sales where ${among}`)}%`,
    ];
    await footerOf(view).toEqual(await footer('true'));
    await view.getByRole('searchbox').fill('lima');
    await footerOf(view).toEqual(await footer("city = 'Lima'"));
    await view.getByRole('searchbox').fill('');
    await button('Explore city').click();
    await button('Group by this').click();
    const groups = await judged(`select city, count(*)::int as n, ${MARGIN} from sales group by 1 order by 1`);
    await rowsIn(view).toEqual(groups.map((row) => `${row}%`));
    await told('Model context').toContain('"per":{"op":"sum","column":"revenue"},"as":"Overall margin"');
    expect((await asModel())[1]).toBe('city | Rows | Overall margin');
  },
);

test('under cells that are written as percentages, a ratio is one too', async () => {
  const rows = [
    { profit: 1, revenue: 10, margin: '10%' },
    { profit: 45, revenue: 90, margin: '50%' },
  ];
  const { view } = await openView(() => RichContent.table(rows, { columns: [{ name: 'margin', total }] }));
  await footerOf(view).toEqual(['Overall 46%', '', '']);
});
