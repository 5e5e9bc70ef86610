// What the model's `chart` argument draws, read back through `drawn: true`.
import { RichContent, Vitrine } from 'mcp-vitrine';
import { describe, expect, test } from 'vitest';
import { APPS, call, connect, handleOf, textOf } from '../../../../test/support/connect.ts';
import { many } from '../../../../test/support/content.ts';
import { PLAIN_LOOK } from '../../../kinds/chart/look.ts';
import { runChart } from '../../../kinds/chart/vega/view.ts';
import { SCENE_META_KEY } from '../../../protocol/view-protocol.ts';
import { SHOWN_MARKS } from './asked-chart.ts';

/** `table` is its headers and then its rows. `lines` are those of the drawn marks, with the headers first. */
async function show([headers, ...rows], chart, question = {}, { timeZone = 'UTC', ...options } = {}) {
  const vitrine = new Vitrine({ timeZone });
  vitrine.registerTool('a', {}, () => RichContent.table(headers, rows, options));
  const client = await connect(vitrine, { capabilities: APPS });
  const handle = handleOf(await call(client, 'a'));
  const result = await call(client, 'vitrine_show_result', { handle, ...question, chart });
  if (result.isError) return { error: textOf(result) };
  const ask = async (args) => textOf(await call(client, 'vitrine_read_result', { handle: handleOf(result), ...args }));
  const [first, ...lines] = (await ask({ drawn: true, limit: 500 })).split('\n');
  const { root, message = '' } = result._meta[SCENE_META_KEY];
  const { spec, doubts = [] } = root.view ?? {};
  const domain = async (scale) => (await runChart(spec, PLAIN_LOOK)).view.scale(scale).domain();
  return { text: textOf(result).replaceAll('\\"', '"'), first, lines, spec, domain, ask, message, doubts };
}

const saying = (text) => expect.stringContaining(text);
const stages = (...pairs) => [['step', 'n'], ...many(pairs.length / 2, (at) => pairs.slice(2 * at, 2 * at + 2))];
const COUNT = [{ op: 'count', as: 'n' }];

describe('a waterfall', () => {
  const chart = { mark: 'waterfall', x: 'step', y: 'n' };
  test.each([
    ['gets a total', stages('a', 10, 'b', -25), ['a | 10 | 10 | up', 'b | -25 | -15 | down', 'Total |  | -15 | total']],
    [
      'adds neither a subtotal nor a total again',
      stages('a', 0.1, 'b', 0.2, 'Gross profit', 0.3, 'c', 1, 'Closing', 1.3),
      [
        'a | 0.1 | 0.1 | up',
        'b | 0.2 | 0.3 | up',
        'Gross profit | 0.3 | 0.3 | total',
        'c | 1 | 1.3 | up',
        'Closing | 1.3 | 1.3 | total',
      ],
    ],
    [
      'keeps stages of one name apart',
      stages('fee', '$1,200', 'fee', '-$200', 'Total', null),
      ['fee | 1200 | 1200 | up', 'fee (2) | -200 | 1000 | down', 'Total |  | 1000 | total'],
    ],
  ])('%s, on either axis', async (_, table, lines) => {
    for (const axes of [{}, { x: 'n', y: 'step' }]) {
      expect((await show(table, { ...chart, ...axes })).lines).toEqual([
        'step | n | running total of n | direction',
        ...lines,
      ]);
    }
  });

  test.each([
    [
      stages('a', 1, 'b', 2, 'Total', 9),
      '"Total" is added as a step, though it may be a total. The steps before it make 3.',
    ],
    [stages('a', 1, 'b', 2, 'c', 4, 'd', 7), 'not to be added again: "d".'],
    [stages(...many(20, (at) => [`s${at}`, 5]).flat(), 'b', 'TBD'), '"b" has no number'],
  ])('says its doubt in every answer: %#', async (table, doubt) => {
    expect(await show(table, chart)).toMatchObject({ text: saying(doubt), first: saying(doubt) });
  });

  test.each([
    [
      stages('Umsatz', 1000, 'Material', -400, 'Rohertrag', 600, 'Personal', -250, 'Jahresüberschuss', 350),
      ['Rohertrag | 600 | 600 | total', 'Personal | -250 | 350 | down', 'Jahresüberschuss | 350 | 350 | total'],
      '"Rohertrag", "Jahresüberschuss"',
    ],
    [
      stages('Revenue', 1000, 'Rent', -100, 'Wages', -200, 'Total expenses', -300, 'Net income', 700),
      ['Wages | -200 | 700 | down', 'Total expenses | -300 | 700 | subtotal', 'Net income | 700 | 700 | total'],
      '"Total expenses", "Net income"',
    ],
  ])('knows totals and subtotals by their arithmetic: %#', async (table, last, names) => {
    const { lines, first, text } = await show(table, chart);
    expect([lines.slice(-3), first, text]).toEqual([last, saying(names), saying(names)]);
  });

  test('takes no month for a total, though it equals the sum so far', async () => {
    const { lines } = await show(stages('Jan', 10, 'Feb', 20, 'Mar', 30), chart);
    expect(lines.slice(-2)).toEqual(['Mar | 30 | 60 | up', expect.stringMatching(/^Total .* 60 \| total$/)]);
  });

  test('has a running total in each panel, and its months in order', async () => {
    const rows = ['Jan', 'Feb', 'Apr'].flatMap((month) => [
      ['a', month, 1],
      ['b', month, 10],
    ]);
    const question = { groupBy: ['k', 'step'], aggregate: [{ op: 'sum', column: 'n', as: 'n' }] };
    const { lines } = await show([['k', 'step', 'n'], ...rows], { ...chart, facet: 'k' }, question);
    expect(lines.slice(-4).map((line) => line.split(' | ', 3).join())).toEqual([
      'Jan,10,10',
      'Feb,10,20',
      'Apr,10,30',
      'Total,,30',
    ]);
  });
});

