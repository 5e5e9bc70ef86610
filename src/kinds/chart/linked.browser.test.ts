// How a chart filters the parts that it is linked with, and is filtered by them.
import { RichContent, skillSuccess } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { many, openView, saved } from '../../../test/support/browser.ts';
import { sum } from '../../../test/support/charts.ts';
import { chartsOf } from '../../../test/support/linked-charts.ts';

const order = (id) => ({
  id,
  shop: ['North', 'South', 'East', null][id % 4],
  kind: id % 3 ? 'web' : 'phone',
  day: new Date(Date.UTC(2024, 0, 1 + (id % 120))).toISOString().slice(0, 10),
  size: id % 100,
  total: 1 + (id % 4),
});
const COUNT = { aggregate: 'count' };
const SIZES = { mark: 'bar', encoding: { x: { field: 'size', bin: { step: 10 } }, y: COUNT } };
const SHOPS = { mark: 'bar', encoding: { y: { field: 'shop', sort: '-x' }, x: sum('total') } };
const [SMALL, LARGE] = [600, 6_000];

/** The first part is the number of rows that are left. `rowsOf` is a length, or gives the records. */
async function open(rowsOf, specs, { finish = (dashboard) => dashboard, columns, ...options } = {}) {
  const make = () => {
    const data = RichContent.table(typeof rowsOf === 'number' ? many(rowsOf, order) : rowsOf(), { columns });
    const rows = RichContent.metrics([{ label: 'Rows', value: { op: 'count' } }]);
    return finish(RichContent.dashboard([rows, ...specs.map(RichContent.chart)], { data }));
  };
  const opened = await openView(make, { ...options, tools: { again: make, ...options.tools } });
  const rowsLeft = async () => Number((await opened.view.locator('.metric-value').innerText()).replace(/\D/g, ''));
  return { ...opened, ...chartsOf(opened), left: (rows) => expect.poll(rowsLeft).toBe(rows) };
}

const figureOf = (mark) => mark[Object.keys(mark).find((key) => /^(__count|(sum|mean)_(total|\$\d))$/.test(key))];
const figures = (marks, key) => Object.fromEntries(marks.map((mark) => [mark[key], figureOf(mark)]));

test('a brush filters the other charts while the server answers nothing, and their axes stay still', async () => {
  let isSilent = false;
  const intercept = (forward) => (isSilent ? () => new Promise(() => {}) : forward);
  const { untilReady, dragOver, left, marks, labels, view } = await open(LARGE, [SIZES, SHOPS], { intercept });
  const before = await Promise.all([labels(0), labels(1), marks(0)]);
  await untilReady(0);
  isSilent = true;
  await dragOver(0, 2, 3);
  await left(1_200);
  expect(figures(await marks(1), 'shop')).toEqual({ North: 300, South: 600, East: 900, null: 1_200 });
  expect(await view.locator('[data-waiting]').count()).toBe(0);
  expect([await labels(0), await labels(1)]).toEqual(before.slice(0, 2));
  const own = await marks(0);
  expect(own.map(figureOf)).toEqual(before[2].map(figureOf));
  expect(own.map(({ isFaded }) => isFaded)).toEqual(many(10, (bin) => bin !== 2 && bin !== 3));
});

test('a chart that has no cube is marked until its figures come, and says why if they cannot', async () => {
  let fails = false;
  const intercept = (forward) =>
    fails ? async () => ({ isError: true, content: [{ type: 'text', text: 'It is down.' }] }) : forward;
  const medians = { mark: 'bar', encoding: { y: { field: 'shop' }, x: { field: 'size', aggregate: 'median' } } };
  const { untilReady, click, view, sees, button, rested, marks } = await open(LARGE, [SIZES, medians], { intercept });
  await untilReady(0);
  fails = true;
  await click(0, 9);
  await sees('It is down.');
  expect(await view.locator('[data-holds="chart"]:has([data-waiting])').count()).toBe(1);
  fails = false;
  await button('Try again').click();
  await rested();
  expect((await marks(1)).map((mark) => mark.median_$0).sort()).toEqual([94, 94, 95, 95]);
});

