import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { pageWidth, rowsOfBoxes } from '../../../../test/support/boxes.ts';
import { many, openView } from '../../../../test/support/browser.ts';
import { ballPng } from '../../image/examples.ts';

const chart = (height = 100) =>
  RichContent.chart({ height, data: { values: [{ n: 1 }] }, mark: 'bar', encoding: { y: { field: 'n' } } });
const note = RichContent.markdown('A note');
const table = RichContent.table([{ name: 'a', size: 1 }]);
const metrics = RichContent.metrics([{ label: 'Done', value: 1 }]);
const cellRows = (view) => rowsOfBoxes(view.locator('.dashboard-cell'));

test.each([
  [340, [1, 1, 1, 1]],
  [600, [1, 1, 1, 1]],
  [720, [2, 2]],
  [1100, [3, 1]],
])('at %i px, charts get 300 px each, in full rows of equal height', async (width, lengths) => {
  const charts = many(4, (index) => chart(80 + 20 * index));
  const { view } = await openView(() => RichContent.dashboard(charts, { columns: 3 }), { width });
  const rows = await cellRows(view);
  expect(rows.map((row) => row.length)).toEqual(lengths);
  for (const row of rows) {
    expect(new Set(row.map(({ height }) => height)).size).toBe(1);
    expect([row[0].left, row.at(-1).right]).toEqual([16, width - 16]);
  }
  for (const frame of (await rowsOfBoxes(view.locator('.chart-frame'))).flat())
    expect(frame.width).toBeGreaterThan(275);
  expect(await pageWidth(view)).toBe(width);
});

test("an author's spans are kept, even where they leave part of a row empty", async () => {
  const parts = [note.withSpan(2), note.withSpan(1), note.withSpan(1)];
  const { view } = await openView(() => RichContent.dashboard(parts, { columns: 3 }), { width: 1100 });
  expect((await cellRows(view)).map((row) => row.map(({ width }) => width))).toEqual([[708, 348], [348]]);
});

test('no card is drawn inside another, and tiles and buttons reach the foot of their row', async () => {
  const actions = [{ label: 'Use', tool: 'subject' }];
  const tabs = RichContent.dashboard([RichContent.dashboard([metrics, table])], { layout: 'tabs' });
  const parts = [metrics.withSpan(1), chart(200), note.withActions(actions), chart().withActions(actions)];
  const { view, button } = await openView(() =>
    RichContent.dashboard([...parts, note, RichContent.dashboard([table]), tabs]),
  );
  const shadowed = (all) =>
    all.filter((each) => getComputedStyle(each).boxShadow !== 'none').map((each) => each.dataset.holds ?? 'tile');
  expect(await view.locator('.dashboard-cell, .metric').evaluateAll(shadowed)).toEqual([
    'tile',
    'chart',
    'markdown',
    'chart',
    'table',
    'dashboard',
  ]);
  const [[tile]] = await rowsOfBoxes(view.locator('.metric').first());
  expect(tile.bottom).toBe((await cellRows(view))[0][1].bottom);
  expect((await rowsOfBoxes(button('Use'))).map((row) => row.length)).toEqual([2]);
});

test("a table's panel fits in its card at 340 px", async () => {
  const { view, button } = await openView(() => RichContent.dashboard([table, note]), { width: 340 });
  await button('Explore size').click();
  await button('Hide column').waitFor();
  const [[panel]] = await rowsOfBoxes(view.getByRole('dialog'));
  const [[card]] = await cellRows(view);
  expect([panel.left >= card.left, panel.right <= card.right, panel.bottom <= card.bottom]).toEqual([true, true, true]);
});

test('a gallery keeps two columns in its card at 340 px', async () => {
  const gallery = RichContent.gallery(many(4, () => RichContent.image(ballPng([0, 114, 178], 0.35, 32))));
  const { view } = await openView(() => RichContent.dashboard([gallery]), { width: 340 });
  expect((await rowsOfBoxes(view.locator('.thumbnail'))).map((row) => row.length)).toEqual([2, 2]);
});