test("a funnel has the answer's order, and says if it widens", async () => {
  const { text, lines } = await show(stages('seen', 200, 'bought', 50, 'asked', 75), {
    mark: 'funnel',
    x: 'n',
    y: 'step',
  });
  expect(lines.slice(1)).toEqual(['seen | 200 | 100 | ', 'bought | 50 | 25 | 25', 'asked | 75 | 37.5 | 150']);
  expect(text).toContain('"asked" is larger than the stage before it.');
});

describe('candles', () => {
  const prices = (...names) => [
    ['day', ...names],
    ['2024-03-01', 10, 14, 9, 12],
    ['2024-03-04', 12, 13, 8, 9],
    ['2024-03-05', null, 1, 1, 1],
  ];
  const named = prices('Open', 'High', 'Low', 'Close');
  test.each([
    [named, { ys: ['close', 'low', 'open', 'high'] }],
    [named, { y: 'Open', y2: 'Close' }],
    [named, {}],
    [prices('a', 'b', 'c', 'd'), { ys: ['a', 'b', 'c', 'd'] }],
    [prices('a', 'b', 'c', 'd'), { y: 'a', y2: 'd', ys: ['b', 'c'] }],
  ])('find their prices: %#', async (table, chart) => {
    const { lines, first } = await show(table, { mark: 'candlestick', x: 'day', ...chart });
    expect(lines.slice(1)).toEqual(['2024-03-01 | 10 | 14 | 9 | 12 | up', '2024-03-04 | 12 | 13 | 8 | 9 | down']);
    expect(first).toContain('leaves out 1 row');
  });

  test('have an axis of prices in each panel', async () => {
    const { spec } = await show(named, { mark: 'candlestick', x: 'day', facet: 'day' });
    expect(spec.resolve).toEqual({ scale: { y: 'independent' } });
  });

  test('say when the prices cannot be what they are taken for', async () => {
    const { text } = await show(prices('a', 'b', 'c', 'd'), {
      mark: 'candlestick',
      x: 'day',
      ys: ['a', 'd', 'c', 'b'],
    });
    expect(text).toContain('In 2 rows, "d" and "c" are not the highest and the lowest price.');
  });
});

