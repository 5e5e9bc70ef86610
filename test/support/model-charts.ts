// An everyday request for each of the model's marks, with the table that it is about.
import { RichContent } from 'mcp-vitrine';
import { openView } from './browser.ts';
import { handleOf, textOf } from './connect.ts';
import { many } from './content.ts';

/** The same numbers from 0 to 1 in every run. */
function randomFrom(seed) {
  let state = seed;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

const random = randomFrom(20_240_101);
const bell = () => random() + random() + random() + random() - 2;
const cents = (number) => Math.round(number * 100) / 100;
const dayOf = (day) => new Date(Date.UTC(2024, 0, 1 + day)).toISOString().slice(0, 10);
const DOLLARS = { style: 'currency', currency: 'USD' };
const MONTHS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');

export const ORDERS = many(900, () => {
  const [region, day] = [Math.floor(random() ** 1.4 * 4), Math.floor(random() ** 0.8 * 366)];
  const total = cents(Math.exp(4.6 + region * 0.12 + bell() * 0.8));
  return {
    placed: `${dayOf(day)} ${String(Math.round(14 + bell() * 4)).padStart(2, '0')}:30`,
    region: ['North', 'South', 'East', 'West'][region],
    channel: random() < 0.6 ? 'Online' : 'Shop',
    total,
    profit: cents(total * (0.25 + bell() * 0.1)),
  };
});

const orders = () =>
  RichContent.table(ORDERS, {
    columns: [
      { name: 'total', label: 'Order total', format: DOLLARS },
      { name: 'profit', label: 'Profit', format: DOLLARS },
    ],
  });

const tableOf = (headers, rows) => () => RichContent.table(headers, rows);
const sum = (column, as) => ({ op: 'sum', column, as });
const by = (unit) => ({ column: 'placed', unit });

let price = 182;
const PRICES = many(61, (day) => day)
  .filter((day) => day % 7 < 5)
  .map((day) => {
    const [open, close] = [price + bell(), price + bell() * 5 + 0.3];
    price = close;
    const ends = [Math.max(open, close) + random() * 2, Math.min(open, close) - random() * 2];
    return [dayOf(day), ...[open, ...ends, close].map((each) => `$${each.toFixed(2)}`)];
  });

const charts = {
  bar: {
    table: orders,
    title: 'Revenue by quarter',
    groupBy: [by('quarter'), 'region'],
    aggregate: [sum('total')],
    chart: { mark: 'bar', x: 'placed', y: 'sum(total)', color: 'region' },
  },
  'bars of two figures': {
    table: orders,
    title: 'Revenue and profit',
    groupBy: ['region'],
    aggregate: [sum('total', 'revenue'), sum('profit', 'profit')],
    chart: { mark: 'bar', x: 'region', ys: ['revenue', 'profit'] },
  },
  'bars in panels': {
    table: orders,
    title: 'Orders by weekday',
    groupBy: [by('weekday'), 'region', 'channel'],
    aggregate: [{ op: 'count', as: 'orders' }],
    chart: { mark: 'bar', x: 'placed', y: 'orders', color: 'channel', facet: 'region', stack: false },
  },
  line: {
    table: orders,
    title: 'Sales through the year',
    groupBy: [by('month')],
    aggregate: [sum('total', 'revenue'), sum('profit', 'profit'), { op: 'count', as: 'orders' }],
    chart: { mark: 'line', x: 'placed', ys: ['revenue', 'profit', 'orders'] },
  },
  area: {
    table: orders,
    title: 'Revenue by channel',
    groupBy: [by('month'), 'channel'],
    aggregate: [sum('total', 'revenue')],
    chart: { mark: 'area', x: 'placed', y: 'revenue', color: 'channel' },
  },
  range: {
    table: tableOf(
      ['month', 'low', 'high'],
      MONTHS.map((month, at) => [month, ...[-3, 5].map((base) => Math.round(base + 16 * Math.sin(at / 3.7) ** 2))]),
    ),
    title: 'Temperature in Oslo',
    chart: { mark: 'bar', x: 'month', y: 'low', y2: 'high' },
  },
  point: {
    table: orders,
    title: 'Revenue and profit of each month',
    groupBy: [by('month'), 'channel'],
    aggregate: [sum('total', 'revenue'), sum('profit', 'profit'), { op: 'count', as: 'orders' }],
    chart: { mark: 'point', x: 'revenue', y: 'profit', size: 'orders', color: 'channel' },
  },
  rect: {
    table: orders,
    title: 'When orders come in',
    groupBy: [
      { ...by('weekday'), as: 'weekday' },
      { ...by('hourOfDay'), as: 'hour' },
    ],
    aggregate: [{ op: 'count', as: 'orders' }],
    chart: { mark: 'rect', x: 'hour', y: 'weekday', color: 'orders' },
  },
  arc: {
    table: orders,
    title: 'Share of revenue',
    groupBy: ['region'],
    aggregate: [sum('total', 'revenue')],
    sort: { column: 'revenue', descending: true },
    chart: { mark: 'arc', x: 'region', y: 'revenue' },
  },
  histogram: { table: orders, title: 'How large orders are', chart: { mark: 'histogram', x: 'total' } },
  boxplot: {
    table: orders,
    title: 'Orders by region',
    chart: { mark: 'boxplot', x: 'region', y: 'total', color: 'channel' },
  },
  waterfall: {
    table: tableOf(
      ['item', 'amount'],
      [
        ['Sales', '$1,250,000'],
        ['Services', '$380,000'],
        ['Goods', '-$610,000'],
        ['Salaries', '-$420,000'],
        ['Tax', '-$135,000'],
        ['Net income', '$465,000'],
      ],
    ),
    title: 'From sales to net income',
    chart: { mark: 'waterfall', x: 'item', y: 'amount' },
  },
  funnel: {
    table: tableOf(
      ['stage', 'users'],
      [
        ['Visited', 48_200],
        ['Signed up', 21_400],
        ['Started a trial', 9_850],
        ['Paid', 3_120],
        ['Renewed', 1_940],
      ],
    ),
    title: 'From visit to renewal',
    chart: { mark: 'funnel', x: 'stage', y: 'users' },
  },
  gantt: {
    table: tableOf(
      ['task', 'start', 'end', 'team'],
      [
        ['Research', '2024-01-08', '2024-02-02', 'Design'],
        ['Prototype', '2024-01-29', '2024-03-01', 'Design'],
        ['Build the API', '2024-02-19', '2024-04-26', 'Engineering'],
        ['Build the app', '2024-03-11', '2024-05-24', 'Engineering'],
        ['Campaign', '2024-05-06', '2024-06-21', 'Marketing'],
        ['Launch', '2024-06-10', '2024-06-10', 'Marketing'],
      ],
    ),
    title: 'Launch plan',
    chart: { mark: 'gantt', x: 'start', x2: 'end', y: 'task', color: 'team' },
  },
  candlestick: {
    table: tableOf(['date', 'open', 'high', 'low', 'close'], PRICES),
    title: 'Share price',
    chart: { mark: 'candlestick', x: 'date', ys: ['open', 'high', 'low', 'close'] },
  },
};

/** Each has a `name`, a `table` that makes the content, and the `request` for `vitrine_show_result` without a handle. */
export const MODEL_CHARTS = Object.entries(charts).map(([name, { table, ...request }]) => ({ name, table, request }));

/**
 * Opens what the model draws of a table, with the options of `openView`. `summary` is what the model is told, and
 * `drawnRows` gives the cells that it reads with `drawn: true`.
 */
export async function openModelChart({ table, request }, options) {
  const shown = {};
  const intercept = (forward) => async (method, params, signal) => {
    const result = await forward(method, params, signal);
    if (params.name !== 'subject') return result;
    shown.ask = (name, about, args) => forward(method, { name, arguments: { handle: handleOf(about), ...args } });
    shown.result = await shown.ask('vitrine_show_result', result, request);
    return shown.result;
  };
  const opened = await openView(table, { ...options, intercept });
  const drawnRows = async (part) => {
    const answer = await shown.ask('vitrine_read_result', shown.result, { part, drawn: true, limit: 1_000 });
    const cellOf = (text) => (/^-?[\d.]+$/.test(text) ? Number(text) : text);
    return textOf(answer)
      .split('\n')
      .slice(2)
      .map((line) => line.split(' | ').map(cellOf));
  };
  return { ...opened, summary: textOf(shown.result), drawnRows };
}
