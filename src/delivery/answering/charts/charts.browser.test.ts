// The summaries of the model's charts, judged by the marks that the browser draws.
import { expect, test } from 'vitest';
import { settled } from '../../../../scripts/stage.ts';
import { catchScenegraph, drawnRanges, isAmong, statedRanges } from '../../../../test/support/drawn-marks.ts';
import { MODEL_CHARTS, openModelChart } from '../../../../test/support/model-charts.ts';

/** Runs in the page. Gives both ends of each bar, line and dot, read back from its pixels through the scale of `axis`. */
function drawnEnds(_, axis) {
  const itemsIn = (mark) =>
    mark.marktype === 'group'
      ? mark.items.flatMap(({ items }) => items.flatMap(itemsIn))
      : mark.role === 'mark'
        ? mark.items
        : [];
  const items = itemsIn(window.scenegraph.root);
  const { invert } = window.scenegraph.root.items[0].context.scales[axis].value;
  const size = axis === 'x' ? 'width' : 'height';
  return items.map((item) => ({
    type: item.mark.marktype,
    ends: [item[axis], item[`${axis}2`] ?? item[axis] + (item[size] ?? 0)]
      .map((end) => Number(invert(end)))
      .sort((one, other) => one - other),
  }));
}

/** The scenegraph is caught as it is made, so the page is loaded again with the script that does so. */
async function open(chart) {
  const opened = await openModelChart(chart);
  await opened.page.addInitScript(catchScenegraph);
  await opened.page.reload();
  const view = opened.page.frameLocator('.frame').frameLocator('iframe');
  await settled(opened.page, view);
  return { ...opened, view: view.locator('main') };
}

const named = (name) => MODEL_CHARTS.find((chart) => chart.name === name);

test.each(MODEL_CHARTS.filter(({ name }) => name !== 'gantt'))(
  'the summary of $name has the extremes of its marks',
  async (chart) => {
    const { view, summary } = await open(chart);
    const [stated, drawn] = [statedRanges(summary), await view.evaluate(drawnRanges)];
    expect([stated.length > 0, stated.filter((range) => !isAmong(range, drawn))]).toEqual([true, []]);
  },
);

const span = (one, other) => [one, other].sort((first, second) => first - second);
const DAY = 86_400_000;

test.each([
  ['histogram', 'x', { rect: ([bin]) => [bin.split(' to ').map(Number)] }, 1],
  ['histogram', 'y', { rect: ([, count]) => [[0, count]] }],
  ['waterfall', 'y', { rect: ([, step, total]) => [span(step === '' ? 0 : total - step, total)] }],
  ['funnel', 'x', { rect: ([, users]) => [[-users / 2, users / 2]] }],
  ['gantt', 'x', { rect: ([, from, to]) => [[Date.parse(from), Date.parse(to) + DAY]] }, DAY],
  ['range', 'y', { rect: ([, low, high]) => [[low, high]] }],
  [
    'candlestick',
    'y',
    { rect: ([, open, , , close]) => [span(open, close)], rule: ([, , high, low]) => [[low, high]] },
  ],
  [
    'boxplot',
    'y',
    {
      rect: ([, , , q1, , q3]) => [[q1, q3]],
      rule: ([, , lower, q1, , q3, upper]) => [
        [lower, q1],
        [q3, upper],
      ],
    },
  ],
])('each row of a %s is drawn where it says along %s', async (name, axis, spansOf, slack = 1e-6) => {
  const { view, drawnRows } = await open(named(name));
  const [rows, drawn] = [await drawnRows(), await view.evaluate(drawnEnds, axis)];
  expect(rows.length).toBeGreaterThan(4);
  for (const [type, spansIn] of Object.entries(spansOf)) {
    const isDrawn = (wanted) =>
      drawn.some((mark) => mark.type === type && mark.ends.every((end, at) => Math.abs(end - wanted[at]) <= slack));
    expect(rows.flatMap(spansIn).filter((wanted) => !isDrawn(wanted))).toEqual([]);
  }
});