test.each([
  ['UTC', 'ship | 2024-03-30T23:30:00Z | 2024-03-31T12:00:00Z'],
  ['Europe/Berlin', 'ship | 2024-03-31T00:30:00+01:00 | 2024-03-31T14:00:00+02:00'],
])('a Gantt chart in %s has its times, whichever axis they are named on', async (timeZone, line) => {
  const table = [
    ['task', 'from', 'to'],
    ['ship', '2024-03-30T23:30:00Z', '2024-03-31T12:00:00Z'],
    ['open', '2024-04-01T00:00:00Z', ''],
  ];
  for (const axes of [
    { x: 'from', x2: 'to', y: 'task' },
    { x: 'task', y: 'from', y2: 'to' },
  ]) {
    const shown = await show(table, { mark: 'gantt', ...axes }, {}, { timeZone });
    expect(shown).toMatchObject({ lines: ['task | from | to', line], first: saying('leaves out 1 row') });
  }
});

describe('several figures', () => {
  const table = [
    ['k', 'web', 'shop', 'rate', 'visits'],
    ['a', 10, 20, '5%', 9_000],
    ['b', 30, 15, '7%', 8_000],
  ];
  const bars = (ys, more) => show(table, { mark: 'bar', x: 'k', ys, ...more });

  test('share an axis under their own names, and are stacked only on request', async () => {
    const [apart, stacked] = [await bars(['web', 'shop']), await bars(['web', 'shop'], { stack: true })];
    expect([apart.lines, await apart.domain('y')]).toEqual([
      ['k | web | shop', 'a | 10 | 20', 'b | 30 | 15'],
      [0, 30],
    ]);
    expect(stacked.text).toContain('stacked, totals lowest 30 (a), highest 45 (b)');
  });

  test.each(['rate', 'visits'])('give %s a panel, even if a stack is asked for', async (other) => {
    const { text, spec } = await bars(['web', other, 'shop'], { stack: true });
    expect([text, spec.vconcat.length]).toEqual([saying(`none is stacked: "web" with "shop"; "${other}".`), 2]);
  });

  test('may come as y and y2 of a line', async () => {
    expect((await show(table, { mark: 'line', x: 'k', y: 'web', y2: 'shop' })).lines[0]).toBe('k | web | shop');
  });
});

test.each([
  ['sum', false, 2, ''],
  ['sum', undefined, 3, ''],
  ['mean', true, 2, '"n" does not add up, so it is not stacked.'],
  [undefined, true, 3, ''],
])('bars of the %s with stack %s reach %d', async (op, stack, reach, told) => {
  const question = op && { groupBy: ['k', 'c'], aggregate: [{ op, column: 'n', as: 'n' }] };
  const table = [
    ['k', 'c', 'n'],
    ['a', 'x', 1],
    ['a', 'y', 2],
  ];
  const { text, domain } = await show(table, { mark: 'bar', x: 'k', y: 'n', color: 'c', stack }, question);
  expect([(await domain('y'))[1], text]).toEqual([reach, saying(told)]);
});

describe('the axis of groups', () => {
  const table = [
    ['at', 'size', 'name'],
    ['2023-11-06 09:10', 31, 'Nov'],
    ['2023-11-08 11:00', 62, 'Apr'],
    ['2024-04-01 09:00', 64, 'Apr'],
    ['2024-04-01 12:00', 65, 'Feb'],
  ];
  const axisOf = async (key, more, mark = 'bar') => {
    const question = { groupBy: [{ ...key, as: 'k' }], aggregate: COUNT, ...more };
    return (await (await show(table, { mark, x: 'k', y: 'n' }, question)).domain('x')).map(String);
  };
  const sort = (column, descending) => ({ sort: { column, descending } });
  test.each([
    [{ column: 'size', step: 15 }, {}, '30 45 60'],
    [{ column: 'size', step: 15 }, sort('k', true), '60 45 30'],
    [{ column: 'size', step: 15 }, sort('n', true), '60 30'],
    [{ column: 'at', unit: 'quarter' }, {}, '2023-Q4 2024-Q1 2024-Q2'],
    [{ column: 'at', unit: 'month' }, sort('k'), '2023-11 2023-12 2024-01 2024-02 2024-03 2024-04'],
    [{ column: 'at', unit: 'hourOfDay' }, {}, '9 10 11 12'],
    [{ column: 'at', unit: 'weekday' }, {}, 'Monday Tuesday Wednesday'],
    [{ column: 'name' }, {}, 'Feb Apr Nov'],
    [{ column: 'name' }, sort('k'), 'Feb Apr Nov'],
    [{ column: 'name' }, sort('n', true), 'Apr Feb Nov'],
  ])('by %j with %j is %s', async (key, more, bands) => {
    expect(await axisOf(key, more)).toEqual(bands.split(' '));
  });

  test.each([
    { column: 'size', step: 0.5 },
    { column: 'at', unit: 'day' },
    { column: 'at', unit: 'hour' },
  ])('by %j is continuous, since most of it is gaps', async (key) => {
    expect(await axisOf(key)).toHaveLength(2);
  });

  test('has gaps under a line, and under a histogram of steps that are counted already', async () => {
    expect(await axisOf({ column: 'at', unit: 'quarter' }, {}, 'line')).toHaveLength(3);
    expect(await axisOf({ column: 'size', step: 15 }, {}, 'histogram')).toEqual(['30', '45', '60']);
  });
});

