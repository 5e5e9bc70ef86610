// READING picks sections and sizes in MB, as in READING="auto stalls 5". READING_FOLDER keeps the files there.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, mkdtemp, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { findHandle } from '../src/protocol/view-protocol.ts';
import { library, peers } from './built.ts';
import { type DataFile, writeDataFiles } from './data-files.ts';
import { afterGc, check, duration, interleaved, longestStall, printTable, ratio, timed, within } from './measure.ts';
import { type Call, callsOf, clientOf, serveTable } from './serve.ts';

const SIZES = [5, 50];
const READ = 'vitrine_read_result';
const GROUPS_IN_AN_ANSWER = 100;
const TARGETS = { CSV: 1, JSON: 3 };
const PEER_NAMES = { CSV: 'udsv', JSON: 'JSON.parse' };
const STALL_TARGET_MS = 100;
const HEAP_MB = 512;

// It keeps the last text, so that no call but the first waits for the disk.
export const SERVER: string[] = [
  '--input-type=module',
  '--eval',
  `
import { readFileSync } from 'node:fs';
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';
let last = {};
serveStdio(() => {
  const server = new McpServer({ name: 'bench', version: '1' });
  server.registerTool('table', { inputSchema: z.object({ path: z.string() }) }, ({ path }) => {
    if (last.path !== path) last = { path, text: readFileSync(path, 'utf8') };
    return { content: [{ type: 'text', text: last.text }] };
  });
  return server;
});`,
];

/** A file with its text, and the sums that its peer reads in it. */
interface Sample extends DataFile {
  text: string;
  parse(): unknown;
  sums: Map<string, number>;
}

const SECTIONS: Record<string, (files: DataFile[], folder: string) => Promise<void>> = { auto, proxy, stalls, heap };

export async function reading(): Promise<void> {
  const words = process.env.READING?.match(/[^\s,]+/g) ?? [];
  const sizes = words.map(Number).filter((size) => size > 0);
  const names = words.filter((word) => !(Number(word) > 0));
  const unknown = names.find((name) => !(name in SECTIONS));
  if (unknown) throw new Error(`There is no section "${unknown}". There are: ${Object.keys(SECTIONS).join(', ')}.`);

  const kept = process.env.READING_FOLDER;
  const folder = kept ?? (await mkdtemp(join(tmpdir(), 'vitrine-bench-')));
  await mkdir(folder, { recursive: true });
  try {
    const files: DataFile[] = [];
    for (const size of sizes.length > 0 ? sizes : SIZES) files.push(...(await writeDataFiles(folder, size)));
    for (const [name, section] of Object.entries(SECTIONS)) {
      if (names.length === 0 || names.includes(name)) await section(files, folder);
    }
  } finally {
    if (!kept) await rm(folder, { recursive: true });
  }
}

async function auto(files: DataFile[]): Promise<void> {
  const rows: string[][] = [];
  for (const file of files.filter(({ format }) => format === 'CSV')) {
    const sample = await sampleOf(file);
    const ours = async (): Promise<number> => {
      const call = await serveTable(() => library.RichContent.auto(sample.text), 'UTC');
      return afterGc(() => firstAnswer(call, sample))();
    };
    const ms = await interleaved({ ours, peer: afterGc(sample.parse) }, roundsFor(sample));
    rows.push([file.label, duration(ms.peer), duration(ms.ours), ratio(ms.ours, ms.peer, TARGETS.CSV)]);
  }
  printTable('From CSV text to the first answer', ['File', 'udsv', 'mcp-vitrine', 'Ratio'], rows);
}

async function proxy(files: DataFile[]): Promise<void> {
  for (const format of ['CSV', 'JSON'] as const) {
    const rows: string[][] = [];
    for (const file of files.filter((each) => each.format === format)) {
      const sample = await sampleOf(file);
      const ms = await withPipe(file.path, (pipe) =>
        withProxy([], (call) => {
          const proxied = timed(() => firstAnswer(call, sample));
          return interleaved({ proxied, pipe: timed(pipe), peer: afterGc(sample.parse) }, roundsFor(sample));
        }),
      );
      const added = ms.proxied - ms.pipe;
      rows.push([file.label, ...[ms.pipe, ms.peer, added].map(duration), ratio(added, ms.peer, TARGETS[format])]);
    }
    const headers = ['File', 'Server and pipe', PEER_NAMES[format], 'Added by the proxy', 'Ratio'];
    printTable(`${format} through the proxy, to the first answer`, headers, rows);
  }
}

async function stalls(files: DataFile[]): Promise<void> {
  const { RichContent } = library;
  const rows: string[][] = [];
  for (const file of files) {
    const sample = await sampleOf(file);
    const message = Buffer.from(JSON.stringify({ result: { content: [{ type: 'text', text: sample.text }] } }));
    const { parsing } = await interleaved({ parsing: afterGc(() => JSON.parse(message.toString())) }, 1);
    const wait = await withProxy([], (call) => longestWait(call, () => firstAnswer(call, sample)));
    const beyond = [Math.max(0, wait - parsing)];

    const bytes = await readFile(file.path);
    const name = basename(file.path);
    for (const make of [() => RichContent.fromFile(file.path), () => RichContent.fromBytes(bytes, { name })]) {
      const call = await serveTable(make, 'UTC');
      beyond.push((await longestStall(() => firstAnswer(call, sample))).stall);
    }
    rows.push([file.label, file.format, duration(parsing), ...beyond.map((ms) => within(ms, STALL_TARGET_MS))]);
  }
  const headers = ['File', 'As', 'Parsing the message', 'The proxy, beyond that', 'fromFile', 'fromBytes'];
  printTable('The longest stall while reading', headers, rows);
}

