// A table and a pivot among the linked parts of a dashboard.
import { RichContent, skillSuccess } from 'mcp-vitrine';
import { sqlSource } from 'mcp-vitrine/sql';
import { expect, onTestFinished, test } from 'vitest';
import { many, openView } from '../../../../test/support/browser.ts';
import { startDuckdb } from '../../../../test/support/engines/duckdb.ts';
import { chartsOf } from '../../../../test/support/linked-charts.ts';
import { cellIn, linesIn } from '../../../../test/support/pivots.ts';
import { downloadedLines, footerOf, gate, rowsIn } from '../../../../test/support/tables.ts';

const HEADERS = ['id', 'region', 'placed', 'total'];
const ROWS = [
  ['a', 'North', '2025-01-06', 10],
  ['b', 'North', '2025-01-07', 20],
  ['c', 'South', '2025-01-06', 300],
  ['d', 'South', '2025-01-13', 400],
  ['e', null, '2025-01-07', 5000],
];
/** These make the table too long to go to the page whole. */
const FILLERS = many(1_200, (index) => [`x${index}`, 'West', '2025-01-08', 0]);
const OPTIONS = { key: 'id', columns: ['id', 'region', 'placed', { name: 'total', total: 'sum' }] };
const revenue = { op: 'sum', column: 'total' };

async function openDashboard(where, { key = 'id', ...options } = {}) {
  const state = { taken: [] };
  const rows = where === 'the page' ? ROWS : [...ROWS, ...FILLERS];
  if (where === 'DuckDB') {
    const engine = await startDuckdb();
    onTestFinished(engine.stop);
    await engine.exec('create table t (id varchar, region varchar, placed date, total integer)');
    await engine.plainRun(`insert into t values ${rows.map(() => '(?, ?, ?::date, ?)')}`, rows.flat());
    options.prepare = (vitrine) => {
      state.shop = vitrine.source('shop', sqlSource({ dialect: 'duckdb', run: engine.run }));
    };
  }
  const make = () => {
    const declared = { ...OPTIONS, key: key ?? undefined };
    const data =
      state.shop?.table({ sql: 'select * from t order by id' }, declared) ?? RichContent.table(HEADERS, rows, declared);
    const parts = [
      RichContent.metrics([{ label: 'Revenue', value: revenue }]),
      RichContent.pivot({ rows: ['region'], columns: [{ column: 'placed', unit: 'weekday' }], values: [revenue] }),
      data,
    ];
    return RichContent.dashboard(parts, { data })
      .withActions([{ label: 'Take', tool: 'take' }])
      .withRefresh({ tool: 'subject' });
  };
  const take = ({ selection }) => skillSuccess(`Took ${state.taken.push(selection)}`);
  const opened = await openView(make, { tools: { take }, ...options });
  const [metrics, pivot, table] = ['metrics', 'pivot', 'table'].map((kind) =>
    opened.view.locator(`[data-kind="${kind}"]`),
  );
  return {
    ...opened,
    ...state,
    pivot,
    table,
    revenueIs: (text) => expect.poll(() => metrics.innerText()).toMatch(new RegExp(`Revenue\\s+${text}$`)),
    waiting: () =>
      expect.poll(() =>
        opened.view
          .locator('[data-kind]:has(+ [data-waiting])')
          .evaluateAll((parts) => parts.map(({ dataset }) => dataset.kind)),
      ),
    select: (id) => table.getByRole('gridcell', { name: id, exact: true }).click(),
  };
}

test.each([
  ['the page', { host: 'no-proxy' }],
  ['memory', {}],
  ['DuckDB', {}],
])('in %s, a pivot and a table filter each other and the metrics, but not the pivot itself', async (where, options) => {
  const { view, pivot, table, revenueIs, button } = await openDashboard(where, options);
  await pivot.getByRole('columnheader', { name: 'Monday' }).getByText('Monday').click();
  await rowsIn(table).toEqual([
    'a | North | 2025-01-06 | 10',
    'c | South | 2025-01-06 | 300',
    'd | South | 2025-01-13 | 400',
  ]);
  await footerOf(table).toContain('Sum 710');
  await revenueIs('710');
  await linesIn(pivot).toContainEqual(expect.stringMatching(/^Total \| 710 \| 5,020 .*5,730$/));

  await table.getByLabel('Search the table').fill('north');
  await linesIn(pivot).toEqual(['North | 10 | 20 | 30', 'Total | 10 | 20 | 30']);
  await revenueIs('10');
  await table.getByLabel('Search the table').fill('');
  await cellIn(pivot, '(empty)', 1).click();
  await rowsIn(table).toEqual(['e |  | 2025-01-07 | 5000']);
  await cellIn(pivot, '(empty)', 1).click();

  await button('Filter columns').click();
  await table.getByLabel('Filter total').fill('>15');
  await revenueIs('5,?720');
  await button('Explore region').click();
  await button('Group by this').click();
  await table.locator('[data-groups]').getByRole('gridcell', { name: 'South' }).click();
  await linesIn(pivot).toEqual(['South | 700 | 700', 'Total | 700 | 700']);
  await revenueIs('700');

  const chips = view.getByRole('region', { name: 'Active filters' });
  await table.getByLabel('Search the table').fill('2025');
  await pivot.getByRole('rowheader', { name: 'South' }).click();
  await expect.poll(() => chips.locator('.filter-chips button').count()).toBe(4);
  await chips.getByRole('button', { name: 'Remove total: >15' }).click();
  await expect.poll(() => chips.locator('.filter-chips button').count()).toBe(3);
  await chips.getByRole('button', { name: 'Clear' }).click();
  await revenueIs('5,?730');
  expect(await table.getByLabel('Search the table').inputValue()).toBe('');
  expect(await pivot.locator('[aria-selected="true"]').count()).toBe(0);
});

