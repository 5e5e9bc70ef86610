// The time that the proxy adds to a call, for results that it passes on and for results that it holds.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { CallToolRequestParams, Client } from '@modelcontextprotocol/client';
import { withSeparators } from '../src/base/text.ts';
import { check, duration, interleaved, printTable, timed, within } from './measure.ts';
import { clientOf, textOf } from './serve.ts';

/** The tools of the server below. */
const PASSED = {
  line: 'One line of text',
  small: 'A table of 2 rows',
  twelve: 'A table of 12 rows',
  table: 'A table of 30,000 characters',
  prose: 'Prose of 30,000 characters',
};
const HELD = ['cars.json', 'airports.csv', 'earthquakes.json', 'flights-20k.json'];
/** The target is for results of up to this size. */
const SMALL_CHARACTERS = 100;
const TARGET_MS = 1;

const SERVER = `
import { readFileSync } from 'node:fs';
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';
serveStdio(() => {
  const server = new McpServer({ name: 'bench', version: '1' });
  const says = (text) => ({ content: [{ type: 'text', text }] });
  const cars = JSON.parse(readFileSync('node_modules/vega-datasets/data/cars.json', 'utf8'));
  const texts = {
    line: 'The file was saved.',
    small: JSON.stringify([{ id: 1, name: 'Lamp' }, { id: 2, name: 'Teapot' }]),
    twelve: JSON.stringify(cars.slice(0, 12), null, 2),
    table: JSON.stringify(cars.slice(0, 128), null, 2),
    prose: readFileSync('node_modules/commander/Readme.md', 'utf8').slice(0, 30_000),
  };
  for (const [name, text] of Object.entries(texts)) server.registerTool(name, {}, () => says(text));
  server.registerTool('file', { inputSchema: z.object({ name: z.string() }) }, ({ name }) =>
    says(readFileSync('node_modules/vega-datasets/data/' + name, 'utf8')));
  return server;
});`;

export async function proxy(): Promise<void> {
  const store = await mkdtemp(join(tmpdir(), 'vitrine-bench-'));
  const server = ['--input-type=module', '--eval', SERVER];
  const direct = await clientOf(server);
  const proxied = await clientOf(['dist/cli.js', 'proxy', '--store', store, '--', process.execPath, ...server]);

  async function measure(label: string, request: CallToolRequestParams, isHeld: boolean): Promise<string[]> {
    const [whole, given] = [textOf(await direct.callTool(request)), textOf(await proxied.callTool(request))];
    check(given.startsWith(whole) !== isHeld, `${label} was ${isHeld ? 'not ' : ''}held`);
    const calls = (client: Client): (() => Promise<number>) => timed(() => client.callTool(request), 100);
    const ms = await interleaved({ direct: calls(direct), proxied: calls(proxied) }, 11);
    const added = within(ms.proxied - ms.direct, whole.length < SMALL_CHARACTERS ? TARGET_MS : Infinity);
    return [label, withSeparators(whole.length), duration(ms.direct), added];
  }

  const rows: string[][] = [];
  for (const [name, label] of Object.entries(PASSED)) rows.push(await measure(label, { name }, false));
  for (const name of HELD) rows.push(await measure(name, { name: 'file', arguments: { name } }, true));
  printTable('A call over stdio', ['Result', 'Characters', 'Directly', 'Added by the proxy'], rows);
  await Promise.all([direct.close(), proxied.close()]);
  await rm(store, { recursive: true });
}
