import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { blob, RichContent, Vitrine } from 'mcp-vitrine';
import { z } from 'zod';

const vitrine = new Vitrine();
vitrine
  .template('bytes://{text}', 'bytes', 'UTF-8 bytes', ({ vars }) => blob(new TextEncoder().encode(vars.get('text'))))
  .add();
vitrine.registerTool('numbers', {}, () =>
  RichContent.table(
    ['n'],
    Array.from({ length: 5000 }, (_, n) => [n]),
  ),
);
vitrine.registerTool('pie', {}, () => RichContent.chart({ type: 'pie', data: { datasets: [{ data: [2, 3] }] } }));
vitrine.registerTool('file', { inputSchema: z.object({ bytes: z.array(z.number()) }) }, ({ bytes }) =>
  RichContent.fromBytes(Uint8Array.from(bytes)),
);

const handler = createMcpHandler(() => vitrine.attach(new McpServer({ name: 'worker', version: '1' })));

export default { fetch: (request) => handler.fetch(request) };
