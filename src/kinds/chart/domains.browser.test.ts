import { RichContent } from 'mcp-vitrine';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { openView } from '../../../test/support/browser.ts';
import { DAYS, SALES, specOf } from '../../../test/support/charts.ts';
import { drawnRows, gridOf, many, rootOf } from '../../../test/support/content.ts';

const scaled = (field, scale, more) => ({ field, scale, ...more });
const total = (scale) => scaled('sales', scale, { aggregate: 'sum' });
const bars = (channels, mark = 'bar') => specOf(mark, SALES, { x: 'quarter', y: total(), ...channels });
const SIGNED = [5, 0, -3, 40].map((n, index) => ({ k: 'abcd'[index], n }));
const onLog = (mark) => specOf(mark, SIGNED, { x: 'k', y: scaled('n', { type: 'log' }) });
const onlyLater = scaled('quarter', { domain: ['Q2', 'Q3'] });
const outside = (marks) => `The chart leaves out ${marks} outside the range of an axis.`;
const unlisted = (marks, scale = 'an axis') =>
  `The chart leaves out ${marks} whose value is not in the domain of ${scale}.`;
const cut = (marks) => `The chart cuts off ${marks} at the end of an axis. The figures are not cut.`;
const unplaced = (marks) => `${marks} cannot be placed. A log scale has no room for zero or less.`;
const chartJs = (type, scales, datasets = [{ label: 's', data: [5, 20, 60, 0] }]) => ({
  type,
  data: { labels: [...'abcd'], datasets },
  options: { scales },
});

async function factsOf(spec, zones) {
  const root = rootOf(RichContent.chart(spec), zones);
  const rows = await drawnRows(RichContent.chart(spec), zones);
  const { notes = [] } = (await root.view(Infinity)).view;
  return { rows: rows.join(' '), notes, summary: await root.summarize(2_000) };
}

const layered = {
  encoding: bars().encoding,
  layer: [bars({ x: onlyLater }), { mark: 'text' }],
  data: { values: SALES },
};
const control = { params: [{ name: 'top', value: 100, bind: { input: 'range' } }] };
const years = many(6, (index) => ({ year: 2020 + index, n: index + 1 }));

test.each([
  ['a range', bars({ y: total({ domain: [70, 100] }) }), 'Q1,135 Q2,80', [outside('1 mark'), cut('1 mark')]],
  ['a range that holds all', bars({ y: total({ domain: [60, 135] }) }), 'Q1,135 Q2,80 Q3,60', []],
  ['a reversed range', bars({ y: total({ domain: [100, 0] }) }, 'point'), 'Q2,80 Q3,60', [outside('1 mark')]],
  ['domainMin', bars({ y: total({ domainMin: 70 }) }, 'line'), 'Q1,135 Q2,80', [outside('1 mark')]],
  ['domainMax', bars({ y: total({ domainMax: 70 }) }, 'area'), 'Q1,135 Q2,80 Q3,60', [cut('2 marks')]],
  [
    'an end from a control',
    { ...bars({ y: total({ domainMax: { expr: 'top' } }) }, 'point'), ...control },
    'Q2,80 Q3,60',
    [outside('1 mark')],
  ],
  ['clamp', bars({ y: total({ domain: [70, 100], clamp: true }) }, 'point'), 'Q1,135 Q2,80 Q3,60', [cut('2 marks')]],
  ['clip: false', bars({ y: total({ domain: [70, 100] }) }, { type: 'point', clip: false }), 'Q1,135 Q2,80 Q3,60', []],
  ['bars of several records', bars({ y: scaled('sales', { domain: [0, 80] }) }), 'Q1,135 Q2,80 Q3,60', [cut('1 mark')]],
  [
    'an axis above zero',
    { ...bars({ y: scaled('sales', { domain: [30, 50] }) }), data: { values: SALES.slice(2, 3) } },
    'Q1,50',
    [],
  ],
  ['listed categories', bars({ x: onlyLater, y: 'sales' }), 'Q2,80 Q3,60', [unlisted('1 mark')]],
  [
    'round corners',
    bars({ x: onlyLater, y: 'sales' }, { type: 'bar', cornerRadiusEnd: 4 }),
    'Q2,80 Q3,60',
    [unlisted('1 mark')],
  ],
  ['a layer that shares a scale', layered, 'Q2,80 Q3,60', [unlisted('1 mark')]],
  [
    'facets',
    bars({ x: scaled('quarter', { domain: ['Q2'] }), row: 'region' }),
    'Q2,5,East Q2,70,North Q2,5,South',
    [unlisted('6 marks')],
  ],
  [
    'lines in facets',
    bars({ x: scaled('quarter', { domain: ['Q2'] }), row: 'region', color: 'region' }, 'line'),
    'Q2,5,East Q2,70,North Q2,5,South',
    [unlisted('6 marks')],
  ],
  [
    'listed colours',
    bars({ color: scaled('region', { domain: ['East'] }) }),
    'Q1,50,East Q2,5,East Q3,20,East',
    [unlisted('6 marks', 'the colours')],
  ],
  [
    'a range of years with no type',
    specOf('bar', years, { x: scaled('year', { domain: [2021, 2023] }), y: 'n' }),
    '2021,2 2022,3 2023,4',
    [outside('3 marks')],
  ],
  ...['point', 'line', 'bar'].map((mark) => [
    `a log scale of ${mark} marks`,
    onLog(mark),
    'a,5 d,40',
    [unplaced('2 marks')],
  ]),
  ['a log scale below zero', { ...onLog('point'), data: { values: SIGNED.slice(1, 3) } }, 'c,-3', [unplaced('1 mark')]],
  ['Chart.js bars', chartJs('bar', { y: { min: 10, max: 50 } }), 's,b,20 s,c,60', [outside('2 marks'), cut('1 mark')]],
  ['a Chart.js line', chartJs('line', { y: { max: 50 } }), 's,a,5 s,b,20 s,d,0', [outside('1 mark')]],
  ['Chart.js labels', chartJs('bar', { x: { min: 'b', max: 'c' } }), 's,b,20 s,c,60', [outside('2 marks')]],
  [
    'a Chart.js log scale',
    chartJs('line', { y: { type: 'logarithmic' } }),
    's,a,5 s,b,20 s,c,60',
    [unplaced('1 mark')],
  ],
  [
    'a Chart.js polar area',
    chartJs('polarArea', { r: { min: 1, max: 50 } }),
    's,a,5 s,b,20 s,c,60',
    [outside('1 mark'), 'The chart draws 1 mark past the end of an axis.'],
  ],
])('with %s, the marks that are seen are told, and the others counted', async (_, spec, rows, notes) => {
  const facts = await factsOf(spec);
  expect(facts).toMatchObject({ rows, notes });
  for (const note of notes) expect(facts.summary).toContain(note);
});

