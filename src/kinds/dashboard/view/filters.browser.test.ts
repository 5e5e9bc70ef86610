import { execFile } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { RichContent } from 'mcp-vitrine';
import { sqlSource } from 'mcp-vitrine/sql';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openActing } from '../../../../test/support/acting.ts';
import { violationsIn } from '../../../../test/support/axe.ts';
import { pageWidth } from '../../../../test/support/boxes.ts';
import { many, openPage, openView } from '../../../../test/support/browser.ts';
import { startDuckdb } from '../../../../test/support/engines/duckdb.ts';
import { scratchFolder } from '../../../../test/support/scratch.ts';
import { openWithWidgetState } from '../../../../test/support/widget-state.ts';

const revenue = { op: 'sum', column: 'total' };
const FILTERS = ['region', 'total', 'placed', 'stars', 'customer'];
const orderAt = (n) => ({
  region: ['North', 'South', 'West', null][n % 4],
  total: n + 0.5,
  placed: new Date(Date.UTC(2019, 0, 1 + (n % 200))).toISOString().slice(0, 10),
  stars: 1 + (n % 5),
  customer: `The customer with the number ${n}`,
});
const metrics = RichContent.metrics([
  { label: 'Revenue', value: revenue, trend: { column: 'placed', unit: 'month' }, good: 'up' },
  { label: 'Orders', value: { op: 'count' } },
  { label: 'Median', value: { op: 'median', column: 'total' } },
  { label: 'Target', value: 7 },
]);
const boardOf = (data, filters = FILTERS) => RichContent.dashboard([metrics], { data, filters, title: 'Orders' });
const held = (length) => RichContent.table(many(length, orderAt));
const written = (number) => number.toLocaleString('en-US');

async function openInDuckdb(length) {
  const engine = await startDuckdb();
  onTestFinished(engine.stop);
  await engine.exec(`create table orders as select ['North', 'South', 'West', null][n % 4 + 1] as region,
    n + 0.5 as total, date '2019-01-01' + (n % 200)::int as placed, 1 + n % 5 as stars,
    'The customer with the number ' || n as customer from range(${length}) t(n)`);
  let shop = null;
  const prepare = (vitrine) => {
    shop = vitrine.source('shop', sqlSource({ dialect: 'duckdb', run: engine.run }));
  };
  return openView(() => boardOf(shop.table({ sql: 'select * from orders' })), { prepare });
}

const figures = (view) => expect.poll(() => view.locator('.metric-value').allInnerTexts());
const listed = (view) => expect.poll(() => view.locator('.filter-values > label').allTextContents());
const tick = (view, name) => view.getByRole('checkbox', { name }).click();
async function type(view, label, text) {
  await view.getByLabel(label, { exact: true }).fill(text);
  await view.getByLabel(label, { exact: true }).press('Enter');
}

describe.each([
  [
    'a small table, on a host that forwards nothing',
    200,
    () => openView(() => boardOf(held(200)), { host: 'no-proxy' }),
  ],
  ['a large table', 4_000, () => openView(() => boardOf(held(4_000)))],
  ['a table in DuckDB', 4_000, () => openInDuckdb(4_000)],
])('%s', (_, length, open) => {
  test('each control filters the metrics, the count and the other controls', async () => {
    const { view, button, sees, press, requests, text } = await open();
    let rows = many(length, orderAt);
    const leaves = async (keeps) => {
      rows = rows.filter(keeps);
      await sees(`${written(rows.length)} of ${written(length)} rows`);
      const middle = (rows[(rows.length - 1) >> 1].total + rows[rows.length >> 1].total) / 2;
      const sum = rows.reduce((all, { total }) => all + total, 0);
      await figures(view).toEqual([sum, rows.length, middle, 7].map(written));
    };
    await sees(`${written(length)} rows`);
    const top = (await view.locator('.metrics').boundingBox()).y;
    await button('region').click();
    await listed(view).toEqual(['North', 'South', 'West', '(empty)'].map((name) => `${name} ${written(length / 4)}`));
    await tick(view, 'North');
    await tick(view, '(empty)');
    await leaves(({ region }) => region === 'North' || region === null);
    expect((await view.locator('.metrics').boundingBox()).y).toBe(top);
    expect(await view.locator('.metric:has(.filter-state) dt').allInnerTexts()).toEqual(['Target']);

    await button('total').click();
    await type(view, 'From', '20.5');
    await leaves(({ total }) => total >= 20.5);
    await button('placed').click();
    await button('2019-Q2').click();
    await leaves(({ placed }) => placed >= '2019-04' && placed < '2019-07');
    await sees('2019-06 vs 2019-05');
    await button('stars').click();
    await listed(view).toEqual(many(5, (n) => `${n + 1} ${rows.filter(({ stars }) => stars === n + 1).length}`));
    await tick(view, /^2 /);
    await leaves(({ stars }) => stars === 2);
    await press('Escape');
    expect(await view.locator('.filter-chips button').allInnerTexts()).toEqual([
      'region: North, (empty)',
      'total: from 20.5',
      'placed: 2019-04-01 to 2019-06-30',
      'stars: 2',
    ]);
    await button('Remove stars: 2').click();
    await button('Clear').click();
    await sees('No filters.');
    expect(await text()).not.toMatch(/ of |Not filtered/);
    if (length === 200) expect(requests).toEqual([]);
  });
});