test.each([SMALL, LARGE])('a legend, Shift and a second click pick and unpick among %i rows', async (length) => {
  const stacked = { ...SHOPS, encoding: { ...SHOPS.encoding, color: { field: 'kind' } } };
  const { frame, click, left, marks } = await open(length, [stacked, SHOPS]);
  const phone = frame(0).locator('.role-legend-label text', { hasText: 'phone' });
  await phone.click();
  await left(length / 3);
  expect((await marks(0)).every(({ kind, isFaded }) => isFaded === (kind === 'web'))).toBe(true);
  await phone.click();
  await left(length);
  const shops = (await marks(1)).map(({ shop }) => shop);
  await click(1, shops.indexOf(null));
  await left(length / 4);
  await click(1, shops.indexOf('East'), true);
  await left(length / 2);
  await click(1, shops.indexOf(null), true);
  await left(length / 4);
  await click(1, shops.indexOf('East'));
  await left(length);
});

test('the keyboard moves and widens a range by steps, picks a mark, and clears', async () => {
  const { frame, press, left } = await open(LARGE, [SIZES, SHOPS]);
  await frame(0).focus();
  await expect.poll(() => frame(0).getAttribute('data-ready')).toBe('');
  await press('ArrowRight', 'ArrowRight', 'Shift+ArrowRight', 'Shift+ArrowRight');
  await left(1_800);
  await frame(1).focus();
  await press('ArrowDown', 'Enter');
  await left(420);
  await press('Escape');
  await left(1_800);
});

test('a finger drags a range and taps a bar', async () => {
  const { page, mark, left } = await open(LARGE, [SIZES, SHOPS], { browser: { hasTouch: true } });
  const touch = await page.context().newCDPSession(page);
  const over = async (at) => {
    const { x, y, width, height } = await mark(0, at).boundingBox();
    return [{ x: x + width / 2, y: y + height / 2 }];
  };
  await touch.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: await over(1) });
  for (const at of [2, 3, 4])
    await touch.send('Input.dispatchTouchEvent', { type: 'touchMove', touchPoints: await over(at) });
  // A finger that is lifted while it moves starts a fling, and Chromium takes the next tap only to stop that.
  await page.waitForTimeout(200);
  await touch.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
  await left(2_400);
  await mark(1, 0).tap();
  await left(600);
});

test('a brush is moved by its middle and resized by its end', async () => {
  const { page, view, dragOver, left, marks } = await open(SMALL, [SIZES]);
  await dragOver(0, 1, 3);
  await page.mouse.up();
  const pull = async (share, bins) => {
    const { x, y, width, height } = await view.locator('.chart-brush').boundingBox();
    await page.mouse.move(x + share * width, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + share * width + (bins * width) / 3, y + height / 2, { steps: 2 });
    await page.mouse.up();
  };
  const picked = async () => (await marks(0)).flatMap(({ isFaded }, bin) => (isFaded ? [] : bin));
  await pull(0.5, 4);
  await expect.poll(picked).toEqual([5, 6, 7]);
  await pull(0.01, -2);
  await expect.poll(picked).toEqual([3, 4, 5, 6, 7]);
  await left(300);
});

test.each([SMALL, LARGE])('picks hold through a refresh of %i rows, with the new figures', async (length) => {
  let copies = 0;
  const rowsOf = () => many(length + 120 * copies++, order);
  const finish = (dashboard) => dashboard.withRefresh({ tool: 'again' });
  const { click, left, button, marks, rested } = await open(rowsOf, [SHOPS, SIZES], { finish });
  await click(0, 0);
  await left(length / 4);
  await button('Refresh').click();
  await left(length / 4 + 30);
  await rested();
  const total = async () => (await marks(1)).reduce((rows, mark) => rows + figureOf(mark), 0);
  await expect.poll(total).toBe(length / 4 + 30);
  expect((await marks(0)).filter(({ isFaded }) => !isFaded)).toHaveLength(1);
});

test('an action gets the picked marks with the records that the other filters leave', async () => {
  const calls = [];
  const { click, left, button, sees, marks } = await open(SMALL, [SIZES, SHOPS], {
    finish: (dashboard) => dashboard.withActions([{ label: 'Use', tool: 'use' }]),
    tools: { use: ({ selection }) => skillSuccess(`Call ${calls.push(selection)}`) },
  });
  await click(0, 1);
  await click(
    1,
    (await marks(1)).findIndex(({ shop }) => shop === 'East'),
  );
  await left(18);
  await button('Use').click();
  await sees('Call 1');
  const rows = many(SMALL, order).filter(({ shop, size }) => shop === 'East' && size >= 10 && size < 20);
  expect(calls[0]).toMatchObject([
    { size: { from: 10, to: 20 }, $records: rows },
    { shop: ['East'], $marks: [{ shop: 'East', 'sum of total': 54 }], $records: rows },
  ]);
});

