import { performance } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { findHandle } from '../src/protocol/view-protocol.ts';
import { library } from './built.ts';
import { duration, longestStall, printTable, within } from './measure.ts';
import { HEADERS, makeRows } from './rows.ts';
import { serveTable } from './serve.ts';

const LENGTH = 1_000_000;
const READ = 'vitrine_read_result';
const STALL_TARGET_MS = 50;

const SLOW_QUESTIONS: [name: string, question: object][] = [
  ['Top ten by text', { sort: { column: 'File' }, limit: 10 }],
  ['Sort by text, a middle page', { sort: { column: 'File' }, offset: LENGTH / 2 }],
  ['Sort by number, a middle page', { sort: { column: 'Seconds' }, offset: LENGTH / 2 }],
  ['Search', { search: '123' }],
  ['Group by text', { groupBy: ['File'], aggregate: [{ op: 'p95', column: 'Seconds' }] }],
  [
    'Group by hour',
    { groupBy: [{ column: 'Finished', unit: 'hour' }], aggregate: [{ op: 'distinct', column: 'File' }] },
  ],
];

export async function stalls(): Promise<void> {
  const table = library.RichContent.table(HEADERS, makeRows(LENGTH));
  const call = await serveTable(() => table, 'Europe/Berlin');
  const measured = async (work: () => Promise<unknown>): Promise<string[]> => {
    const { ms, stall } = await longestStall(work);
    return [duration(ms), within(stall, STALL_TARGET_MS)];
  };
  const rows: string[][] = [];
  for (const [name, question] of SLOW_QUESTIONS) {
    const handle = findHandle(await call('table'));
    rows.push([name, ...(await measured(() => call(READ, { handle, ...question })))]);
  }
  const handle = findHandle(await call('table'));
  const all = (): Promise<unknown> =>
    Promise.all(SLOW_QUESTIONS.map(([, question]) => call(READ, { handle, ...question })));
  rows.push(['All six at once', ...(await measured(all))]);
  printTable('Holding up others', ['Question', 'Takes', 'Longest stall'], rows);

  const sort = { handle, sort: { column: 'File', descending: true }, offset: 1 };
  await call(READ, sort, AbortSignal.timeout(100)).catch(() => {});
  const idle = performance.eventLoopUtilization();
  await sleep(500);
  printTable(
    'After a cancelled sort',
    ['Busy in the next 500 ms'],
    [[duration(performance.eventLoopUtilization(idle).active)]],
  );
}
