import { describe, expect, test } from 'vitest';
import { many } from '../../../../test/support/content.ts';
import { parseSeries } from '../server/chart-js.ts';
import { configInForm, formsOfSeries } from './form.ts';

const MONTHS = ['Jan', 'Feb', 'Mar'];
const NAMES = ['North', 'South', 'East'];
const ONE = [{ label: 'a', data: [3, 1, 2] }];
const TWO = [...ONE, { label: 'b', data: [4, null, 6] }];
const STACKED = { scales: { x: { stacked: true }, y: { stacked: true } } };
const RECORDS = NAMES.map((name, at) => ({ name, sales: { net: at + 1 } }));
const chart = (type, datasets, options, labels = MONTHS) => ({
  type,
  data: { labels, datasets },
  ...(options && { options }),
});
const each = (datasets, more) => datasets.map((dataset) => ({ ...dataset, ...more }));
const formsOf = (spec) => formsOfSeries({ spec }, parseSeries({ spec }));
const figuresOf = (spec) =>
  parseSeries({ spec }).map(({ name, isHidden, points }) => [
    name,
    isHidden,
    points.map(({ label, value, loss }) => [label, value, loss]),
  ]);

describe.each([
  ['bars of months', chart('bar', ONE), 'bar line area point arc', false],
  ['bars of names', chart('bar', ONE, {}, NAMES), 'bar line area point arc', false],
  ['a line of names', chart('line', TWO, {}, NAMES), 'bar line area point', true],
  [
    'sideways bars',
    chart('bar', TWO, { indexAxis: 'y', scales: { x: { max: 7, position: 'top' } } }),
    'bar line area point',
    false,
  ],
  ['a stack', chart('bar', TWO, STACKED), 'bar line area point', true],
  ['stacked areas', chart('line', each(TWO, { fill: true }), STACKED), 'bar line area point', true],
  ['a hidden series', chart('bar', [...ONE, { ...TWO[1], hidden: true }]), 'bar line area point', true],
  ['a loss', chart('bar', [{ data: [1, -1, 2] }]), 'bar line area point', false],
  ['losses in two series', chart('bar', [...ONE, { data: [1, -1, 2] }]), 'bar line area point', false],
  ['an empty value', chart('bar', TWO.slice(1)), 'bar line area point', false],
  [
    '13 bars',
    chart(
      'bar',
      [{ data: many(13, () => 1) }],
      {},
      many(13, (at) => `Team ${at}`),
    ),
    'bar line area point',
    false,
  ],
  ['a doughnut', chart('doughnut', ONE, {}, NAMES), 'bar line area point arc', false],
  ['a log scale', chart('line', TWO, { scales: { y: { type: 'logarithmic' } } }), 'line point', false],
  ['an axis that starts above zero', chart('line', ONE, { scales: { y: { min: 1 } } }), 'line point arc', false],
  [
    'times',
    chart('line', TWO, { scales: { x: { type: 'time' } } }, ['2024-01-01', '2024-01-02', '2024-02-01']),
    'bar line area point',
    true,
  ],
  [
    'points',
    chart(
      'line',
      [
        {
          data: [
            { x: 1, y: 5 },
            { x: 3, y: 7 },
          ],
        },
      ],
      { scales: { x: { type: 'linear' } } },
      [],
    ),
    'bar line area point',
    false,
  ],
  [
    'records',
    chart('bar', [{ data: RECORDS }], { parsing: { xAxisKey: 'name', yAxisKey: 'sales.net' } }, []),
    'bar line area point',
    false,
  ],
  ['values by name', chart('bar', [{ data: { North: 1, South: 2 } }], {}, []), 'bar line area point', false],
])('%s', (_, spec, marks, canStack) => {
  test('has its forms', () => {
    expect(formsOf(spec)).toMatchObject({ marks: marks.split(' '), canStack });
  });

  test('shows the same figures in each', () => {
    const before = structuredClone(spec);
    const choices = formsOf(spec);
    for (const mark of choices.marks)
      for (const isSideways of [false, true])
        for (const isStacked of canStack ? [false, true] : [false]) {
          const config = configInForm(spec, { mark, isSideways, isStacked });
          const form = {
            mark,
            isSideways: isSideways && mark !== 'arc',
            isStacked: isStacked && /bar|area/.test(mark),
          };
          expect(figuresOf(config)).toEqual(figuresOf(spec));
          expect(formsOf(config).given).toEqual(form);
          expect(parseSeries({ spec: config })[0].stack !== undefined).toBe(form.isStacked);
        }
    expect(spec).toEqual(before);
  });
});

test.each([
  ['mixed marks', chart('bar', [...ONE, { ...TWO[1], type: 'line' }])],
  ['a line and an area', chart('line', [...ONE, { ...TWO[1], fill: true }])],
  ['two axes', chart('line', [...ONE, { ...TWO[1], yAxisID: 'right' }])],
  [
    'several stacks',
    chart(
      'bar',
      TWO.map((dataset) => ({ ...dataset, stack: dataset.label })),
      STACKED,
    ),
  ],
  ['bars over one another', chart('bar', TWO, { scales: { x: { stacked: true } } })],
  ['stacked lines', chart('line', TWO, STACKED)],
  ['floating bars', chart('bar', [{ data: [[1, 2]] }])],
  ['a bar that is cut off', chart('bar', ONE, { scales: { y: { max: 2 } } })],
  [
    'a label that comes twice',
    chart('line', [
      {
        data: [
          { x: 'a', y: 1 },
          { x: 'a', y: 2 },
        ],
      },
    ]),
  ],
  ['two rings', chart('pie', [...ONE, ...ONE])],
  ['a negative slice', chart('pie', [{ data: [1, -1, 2] }])],
  ['a radar', chart('radar', ONE)],
  ['a scatter plot', chart('scatter', [{ data: [{ x: 1, y: 2 }] }])],
  ['no data', chart('bar', [{ data: [] }])],
])('a chart with %s has no forms', (_, spec) => {
  expect(formsOf(spec)).toBeUndefined();
});

test('a series keeps its colour in another mark, and an axis keeps its title when it is turned', () => {
  const title = { display: true, text: 'Sales' };
  const spec = chart('line', each(ONE, { borderColor: 'red', backgroundColor: 'transparent' }), {
    scales: { y: { title } },
  });
  expect(configInForm(spec, { mark: 'bar', isSideways: true, isStacked: false })).toMatchObject({
    data: { datasets: [{ backgroundColor: 'red' }] },
    options: { scales: { x: { title } } },
  });
});