test.each([SMALL, LARGE])(
  'a label that is not its value finds its %i rows, and a note says what it counted',
  async (length) => {
    const rowsOf = () =>
      many(length, (id) => ({
        price: ['1.200,50 €', '5,00 €', 'TBD'][id % 3],
        paid: id % 2 ? 'yes' : 'no',
        day: `1${id % 5}.03.2024`,
      }));
    const by = (field) => ({ mark: 'bar', encoding: { y: { field, type: 'nominal' }, x: COUNT } });
    const sums = { mark: 'bar', encoding: { y: { field: 'paid' }, x: sum('price') } };
    const { click, left, marks, sees } = await open(rowsOf, [by('price'), by('paid'), by('day'), sums], {
      columns: [{ name: 'price', type: 'number' }],
    });
    const pick = async (chart, field, label) =>
      click(
        chart,
        (await marks(chart)).findIndex((mark) => mark[field] === label),
      );
    await pick(0, 'price', '1.200,50 €');
    await left(length / 3);
    await pick(1, 'paid', 'yes');
    await left(length / 6);
    await click(2, 0);
    await left(length / 30);
    await pick(0, 'price', 'TBD');
    await sees(`Before filtering: left out for not being a number: ${(length / 3).toLocaleString('en')} cells`);
    await left(length / 30);
  },
);

test('an axis grows for a figure that would be off it, and follows the figures when asked to', async () => {
  const means = { mark: 'bar', encoding: { x: { field: 'kind' }, y: { field: 'total', aggregate: 'mean' } } };
  const { click, labels, marks, fromMenu } = await open(LARGE, [SIZES, means, SHOPS]);
  const top = async (chart) => Math.max(...(await labels(chart)).map(Number).filter(Number.isFinite));
  expect([await top(0), await top(1)]).toEqual([600, 2.5]);
  await click(
    2,
    (await marks(2)).findIndex(({ shop }) => shop === null),
  );
  await expect.poll(() => top(1)).toBe(4);
  expect(await top(0)).toBe(600);
  await fromMenu('Fit the axes to the filters');
  await expect.poll(() => top(0)).toBeLessThanOrEqual(200);
});

