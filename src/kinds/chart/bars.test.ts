// Which way bars lie, and which are stacked. The judge is Vega's own marks, read back through its scales.
import { RichContent, Vitrine } from 'mcp-vitrine';
import { describe, expect, test } from 'vitest';
import { specOf } from '../../../test/support/charts.ts';
import { APPS, call, connect, handleOf, textOf } from '../../../test/support/connect.ts';
import { many, rootOf } from '../../../test/support/content.ts';
import { PLAIN_LOOK } from './look.ts';
import { marksIn, rootOf as sceneOf } from './vega/scene.ts';
import { runChart } from './vega/view.ts';

/** Two readings for each city and year. The warmest is 35, and the warmest mean 34. */
const WEATHER = many(12, (index) => ({
  city: ['Oslo', 'Rome', 'Cairo'][index % 3],
  year: 2023 + (Math.floor(index / 3) % 2),
  month: `2024-0${1 + (Math.floor(index / 3) % 2)}`,
  temp: 31 + (index % 3) + 2 * Math.floor(index / 6),
  humid: `${60 + index}%`,
}));

/** The first layer's kind of mark, how far its marks reach along `axis`, and in how many places they are across it. */
async function pictureOf(spec, axis = 'y') {
  const { view } = await runChart(spec, PLAIN_LOOK);
  const items = marksIn(sceneOf(view)).flatMap(({ role, items }) => (role === 'mark' ? items : []));
  const { marktype } = items[0].mark;
  const ends = items.map((item) => (axis === 'y' ? item.y : (item.x2 ?? item.x)));
  const reach = marktype === 'arc' ? undefined : Math.round(Math.max(...ends.map(view.scale(axis).invert)));
  const places = new Set(items.map((item) => item[axis === 'y' ? 'x' : 'y'])).size;
  view.finalize();
  return { mark: marktype, reach, places };
}

async function authored(spec, axis) {
  const root = rootOf(RichContent.chart(spec));
  return { ...(await pictureOf((await root.view(Infinity)).view.spec, axis)), text: await root.summarize(2_000) };
}

const specIn = (value) =>
  typeof value === 'object' && value ? (value.spec ?? Object.values(value).map(specIn).find(Boolean)) : undefined;

/** Asks each question of the answer before it, and looks at the last drawing. */
async function shown(table, questions, axis) {
  const vitrine = new Vitrine();
  vitrine.registerTool('a', {}, () => (Array.isArray(table) ? RichContent.table(table) : table));
  const client = await connect(vitrine, { capabilities: APPS });
  let result = await call(client, 'a');
  for (const question of [questions].flat()) {
    result = await call(client, 'vitrine_show_result', { handle: handleOf(result), ...question });
  }
  return { ...(await pictureOf(specIn(result._meta), axis)), text: textOf(result) };
}

const grouped = (op, column = 'temp', groupBy = ['year', 'city']) => ({
  groupBy,
  aggregate: [{ op, column, as: 'f' }],
});
const chart = (mark, more) => ({ chart: { mark, x: 'year', y: 'f', color: 'city', ...more } });
const saying = (text) => expect.stringContaining(text);

