// Makes the Vega-Lite charts that people draw every day, from a seed.
import fc from 'fast-check';
import { specOf, sum } from './charts.ts';
import { many } from './content.ts';

const WORDS = (
  'North South Coastal Central Garden Kitchen Outdoor Office Lighting Storage Wholesale Online Partner Renewals ' +
  'Maintenance Infrastructure Accessories Support Lisbon Nairobi Osaka Reykjavík Wellington Montevideo'
).split(' ');
const DAY = 86_400_000;

/** Gives `{ name, spec, names }` for each kind of chart. `names` must all be drawn, though a long one may be wrapped. */
export function everydayCharts(seed) {
  const numbers = fc.sample(fc.noBias(fc.nat(1e6)), { seed, numRuns: 5_000 });
  let used = 0;
  const random = () => numbers[used++ % numbers.length] / 1_000_001;
  const between = (least, most) => least + Math.floor(random() * (most - least + 1));
  const oneOf = (items) => items[between(0, items.length - 1)];
  const namesOf = (length, words = 1) => {
    const found = new Set();
    while (found.size < length) {
      const name = many(between(1, words), () => oneOf(WORDS)).join(' ');
      found.add(found.has(name) ? `${name} ${found.size}` : name);
    }
    return [...found];
  };
  const figures = () => {
    const size = oneOf([12, 900, 40_000, 7e7, 3e9]);
    return () => Math.round(size * (0.15 + random()));
  };
  const days = (length, step = 1) =>
    many(length, (index) => new Date(Date.UTC(2023, 9, 1) + index * step * DAY).toISOString().slice(0, 10));
  const grid = (places, series, keys = ['store', 'channel']) => {
    const figure = figures();
    return places.flatMap((place) => series.map((each) => ({ [keys[0]]: place, [keys[1]]: each, revenue: figure() })));
  };
  const title = () => oneOf(['Revenue', 'Net revenue by store and channel for the last four quarters, before tax']);
  const charts = [];
  const add = (name, names, ...given) => charts.push({ name, names, spec: { title: title(), ...specOf(...given) } });

  for (const [name, count, words] of [
    ['a few bars', between(2, 7), 2],
    ['a dozen bars', between(10, 16), 1],
    ['thirty bars', 30, 2],
  ]) {
    const names = namesOf(count, words);
    add(name, names, 'bar', grid(names, ['all']), { x: { field: 'store', sort: '-y' }, y: 'revenue' });
  }
  const long = namesOf(between(3, 14), 3);
  add('sideways bars', long, 'bar', grid(long, ['all']), { y: { field: 'store', sort: '-x' }, x: sum('revenue') });
  const [stores, channels] = [namesOf(between(3, 6)), namesOf(between(2, 5), 2)];
  const both = [...stores, ...channels];
  add('stacked bars', both, 'bar', grid(stores, channels), { x: 'store', y: 'revenue', color: 'channel' });
  const mean = { field: 'revenue', aggregate: 'mean' };
  add('grouped bars', both, 'bar', grid(stores, channels), { y: 'store', x: mean, color: 'channel' });
  const byDay = (length, series, step) => grid(days(length, step), series, ['date', 'channel']);
  const month = { field: 'date', timeUnit: 'yearmonth' };
  add('monthly bars', channels, 'bar', byDay(between(8, 70), channels, 9), {
    x: month,
    y: sum('revenue'),
    color: 'channel',
  });
  add('daily lines', channels, 'line', byDay(between(3, 60), channels), { x: 'date', y: 'revenue', color: 'channel' });
  add('monthly areas', channels, 'area', byDay(between(20, 200), channels, 10), {
    x: month,
    y: sum('revenue'),
    color: 'channel',
  });
  const crowd = namesOf(36, 2);
  add('a large legend', crowd, 'line', byDay(6, crowd, 30), { x: 'date', y: 'revenue', color: 'channel' });
  add('a heat map', [], 'rect', byDay(between(60, 180), ['all']), {
    x: { field: 'date', timeUnit: 'date', type: 'ordinal' },
    y: { field: 'date', timeUnit: 'month', type: 'ordinal' },
    color: sum('revenue'),
  });
  const wide = namesOf(between(20, 34));
  add('a heat map of names', [...wide, ...stores], 'rect', grid(wide, stores), {
    x: 'store',
    y: 'channel',
    color: 'revenue',
  });
  const cells = grid(stores.slice(0, 4), channels).map((cell) => ({ ...cell, revenue: between(1, 99) }));
  const layer = [
    { mark: 'rect', encoding: { color: { field: 'revenue' } } },
    { mark: 'text', encoding: { text: { field: 'revenue', type: 'quantitative' } } },
  ];
  add('a labelled heat map', channels, undefined, cells, { x: 'store', y: 'channel' }, { layer });
  const dozen = grid(namesOf(12), ['all']);
  const labelled = [{ mark: 'bar' }, { mark: { type: 'text', dy: -8 }, encoding: { text: { field: 'revenue' } } }];
  const even = dozen.map((each, at) => ({ ...each, revenue: 1_000_000 + at }));
  add('labelled bars', [], undefined, even, { x: 'store', y: 'revenue' }, { layer: labelled });
  const hours = grid(many(24, Number), stores).map((cell) => ({ ...cell, revenue: between(900, 2_000) }));
  add('a crowded heat map', stores, undefined, hours, { x: 'store', y: 'channel' }, { layer });
  const [price, weight] = [figures(), figures()];
  const goods = many(120, () => ({ unit_price: price(), weight: weight() / 7, channel: oneOf(channels) }));
  add('a scatter plot', channels, 'point', goods, { x: 'weight', y: 'unit_price', color: 'channel' });
  add('a histogram', [], 'bar', goods, { x: { field: 'unit_price', bin: true }, y: { aggregate: 'count' } });
  add('box plots', channels, 'boxplot', goods, { x: 'channel', y: 'unit_price' });
  add('a pie', stores, 'arc', grid(stores, ['all']), { theta: 'revenue', color: 'store' });
  add('panels', channels, 'line', byDay(12, channels, 30), { x: 'date', y: 'revenue', column: 'channel' });
  add('panels of bars', both, 'bar', grid(stores, channels), { x: 'store', y: 'revenue', column: 'channel' });
  const background = oneOf(['white', '#10243e', '#888']);
  add('its own background', stores, 'bar', grid(stores, ['all']), { x: 'store', y: 'revenue' }, { background });
  return charts;
}