async function heap(files: DataFile[], folder: string): Promise<void> {
  const path = join(folder, 'pairs-12.csv');
  await writeFile(path, `a,b\n${'1,2\n'.repeat(3_000_000)}`);
  const pairs: DataFile = { label: '12 MB of `1,2` rows', format: 'CSV', path, group: 'a', sum: 'b' };
  const rows: string[][] = [];
  for (const file of [...files.filter(({ format }) => format === 'CSV'), pairs]) {
    const sample = await sampleOf(file);
    const outcome = await withProxy([`--max-old-space-size=${HEAP_MB}`], (call) => firstAnswer(call, sample)).then(
      () => 'Held',
      (error: Error) => `MISSES: ${error.message.split('\n')[0]?.slice(0, 200)}`,
    );
    rows.push([file.label, outcome]);
  }
  printTable(`CSV in a proxy with a heap of ${HEAP_MB} MB`, ['File', 'Outcome'], rows);
}

function roundsFor({ text }: Sample): number {
  return text.length > 20e6 ? 3 : 5;
}

async function sampleOf(file: DataFile): Promise<Sample> {
  const text = await readFile(file.path, 'utf8');
  const parse = file.format === 'CSV' ? () => peers.udsv(text) : () => JSON.parse(text);
  const parsed = parse();
  const column = (name: string): unknown[] => (Array.isArray(parsed) ? parsed.map((row) => row[name]) : parsed[name]);
  const figures = column(file.sum);
  const sums = new Map<string, number>();
  for (const [index, group] of column(file.group).map(String).entries()) {
    sums.set(group, (sums.get(group) ?? 0) + Number(figures[index]));
  }
  return { ...file, text, parse, sums };
}

/** Gets the summary and then a sum by group, which must be the peer's. */
async function firstAnswer(call: Call, { label, path, group, sum, sums }: Sample): Promise<void> {
  const handle = findHandle(await call('table', { path }));
  check(handle !== undefined, `${label} was not held`);
  const answer = await call(READ, { handle, groupBy: [group], aggregate: [{ op: 'sum', column: sum, as: 'total' }] });
  const lines = answer.split('\n').filter((line) => line.includes(' | '));
  const groups = lines.slice(1).map((line) => line.split(' | '));
  const isRight = ([name = '', total]: string[]): boolean =>
    Math.abs(Number(total) - (sums.get(name) ?? NaN)) <= 1e-9 * Math.abs(Number(total));
  const isWhole = groups.length === Math.min(sums.size, GROUPS_IN_AN_ANSWER);
  check(isWhole && groups.every(isRight), `the sums of ${label} are not the peer's:\n${answer}`);
}

/** The longest wait for a row of a small result during `work`. The proxy answers that without the server. */
async function longestWait(call: Call, work: () => Promise<void>): Promise<number> {
  const handle = findHandle(await call('table', { path: 'node_modules/vega-datasets/data/stocks.csv' }));
  const ask = timed(() => call(READ, { handle, limit: 1 }));
  await ask();
  let longest = 0;
  let isWorking = true;
  const keepAsking = async (): Promise<void> => {
    while (isWorking) {
      longest = Math.max(longest, await ask());
      await sleep(2);
    }
  };
  await Promise.all([keepAsking(), work().finally(() => (isWorking = false))]);
  return longest;
}

async function withProxy<Result>(nodeOptions: string[], use: (call: Call) => Promise<Result>): Promise<Result> {
  const store = await mkdtemp(join(tmpdir(), 'vitrine-bench-'));
  const command = ['dist/cli.js', 'proxy', '--store', store, '--', process.execPath, ...SERVER];
  const client = await clientOf([...nodeOptions, ...command]);
  try {
    return await use(callsOf(client));
  } finally {
    await client.close();
    await rm(store, { recursive: true });
  }
}

/**
 * Gives `use` a call that only waits for the last byte of the server's reply. The official client would also gather
 * and parse the reply, and to take that time off the proxy's would flatter the proxy.
 */
async function withPipe<Result>(path: string, use: (call: () => Promise<void>) => Promise<Result>): Promise<Result> {
  const server = spawn(process.execPath, SERVER, { stdio: ['pipe', 'pipe', 'inherit'] });
  let bytes = 0;
  server.stdout.on('data', (chunk: Buffer) => {
    bytes += chunk.length;
    if (chunk.at(-1) === 0x0a) server.emit('reply');
  });
  const request = async (method: string, params: object): Promise<void> => {
    bytes = 0;
    server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method, params })}\n`);
    await once(server, 'reply');
  };
  try {
    const { size } = await stat(path);
    const clientInfo = { name: 'bench', version: '1' };
    await request('initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo });
    return await use(async () => {
      await request('tools/call', { name: 'table', arguments: { path } });
      check(bytes > size, `the server did not send ${path}`);
    });
  } finally {
    server.kill();
  }
}
