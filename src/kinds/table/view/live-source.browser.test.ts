// A table that stays in a database, as the person works it.
import { skillSuccess } from 'mcp-vitrine';
import { sqlSource } from 'mcp-vitrine/sql';
import { expect, onTestFinished, test } from 'vitest';
import { openView } from '../../../../test/support/browser.ts';
import { startDuckdb } from '../../../../test/support/engines/duckdb.ts';
import { holding } from '../../../../test/support/engines/serve.ts';
import { downloadedLines, footerOf, rowsIn } from '../../../../test/support/tables.ts';

const LONG = 'word '.repeat(100);
const COLUMNS = ['id', { name: 'total', total: 'sum' }];

async function openOrders({ held, isDown = false, key = 'id', ...options } = {}) {
  const engine = await startDuckdb();
  onTestFinished(engine.stop);
  await engine.exec(`create table orders as select 'r' || n as id, (n / 4)::decimal(9, 2) as total,
    ['Zoë', 'Ana', 'Émile'][n % 3 + 1] as customer, if(n = 2, '${LONG}', 'short') as note from range(1, 9001) t(n)`);
  const slow = holding(engine.run, held);
  const state = { isDown, calls: [] };
  const down = Object.assign(new Error('connect ECONNREFUSED'), { code: 'ECONNREFUSED' });
  const run = (...asked) => (state.isDown ? Promise.reject(down) : slow.run(...asked));
  const prepare = (vitrine) =>
    Object.assign(state, { shop: vitrine.source('shop', sqlSource({ dialect: 'duckdb', run })) });
  const make = () =>
    state.shop
      .table(
        { sql: 'select * from orders order by total' },
        { title: 'Orders', key: key ?? undefined, columns: COLUMNS },
      )
      .withActions([{ label: 'Take', tool: 'take' }])
      .withRefresh({ tool: 'subject' });
  const take = ({ selection }) => skillSuccess(`Took ${state.calls.push(selection)}`);
  const opened = await openView(make, { prepare, tools: { take }, vitrine: { onError() {} }, ...options });
  const { view } = opened;
  return Object.assign(state, opened, {
    slow,
    exec: engine.exec,
    click: (id, ...modifiers) => view.getByRole('gridcell', { name: id, exact: true }).click({ modifiers }),
    sortBy: (name) => view.getByRole('columnheader', { name }).click(),
    search: (text) => view.getByLabel('Search the table').fill(text),
    selected: () => expect.poll(() => view.locator('[aria-selected="true"] > :first-child').allInnerTexts()),
  });
}

test('sorts, searches, totals, groups and exports, and the model is told the same rows', async () => {
  const orders = await openOrders({ browser: { locale: 'de-DE', timezoneId: 'Asia/Tokyo' } });
  const { view, sees, sortBy, search, asModel, told } = orders;
  await sees('9,000 rows');
  await sees('Rows are current: they come from the database as you look, and may change.');
  await footerOf(view).toContain('Sum 10.126.125,00');
  await search('22,5');
  await rowsIn(view).toContain('r90 | 22,50 | Zoë | short');
  await search('emile');
  await sortBy('total');
  await sortBy('total');
  await rowsIn(view).toContain('r8999 | 2.249,75 | Émile | short');
  await told('Model context').toMatch(/sees 3,000 of 9,000 rows.*"descending":true/);
  expect((await asModel({ limit: 1 })).slice(0, 3)).toEqual([
    'Rows 1 to 1 of 3,000 that match.',
    'id | total | customer | note',
    'r8999 | 2249.75 | Émile | short',
  ]);
  await search('');
  await sees('9,000 rows');
  const lines = await downloadedLines(orders);
  expect([lines.length, new Set(lines).size, lines[1]]).toEqual([9_001, 9_001, 'r9000,2250,Zoë,short']);
  await view.getByRole('columnheader', { name: 'customer' }).getByRole('button').click();
  await orders.button('Group by this').click();
  await sees('3 groups, from 9,000 rows');
});