test("the others' filters hold for the table's distributions, its file, all that is selected and the model", async () => {
  const opened = await openDashboard('memory');
  const { view, pivot, table, button, told, asModel, press, select, sees, taken, revenueIs } = opened;
  await pivot.getByRole('rowheader', { name: 'South' }).click();
  await revenueIs('700');
  await button('Refresh').click();
  await sees('2 of 1,205 rows');
  await told('Model context').toContain('filtered the table, and sees 2 of 1,205 rows');
  await button('Explore region').click();
  await expect.poll(() => view.locator('.table-values bdi').allInnerTexts()).toEqual(['South']);
  await button('Close').click();
  const file = { ...opened, button: (name) => table.getByRole('button', { name }) };
  expect(await downloadedLines(file)).toEqual([HEADERS.join(), 'c,South,2025-01-06,300', 'd,South,2025-01-13,400']);
  expect(await asModel()).toContain('d | South | 2025-01-13 | 400');
  await select('c');
  await press('Control+a');
  await button('Take').click();
  await sees('Took 1');
  expect(JSON.stringify(taken).match(/"id":"\w+"/g)).toEqual(['"id":"c"', '"id":"d"']);
});

test.each([
  ['memory', 'id'],
  ['DuckDB', 'id'],
  ['DuckDB', null],
])('in %s with the key %s, a selected row that the filters hide reaches no action', async (where, key) => {
  const slow = gate();
  const { pivot, button, select, sees, taken, waiting } = await openDashboard(where, {
    key,
    intercept: slow.intercept,
  });
  await select('a');
  await select('c');
  slow.hold();
  await pivot.getByRole('rowheader', { name: 'South' }).click();
  await waiting().toEqual(['metrics', 'table']);
  await button('Take').click();
  slow.release();
  await sees('The selection changed, so "Take" was not run.');
  await sees('1 left the selection, hidden by the filters · 1 selected');
  await waiting().toEqual([]);
  await button('Take').click();
  await sees('Took 1');
  expect(JSON.stringify(taken).match(/"id":"\w+"/g)).toEqual(['"id":"c"']);
});

test('a pivot whose new figures fail stays marked, and can try again', async () => {
  // A view whose first call fails tries a resource read, so that must fail too.
  const server = { isDown: false };
  const intercept = (forward) => (method, params) =>
    server.isDown && JSON.stringify(params).includes('pivot')
      ? Promise.reject(new Error('Down.'))
      : forward(method, params);
  const { pivot, table, sees, waiting, button } = await openDashboard('memory', { intercept });
  server.isDown = true;
  await table.getByLabel('Search the table').fill('south');
  await sees('The filters could not be applied.');
  await waiting().toEqual(['pivot']);
  server.isDown = false;
  await button('Try again').click();
  await linesIn(pivot).toEqual(['South | 700 | 700', 'Total | 700 | 700']);
  await waiting().toEqual([]);
});

test('under a brush that is dragged, a table and a pivot are marked and not drawn again until their rows come', async () => {
  const data = RichContent.table(many(2_000, (id) => ({ id, lot: id % 2 })));
  const histogram = { mark: 'bar', encoding: { x: { field: 'id', bin: { step: 200 } }, y: { aggregate: 'count' } } };
  const parts = [RichContent.chart(histogram), RichContent.pivot({ rows: ['lot'] }), data];
  const slow = gate();
  const opened = await openView(() => RichContent.dashboard(parts, { data }), { intercept: slow.intercept });
  const { page, view, sees } = opened;
  const charts = chartsOf(opened);
  await charts.untilReady(0);
  await view.evaluate(() => {
    window.changes = 0;
    const observer = new MutationObserver((records) => (window.changes += records.length));
    for (const body of document.querySelectorAll('.table-body, .pivot-grid'))
      observer.observe(body, { subtree: true, childList: true, characterData: true });
  });
  slow.hold();
  await charts.dragOver(0, 2, 5);
  await expect.poll(() => view.locator('[data-waiting]').count()).toBe(2);
  expect(await view.evaluate(() => window.changes)).toBe(0);
  await page.mouse.up();
  slow.release();
  await linesIn(view).toEqual(['0 | 400', '1 | 400', 'Total | 800']);
  await sees('800 of 2,000 rows');
  await charts.rested();
});
