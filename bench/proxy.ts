import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { CallToolResult, Client } from '@modelcontextprotocol/client';
import { withSeparators } from '../src/base/text.ts';
import { check, duration, interleaved, printTable, timed, within } from './measure.ts';
import { clientOf } from './serve.ts';

const FILES = ['cars.json', 'airports.csv', 'unemployment.tsv', 'earthquakes.json', 'flights-20k.json'];
const TARGET_MS = 1;

const SERVER = `
import { readFileSync } from 'node:fs';
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';
serveStdio(() => {
  const server = new McpServer({ name: 'bench', version: '1' });
  const says = (text) => ({ content: [{ type: 'text', text }] });
  server.registerTool('small', {}, () => says(JSON.stringify([{ id: 1, name: 'Lamp' }, { id: 2, name: 'Teapot' }])));
  server.registerTool('file', { inputSchema: z.object({ name: z.string() }) }, ({ name }) =>
    says(readFileSync('node_modules/vega-datasets/data/' + name, 'utf8')));
  return server;
});`;

export async function proxy(): Promise<void> {
  const store = await mkdtemp(join(tmpdir(), 'vitrine-bench-'));
  const server = ['--input-type=module', '--eval', SERVER];
  const direct = await clientOf(server);
  const proxied = await clientOf(['dist/cli.js', 'proxy', '--store', store, '--', process.execPath, ...server]);

  const small = (client: Client): (() => Promise<number>) => timed(() => client.callTool({ name: 'small' }), 200);
  const ms = await interleaved({ direct: small(direct), proxied: small(proxied) }, 21);
  const added = ms.proxied - ms.direct;
  printTable(
    'A small call over stdio',
    ['Direct', 'Through the proxy', 'Added'],
    [[duration(ms.direct), duration(ms.proxied), within(added, TARGET_MS)]],
  );

  const rows: string[][] = [];
  for (const name of FILES) {
    const read = (client: Client): Promise<CallToolResult> => client.callTool({ name: 'file', arguments: { name } });
    const [whole, held] = [textOf(await read(direct)), textOf(await read(proxied))];
    check(held.includes('Held at'), `${name} was not held`);
    const times = await interleaved({ direct: timed(() => read(direct)), proxied: timed(() => read(proxied)) }, 5);
    const saved = `${(100 - (100 * held.length) / whole.length).toFixed(2)}%`;
    rows.push([
      name,
      withSeparators(whole.length),
      withSeparators(held.length),
      saved,
      duration(times.proxied - times.direct),
    ]);
  }
  printTable('Characters that the model gets', ['File', 'Direct', 'Through the proxy', 'Saved', 'Added time'], rows);
  await Promise.all([direct.close(), proxied.close()]);
  await rm(store, { recursive: true });
}

function textOf({ content }: CallToolResult): string {
  return content.map((block) => (block.type === 'text' ? block.text : '')).join('');
}