test('a stack that is cut off keeps its total, and one that lacks a colour has the total that is seen', async () => {
  const cutOff = await factsOf(bars({ y: total({ domainMax: 70 }), color: 'region' }));
  expect([cutOff.rows.includes('Q1,50'), cutOff.summary]).toEqual([false, expect.stringContaining('highest 135 (Q1)')]);
  const { summary } = await factsOf(bars({ color: scaled('region', { domain: ['East', 'South'] }) }));
  expect(summary).toContain('totals lowest 10 (Q2), highest 95 (Q1)');
});

test('a box plot that is cut off is still one mark', async () => {
  const { notes, summary } = await factsOf(bars({ y: scaled('sales', { domain: [25, 48] }) }, 'boxplot'));
  expect(notes).toEqual([outside('1 mark'), cut('2 marks')]);
  expect(summary.match(/\d+ boxplot marks/g)).toEqual(['2 boxplot marks']);
});

test('Chart.js gives no figures for a hidden series, stacks without it, and keeps every record', async () => {
  const datasets = [{ data: [5, 20, 60] }, { label: 'h', hidden: true, data: [999, 1, 1] }, { data: [2, 40, 10] }];
  const spec = chartJs('bar', { x: { stacked: true }, y: { stacked: true, min: 10, max: 50 } }, datasets);
  const { rows, summary } = await factsOf(spec);
  expect(rows).toBe('Series 1,b,20 Series 1,c,60 Series 3,b,40');
  expect(summary).toMatch(/2 series and 1 hidden.*totals lowest 60 \(b\), highest 70 \(c\).*3 points not drawn/s);
  expect(summary).not.toContain('999');
  expect((await gridOf(RichContent.chart(spec))).rows).toHaveLength(9);
});

test.each([
  ['line', 1_000],
  ['point', 25_000],
])('a long %s chart is thinned within its domain', async (mark, width) => {
  const values = many(40_000, (x) => ({ x, y: { 4999: 999, 5500: 77, 5600: -77 }[x] ?? x % 50 }));
  const { summary } = await factsOf(
    specOf(mark, values, { x: scaled('x', { domain: [5_000, 4_999 + width] }), y: 'y' }),
  );
  expect(summary).toContain('y, lowest -77 (x 5600), highest 77 (x 5500)');
  expect(summary.match(/The chart leaves out .*/g)).toEqual([
    outside(`${(40_000 - width).toLocaleString('en')} points`),
  ]);
});

describe.each(['America/Los_Angeles', 'Pacific/Auckland'])('in %s', (zone) => {
  const timeZone = 'America/New_York';
  const range = { domain: ['2024-02-01', '2024-02-03'] };
  const points = (field) => specOf('circle', DAYS, { x: scaled(field, range), y: 'rank' });

  test("a time domain is read by the result's clock", async () => {
    vi.stubEnv('TZ', zone);
    onTestFinished(() => vi.unstubAllEnvs());
    expect((await factsOf(points('day'), { timeZone })).rows).toBe('2024-02-01,31 2024-02-02,32 2024-02-03,33');
    const { rows } = await factsOf(points('at'), { timeZone });
    expect(rows).toBe('2024-02-01T21:00:00-05:00,32 2024-02-02T21:00:00-05:00,33');
  });

  test('the picture, its data table and the keyboard have the same marks', async () => {
    const opened = await openView(() => RichContent.chart(points('at')), {
      browser: { timezoneId: zone },
      vitrine: { timeZone },
    });
    const ranks = await opened.view.locator('.role-mark > [aria-label]').evaluateAll((marks) =>
      marks.flatMap((mark) => {
        const { x, y, width, height } = mark.getBoundingClientRect();
        const isSeen = document.elementsFromPoint(x + width / 2, y + height / 2).includes(mark);
        return isSeen ? mark.getAttribute('aria-label').split(' ').at(-1) : [];
      }),
    );
    expect(ranks).toEqual(['32', '33']);
    await opened.sees(outside('89 marks'));
    await opened.view.locator('.chart-frame').press('End');
    await expect.poll(() => opened.view.getByRole('status').innerText()).toContain('Rank: 33');
    await opened.fromMenu('Show data');
    await expect.poll(() => opened.view.getByRole('gridcell', { name: /^\d\d$/ }).allInnerTexts()).toEqual(ranks);
  });
});
