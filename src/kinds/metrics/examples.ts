// Examples for the shared test suite and the demo. The first is the picture in the manual.
import { RichContent } from 'mcp-vitrine';
import { type Example, textExamples } from '../example.ts';

function shop(): RichContent {
  // #region docs
  const monthly = { deltaLabel: 'vs last month', deltaFormat: { style: 'percent' } } as const;
  return RichContent.metrics([
    {
      label: 'Revenue',
      value: 84_300,
      format: { style: 'currency', currency: 'USD', maximumFractionDigits: 0 },
      delta: 0.082,
      good: 'up',
      trend: [58_400, 64_900, 62_700, 71_600, 77_900, 84_300],
      ...monthly,
    },
    { label: 'Orders', value: 962, delta: 0.046, good: 'up', trend: [731, 802, 768, 905, 920, 962], ...monthly },
    {
      label: 'Delivery time',
      value: 2.7,
      unit: 'days',
      delta: 0.125,
      good: 'down',
      trend: [3.1, 2.8, 2.9, 2.3, 2.4, 2.7],
      ...monthly,
    },
    { label: 'New customers', value: 312, max: 400, delta: 0.099, good: 'up', ...monthly },
  ]);
  // #endregion
}

/** Orders from January to the middle of June. */
export const orders: RichContent<'table'> = RichContent.table(
  Array.from({ length: 330 }, (_, index) => {
    const total = 40 + ((index * 37) % 160) + Math.floor(index / 4);
    return {
      placed: new Date(Date.UTC(2024, 0, 1 + Math.floor(index / 2))).toISOString().slice(0, 10),
      region: ['West', 'East', 'West', 'Central', 'South', 'East', 'West'][index % 7],
      total,
      profit: Math.round(total * (0.15 + (index % 11) / 100)),
    };
  }),
  {
    columns: [
      'placed',
      'region',
      { name: 'total', format: { style: 'currency', currency: 'USD', maximumFractionDigits: 0 } },
      'profit',
    ],
  },
);

function fromData(): RichContent {
  // #region data
  const revenue = { op: 'sum', column: 'total' } as const;
  return RichContent.metrics(
    [
      { label: 'Revenue', value: revenue, trend: { column: 'placed', unit: 'month' }, good: 'up' },
      { label: 'Margin', value: { op: 'sum', column: 'profit', per: revenue }, format: { style: 'percent' } },
      { label: 'Latest order', value: { op: 'max', column: 'placed' }, format: { dateStyle: 'medium' } },
    ],
    { data: orders },
  );
  // #endregion
}

function farm(): RichContent {
  return RichContent.metrics([
    { label: 'Frames done', value: 1284, max: 2000, delta: 96, format: { useGrouping: true } },
    { label: 'Time a frame', value: 42.5, unit: 's', delta: -3.1 },
    { label: 'Peak memory', value: 11.2, unit: 'GB' },
    { label: 'Queue', value: 'Idle' },
  ]);
}

export const examples: Example[] = [
  {
    name: 'shop',
    content: shop,
    says: [
      '- Revenue: 84300 [shown in USD] (change: +8.2% vs last month, which is good). Trend of 6 points: first 58400',
    ],
    shows: ['$84,300', '+8.2%', 'vs last month'],
  },
  {
    name: 'farm',
    content: farm,
    says: ['- Frames done: 1284 of 2000 (64%)', '- Time a frame: 42.5 s (change: -3.1)'],
    shows: ['1,284', '+96'],
  },
  {
    name: 'from-data',
    content: fromData,
    says: ['2024-05 vs 2024-04', '- Latest order: 2024-06-13'],
    shows: ['2024-05 vs 2024-04', 'Jun 13, 2024'],
  },
  { name: 'empty', content: () => RichContent.metrics([]), says: ['0 items'], shows: ['no metrics'] },
  ...textExamples((text) =>
    RichContent.metrics([
      { label: text, value: 1234567890.5, unit: 'B', delta: 0 },
      { label: 'Plain', value: text, unit: text, delta: text, deltaLabel: text, trend: [1, 3, 2] },
    ]),
  ),
];