test('a selection is of keys, whatever happens to the order and the rows', async () => {
  const { view, click, sortBy, search, selected, sees, button, calls, exec, told, asModel } = await openOrders();
  await click('r2');
  await click('r3');
  await sortBy('id');
  await rowsIn(view).toContain('r10 | 2.50 | Ana | short');
  await selected().toEqual([]);
  await search('zoe');
  await sees('2 selected, 1 of them hidden by the search or filters');
  await exec("delete from orders where id = 'r1'");
  await told('Model context').toContain('{"column":"id","op":"exactly","value":["r2","r3"]}');
  await button('Take').click();
  await sees('Took 1');
  expect(calls[0]).toEqual([
    { id: 'r2', total: 0.5, customer: 'Émile', note: LONG },
    { id: 'r3', total: 0.75, customer: 'Zoë', note: 'short' },
  ]);
  await search('');
  await sees('8,999 rows');
  await view.getByRole('grid').press('Control+a');
  await told('Model context').toMatch(/selected 1,000 rows[\s\S]*"rows":"[0-9a-f]{32}"/);
  expect((await asModel({ aggregate: [{ op: 'count' }] })).at(-1)).toBe('1000');
});

test('a refresh keeps the selection by key, and drops a row that has gone', async () => {
  const { click, selected, sees, button, exec, view } = await openOrders();
  await click('r3');
  await click('r4');
  await exec("delete from orders where id in ('r1', 'r4'); update orders set customer = 'Bo' where id = 'r3'");
  await button('Refresh').click();
  await rowsIn(view).toContain('r3 | 0.75 | Bo | short');
  await selected().toEqual(['r3']);
  await sees('8,998 rows · 1 selected · 1 left the selection in a refresh');
});

test('without a key, a long row is fetched from its place, and never another in its stead', async () => {
  const { click, sees, button, calls, exec } = await openOrders({ key: null });
  await click('r2');
  await button('Take').click();
  await sees('Took 1');
  await exec("delete from orders where id = 'r1'");
  await button('Take').click();
  await sees('A row has moved or changed in the database since it was drawn.');
  expect(calls).toEqual([[{ id: 'r2', total: 0.5, customer: 'Émile', note: LONG }]]);
});

test('rows can be read while they are counted', async () => {
  const { view, sees, slow } = await openOrders({ held: /count\(\*\)/ });
  await sees('More than 200 rows · counting…');
  await view.getByRole('grid').press('Control+End');
  await sees('More than 400 rows · counting…');
  slow.release();
  await sees('9,000 rows');
  await footerOf(view).toContain('Sum 10,126,125.00');
});

test('a search that is overtaken is called off', async () => {
  const { search, slow, sees } = await openOrders({ held: /strpos/ });
  await search('zo');
  await expect.poll(() => slow.waiting.size).toBe(1);
  await search('');
  await expect.poll(() => slow.waiting.size).toBe(0);
  await sees('9,000 rows');
});

test.each(['standard', 'content-only'])(
  'on a %s host, a database that is down gives a reason and Try again',
  async (host) => {
    const orders = await openOrders({ isDown: true, host });
    const { view, sees, button, text, sortBy } = orders;
    await sees('This table cannot be shown. The database cannot be reached.');
    orders.isDown = false;
    await button('Try again').click();
    await sees('9,000 rows');
    expect(await text()).not.toMatch(/failure|cannot/);
    orders.isDown = true;
    await sortBy('id');
    await sees('The database cannot be reached.');
    orders.isDown = false;
    await button('Try again').click();
    await rowsIn(view).toContain('r10 | 2.50 | Ana | short');
  },
);