test.each([SMALL, LARGE])('a chart of the top two of %i rows has others under a filter', async (length) => {
  const top = {
    transform: [
      { aggregate: [{ op: 'sum', field: 'total', as: 'sum_total' }], groupby: ['shop'] },
      { window: [{ op: 'rank', as: 'rank' }], sort: [{ field: 'sum_total', order: 'descending' }] },
      { filter: 'datum.rank <= 2' },
    ],
    mark: 'bar',
    encoding: { y: { field: 'shop', sort: '-x' }, x: { field: 'sum_total', type: 'quantitative' } },
  };
  const totals = { mark: 'bar', encoding: { x: { field: 'total', type: 'ordinal' }, y: COUNT } };
  const { page, dragOver, labels, click, left } = await open(length, [totals, top]);
  await dragOver(0, 0, 1);
  await page.mouse.up();
  await expect
    .poll(async () => (await labels(1)).filter((label) => /^[A-Z(]/.test(label)).sort())
    .toEqual(['North', 'South']);
  await click(1, 0);
  await left(length / 4);
});

test.each([
  ['a line of days', { mark: 'line', encoding: { x: { field: 'day' }, y: sum('total') } }],
  ['a scatter', { mark: 'point', encoding: { x: { field: 'size' }, y: { field: 'id' } } }],
  [
    'an area by month',
    { mark: 'area', encoding: { x: { field: 'day', timeUnit: 'yearmonth' }, y: COUNT, color: { field: 'kind' } } },
  ],
  [
    'labelled bars',
    { encoding: SIZES.encoding, layer: [{ mark: 'bar' }, { mark: 'text', encoding: { text: COUNT } }] },
  ],
  [
    "a chart with its author's brush",
    {
      mark: 'line',
      params: [{ name: 'own', select: { type: 'interval', encodings: ['x'] } }],
      encoding: { x: { field: 'day' }, y: COUNT },
    },
  ],
])('a drag in %s leaves the same rows in the page as the server finds for the model', async (_, spec) => {
  const { page, frame, untilReady, view, marks, asModel, told, rested } = await open(LARGE, [spec, SHOPS]);
  await untilReady(0);
  const { x, y, width, height } = await frame(0).boundingBox();
  await page.mouse.move(x + 0.4 * width, y + 0.3 * height);
  await page.mouse.down();
  await page.mouse.move(x + 0.7 * width, y + 0.6 * height, { steps: 3 });
  await page.mouse.up();
  await rested();
  const rows = Number((await view.locator('.metric-value').innerText()).replace(/\D/g, ''));
  expect(rows).toBeGreaterThan(100);
  expect(rows).toBeLessThan(LARGE * 0.8);
  await told('Model context').toContain(rows.toLocaleString('en'));
  const total = (await marks(1)).reduce((all, mark) => all + figureOf(mark), 0);
  expect(await asModel({ aggregate: [{ op: 'count' }, { op: 'sum', column: 'total' }] })).toContain(
    `${rows} | ${total}`,
  );
});

test('a bar in a panel picks its panel too, and the pick stays when the chart becomes a pie', async () => {
  const panels = { ...SHOPS, encoding: { ...SHOPS.encoding, row: { field: 'kind' } } };
  const { click, left, fromMenu, marks, frame } = await open(LARGE, [SHOPS, panels]);
  await click(1, 0);
  await left(500);
  await frame(1).press('Escape');
  await click(0, 0);
  await fromMenu('Pie');
  await expect.poll(() => frame(0).locator('.mark-arc').count()).toBe(1);
  await expect.poll(async () => (await marks(0)).filter(({ isFaded }) => !isFaded).length).toBe(1);
  await left(1_500);
});

test('a saved picture says what it is filtered by', async () => {
  const opened = await open(SMALL, [SHOPS, SIZES]);
  await opened.click(1, 2);
  await opened.left(60);
  expect(String(await saved(opened, 'SVG'))).toContain('Filtered by size: 20 to under 30.');
});

test('the model hears the filters and the metrics however many charts have new figures', async () => {
  const { click, told } = await open(SMALL, [SIZES, ...many(13, () => SHOPS)]);
  await click(0, 2);
  await told('Model context').toMatch(/Rows: 60.*That leaves 60 of 600 rows.*"op":">=","value":20.*North \| 18/s);
});

test.each([SMALL, LARGE])('a range along a log axis of %i rows has steps that follow the scale', async (length) => {
  const sizes = [0.1, 0.3, 2, 5, 10, 20, 50, 100, 200, 1e3, 1e4, 1e6];
  const rowsOf = () => many(length, (id) => ({ size: sizes[id % 12] }));
  const x = { field: 'size', type: 'quantitative', scale: { type: 'log' } };
  const { page, view, dragOver, left, marks, sees } = await open(rowsOf, [
    { mark: 'point', encoding: { x, y: COUNT } },
  ]);
  const drawn = (await marks(0)).map(({ size }) => size);
  await dragOver(0, drawn.indexOf(0.3), drawn.indexOf(50));
  await page.mouse.up();
  // A mark stands on the edge of its step, so the pointer may be on either side of that.
  await sees('size: 0.');
  const rows = () => view.locator('.metric-value').innerText();
  await expect.poll(async () => Number((await rows()).replace(/\D/g, '')) / (length / 12)).toBeOneOf([5, 6]);
  await page.keyboard.press('Escape');
  await left(length);
});

test("a heat map's colours stay those of all rows", async () => {
  const cells = { mark: 'rect', encoding: { x: { field: 'kind' }, y: { field: 'shop' }, color: COUNT } };
  const { click, left, labels, frame } = await open(SMALL, [SIZES, cells]);
  const legend = () => frame(1).locator('.role-legend-label text').allTextContents();
  const before = await legend();
  await click(0, 1);
  await left(60);
  await expect.poll(async () => Math.max(...(await legend()).map(Number))).toBe(Math.max(...before.map(Number)));
  expect(await labels(1)).toContain('North');
});

test('weeks of the year filter from week 0, and a chart that cannot filter says so', async () => {
  const rowsOf = () => many(21, (day) => ({ day: `2025-01-${String(day + 1).padStart(2, '0')}` }));
  const by = (timeUnit) => ({ mark: 'bar', encoding: { x: { field: 'day', timeUnit }, y: COUNT } });
  const { click, left, view } = await open(rowsOf, [by('week'), by({ unit: 'yearmonthdate', step: 2 })]);
  await click(0, 0);
  await left(4);
  await click(0, 1);
  await left(7);
  expect(await view.getByText('Its marks do not filter the other parts.').count()).toBe(1);
});