describe("the model's chart", () => {
  test.each([
    ['mean', 34, 6],
    ['median', 34, 6],
    ['min', 33, 6],
    ['max', 35, 6],
    ['p90', 35, 6],
    ['distinct', 2, 6],
    ['sum', 198, 2],
    ['count', 6, 2],
  ])('of the %s reaches %d, with bars in %d places', async (op, reach, places) => {
    const bars = await shown(WEATHER, { ...grouped(op), ...chart('bar') });
    expect(bars).toMatchObject({ mark: 'rect', reach, places });
    expect(bars.text.includes('stacked')).toBe(places === 2);
    expect(await shown(WEATHER, { ...grouped(op), ...chart('area') })).toMatchObject({ mark: 'area', reach });
  });

  const firsts = WEATHER.slice(0, 6);
  const pie = chart('arc', { x: 'city' });
  const shares = firsts.map((row, index) => ({ ...row, f: ['20%', '30%', '50%'][index % 3] }));
  const declared = RichContent.table(firsts, { columns: [{ name: 'temp', addsUp: true }] });
  const long = many(100, (index) => ({ year: 1950 + (index >> 1), city: `c${index % 2}`, temp: 30 }));
  test.each([
    ['plain rows', firsts, chart('bar', { y: 'temp' }), { mark: 'rect', reach: 33, places: 6 }],
    ['rows that are declared to add up', declared, chart('bar', { y: 'temp' }), { reach: 96, places: 2 }],
    [
      'several rows on one bar',
      WEATHER,
      chart('bar', { y: 'temp', color: null }),
      { mark: 'symbol', reach: 35, text: saying('drawn as a point') },
    ],
    [
      'a key that is not drawn',
      WEATHER,
      { ...grouped('mean'), ...chart('bar', { color: null }) },
      { reach: 34, places: 6, text: saying('"city" is the colour') },
    ],
    ['many years', long, { ...grouped('mean'), ...chart('bar') }, { mark: 'line', reach: 30 }],
    ['rates', firsts, chart('bar', { y: 'humid' }), { reach: 65, places: 6 }],
    ['sums of rates', firsts, { ...grouped('sum', 'humid'), ...chart('bar') }, { reach: 65, places: 6 }],
    ['shares of a whole', shares, chart('bar'), { reach: 100, places: 2 }],
    [
      'a pie of means',
      WEATHER,
      { ...grouped('mean', 'temp', ['city']), ...pie },
      { mark: 'rect', reach: 34, text: saying('not drawn as slices') },
    ],
    ['a pie of shares', shares.slice(0, 3), pie, { mark: 'arc' }],
    ['a pie of plain rows', firsts.slice(0, 3), chart('arc', { x: 'city', y: 'temp' }), { mark: 'arc' }],
    ['a held table of means', WEATHER, [grouped('mean', 'temp', ['city']), {}, pie], { mark: 'rect', reach: 34 }],
    ['a held table of sums', WEATHER, [grouped('sum'), chart('bar')], { reach: 198, places: 2 }],
    ['sums of held means', WEATHER, [grouped('mean'), { ...grouped('sum', 'f'), ...chart('bar') }], { reach: 34 }],
    [
      'the records of a chart of means',
      WEATHER,
      [{ ...grouped('mean', 'temp', ['city']), ...chart('line', { x: 'city' }) }, pie],
      { mark: 'rect' },
    ],
    [
      'the marks of a chart of sums',
      WEATHER,
      [
        { ...grouped('sum'), ...chart('line') },
        { drawn: true, ...chart('bar') },
      ],
      { reach: 198 },
    ],
  ])('of %s stacks only what adds up', async (_, table, questions, picture) => {
    expect(await shown(table, questions)).toMatchObject(picture);
  });

  test.each([
    ['year', {}],
    ['year', { sort: { column: 'f', descending: true } }],
    ['month', { sort: { column: 'f', descending: true } }],
    ['temp', {}],
  ])('lies sideways with %s on y and %j', async (y, more) => {
    const question = { ...grouped('count', 'city', [y]), ...more, ...chart('bar', { x: 'f', y, color: null }) };
    const [reach, places] = y === 'temp' ? [4, 5] : [6, 2];
    expect(await shown(WEATHER, question, 'x')).toMatchObject({
      reach,
      places,
      text: expect.stringMatching(/x: f, (lowest )?\d \(/),
    });
  });
});

describe("an author's chart", () => {
  const mean = { field: 'temp', aggregate: 'mean' };
  const means = (mark, channels, more) =>
    specOf(mark, WEATHER, { x: 'year', y: mean, color: 'city', ...channels }, more);
  const transform = [{ aggregate: [{ op: 'mean', field: 'temp', as: 'f' }], groupby: ['year', 'city'] }];
  const { mark: _, ...labelled } = means('bar', {}, { layer: [{ mark: 'bar' }, { mark: 'text' }] });
  const large = many(6_000, (index) => WEATHER[index % 12]);
  test.each([
    ['means', means('bar'), { reach: 34, places: 6 }],
    ['means as areas', means('area'), { reach: 34 }],
    ['means from a transform', means('bar', { y: 'f' }, { transform }), { reach: 34, places: 6 }],
    ['means with labels', labelled, { reach: 34, text: saying('6 bar and text marks') }],
    ['means with one colour for each bar', means('bar', { x: 'city', color: 'city' }), { reach: 34, places: 3 }],
    [
      'many distinct counts',
      means('bar', { y: { ...mean, aggregate: 'distinct' } }, { data: { values: large } }),
      { reach: 2, places: 6 },
    ],
    ['means with a stack of their own', means('bar', { y: { ...mean, stack: true } }), { reach: 99, places: 2 }],
    ['plain records', means('bar', { y: 'temp' }), { reach: 198, places: 2 }],
  ])('of %s', async (_, spec, picture) => {
    expect(await authored(spec)).toMatchObject(picture);
  });

  test('that is a pie of means has no total, and says why', async () => {
    const { text } = await authored(specOf('arc', WEATHER, { theta: mean, color: 'city' }));
    expect([text.includes('total'), text]).toEqual([false, saying('do not add up')]);
  });

  test.each([
    ['year', [2022, 2023, 2024], 'f', [70, 15, 40]],
    ['Jahr', [2015, 2020, 2024], 'Umsatz', [10, 20, 30]],
    ['month', [1, 2, 3], 'output', [1900, 2100, 2000]],
    ['storeId', [317, 101, 205], 'visits', [1, 2, 3]],
    ['store', [317, 101, 205], 'revenue', [70, 15, 40]],
    ['dose', [0.1, 0.5, 2], 'count', [3, 9, 20]],
    ['year', many(50, (index) => 1970 + index), 'f', many(50, (index) => 100 + ((index * 37) % 90))],
    ['user_id', many(50, (index) => 1 + index ** 3), 'f', many(50, (index) => 100 + ((index * 37) % 90))],
  ])('has a bar for each %s, on either axis: %#', async (category, names, figure, amounts) => {
    const values = names.map((name, index) => ({ [category]: name, [figure]: amounts[index] }));
    const picture = { reach: Math.max(...amounts), places: names.length };
    const told = (axis) => saying(`${axis}: ${figure}, lowest ${Math.min(...amounts)} (`);
    expect(await authored(specOf('bar', values, { x: figure, y: category }), 'x')).toMatchObject({
      ...picture,
      text: told('x'),
    });
    expect(await authored(specOf('bar', values, { x: category, y: figure }), 'y')).toMatchObject({
      ...picture,
      text: told('y'),
    });
  });

  test.each([
    [{ type: 'bar', orient: 'horizontal' }, 'b'],
    ['bar', { field: 'b', sort: '-x' }],
  ])('lies sideways where only its settings show that: %j %j', async (mark, y) => {
    const values = [7, 3, 12].map((b, index) => ({ a: index + 1, b }));
    expect(await authored(specOf(mark, values, { x: 'a', y }), 'x')).toMatchObject({
      reach: 3,
      places: 3,
      text: saying('x: a, lowest 1 (7)'),
    });
  });

  test('of many records on sideways bars adds up the figure', async () => {
    const values = many(6_000, (index) => ({ year: 1970 + (index % 50), f: 2 }));
    expect(await authored(specOf('bar', values, { x: 'f', y: 'year' }), 'x')).toMatchObject({ reach: 240, places: 50 });
  });
});