describe('every mark', () => {
  const headers = ['a.name', 'a.day', 'a.end', 'p[0]', "it's", 'low.x', 'high.x', 'group.id'];
  const rows = many(24, (at) => [
    `s${at}`,
    `2024-03-${at + 5}`.replace(/-(\d)$/, '-0$1'),
    '2024-04-01',
    at === 7 ? 'TBD' : at === 9 ? '' : `$1,${200 + at ** 2}`,
    1_300,
    1_000,
    2_000,
    at % 2 ? 'odd' : null,
  ]);
  const own = {
    rect: { y: 'group.id', color: 'p[0]' },
    point: { size: "it's" },
    histogram: { x: 'p[0]', y: '' },
    gantt: { x: 'a.day', x2: 'a.end', y: 'a.name' },
    candlestick: { x: 'a.day', y: '', ys: ['p[0]', 'high.x', 'low.x', "it's"] },
  };
  test.each(SHOWN_MARKS)('%s draws untidy rows, one row and none, alone and in panels', async (mark) => {
    for (const [limit, facet] of [
      [24, ''],
      [24, 'group.id'],
      [1, ''],
      [0, ''],
      [0, 'group.id'],
    ]) {
      const chart = { mark, x: 'a.name', y: 'p[0]', facet, ...own[mark] };
      const filters = [{ column: 'a.day', op: '<', value: `2024-03-${String(5 + limit).padStart(2, '0')}` }];
      const { error, text, lines } = await show([headers, ...rows], chart, { filters });
      expect([error, text]).toEqual([
        undefined,
        expect.not.stringMatching(/could not|no field|\$[a-z]|\\|NaN|undefined/),
      ]);
      if (limit === 0) expect(text).toMatch(/\b0 (\w+ marks|points)/);
      else expect(lines[1], text).toMatch(mark === 'gantt' ? /2024-04-01/ : /1200|12\d\d to/);
      if (limit > 1 && mark !== 'gantt') expect(text).toMatch(/TBD|price missing/);
    }
  });
});

test("a column's label and format reach the chart", async () => {
  const format = { style: 'currency', currency: 'EUR' };
  const columns = [
    { name: 'step', label: 'Stage' },
    { name: 'n', label: 'Sales', format },
  ];
  const question = { groupBy: ['step'], aggregate: [{ op: 'sum', column: 'n' }] };
  const { spec } = await show(stages('a', 1), { mark: 'bar', x: 'step', y: 'sum(n)' }, question, { columns });
  expect(spec.encoding).toMatchObject({ x: { $label: 'Stage' }, y: { $label: 'Sales', $format: format } });
});

