// An action gets only marks that the person can see, and only the records that they confirmed.
import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { settled } from '../../../scripts/stage.ts';
import { openActing } from '../../../test/support/acting.ts';
import { many } from '../../../test/support/browser.ts';
import { specOf, sum } from '../../../test/support/charts.ts';

const ACTIONS = [
  { label: 'Use', tool: 'use' },
  { label: 'Delete', tool: 'use', needs: 'some', confirm: 'Delete {count}?' },
];
const ORDERS = [
  { id: 1, qty: 1, total: 10, zone: 'a' },
  { id: 2, qty: 5, total: 20, zone: 'a' },
  { id: 3, qty: 5, total: 900, zone: 'b' },
  { id: 4, qty: 10, total: 30, zone: 'a' },
];
const QTY = { field: 'qty', type: 'quantitative' };
const LOW = { field: 'total', scale: { domain: [0, 100] } };
const ONLY_A = { field: 'zone', scale: { domain: ['a'] } };
const points = (channels, param, values = ORDERS) =>
  specOf('point', values, { x: QTY, y: 'total', ...channels }, param && { params: [{ name: 'pick', ...param }] });
const scatter = (orders, scales = {}) => ({
  type: 'scatter',
  data: { datasets: [{ data: orders.map(({ id, qty, total }) => ({ id, x: qty, y: total })) }] },
  options: { scales, plugins: { legend: { display: false } } },
});
const idsIn = (selection) => selection.flatMap(({ $records }) => $records.map(({ id }) => id));

async function open(first) {
  const opened = await openActing(RichContent.chart(first), ACTIONS);
  const { page, view } = opened;
  const frame = view.locator('.chart-frame');
  await opened.button('Chart menu').waitFor();
  return {
    ...opened,
    frame,
    async drag(from, to) {
      const { x, y, width } = await frame.boundingBox();
      await page.mouse.move(x + width * from, y + 60);
      await page.mouse.down();
      await page.mouse.move(x + width * to, y + 70, { steps: 3 });
      await page.mouse.up();
      await settled(page, view);
    },
    turnTo: (spec) => opened.turnTo(RichContent.chart(spec)),
  };
}

test.each([
  ['past the end of an axis', points({ y: LOW })],
  ['with no colour', points({ color: ONLY_A })],
  ["in an author's range", points({ y: LOW }, { select: { type: 'interval', encodings: ['x'] } })],
  ['past the end of a Chart.js axis', scatter(ORDERS, { y: { max: 100 } })],
  ['with no value in Chart.js', scatter(ORDERS.with(2, { ...ORDERS[2], total: null }))],
])('neither a range nor the keyboard reaches a mark %s', async (_, spec) => {
  const { view, frame, press, drag, got } = await open(spec);
  await drag(0.35, 0.65);
  const selection = await got();
  expect([selection[0].$marks.length, idsIn(selection)]).toEqual([1, [2]]);
  await frame.press('Home');
  await press('ArrowDown', 'ArrowDown');
  await expect.poll(() => view.locator('.chart [role=status]').textContent()).toContain('30');
});

test('a bar that is cut off keeps all of its records, and one that is stacked out of sight is left out', async () => {
  const values = [80, 80, 80, 5].map((total, id) => ({ id, day: '2024-03-02', total, zone: id < 3 ? 'b' : 'a' }));
  const x = { field: 'day', type: 'temporal', scale: { domain: ['2024-03-01', '2024-03-03'] } };
  const { drag, got } = await open(specOf('bar', values, { x, y: LOW, color: 'zone' }));
  await drag(0.3, 0.7);
  const selection = await got();
  expect([selection[0].$marks.map(({ total }) => total), idsIn(selection)]).toEqual([[240], [0, 1, 2]]);
});

