import { RichContent, Vitrine } from 'mcp-vitrine';
import { z } from 'zod';

const vitrine = new Vitrine();
const config = { outputSchema: z.object({ orders: z.array(z.object({ id: z.number() })) }) };
const structuredContent = { orders: [{ id: 1 }] };
const handler = () => ({
  content: [{ type: 'text' as const, text: JSON.stringify(structuredContent) }],
  structuredContent,
});

// #region view
vitrine.registerTool('orders', { ...config, view: (result) => RichContent.auto(result.structuredContent) }, handler);
// #endregion