const MIXED = [['k', 'c', 'day', 'n', 'm'], ...many(40, (at) => [`k${at}`, 'c', '2024-03-01', at - 1, 2])];
test.each([
  [{ mark: 'gantt', x: 'day', y: 'k' }, 'chart.x2 is missing, as in {"mark":"gantt"'],
  [{ mark: 'gantt', x: 'day', x2: 'n', y: 'k' }, 'both be dates or both be numbers'],
  [{ mark: 'histogram', x: 'k' }, 'needs numbers or dates in x'],
  [{ mark: 'histogram', x: 'n', color: 'n' }, 'Name that only once'],
  [{ mark: 'boxplot', x: 'k', y: 'day' }, 'needs numbers in x or y'],
  [{ mark: 'funnel', x: 'k', y: 'n' }, 'negative figure, which "k0" has'],
  [{ mark: 'candlestick', x: 'day', ys: ['n'] }, 'must name four columns'],
  [{ mark: 'candlestick', x: 'day', y: 'n', y2: 'm' }, 'would hide one another'],
  [{ mark: 'arc', x: 'k', ys: ['n', 'm'] }, 'takes no ys'],
  [{ mark: 'bar', x: 'k', ys: ['n', 'c'] }, 'chart.ys needs numbers'],
  [{ mark: 'bar', x: 'n', x2: 'm', y: 'n', y2: 'm' }, 'not both'],
  [{ mark: 'bar', x: 'c', y: 'n', facet: 'k' }, 'may have 36 panels'],
  [{ mark: 'bar', x: 'k', y: 'n', stack: 'normalize' }, 'true or false'],
  [{ mark: 'point', x: 'n', y: 'm', size: 'k' }, 'chart.size needs numbers'],
])('%j is refused', async (chart, error) => {
  expect(await show(MIXED, chart)).toEqual({ error: saying(error) });
});

test.each([
  [{ mark: 'line', x: 'k', y: 'n', size: 'm', stack: true }, 'no use for size or stack'],
  [{ mark: 'histogram', x: 'n', y: 'm' }, 'no use for y'],
  [{ mark: 'waterfall', x: 'k', y: 'n', color: 'c' }, 'each "c" has a panel'],
  [{ mark: 'bar', x: 'k', y: 'n', ys: ['m'] }, '"n" is drawn as one more of ys'],
  [{ mark: 'bar', x: 'k', y: 'n', y2: 'm' }, 'For two series, pass ys'],
])('for %j, the model alone is told what is changed', async (chart, change) => {
  expect(await show(MIXED, chart)).toMatchObject({ text: saying(change), message: '' });
});

test.each([
  [['age', 'count'], 'age | count', '1 | 7'],
  [['age', 'other'], 'bins of age | count', '1 | 1'],
])('a histogram of %j with y: "count" counts the rows once', async (headers, ...lines) => {
  const shown = await show([headers, [1, 7], [2, 9]], { mark: 'histogram', x: 'age', y: 'count' });
  expect(shown.lines.slice(0, 2)).toEqual(lines);
});

test('long series that share an axis keep their extremes', async () => {
  const rows = many(12_000, (at) => [at, at === 7_001 ? 500 : at % 90, at === 33 ? -4 : at % 70]);
  const { text } = await show([['t', 'a', 'b'], ...rows], { mark: 'line', x: 't', ys: ['a', 'b'] });
  expect(text).toMatch(/a, lowest 0 .*highest 500 .*b, lowest -4 /s);
});

test.each(['histogram', 'boxplot', 'line', 'arc'])(
  'a %s is the same with every other argument filled in',
  async (mark) => {
    const chart = mark.length > 4 ? { mark, x: 'n' } : { mark, x: 'k', y: 'm' };
    const blanks = { y: '', ys: [''], x2: '', y2: '', color: '', size: '', facet: '', stack: false };
    const [plain, filled] = [await show(MIXED, chart), await show(MIXED, { ...blanks, ...chart })];
    expect([filled.spec, filled.text.split('Held at')[0]]).toEqual([plain.spec, plain.text.split('Held at')[0]]);
  },
);

test.each([
  ['histogram', 'bins', 'lower edge of n'],
  ['boxplot', 'boxes', 'median of n'],
])('the rows of a %s do not pass for those of its table', async (mark, marks, column) => {
  const { ask, first, doubts } = await show(stages('a', 1.5, 'b', 2, 'c', 30), { mark, x: 'n' });
  const note = saying(`These rows are ${marks} of "n"`);
  expect([first, await ask({ aggregate: [{ op: 'max', column }] }), doubts]).toEqual([note, note, []]);
  expect(await ask({ aggregate: [{ op: 'mean', column: 'n' }] })).toMatch(/no column/i);
});

