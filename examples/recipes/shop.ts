import { json, RichContent, Vitrine } from 'mcp-vitrine';
import { z } from 'zod';

const orders = [
  { id: 1, year: 2024, total: 80 },
  { id: 2, year: 2025, total: 12.5 },
  { id: 3, year: 2025, total: 30 },
];

export const vitrine: Vitrine = new Vitrine({ timeZone: 'UTC' });
vitrine.resource('shop://years', 'years', 'The years that have orders', () => json([2024, 2025])).add();
vitrine.registerTool('orders', { inputSchema: z.object({ year: z.int() }) }, ({ year }) =>
  RichContent.table(orders.filter((order) => order.year === year)),
);
