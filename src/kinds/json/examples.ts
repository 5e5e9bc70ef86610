// Examples of JSON, for the manual, the demo and the suite that every kind goes through.
import { RichContent } from 'mcp-vitrine';
import { type Example, textExamples } from '../example.ts';

const orders = (length: number): object[] =>
  Array.from({ length }, (_, index) => ({
    id: 1001 + index,
    customer: { name: ['Ada', 'Grace', 'Linus'][index % 3], country: ['GB', 'US', 'FI'][index % 3] },
    paid: index % 4 > 0,
    lines: [{ sku: 'teapot', quantity: 1 + (index % 5) }],
    ...(index % 7 === 0 && { note: 'Leave at the door' }),
  }));

function response(): RichContent {
  // #region docs
  const body = { status: 'ok', page: { total: 1280, next: 'c_9f2e', previous: null }, orders: orders(200) };
  return RichContent.json(body, { title: 'Orders' });
  // #endregion
}

export const examples: Example[] = [
  {
    name: 'response',
    content: response,
    says: ['page.next = "c_9f2e"', 'orders (200), orders[*].lines (200)', 'note?: string'],
    shows: ['c_9f2e', '200 items'],
  },
  {
    name: 'large',
    content: () => RichContent.json(orders(20_000)),
    says: ['an array of 20,000 items'],
    shows: ['20,000 items', 'Ada'],
  },
  { name: 'scalar', content: () => RichContent.json(42), says: ['JSON: 42'], shows: ['42'] },
  { name: 'empty', content: () => RichContent.json([]), says: ['JSON: []'], shows: ['[]'] },
  ...textExamples((text) => RichContent.json({ [text]: text, list: [text, { text }] }, { title: text })),
];