test.each(['waterfall', 'funnel'])('the groups of a %s come in the order of their first rows', async (mark) => {
  const question = { groupBy: ['step'], aggregate: [{ op: 'sum', column: 'n', as: 'n' }] };
  const { lines } = await show(
    stages('seen', 9, 'asked', 5, 'paid', 2, 'seen', 1),
    { mark, x: 'step', y: 'n' },
    question,
  );
  expect(lines.slice(1, 4).map((line) => line.split(' | ', 2).join())).toEqual(['seen,10', 'asked,5', 'paid,2']);
});

test.each([
  ['waterfall', { limit: 2 }, '2 of 4 rows'],
  ['arc', { offset: 1 }, '3 of 4 rows'],
  ['boxplot', { offset: 3, limit: 2 }, '1 of 4 rows'],
  ['bar', { groupBy: ['step'], aggregate: COUNT, limit: 3 }, '3 of 4 groups'],
  ['arc', { limit: 4 }, undefined],
])('a %s with %j says that it has %s', async (mark, question, part) => {
  const table = stages('a', 40, 'b', 30, 'c', 20, 'd', 10);
  const { doubts, first } = await show(table, { mark, x: 'step', y: 'n' }, question);
  expect([doubts, first]).toEqual([part ? [saying(part)] : [], saying(part ?? '')]);
});

test.each([
  [{ mark: 'arc', x: 'step', y: 'n' }, {}],
  [{ mark: 'bar', x: 'step', y: 'n' }, { sort: { column: 'n', descending: true } }],
  [{ mark: 'boxplot', y: 'n' }, {}],
  [{ mark: 'histogram', x: 'n' }, {}],
])('%j doubts a row that has the name and the figure of a total', async (chart, question) => {
  const doubtsWith = async (total) => (await show(stages('a', 40, 'b', 30, 'Total', total), chart, question)).doubts;
  expect([await doubtsWith(70), await doubtsWith(55)]).toEqual([[saying('"Total" is the sum of other rows')], []]);
});

test.each(['Size 12"', "it's", 'a\\b', 'end\\', 'a.b[0]', 'two\nlines'])(
  'every mark draws columns named %j',
  async (odd) => {
    const [k, n, m, c] = ['k', 'n', 'm', 'c'].map((name) => `${name} ${odd}`);
    const table = [
      [k, n, m, c],
      ['a', 15.5, 17, 'x'],
      ['b', 13, 19, 'x'],
    ];
    const own = {
      bar: { color: c },
      area: { color: c },
      line: { y: '', ys: [n, m] },
      rect: { y: c, color: n },
      histogram: { x: n, y: '', color: c },
      gantt: { x: n, x2: m, y: k },
      candlestick: { y2: m },
    };
    for (const mark of SHOWN_MARKS) {
      for (const facet of ['', c]) {
        const { error, text, lines } = await show(table, { mark, x: k, y: n, facet, ...own[mark] });
        expect(`${error ?? lines.slice(1)}`, `${mark} ${facet} ${text}`).toMatch(/15\.[56]/);
      }
    }
  },
);

describe('a Gantt chart', () => {
  const plan = (...rows) => show([['who', 'from', 'to'], ...rows], { mark: 'gantt', x: 'from', x2: 'to', y: 'who' });
  test.each([
    ['2024-03-04', '2024-03-04', '2024-03-05'],
    ['2024-01', '2024-03', '2024-04-01'],
    ['2024-03-04T09:00:00Z', '2024-03-05T10:00:00Z', '2024-03-05T10:00:00Z'],
  ])('from %s to %s reaches %s', async (from, to, until) => {
    const { domain, lines, doubts } = await plan(['a', from, to]);
    expect([Number((await domain('x'))[1]), lines[1], doubts]).toEqual([Date.parse(until), `a | ${from} | ${to}`, []]);
  });

  test('has a lane for each task that would hide another', async () => {
    const { domain, lines } = await plan(
      ['Design', '2024-03-04', '2024-03-08'],
      ['Build', '2024-03-04', '2024-03-08'],
      ['Design', '2024-03-08', '2024-03-12'],
      ['Design', '2024-03-09', '2024-03-10'],
    );
    expect([await domain('y'), lines.join()]).toEqual([
      ['Design', 'Design (2)', 'Build'],
      expect.not.stringContaining('(2)'),
    ]);
  });
});