test('a range is refused if rows have moved under it, and can then be selected again', async () => {
  const { view, click, sees, exec, button, calls } = await openOrders();
  const scrollTo = (row) => view.getByRole('grid').evaluate((grid, top) => grid.scrollTo({ top }), (row - 3) * 32);
  await click('r5');
  await scrollTo(640);
  await rowsIn(view).toContain('r640 | 160.00 | Ana | short');
  await exec('delete from orders where total between 12.5 and 37.25');
  await click('r640', 'Shift');
  await sees('Rows have come or gone since these were drawn, so the range was not selected.');
  await sees('8,900 rows · 1 selected');
  await scrollTo(540);
  await click('r640', 'Shift');
  await sees('536 selected');
  await button('Take').click();
  await sees('Took 1');
  expect([calls[0][0].id, calls[0].at(-1).id]).toEqual(['r5', 'r640']);
});

test('pages that no longer meet are fetched again, and a selected row has the cells that are drawn', async () => {
  const { view, click, sees, exec, search, told } = await openOrders();
  await click('r3');
  await exec(
    "insert into orders values ('a', 0, '', ''), ('b', 0, '', ''); update orders set note = 'new' where id = 'r3'",
  );
  await view.getByRole('grid').evaluate((grid) => grid.scrollTo({ top: 195 * 32 }));
  await sees('9,002 rows');
  const ids = () => view.locator('.table-body [role="row"] > :first-child').allInnerTexts();
  await expect.poll(async () => (await ids()).join(' ')).toContain('r196 r197 r198 r199 r200 r201 r202');
  await search('new');
  await told('Model context').toContain('- r3 | 0.75 | Zoë | new');
});

test('an export says if rows moved while it was made', async () => {
  const orders = await openOrders({ held: /offset 6250/ });
  const lines = downloadedLines(orders);
  await expect.poll(() => orders.slow.waiting.size).toBe(1);
  await orders.exec("delete from orders where id = 'r1'");
  orders.slow.release();
  expect(await lines).toHaveLength(9_000);
  await orders.sees('Rows came or went during the export');
});

test('a histogram is labelled by all the rows, though the first page has only whole numbers', async () => {
  const engine = await startDuckdb();
  onTestFinished(engine.stop);
  const sources = [];
  const prepare = (vitrine) => sources.push(vitrine.source('shop', sqlSource({ dialect: 'duckdb', run: engine.run })));
  const sql = 'select if(n < 300, n % 9, 1.5)::double as size from range(310) t(n) order by n';
  const { button, sees } = await openView(() => sources[0].table({ sql }), { prepare });
  await button('Explore size').click();
  await button('1.5 to under 2: 10 rows').click();
  await sees('size: 1.5 to under 2');
});

test('the second of two columns with one name can be the key of a selection', async () => {
  const engine = await startDuckdb();
  onTestFinished(engine.stop);
  const sql = `select 'p' || n % 3 as id, 'o' || n as id, '${LONG}' as "id (column 2)" from range(900) t(n) order by n`;
  const calls = [];
  let shop: object;
  const { view, button, told, asModel } = await openView(
    () => shop.table({ sql }, { key: 'id (column 2) (column 2)' }).withActions([{ label: 'Take', tool: 'take' }]),
    {
      prepare: (vitrine) => (shop = vitrine.source('shop', sqlSource({ dialect: 'duckdb', run: engine.run }))),
      tools: { take: ({ selection }) => skillSuccess(`Took ${calls.push(selection)}`) },
    },
  );
  expect(await view.getByRole('columnheader').allTextContents()).toEqual(['id', 'id', 'id (column 2)']);
  await view.getByRole('gridcell', { name: 'o4', exact: true }).click();
  await told('Model context').toContain('"column":"id (column 2) (column 2)","op":"exactly","value":["o4"]');
  expect((await asModel()).at(-1)).toContain(`p1 | o4 | ${JSON.stringify(LONG)}`);
  await button('Take').click();
  await expect.poll(() => calls).toEqual([[{ id: 'p1', 'id (column 2) (column 2)': 'o4', 'id (column 2)': LONG }]]);
});
