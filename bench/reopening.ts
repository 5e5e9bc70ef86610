// How long a server that has just started takes to answer the first question about a result on disk, beside DuckDB's
// load of the same rows from CSV on one thread. Both read from the system's file cache.
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import type * as NodeEntry from '../src/node/index.ts';
import { findHandle } from '../src/protocol/view-protocol.ts';
import { library } from './built.ts';
import { type DataFile, writeDataFiles } from './data-files.ts';
import { afterGc, check, duration, interleaved, longestStall, printTable, ratio, within } from './measure.ts';
import { SERVER } from './reading.ts';
import { type Call, caller, callsOf, clientOf } from './serve.ts';

const MEGABYTES = 50;
const ROUNDS = 5;
const STALL_TARGET_MS = 50;
const READ = 'vitrine_read_result';

const { diskStore }: typeof NodeEntry = await import(new URL('../dist/node.js', import.meta.url).href);

export async function reopening(): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), 'vitrine-bench-'));
  try {
    const rows: string[][] = [];
    for (const file of await writeDataFiles(folder, MEGABYTES)) {
      if (file.format === 'CSV') rows.push(await measure(file, join(folder, 'results')));
    }
    const headers = ['Rows', 'DuckDB', 'Stored by a tool', 'Stored by the proxy', 'Longest stall'];
    printTable('Reopening from disk, to the first answer', headers, rows);
  } finally {
    await rm(folder, { recursive: true });
  }
}

async function measure({ label, path, group, sum }: DataFile, store: string): Promise<string[]> {
  const question = { groupBy: [group], aggregate: [{ op: 'sum', column: sum }] };
  const first = await serve(store, path);
  const byTool = findHandle(await first('table'));
  const expected = await first(READ, { handle: byTool, ...question });
  // The proxy stores the whole text beside the rows.
  const proxy = await clientOf(['dist/cli.js', 'proxy', '--store', store, '--', process.execPath, ...SERVER]);
  const byProxy = findHandle(await callsOf(proxy)('table', { path }));
  await proxy.close();

  const ask = async (call: Call, handle: string | undefined): Promise<void> =>
    check((await call(READ, { handle, ...question })) === expected, 'the answer is another after reopening');
  const reopen = (handle: string | undefined) => async (): Promise<number> => {
    const call = await serve(store, path);
    return afterGc(() => ask(call, handle))();
  };
  const ms = await interleaved({ duckdb: () => load(path), tool: reopen(byTool), proxy: reopen(byProxy) }, ROUNDS);
  const call = await serve(store, path);
  const { stall } = await longestStall(() => ask(call, byProxy));
  const ratios = [ratio(ms.tool, ms.duckdb, 1), ratio(ms.proxy, ms.duckdb, 1)];
  return [label, duration(ms.duckdb), ...ratios, within(stall, STALL_TARGET_MS)];
}

/** A server with nothing in its cache. */
function serve(store: string, path: string): Promise<Call> {
  const vitrine = new library.Vitrine({ store: diskStore(store) });
  vitrine.registerTool('table', {}, async () => library.RichContent.auto(await readFile(path, 'utf8')));
  return caller(vitrine);
}

async function load(path: string): Promise<number> {
  const instance = await DuckDBInstance.create(':memory:', { threads: '1' });
  const database = await instance.connect();
  const ms = await afterGc(() => database.run(`create table loaded as from read_csv('${path}')`))();
  database.closeSync();
  instance.closeSync();
  return ms;
}
