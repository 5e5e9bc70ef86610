import { readFileSync } from 'node:fs';
import { RichContent } from 'mcp-vitrine';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { DAYS, SALES, specOf, sum } from '../../../test/support/charts.ts';
import { drawnRows, gridOf, many, rootOf } from '../../../test/support/content.ts';

const said = (spec, zones) => rootOf(RichContent.chart(spec), zones).summarize(2_000);
const drawn = (spec, zones) => drawnRows(RichContent.chart(spec), zones);
const bars = (channels, more) => specOf('bar', SALES, { x: 'quarter', y: 'sales', ...channels }, more);
const dataset = (name) => JSON.parse(readFileSync(`node_modules/vega-datasets/data/${name}.json`, 'utf8'));

describe('a summary gives what is drawn', () => {
  const states = { values: dataset('us-10m'), format: { type: 'topojson', feature: 'states' } };
  const repeated = { field: { repeat: 'repeat' }, aggregate: 'mean' };
  const ranges = many(2, (index) => ({ task: `t${index}`, from: index, to: 5 * index + 2 }));
  test.each([
    ['bars of several records', bars(), ['3 bar marks', 'sales, lowest 60 (Q3), highest 135 (Q1)']],
    ['a stack', bars({ color: 'region' }), ['totals lowest 60 (Q3), highest 135 (Q1)', 'to 70 (Q2, North)']],
    ['bars side by side', bars({ color: 'region', xOffset: 'region' }), ['highest 70 (Q2, North)']],
    [
      'shares',
      bars({ color: 'region', y: { field: 'sales', stack: 'normalize' } }),
      ['drawn as shares', 'Q2 | 70 | North | 87.5'],
    ],
    ['a filter', bars({}, { transform: [{ filter: "datum.region != 'North'" }] }), ['lowest 10 (Q2), highest 95 (Q1)']],
    ['a facet', bars({ column: 'region' }), ['column: region, East, North, South', 'highest 70 (Q2, North)']],
    ['a pie', specOf('arc', SALES, { theta: 'sales', color: 'quarter' }), ['highest 135 (Q1); total 275']],
    ['a histogram', bars({ x: { field: 'sales', bin: true }, y: { aggregate: 'count' } }), ['highest 3 (20 to 30)']],
    ['ranges', specOf('bar', ranges, { y: 'task', x: 'from', x2: 'to' }), ['x2: to, lowest 2 (t0), highest 7 (t1)']],
    ['a box plot', { ...bars(), mark: 'boxplot' }, ['3 boxplot marks', 'median of sales, lowest 5 (Q2), highest 45']],
    ['a map', { data: states, mark: 'geoshape' }, ['53 geoshape marks']],
    [
      'a repeat',
      { data: { values: SALES }, repeat: ['sales'], spec: { mark: 'bar', encoding: bars({ y: repeated }).encoding } },
      ['mean of sales, lowest 20 (Q3), highest 45 (Q1)'],
    ],
    [
      'Chart.js with keys to parse',
      {
        type: 'bar',
        data: { datasets: [{ label: 'n', data: SALES.slice(0, 3) }] },
        options: { parsing: { xAxisKey: 'region', yAxisKey: 'sales' } },
      },
      ['3 points from North to East, lowest 40 (North), highest 50 (East)'],
    ],
    [
      'a Chart.js stack, with amounts as text',
      {
        type: 'bar',
        data: { labels: ['a', 'b'], datasets: [{ data: [1, 2] }, { data: ['1,200', '30'] }] },
        options: { scales: { x: { stacked: true }, y: { stacked: true } } },
      },
      ['totals lowest 32 (b), highest 1201 (a)'],
    ],
  ])('%s', async (_, spec, facts) => {
    const summary = await said(spec);
    for (const fact of facts) expect(summary).toContain(fact);
  });
});

test.each([
  [bars({ x: 'quater', y: 'sale' }), 'no field "quater" or "sale". It has "quarter", "region", "sales".'],
  [bars({}, { transform: [{ filter: 'datum.Sales > 5' }] }), 'no field "Sales"'],
  [bars({}, { transform: [{ aggregate: [{ op: 'count', as: 'n' }], groupby: ['quarter'] }] }), 'no field "sales"'],
  [{ type: 'bar', data: { datasets: [{ data: SALES }] } }, 'no field "x". It has "quarter", "region", "sales".'],
])('a field that does not exist is named, with those that do: %#', async (spec, words) => {
  expect(await said(spec)).toContain(words);
});

test.each(['price.usd', 'a[0]', "it's", '"quoted"', 'größe (€)', 'x y'])(
  'a field called %s is that column',
  async (name) => {
    const values = [1, 2, 4].map((amount, index) => ({ kind: index ? 'b' : 'a', [name]: amount }));
    const filtered = { transform: [{ filter: { field: name, gt: 1 } }] };
    expect(await drawn(specOf('bar', values, { x: 'kind', y: name }))).toEqual([
      ['a', 1],
      ['b', 6],
    ]);
    expect(await drawn(specOf('bar', values, { x: 'kind', y: sum(name) }, filtered))).toEqual([['b', 6]]);
  },
);

