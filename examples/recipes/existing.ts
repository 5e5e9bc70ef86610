import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { RichContent, Vitrine } from 'mcp-vitrine';

const config = { description: 'Open orders' };
const handler = () => ({ content: [{ type: 'text' as const, text: 'id,total\n1,12.50\n2,80' }] });

function makeServer(): McpServer {
  const server = new McpServer({ name: 'shop', version: '1.0.0' });
  server.registerTool('ping', {}, () => ({ content: [{ type: 'text', text: 'pong' }] }));
  return server;
}

// #region adopt
const vitrine = new Vitrine();

// This was server.registerTool('orders', config, handler).
vitrine.registerTool(
  'orders',
  { ...config, view: ({ content: [block] }) => (block?.type === 'text' ? RichContent.auto(block.text) : undefined) },
  handler,
);

serveStdio(() => vitrine.attach(makeServer()));
// #endregion
