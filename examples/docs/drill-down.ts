import { RichContent, Vitrine } from 'mcp-vitrine';
import { z } from 'zod';

const vitrine = new Vitrine();
const orders = [{ id: 1, customer: 'Acme', total: 30 }];
const lines = [{ order: 1, item: 'Bolt', quantity: 3 }];

// #region drill-down
vitrine.registerTool('list_orders', {}, () =>
  RichContent.table(orders, { title: 'Orders', key: 'id' }).withActions([
    { label: 'Open', tool: 'show_order', needs: 'one', navigate: true },
  ]),
);

const inputSchema = z.object({ selection: z.tuple([z.object({ id: z.int() })]) });
vitrine.registerTool('show_order', { inputSchema }, ({ selection: [{ id }] }) => {
  const ordered = lines.filter(({ order }) => order === id);
  return RichContent.table(ordered, { title: `Order ${id}` });
});
// #endregion
