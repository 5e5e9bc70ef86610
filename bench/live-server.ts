// The server whose waiting views live.ts measures. It has a process of its own, so that no client is counted.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { library } from './built.ts';
import { heapUsed } from './measure.ts';

const URI = 'jobs://all';
const vitrine = new library.Vitrine();
let polls = 0;
vitrine
  .resource(URI, 'jobs', 'The jobs', () => library.text(''))
  .withScopeChallenge(() => void polls++)
  .add();
vitrine.registerTool('jobs', {}, () => library.RichContent.table([{ id: 1 }]).withRefresh({ tool: 'jobs', on: URI }));

let release = (): void => {};
const released = new Promise<void>((resolve) => {
  release = resolve;
});

/** What the SDK alone takes to keep a call open. */
function bare(server: McpServer): McpServer {
  server.registerTool('jobs', {}, () => ({ content: [] }));
  server.registerTool('vitrine_view', {}, async () => {
    if (polls++ > 0) await released;
    return { content: [{ type: 'text', text: '"changed":true' }] };
  });
  return server;
}

function makeServer(): McpServer {
  const server = new McpServer({ name: 'bench', version: '1' });
  return process.argv[3] === 'bare' ? bare(server) : vitrine.attach(server);
}

const answers: Record<string, () => unknown> = {
  measure: heapUsed,
  polls: () => polls,
  cpu: () => Object.values(process.cpuUsage()).reduce((sum, microseconds) => sum + microseconds / 1000, 0),
  notify() {
    release();
    vitrine.notifyUpdated(URI);
  },
};
process.on('message', (what: string) => process.send?.(answers[what]?.() ?? 0));

if (process.argv[2] === 'http') {
  const server = createServer(toNodeHandler(createMcpHandler(makeServer, { bus: vitrine.bus })));
  await once(server.listen({ port: 0, host: '127.0.0.1', backlog: 2_000 }), 'listening');
  process.send?.(`http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`);
} else {
  await makeServer().connect(new StdioServerTransport());
  process.send?.('');
}
