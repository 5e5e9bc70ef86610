import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { RichContent, Vitrine } from 'mcp-vitrine';

// Made-up data. Any array of plain objects will do.
const orders = Array.from({ length: 5_000 }, (_, index) => ({
  id: index + 1,
  region: ['North', 'South', 'West', 'South'][index % 4],
  total: 20 + ((index * 37) % 480),
}));

const vitrine = new Vitrine();

vitrine.registerTool('orders', { description: 'All orders' }, () => RichContent.table(orders, { title: 'Orders' }));

// #region dashboard
vitrine.registerTool('sales', { description: 'Sales by region, with the orders behind them' }, () => {
  const table = RichContent.table(orders, { title: 'Orders' });
  const encoding = { y: { field: 'region' }, x: { field: 'total', aggregate: 'sum' } };
  const chart = RichContent.chart({ title: 'Sales by region', mark: 'bar', encoding }, { data: table });
  return RichContent.dashboard([chart, table], { columns: 1 });
});
// #endregion

serveStdio(() => vitrine.attach(new McpServer({ name: 'shop', version: '1.0.0' })));
