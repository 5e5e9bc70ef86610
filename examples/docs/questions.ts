import { RichContent, skillSuccess, Vitrine } from 'mcp-vitrine';
import { z } from 'zod';

declare const orders: object[];
declare const cursor: AsyncIterable<object>;

// #region zone
const vitrine = new Vitrine({ timeZone: 'Europe/Berlin' });
// #endregion

// #region columns
RichContent.table(orders, {
  title: 'Orders',
  key: 'id',
  columns: [
    'customer',
    { name: 'id', hidden: true },
    { name: 'zip', type: 'text', label: 'ZIP' },
    { name: 'total', format: { style: 'currency', currency: 'EUR' }, total: 'sum' },
    { name: 'placed', type: 'date', format: { dateStyle: 'medium' } },
    { name: 'invoice', link: true },
    { name: 'status', tones: { failed: 'bad', late: 'warn', paid: 'good' } },
  ],
});
await RichContent.tableFrom(cursor, { title: 'Orders' });
// #endregion

// #region own
vitrine.registerTool('best_customer', { inputSchema: { handle: z.string() } }, async ({ handle }, ctx) => {
  const held = await vitrine.result(handle, ctx);
  const { rows, notes } = await held.query({
    groupBy: ['customer'],
    aggregate: [{ op: 'sum', column: 'total', as: 'spent' }],
    sort: { column: 'spent', descending: true },
    limit: 1,
  });
  return skillSuccess('The best customer', { best: rows[0], notes });
});
// #endregion