test('the model is told a call that gives the same rows, also for 1,000 names', async () => {
  const { view, button, sees, told, asModel } = await openView(() => boardOf(held(20_000)));
  await button('customer').click();
  await sees('Search to find 19,900 other values.');
  for (let hundreds = 100; hundreds <= 110; hundreds++) {
    await view.getByRole('searchbox').fill(`number ${hundreds}`);
    await listed(view).toContain(`The customer with the number ${hundreds}00 1`);
    await button('Pick all listed').click();
  }
  await sees('No more values can be picked.');
  await sees('1,000 of 20,000 rows');
  await button('region').click();
  await tick(view, 'West');
  await told('Model context').toMatch(/That leaves \d{3} of 20,000 rows/);
  const [left] = (await view.locator('.filter-count').innerText()).split(' ');
  await told('Model context').toContain(`- Orders: ${left}\n`);
  await told('Model context').toSatisfy((text) => text.length < 2_000);
  expect((await asModel({ aggregate: [{ op: 'count' }] })).slice(1, 3)).toEqual(['count', left]);
});

test('numbers are read as the locale writes them, and what cannot be read is said', async () => {
  const { view, button, sees } = await openView(() => boardOf(held(4_000)), { browser: { locale: 'de-DE' } });
  await button('total').click();
  await type(view, 'To', '1.200');
  await sees('1,200 of 4,000 rows');
  await type(view, 'From', '1.199,5');
  await sees('1 of 4,000 rows');
  await type(view, 'From', 'viel');
  await sees('"viel" is not a number for this column. Type one such as 1.234,5.');
  await type(view, 'From', '2000');
  await sees('The range starts after its end.');
  await sees('total: 1.199,5 to 1.200');
});

test('filters outlive a refresh, and one whose column has gone or changed its type has no effect', async () => {
  const { view, button, sees, turnTo } = await openActing(boardOf(held(2_000)), []);
  await button('region').click();
  await tick(view, 'West');
  await button('total').click();
  await type(view, 'To', '100');
  await sees('25 of 2,000 rows');
  await turnTo(boardOf(held(80)));
  await sees('20 of 80 rows');
  await figures(view).toEqual(['810', '20', '40.5', '7']);
  await turnTo(boardOf(RichContent.table(many(3_000, (n) => ({ ...orderAt(n), region: undefined }))), ['total']));
  await sees('100 of 3,000 rows');
  const worded = RichContent.table([{ region: 'West', total: 'many' }]);
  await turnTo(RichContent.dashboard([], { data: worded, filters: ['region', 'total'] }));
  await sees('1 of 1 row');
});

test('a reload brings back the filters', async () => {
  const { view, button, reload, saves, sees } = await openWithWidgetState(() => boardOf(held(200)));
  await button('region').click();
  await tick(view, 'West');
  await saves('West');
  await reload();
  await sees('50 of 200 rows');
});

