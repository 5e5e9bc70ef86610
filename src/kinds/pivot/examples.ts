// Examples for the shared test suite and the demo. The first is the picture in the manual.
import { RichContent } from 'mcp-vitrine';
import { type Example, textExamples } from '../example.ts';

const CITIES = [
  ['North', 'Bergen'],
  ['North', 'Oslo'],
  ['North', 'Tampere'],
  ['South', 'Lisbon'],
  ['South', 'Naples'],
  ['West', 'Cork'],
  ['West', 'Nantes'],
] as const;

function ordersTable(): RichContent {
  const records = Array.from({ length: 1_200 }, (_, index) => {
    const [region, city] = CITIES[(index * index + (index >> 1) + (index >> 4)) % CITIES.length] ?? [];
    const total = 20 + ((index * 37) % 101) * (1 + (index % 7)) + Math.floor(index / 6);
    const placed = new Date(Date.UTC(2025, 0, 1 + Math.floor(index * 0.304))).toISOString().slice(0, 10);
    return { id: 1 + index, region, city, placed, total, profit: Math.round((total * (5 + (index % 23))) / 100) };
  });
  const format = { style: 'currency', currency: 'EUR', maximumFractionDigits: 0 } as const;
  const columns = ['id', 'region', 'city', 'placed', { name: 'total', format }, { name: 'profit', format }];
  return RichContent.table(records, { key: 'id', columns });
}

function revenue(): RichContent {
  const orders = ordersTable();
  // #region docs
  return RichContent.pivot(
    {
      title: 'Revenue by quarter',
      rows: ['region', 'city'],
      columns: [{ column: 'placed', unit: 'quarter' }],
      values: [{ op: 'sum', column: 'total', label: 'Revenue' }],
      sort: { descending: true },
      shading: true,
    },
    { data: orders },
  );
  // #endregion
}

function margins(): RichContent {
  const sales = { op: 'sum', column: 'total' } as const;
  return RichContent.pivot(
    {
      rows: [{ column: 'placed', unit: 'month' }],
      columns: ['region', 'city'],
      values: [
        { op: 'median', column: 'total' },
        { op: 'sum', column: 'profit', per: sales, label: 'Margin', format: { style: 'percent' } },
      ],
    },
    { data: ordersTable() },
  );
}

export const examples: Example[] = [
  {
    name: 'revenue',
    content: revenue,
    says: ['of 1,200 rows: Revenue [shown in EUR], with region, city down and placed (quarter) across'],
    shows: ['2025-Q1', 'Lisbon', 'Total'],
  },
  { name: 'margins', content: margins, says: ['North / Bergen / Margin'], shows: ['Median of total', '2025-12'] },
  {
    name: 'empty',
    content: () => RichContent.pivot({ rows: ['region'] }, { data: RichContent.table(['region'], []) }),
    says: ['of 0 rows'],
    shows: ['0 rows'],
  },
  ...textExamples((text) =>
    RichContent.pivot(
      { title: text, rows: [text, 'size'], columns: ['kind'], values: [{ op: 'count', label: text }] },
      {
        data: RichContent.table([
          { [text]: text, size: 1, kind: text },
          { [text]: null, size: 2, kind: 'plain' },
        ]),
      },
    ),
  ),
];
