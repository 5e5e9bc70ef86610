// The example tables, which the docs, the demo and the shared suite use.
import { RichContent } from 'mcp-vitrine';
import { type Example, textExamples } from '../example.ts';

function objects(): RichContent {
  // #region docs
  return RichContent.table(
    ['Object', 'Material', 'Faces', 'Render (s)'],
    [
      ['Teapot', 'Porcelain', 6320, 4.21],
      ['Floor', 'Oak', 1, 0.3],
      ['Curtain', 'Linen', 48112, 12.75],
      ['Lamp', 'Brass', 2904, 1.8],
    ],
    {
      title: 'Objects in the scene',
      columns: ['Object', 'Material', { name: 'Faces', format: { useGrouping: true }, total: 'sum' }],
    },
  );
  // #endregion
}

const numbered = (length: number): number[] => Array.from({ length }, (_, index) => index + 1);

function orders(): RichContent {
  const customers = ['Northwind', 'Contoso', 'Fabrikam', 'Tailspin', 'Litware'];
  const records = numbered(2_400).map((number) => ({
    id: 104_000 + number,
    customer: customers[(number * number + (number >> 2)) % 5],
    placed: new Date(Date.UTC(2025, 0, 1 + Math.floor(number / 7))),
    total: Math.round(((number * 37) % 101) * ((number * 53) % 97) * 9.7) / 100,
    status: number % 11 === 3 ? 'failed' : number % 4 === 2 ? 'late' : 'paid',
    invoice: `https://example.com/${number}`,
  }));
  return RichContent.table(records, {
    title: 'Orders',
    key: 'id',
    columns: [
      { name: 'id', label: 'Order' },
      { name: 'customer', label: 'Customer' },
      { name: 'status', label: 'Status', tones: { failed: 'bad', late: 'warn', paid: 'good' } },
      { name: 'placed', label: 'Placed', format: { dateStyle: 'medium' } },
      { name: 'total', label: 'Total', format: { style: 'currency', currency: 'EUR' }, total: 'sum' },
      { name: 'invoice', label: 'Invoice', link: true },
    ],
  });
}

export const examples: Example[] = [
  { name: 'objects', content: objects, says: ['Curtain | Linen | 48112 | 12.75'], shows: ['48,112', '0.30', '4 rows'] },
  {
    name: 'orders',
    content: orders,
    says: ['- id: number [the key; labelled "Order"]', 'shown in EUR; sum '],
    shows: ['104001', 'Jan 1, 2025', '€190.22', 'Sum €'],
  },
  {
    name: 'large',
    content: () =>
      RichContent.table(
        numbered(50_000).map((frame) => ({
          File: `frame${frame}.exr`,
          Seconds: ((frame * 37) % 900) / 10,
          Done: frame % 3 > 0,
        })),
      ),
    says: ['50,000 rows', 'Seconds: number, 0 to 89.9', 'First rows:\nframe1.exr | 3.7 | true'],
    shows: ['frame1.exr', '50,000 rows'],
  },
  {
    name: 'wide',
    content: () =>
      RichContent.table(
        numbered(300).map((column) => `Week ${column}`),
        numbered(5).map((row) => numbered(300).map((column) => row * column)),
      ),
    says: ['300 columns', 'Week 2: number, 2 to 10'],
    shows: ['Week 1'],
  },
  {
    name: 'empty',
    content: () => RichContent.table(['Object', 'Faces'], []),
    says: ['0 rows'],
    shows: ['Faces', '0 rows'],
  },
  ...textExamples((text) =>
    RichContent.table(
      [text, 'Count'],
      [
        [text, 1],
        ['Plain', -20],
      ],
      { title: text },
    ).withActions([{ label: text, tool: text }]),
  ),
];