test('a field with a backslash is drawn, and its aggregate says that it cannot be', async () => {
  const values = [{ 'a\\b': 1 }];
  expect(await drawn(specOf('point', values, { y: 'a\\b' }))).toEqual([[1]]);
  expect(await said(specOf('bar', values, { y: sum('a\\b') }))).toContain('its name has a backslash');
});

test('a transform that makes a field anew gets it as the author wrote it', async () => {
  const transform = [{ calculate: 'datum.at * 1000', as: 'at' }, { flatten: ['n'] }];
  const channels = { x: { field: 'at', type: 'temporal' }, y: { field: 'n', type: 'quantitative' } };
  expect(await drawn(specOf('point', [{ at: 1_704_067_200, n: [1, 2] }], channels, { transform }))).toEqual([
    ['2024-01-01', 1],
    ['2024-01-01', 2],
  ]);
});

test('layers agree on the type of a field that they share', async () => {
  const { mark: _, ...shared } = specOf(
    'bar',
    [
      { year: 2023, n: 1 },
      { year: 2024, n: 2 },
    ],
    { x: 'year', y: 'n' },
  );
  const { view } = await rootOf(RichContent.chart({ ...shared, layer: [{ mark: 'bar' }, { mark: 'text' }] })).view(
    Infinity,
  );
  expect(view.spec.layer.map(({ encoding }) => encoding.x.type)).toEqual(['ordinal', 'ordinal']);
});

test('a dot still leads into a nested value', async () => {
  const values = [{ kind: 'a', price: { usd: '1,200' } }];
  expect(await drawn(specOf('bar', values, { x: 'kind', y: 'price.usd' }))).toEqual([['a', 1200]]);
});

describe('empty cells', () => {
  const values = [
    { amount: '$100', day: '2024-03-01', who: 'x' },
    { amount: 'N/A', day: '', who: '' },
    { amount: 'TBD', day: 'N/A', who: null },
    { amount: '$20', day: '2024-04-02' },
  ];
  const count = { aggregate: 'count' };
  test.each([
    [{ filter: { field: 'amount', lt: 50 } }, count, 1],
    [{ filter: 'datum.amount < 50' }, count, 1],
    [{ filter: "datum.day < '2024-04-01'" }, count, 1],
    [{ filter: { field: 'day', gte: '2024-04' } }, count, 1],
    [{ filter: "datum.amount != 'N/A' && datum.amount > 0 || datum.amount == 'TBD'" }, count, 3],
    [{ calculate: 'datum.amount * 1.2', as: 'gross' }, { field: 'gross', aggregate: 'mean' }, 72],
    [{ filter: 'true' }, { field: 'who', aggregate: 'distinct' }, 1],
  ])('count as in a question after %j', async (transform, y, figure) => {
    expect(await drawn(specOf('bar', values, { y }, { transform: [transform] }))).toEqual([[figure]]);
  });

  test('are one group, and are counted where they have no place in time', async () => {
    expect(await drawn(specOf('bar', values, { x: 'who', y: count }))).toEqual([
      [null, 3],
      ['x', 1],
    ]);
    expect(await said(specOf('line', values, { x: 'day', y: count }))).toContain(
      '2 records with no "day" cannot be placed',
    );
  });
});

test.each([
  "datum.at <= '2024-01-01'",
  { field: 'at', range: ['2023-12-31', '2024-01-01'] },
  "substring(datum.at, 0, 10) == '2024-01-01'",
])('the filter %j keeps a day of instants', async (filter) => {
  const spec = specOf('line', DAYS, { x: 'at', y: 'rank' }, { transform: [{ filter }] });
  expect(await drawn(spec)).toEqual([['2024-01-01T02:00:00Z', 0]]);
});

test.each([
  [
    specOf(
      'arc',
      [
        { n: 5, kind: 'a' },
        { n: -3, kind: 'b' },
      ],
      { theta: 'n', color: 'kind' },
    ),
    'as if it were positive',
  ],
  [{ type: 'pie', data: { datasets: [{ data: [5, -3] }] } }, 'as if it were positive'],
  [specOf('point', [{ n: 5 }, { n: -3 }], { y: { field: 'n', scale: { type: 'log' } } }), 'cannot be placed'],
  [
    {
      type: 'bar',
      data: {
        datasets: [
          {
            data: [
              { x: 'a', y: 1 },
              { x: 'a', y: 2 },
            ],
          },
        ],
      },
    },
    'over one another',
  ],
])('a drawing that would mislead has a note for the person and the model: %#', async (spec, note) => {
  const root = rootOf(RichContent.chart(spec));
  expect([await root.summarize(2_000), String((await root.view(Infinity)).view.notes)]).toEqual(
    Array(2).fill(expect.stringContaining(note)),
  );
});

test('a labelled bar is one mark, and marks come in the order that they are drawn in', async () => {
  const { mark, ...shared } = bars({ x: { field: 'quarter', sort: 'descending' }, y: sum('sales') });
  const layer = [{ mark }, { mark: 'text', encoding: { text: sum('sales') } }];
  expect((await drawn({ ...shared, layer })).join(' ')).toBe('Q3,60 Q2,80 Q1,135');
});

