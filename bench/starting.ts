// How long a stdio server takes to give its first reply, with the library and without.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { check, duration, interleaved, printTable, ratio } from './measure.ts';

const PREAMBLE = `
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
const make = () => new McpServer({ name: 'bench', version: '1' });`;

const BARE = `${PREAMBLE}
serveStdio(() => {
  const server = make();
  server.registerResource('a', 'x://a', {}, (uri) => ({ contents: [{ uri: uri.href, text: 'a' }] }));
  server.registerTool('b', {}, () => ({ content: [] }));
  return server;
});`;

const OURS = `${PREAMBLE}
import { RichContent, text, Vitrine } from 'mcp-vitrine';
const vitrine = new Vitrine();
vitrine.resource('x://a', 'a', '', () => text('a')).add();
vitrine.registerTool('b', {}, () => RichContent.markdown('b'));
serveStdio(() => vitrine.attach(make()));`;

const WITH_SQL = `import { duckdbEngine } from 'mcp-vitrine/duckdb';
${OURS.replace('new Vitrine()', 'new Vitrine({ sql: duckdbEngine() })')}`;

const params = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'bench', version: '1' } };

export async function starting(): Promise<void> {
  const firstReply = (source: string) => async (): Promise<number> => {
    const start = performance.now();
    const server = spawn(process.execPath, ['--input-type=module', '--eval', source], {
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params })}\n`);
    const [reply] = await once(server.stdout, 'data');
    const ms = performance.now() - start;
    check(String(reply).includes('serverInfo'), String(reply));
    server.kill();
    await once(server, 'exit');
    return ms;
  };
  const ms = await interleaved({ bare: firstReply(BARE), ours: firstReply(OURS), withSql: firstReply(WITH_SQL) }, 41);
  printTable(
    'From starting a stdio server to its first reply',
    ['Bare SDK', 'mcp-vitrine', 'With `duckdbEngine`'],
    [[duration(ms.bare), ...[ms.ours, ms.withSql].map((each) => `${duration(each)}, ${ratio(each, ms.bare, 1.25)}`)]],
  );
}
