import fc from 'fast-check';
import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { DAYS, SALES, specOf, sum } from '../../../../test/support/charts.ts';
import { many, rootOf } from '../../../../test/support/content.ts';
import { drawLayers } from '../server/run-vega.ts';
import { specInForm } from './form.ts';

const viewOf = async (spec) => (await rootOf(RichContent.chart(spec)).view(Infinity)).view;
const mean = { field: 'sales', aggregate: 'mean' };
const ALL = ['bar', 'line', 'area', 'point'];

test.each([
  ['sums', specOf('bar', SALES, { x: 'quarter', y: sum('sales') }), [...ALL, 'arc'], false],
  ['series of sums', specOf('line', SALES, { x: 'quarter', y: sum('sales'), color: 'region' }), ALL, true],
  ['means', specOf('bar', SALES, { x: 'quarter', y: mean }), ALL, false],
  ['series of means', specOf('bar', SALES, { x: 'quarter', y: mean, color: 'region' }), ALL, false],
  [
    'rates',
    specOf(
      'bar',
      [
        { a: 'x', n: '62%' },
        { a: 'y', n: '71%' },
      ],
      { x: 'a', y: 'n' },
    ),
    ALL,
    false,
  ],
  [
    'two currencies',
    specOf(
      'bar',
      [
        { a: 'x', n: '$5' },
        { a: 'y', n: '€9' },
      ],
      { x: 'a', y: { field: 'n', type: 'quantitative' } },
    ),
    ALL,
    false,
  ],
  [
    'rates in Chart.js',
    { type: 'bar', data: { labels: ['x', 'y'], datasets: [{ data: ['62%', '71%'] }] } },
    ALL,
    false,
  ],
  ['a loss', specOf('bar', [{ a: 'x', n: -1 }], { x: 'a', y: 'n' }), ALL, false],
  ['points that share a place', specOf('point', SALES, { x: 'quarter', y: 'sales' }), ['point'], false],
  [
    'uneven numbers',
    specOf(
      'line',
      [1, 2, 9].map((n) => ({ n, m: n })),
      { x: 'n', y: 'm' },
    ),
    ALL.slice(1),
    false,
  ],
  [
    'shares',
    specOf('bar', SALES, { x: 'quarter', y: { ...sum('sales'), stack: 'normalize' }, color: 'region' }),
    ['bar'],
    false,
  ],
  [
    'a log scale',
    specOf('line', SALES, { x: 'quarter', y: { ...sum('sales'), scale: { type: 'log' } } }),
    ['line'],
    false,
  ],
  ['layers', { layer: [specOf('bar', SALES, { x: 'quarter', y: 'sales' })] }, undefined, undefined],
  ['a heat map', specOf('rect', SALES, { x: 'quarter', y: 'region', color: 'sales' }), undefined, undefined],
])('the forms of %s', async (_, spec, marks, canStack) => {
  const { forms } = await viewOf(spec);
  expect([forms?.marks, forms?.canStack]).toEqual([marks, canStack]);
});

/** Each mark's values by their names. A month or a year counts as its first day. */
async function figuresOf(spec) {
  const [{ columns, rows }] = await drawLayers(spec, undefined);
  const cellText = (cell, at) => (columns[at].isOrdered ? new Date(cell).toJSON() : cell);
  return rows.map((row) => String(row.map((cell, at) => `${columns[at].name}=${cellText(cell, at)}`).sort())).sort();
}

test('every form that is offered draws the same figures under the same names', async () => {
  const records = fc.array(
    fc.record({ place: fc.nat(3), team: fc.constantFrom('a', 'b'), 'n.x': fc.integer({ min: -2, max: 30 }) }),
    { minLength: 1, maxLength: 9 },
  );
  const places = [(at) => `p${at}`, (at) => DAYS[at].day, (at) => `2024-0${at + 1}-01`, (at) => 2020 + at];
  const charts = fc.record({
    records,
    nameOf: fc.constantFrom(...places),
    mark: fc.constantFrom(...ALL, 'arc'),
    aggregate: fc.constantFrom(undefined, 'sum', 'mean'),
    hasColor: fc.boolean(),
    isSideways: fc.boolean(),
    copies: fc.constantFrom(1, 1, 1, 3_000),
  });
  let compared = 0;
  const property = fc.asyncProperty(
    charts,
    async ({ records, nameOf, mark, aggregate, hasColor, isSideways, copies }) => {
      const values = many(aggregate ? copies : 1, () =>
        records.map((each) => ({ ...each, place: nameOf(each.place) })),
      ).flat();
      const [along, across] = mark === 'arc' ? ['color', 'theta'] : isSideways ? ['y', 'x'] : ['x', 'y'];
      const channels = { ...(hasColor && { color: 'team' }), [along]: 'place', [across]: { field: 'n.x', aggregate } };
      const { spec, forms } = await viewOf(specOf(mark, values, channels));
      const figures = await figuresOf(spec);
      for (const [at, each] of (forms?.marks ?? []).entries()) {
        const { isStacked } = forms.given;
        const form = {
          mark: each,
          isSideways: (at + records.length) % 2 === 0,
          isStacked: isStacked !== (forms.canStack && records.length % 3 > 0),
        };
        const isColourless = (row) => row.replace(/,team=\w/, '');
        const found = await figuresOf(specInForm(spec, forms, form));
        expect(found, JSON.stringify(form)).toEqual(each === 'arc' ? figures.map(isColourless) : figures);
        compared++;
      }
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 60 });
  expect(compared).toBeGreaterThan(100);
});