test("a legend's entry selects only its marks that are seen", async () => {
  const values = ORDERS.map((order) => ({ ...order, zone: order.qty === 5 ? 'a' : 'b' }));
  const param = { select: { type: 'point', fields: ['zone'] }, bind: 'legend' };
  const { view, told, got } = await open(points({ y: LOW, color: 'zone' }, param, values));
  await view.locator('.role-legend-symbol path').first().click({ force: true });
  await told('Model context').toContain('selected 1 mark');
  expect(await got()).toMatchObject([{ zone: ['a'], $records: [{ id: 2 }] }]);
});

test("an author's selection by field does not name a mark that is not seen", async () => {
  const param = { select: { type: 'point', fields: ['id'] } };
  const { view, told, got } = await open(points({ color: ONLY_A }, param));
  const marks = view.locator('.role-mark[class*=marks] > path');
  await marks.nth(2).click({ force: true });
  await marks.nth(1).click({ modifiers: ['Shift'] });
  await told('Model context').toContain('selected 1 mark');
  expect(await got()).toMatchObject([{ id: [2], $records: [{ id: 2 }] }]);
});

test('a picked mark that is panned out of sight is not selected', async () => {
  const { frame, press, told, drag, got } = await open(points({}, { select: 'interval', bind: 'scales' }));
  await frame.press('End');
  await press('Enter');
  await told('Model context').toContain('selected 1 mark');
  await drag(0.3, 0.7);
  expect(await got()).toEqual([]);
});

test('a range in Chart.js takes what it covers of a series on a second x axis', async () => {
  const far = ORDERS.map(({ id, qty }) => ({ id: id + 10, x: qty * 100, y: 1 }));
  const spec = scatter(ORDERS, { x: {}, far: { axis: 'x', type: 'linear' } });
  spec.data.datasets.push({ xAxisID: 'far', data: far });
  const { drag, got } = await open(spec);
  await drag(0.35, 0.65);
  expect(idsIn(await got())).toEqual([2, 3, 12, 13]);
});

const SWAPPED = ORDERS.with(1, { ...ORDERS[1], id: 888 });
const DAILY = many(3, (id) => ({ id, day: `2024-03-0${id + 1}`, total: 10 }));
const highest = (values) =>
  specOf('bar', values, { x: { field: 'day', type: 'temporal' }, y: { field: 'total', aggregate: 'max' } });

test.each([
  ['a bar gains a record', highest, DAILY, [...DAILY, { id: 777, day: '2024-03-02', total: 4 }], [1, 777]],
  ['a point has another record', (values) => points({}, undefined, values), ORDERS, SWAPPED, [888, 3]],
  ['a Chart.js point has another record', scatter, ORDERS, SWAPPED, [888, 3]],
])('a confirmation outlasts a change of order, and is withdrawn when %s', async (_, chart, before, after, ids) => {
  const { button, sees, text, drag, turnTo, got } = await open(chart(before));
  await drag(0.35, 0.65);
  await button('Delete').click();
  await turnTo(chart(before.toReversed()));
  expect(await text()).toMatch(/Delete \d\?/);
  await turnTo(chart(after));
  await sees('The selection changed, so "Delete" was not run.');
  await button('Delete').click();
  expect(idsIn(await got('Confirm'))).toEqual(ids);
});

test.each([
  ['an aggregate', sum('total')],
  ['their own values', { field: 'total', type: 'quantitative' }],
])('a range can be dragged over bars of %s along a quantitative x', async (_, y) => {
  const { drag, got } = await open(specOf('bar', ORDERS, { x: QTY, y }));
  await drag(0.35, 0.65);
  expect(idsIn(await got())).toEqual([2, 3]);
});

test.each(['bar', 'area'])(
  'there is no range along the figures of a sideways %s, which may be stacked',
  async (type) => {
    const channels = { x: 'total', y: QTY, color: 'zone' };
    const { view } = await open(specOf({ type, orient: 'horizontal' }, ORDERS, channels));
    expect(await view.locator('.chart-keys').textContent()).not.toContain('range');
  },
);
