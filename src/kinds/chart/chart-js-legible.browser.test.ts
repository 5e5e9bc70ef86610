// Draws generated everyday Chart.js charts, and has the judge read them. `LEGIBLE_SEED` gives other charts.
import fc from 'fast-check';
import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { many, openView } from '../../../test/support/browser.ts';
import { catchCanvasText, legibilityOf } from '../../../test/support/legibility.ts';
import { rounds } from '../../../test/support/thorough.ts';

const SEED = Number(process.env.LEGIBLE_SEED ?? 1);
const CHARTS_A_PAGE = 16;
const WORDS = 'North Sales Platform research Europe onboarding Legal customer Wholesale of IT São Paulo'.split(' ');
const pick = fc.constantFrom;
const between = (min, max) => fc.integer({ min, max });
const phrase = (most) => fc.array(pick(...WORDS), { minLength: 1, maxLength: most }).map((words) => words.join(' '));

/** Each ends in letters of its own, so that no name is found inside another. */
const names = (counts, lengths = [1, 2, 3, 5]) =>
  fc
    .tuple(pick(...counts), pick(...lengths))
    .chain(([count, most]) => fc.array(phrase(most), { minLength: count, maxLength: count }))
    .map((all) => all.map((name, at) => `${name} ${String.fromCharCode(65 + (at % 26), 81 + Math.floor(at / 26))}`));

const times = fc
  .tuple(pick(1, 5, 30, 200), pick(60_000, 3_600_000, 86_400_000, 604_800_000), between(0, 300))
  .map(([count, step, day]) =>
    many(count, (at) =>
      new Date(Date.UTC(2024, 0, day) + at * step).toISOString().slice(0, step < 86_400_000 ? 16 : 10),
    ),
  );

const series = names([1, 1, 2, 3, 6]);
const figures = { size: pick(0.001, 1, 900, 1e6), lowest: pick(1, 1, -40), title: fc.option(phrase(16)) };
const onAxes = {
  ...figures,
  type: pick('bar', 'bar', 'line'),
  stacked: fc.boolean(),
  axisTitle: fc.option(phrase(7), { freq: 2 }),
};
const everyday = fc.oneof(
  {
    weight: 4,
    arbitrary: fc.record({
      ...onAxes,
      series,
      labels: names([1, 3, 7, 12, 30, 60]),
      indexAxis: pick(undefined, undefined, 'x', 'y'),
    }),
  },
  {
    weight: 2,
    arbitrary: fc.record({
      ...onAxes,
      series,
      labels: times,
      along: pick('time', 'time', 'category'),
      across: pick('linear', 'linear', 'logarithmic'),
    }),
  },
  fc.record({ ...onAxes, series: names([14, 40]), labels: names([4], [1]), side: pick(undefined, 'top', 'right') }),
  fc.record({
    ...figures,
    type: pick('pie', 'doughnut', 'polarArea'),
    series: names([1]),
    labels: names([3, 8, 25]),
    side: pick(undefined, 'right'),
  }),
  fc.record({ ...figures, type: pick('radar'), series, labels: names([3, 5, 8], [1, 2]) }),
  fc.record({ ...onAxes, type: pick('scatter', 'bubble'), series, labels: times, along: pick('linear') }),
);

function configOf({ type, series, labels, size, lowest, title, stacked, axisTitle, indexAxis, along, across, side }) {
  const datasets = series.map((label, index) => {
    const values = labels.map((_, at) => (lowest + ((at * 37 + index * 53 + 60) % 97)) * size);
    return {
      label,
      data: along === 'linear' ? values.map((y, at) => ({ x: at * size * 7, y, r: 3 + (at % 9) })) : values,
    };
  });
  const axis = (scale) => ({ type: scale, stacked, title: { display: Boolean(axisTitle), text: axisTitle } });
  const scales = stacked === undefined ? {} : { x: axis(along), y: axis(across) };
  const plugins = { title: { display: Boolean(title), text: title }, legend: { position: side } };
  return JSON.parse(JSON.stringify({ type, data: { labels, datasets }, options: { indexAxis, scales, plugins } }));
}

/** Runs in the view, and notes the box around a canvas's arcs and long strokes, which is its plot. A swatch has neither. */
function catchPlots() {
  const { prototype } = CanvasRenderingContext2D;
  const { clearRect, moveTo, lineTo, arc } = prototype;
  const note = ({ canvas }, [x, y], [toX, toY]) => {
    if (!(Math.hypot(toX - x, toY - y) > 20)) return;
    const [left = x, top = y, right = x, bottom = y] = canvas.plot ?? [];
    canvas.plot = [Math.min(left, x, toX), Math.min(top, y, toY), Math.max(right, x, toX), Math.max(bottom, y, toY)];
  };
  prototype.clearRect = function (...given) {
    this.canvas.plot = undefined;
    return clearRect.apply(this, given);
  };
  prototype.moveTo = function (...point) {
    this.from = point;
    return moveTo.apply(this, point);
  };
  prototype.lineTo = function (...point) {
    note(this, this.from ?? point, point);
    this.from = undefined;
    return lineTo.apply(this, point);
  };
  prototype.arc = function (x, y, radius, ...rest) {
    note(this, [x - radius, y - radius], [x + radius, y + radius]);
    this.from = undefined;
    return arc.call(this, x, y, radius, ...rest);
  };
}

const unspaced = (text) => text.replaceAll(' ', '');
const pages = many(rounds(5), (round) =>
  [340, 720, 1_100].flatMap((width) => ['light', 'dark'].map((theme) => [width, theme, round])),
).flat();

test.each(pages.map((page, at) => [...page, SEED * 1_000 + at]))(
  'everyday charts can be read at %i px in the %s theme, in round %i',
  async (width, theme, _, seed) => {
    const charts = fc.sample(everyday, { seed, numRuns: CHARTS_A_PAGE, unbiased: true });
    // The charts come with a refresh, so that the view is ready to note what they draw.
    let parts = [RichContent.markdown('Wait')];
    const dashboard = () => RichContent.dashboard(parts, { columns: 1 }).withRefresh({ tool: 'subject', on: 'a://b' });
    const { view, vitrine } = await openView(dashboard, { width, theme });
    for (const script of [catchCanvasText, catchPlots]) await view.evaluate(script);
    parts = charts.map((chart) => RichContent.chart(configOf(chart)));
    vitrine.notifyUpdated('a://b');
    await expect.poll(() => view.locator('canvas').count()).toBe(charts.length);
    const found = [];
    for (const [at, chart] of charts.entries()) {
      const canvas = view.locator('canvas').nth(at);
      const { texts, faults } = await legibilityOf(canvas);
      const drawn = unspaced(texts.join(''));
      const hasSlices = /pie|doughnut|polarArea/.test(chart.type);
      const wanted = [chart.title ?? '', ...(chart.along ? [] : chart.labels), ...(hasSlices ? [] : chart.series)];
      const missing = wanted.filter((name) => !drawn.includes(unspaced(name))).map((name) => `"${name}" is missing`);
      const plot = await canvas.evaluate(({ plot: [left, top, right, bottom] }) => [right - left, bottom - top]);
      const squeezed =
        Math.min(...plot) < (chart.type === 'radar' ? 100 : 120)
          ? [`the plot is ${plot.map(Math.round).join(' by ')} px`]
          : [];
      const all = [...faults, ...missing, ...squeezed];
      if (all.length > 0)
        found.push(
          `${all.slice(0, 3).join('; ')} in ${JSON.stringify({ ...chart, labels: chart.labels.length, series: chart.series.length })}`,
        );
    }
    expect(found).toEqual([]);
  },
  60_000,
);