test.each([
  ['2024-10-27T01:15:00Z', 1],
  ['2024-10-27T02:15:00Z', 0],
])('a time in Berlin at %s gets %d doubts about the hour that comes twice', async (to, length) => {
  const table = [
    ['job', 'from', 'to'],
    ['a', '2024-10-26T23:45:00Z', to],
  ];
  const chart = { mark: 'gantt', x: 'from', x2: 'to', y: 'job' };
  const { doubts, first } = await show(table, chart, {}, { timeZone: 'Europe/Berlin' });
  expect([doubts.length, first.includes('went back on 2024-10-27')]).toEqual([length, length > 0]);
});

describe('a line through groups that have no rows', () => {
  const table = [
    ['at', 'v'],
    ['2024-01-05', 2],
    ['2024-01-06', 4],
    ['2024-04-05', 8],
  ];
  const MEAN = [{ op: 'mean', column: 'v', as: 'n' }];
  const month = { column: 'at', unit: 'month', as: 'k' };
  test.each([
    [month, { aggregate: COUNT }, [2, 0, 0, 1]],
    [{ column: 'v', step: 2, as: 'k' }, { aggregate: COUNT }, [1, 1, 0, 1]],
    [month, { aggregate: MEAN }, [3, null, null, 8]],
    [month, { aggregate: COUNT, having: [{ column: 'n', op: '>', value: 0 }] }, [2, null, null, 1]],
  ])('by %j with %j has %j', async (key, question, figures) => {
    for (const mark of ['line', 'area']) {
      const { spec, first } = await show(table, { mark, x: 'k', y: 'n' }, { groupBy: [key], ...question });
      expect([spec.data.values.map(({ n }) => n), first]).toEqual([figures, saying('A row has been added')]);
    }
  });

  test('has no hour that the clocks skip', async () => {
    const hours = [['at'], ['2024-03-30T23:10:00Z'], ['2024-03-31T02:10:00Z']];
    const question = { groupBy: [{ column: 'at', unit: 'hour' }], aggregate: COUNT };
    const { lines } = await show(hours, { mark: 'line', x: 'at', y: 'n' }, question, { timeZone: 'Europe/Berlin' });
    expect(lines.slice(1).map((line) => line.slice(11, 13) + line.slice(-2))).toEqual(['00 1', '01 0', '03 0', '04 1']);
  });
});

test("a funnel's percentages are 0 or 100 only if they are so", async () => {
  const table = stages('a', 1_000_000, 'b', 999_700, 'c', 444_444, 'd', 300, 'e', 0);
  const { lines } = await show(table, { mark: 'funnel', x: 'step', y: 'n' });
  expect(lines.slice(1).map((line) => line.split(' | ')[2])).toEqual(['100', '99.97', '44.4', '0.03', '0']);
});

test.each([
  [
    [1, 2, 2, 4],
    ['1 | 1', '2 | 2', '3 | 0', '4 | 1'],
  ],
  [
    [-9e3, ...many(200, (at) => 1 + (at % 2)), 9e3, 8e3, 'TBD'],
    ['Under 1 | 1', '1 | 100', '2 | 100', '3 or more | 2'],
  ],
])('a histogram has a bar for each whole number, and open ones for far outliers: %#', async (values, bars) => {
  const { lines, first } = await show([['n'], ...values.map((value) => [value])], { mark: 'histogram', x: 'n' });
  expect([lines.slice(1), first.includes('leaves out 1 row')]).toEqual([bars, values.includes('TBD')]);
});

test.each([undefined, true])('areas on both sides of zero are not stacked, with stack %s', async (stack) => {
  const table = [
    ['k', 'c', 'n'],
    ['a', 'x', 5],
    ['a', 'y', 3],
    ['b', 'x', -4],
    ['b', 'y', 3],
  ];
  const question = { groupBy: ['k', 'c'], aggregate: [{ op: 'sum', column: 'n', as: 'n' }] };
  const { domain } = await show(table, { mark: 'area', x: 'k', y: 'n', color: 'c', stack }, question);
  expect(await domain('y')).toEqual([-4, 5]);
});