describe('CSV', () => {
  const csv = (text, format) => ({
    ...specOf('line', [], { x: { field: 'day', type: 'temporal' }, y: { field: 'n', type: 'quantitative' } }),
    data: { values: text, format: { type: 'csv', ...format } },
  });

  test.each([
    ['\ufeffday,n\r\n2026-01-02,1.5\r\n,\r\n\r\n2026-01-13,2\r\n2026-01-14,NA\r\n', {}],
    ['day , n\n01/02/2026, 1.5\n01/13/2026,2', {}],
    ['day,n\n02/01/2026,"1,5"\n13/01/2026,2', {}],
    ['day;n\n02.01.2026;1.5\n13.01.2026;2', { type: 'dsv', delimiter: ';', parse: { day: "date:'%d.%m.%Y'" } }],
  ])('with one reading is read so: %j', async (text, format) => {
    expect(await drawn(csv(text, format))).toEqual([
      ['2026-01-02', 1.5],
      ['2026-01-13', 2],
    ]);
  });

  test.each([
    ['day;n\n2026-01-02;1', 'no field "day" or "n". It has "day;n". The first line of CSV must name the columns'],
    ['Frames a day\nday,n\n2026-01-02,1', 'It has "Frames a day"'],
    ['day,n\n01/02/2026,1', 'the day or the month'],
    ['day,n\n46027,1', '46027'],
    ['day,n\n2026-01-02,1\n2026-01-03,TBD', 'Left out for not being a number: 1 cell of "n" (TBD).'],
  ])('that is in doubt says why: %j', async (text, cause) => {
    expect(await said(csv(text))).toContain(cause);
  });
});

describe.each(['America/Los_Angeles', 'UTC', 'Pacific/Auckland'])('on a server in %s', (zone) => {
  const monthly = (field) => specOf('bar', DAYS, { x: { field, timeUnit: 'yearmonth' }, y: sum('n') });

  test("days are the same, and instants follow the result's zone", async () => {
    vi.stubEnv('TZ', zone);
    onTestFinished(() => vi.unstubAllEnvs());
    const zones = { timeZone: 'America/Los_Angeles' };
    expect((await drawn(monthly('day'), zones)).join(' ')).toBe('2024-01,31 2024-02,29 2024-03,31');
    expect((await drawn(monthly('at'), zones)).join(' ')).toBe('2023-12,1 2024-01,31 2024-02,29 2024-03,30');
    expect(await said(monthly('at'), zones)).toContain('Times are in America/Los_Angeles.');
    for (const filter of [{ field: 'day', gte: '2024-03-30' }, "datum.day >= '2024-03-30'"]) {
      const last = specOf('line', DAYS, { x: 'day', y: 'n' }, { transform: [{ filter }] });
      expect((await drawn(last, zones)).join(' ')).toBe('2024-03-30,1 2024-03-31,1');
    }
    const chartJs = {
      type: 'line',
      data: { labels: ['2024-01-01', '2024-01-02'], datasets: [{ data: [1, 2] }] },
      options: { scales: { x: { type: 'time' } } },
    };
    expect(await said(chartJs, zones)).toContain('from 2024-01-01 to 2024-01-02');
  });
});

test.each([
  [
    'a sequence',
    { data: { sequence: { start: 0, stop: 1e9, as: 'x' } }, mark: 'point', encoding: { x: { field: 'x' } } },
  ],
  ['a density', bars({}, { transform: [{ density: 'sales', steps: 1e8, as: ['quarter', 'sales'] }] })],
  ['imputing', bars({}, { transform: [{ impute: 'sales', key: 'quarter', keyvals: { stop: 1e9 } }] })],
  ['an expression', bars({}, { transform: [{ calculate: 'sequence(0, 1e9)', as: 'list' }] })],
])('%s that is too much work gets no figures, and is still sent to the view', async (_, spec) => {
  const root = rootOf(RichContent.chart(spec));
  expect(await root.summarize(2_000)).toContain('there are no figures for its marks');
  expect((await root.view(Infinity)).view.spec.mark).toBe(spec.mark);
  await expect(root.drawn()).rejects.toThrow('no figures');
});

test('a chart that cannot be drawn says so, and keeps its records', async () => {
  const broken = bars({}, { transform: [{ calculate: 'datum.sales.a.b', as: 'z' }] });
  expect(await said(broken)).toContain('It could not be drawn');
  expect((await gridOf(RichContent.chart(broken))).rows).toHaveLength(9);
});

test("nothing that is inferred enters the author's specification", async () => {
  const spec = specOf(
    'line',
    many(3_000, (index) => ({ day: '2024-01-01', n: `${index}%` })),
    { x: 'day', y: 'n' },
  );
  const chart = RichContent.chart(spec);
  await rootOf(chart).summarize(2_000);
  expect(chart.toDict().spec).toEqual(spec);
});
