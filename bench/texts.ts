import { findHandle } from '../src/protocol/view-protocol.ts';
import { library } from './built.ts';
import { duration, printTable, ratio, timed } from './measure.ts';
import { serveTable } from './serve.ts';

/** V8 hashes a text of this length by its length alone. */
const COMMON_START = 'x'.repeat(20_000);
const COUNTED = { groupBy: ['text'], aggregate: [{ op: 'count' }] };

const QUESTIONS: [name: string, tool: string, question: object][] = [
  ['Group', 'vitrine_read_result', COUNTED],
  ['Sort, a middle page', 'vitrine_read_result', { sort: { column: 'text' }, offset: 500 }],
  ['Distinct', 'vitrine_read_result', { aggregate: [{ op: 'distinct', column: 'text' }] }],
  ['Chart of the groups', 'vitrine_show_result', { ...COUNTED, chart: { mark: 'bar', x: 'text', y: 'count' } }],
];

/** Three times the cells should take about three times as long. The square would be nine. */
export async function texts(): Promise<void> {
  const rows: string[][] = [];
  for (const [name, tool, question] of QUESTIONS) {
    const [few, many] = [await timeFor(1_000, tool, question), await timeFor(3_000, tool, question)];
    rows.push([name, duration(few), `${duration(many)}, ${ratio(many, few, 6)}`]);
  }
  printTable('Long cells with a common start', ['Question', '1,000 cells', '3,000 cells'], rows);
}

async function timeFor(length: number, tool: string, question: object): Promise<number> {
  const records = Array.from({ length }, (_, row) => ({ text: COMMON_START + (10_000 + ((row * 7_919) % length)) }));
  const call = await serveTable(() => library.RichContent.table(records), 'UTC');
  const handle = findHandle(await call('table'));
  return timed(() => call(tool, { handle, ...question }))();
}