test('a nested dashboard draws its controls, and the one around it the chips', async () => {
  const inner = RichContent.dashboard([metrics], { filters: ['region'] });
  const { view, button, sees, told, asModel } = await openView(() =>
    RichContent.dashboard([inner, metrics], { data: held(2_000) }),
  );
  await button('region').click();
  await tick(view, 'West');
  await sees('500 of 2,000 rows');
  expect(await view.locator('.filter-line').count()).toBe(1);
  await figures(view).toSatisfy((all) => all[1] === '500' && all[5] === '500');
  await told('Model context').toContain('That leaves 500');
  expect(await asModel({ aggregate: [{ op: 'count' }] })).toContain('500');
});

test.each(['light', 'dark'])('in %s at 360 px, it works by keyboard and is accessible', async (theme) => {
  const { view, button, press, sees } = await openView(() => boardOf(held(4_000)), { width: 360, theme });
  await button('region').focus();
  await press('Enter');
  await listed(view).toHaveLength(4);
  await press('Tab', 'Tab', 'Space');
  await sees('1,000 of 4,000 rows');
  await figures(view).toContain('1,000');
  expect(await violationsIn(view.locator('main'), 'main')).toEqual([]);
  await press('Escape', 'Tab', 'Tab', 'Enter');
  await sees('Final 7 days');
  expect(await violationsIn(view.locator('main'), 'main')).toEqual([]);
  expect(await pageWidth(view)).toBe(360);
});

test('on a host that forwards nothing, a large table says once why it cannot be filtered', async () => {
  const make = () => RichContent.dashboard([metrics, metrics], { data: held(4_000), filters: ['total'] });
  const { view, button, sees } = await openView(make, { host: 'no-proxy' });
  await button('total').click();
  await type(view, 'To', '100');
  await sees('these rows are too many for the page, and this host does not pass requests on');
  await expect.poll(() => view.getByText('Out of date').count()).toBe(2);
  await view.getByRole('dialog').press('Escape');
  expect(await view.getByRole('alert').count()).toBe(1);
  await button('Clear').click();
  await expect.poll(() => view.locator('[role="alert"], [data-waiting]').count()).toBe(0);
});

test('one Try again serves all the parts that failed', async () => {
  const host = { isDown: false };
  const intercept =
    (forward) =>
    (...request) =>
      host.isDown ? Promise.reject(new Error('It is down')) : forward(...request);
  const { view, button, sees, press } = await openView(() => boardOf(held(4_000)), { intercept, tolerate: /./ });
  await button('region').click();
  await listed(view).toHaveLength(4);
  host.isDown = true;
  await tick(view, 'West');
  await press('Escape');
  await sees('Out of date');
  await expect.poll(() => view.getByRole('alert').count()).toBe(1);
  host.isDown = false;
  await button('Try again').click();
  await sees('1,000 of 4,000 rows');
  await figures(view).toContain('1,000');
});

test('a saved page links, with no server', async () => {
  const folder = await scratchFolder();
  const [server, saved] = [join(folder, 'server.mjs'), join(folder, 'view.html')];
  const from = (name) => JSON.stringify(import.meta.resolve(name));
  await writeFile(
    server,
    `import { McpServer } from ${from('@modelcontextprotocol/server')};
    import { StdioServerTransport } from ${from('@modelcontextprotocol/server/stdio')};
    import { RichContent, Vitrine } from ${JSON.stringify(resolve('dist/index.js'))};
    const vitrine = new Vitrine();
    vitrine.registerTool('board', {}, () => RichContent.fromDict(${JSON.stringify(boardOf(held(4_000)))}));
    await vitrine.attach(new McpServer({ name: 'board', version: '1' })).connect(new StdioServerTransport());`,
  );
  await promisify(execFile)(process.execPath, [
    'dist/cli.js',
    'call',
    'board',
    '--html',
    saved,
    '--',
    process.execPath,
    server,
  ]);
  const page = await openPage({ offline: true, hasTouch: true });
  await page.goto(pathToFileURL(saved).href);
  const view = page.frameLocator('.frame');
  await view.getByRole('button', { name: 'region' }).tap();
  await view.getByRole('checkbox', { name: 'West' }).tap();
  await figures(view).toEqual(['2,000,500', '1,000', '2,000.5', '7']);
  await view.getByRole('heading').tap();
  await view.getByRole('button', { name: 'Remove region: West' }).tap();
  await figures(view).toContain('4,000');
});
