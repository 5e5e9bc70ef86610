import { DuckDBInstance } from '@duckdb/node-api';
import { findHandle } from '../src/protocol/view-protocol.ts';
import { library } from './built.ts';
import { check, duration, interleaved, printTable, ratio, timed } from './measure.ts';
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

const LENGTH = 1_000_000;
const FIRST_NAMES = "['Ana', 'José', 'Wei', 'Olga', 'Tom', 'Priya', 'Omar', 'Lena', 'Ivan', 'Mia', 'Noah', 'Sara']";

/** Columns whose cells seldom repeat, as SQL for the row `i`, each with a text to search for. */
const RARE_TEXTS: [name: string, sql: string, search: string][] = [
  ['Hashes', 'md5(i::varchar)', 'abc1'],
  ['Addresses', "'https://example.com/orders/' || hash(i) % 100000000", '4711'],
  [
    'Names',
    `${FIRST_NAMES}[1 + i % 12] || ' ' || translate(left(md5(i::varchar), 9), '0123456789', 'ghiklmnors')`,
    'kim',
  ],
];

/** DuckDB is asked to ignore case and accents as we do, though not to read digits as numbers. */
function rareTextQuestions(search: string): [name: string, question: object, sql: string[]][] {
  const folded = 'lower(strip_accents(text))';
  const matching = `from cells where contains(${folded}, '${search}')`;
  const sorted = `select text from cells order by ${folded}, text limit 20`;
  return [
    ['Sort, the first page', { sort: { column: 'text' } }, [sorted]],
    ['Sort, a middle page', { sort: { column: 'text' }, offset: LENGTH / 2 }, [`${sorted} offset ${LENGTH / 2}`]],
    [
      'Group',
      { ...COUNTED, sort: { column: 'count', descending: true } },
      [`select text, count(*) as n from cells group by text order by n desc, ${folded}, text limit 20`],
    ],
    ['Search', { search }, [`select text ${matching} limit 20`, `select count(*) ${matching}`]],
  ];
}

export async function texts(): Promise<void> {
  await rareTexts();
  await longTexts();
}

async function rareTexts(): Promise<void> {
  const database = await (await DuckDBInstance.create(':memory:', { threads: '1' })).connect();
  const rows: string[][] = [];
  for (const [cells, sql, search] of RARE_TEXTS) {
    await database.run(`create or replace table cells as select ${sql} as text from range(${LENGTH}) t(i)`);
    const table = library.RichContent.table(['text'], (await database.runAndReadAll('from cells')).getRows());
    const call = await serveTable(() => table, 'UTC');
    for (const [name, question, statements] of rareTextQuestions(search)) {
      let answer = '';
      const ours = async (): Promise<number> => {
        const handle = findHandle(await call('table'));
        return timed(async () => {
          answer = await call('vitrine_read_result', { handle, limit: 20, ...question });
        })();
      };
      const duckDb = timed(async () => {
        for (const statement of statements) await database.runAndReadAll(statement);
      });
      const ms = await interleaved({ ours, duckDb }, 5);
      check(answer.split('\n').length > 20, `${name} of ${cells} has no page`);
      rows.push([cells, name, duration(ms.duckDb), `${duration(ms.ours)}, ${ratio(ms.ours, ms.duckDb, 2)}`]);
    }
  }
  printTable('A million texts that seldom repeat', ['Cells', 'Question', 'DuckDB', 'mcp-vitrine'], rows);
}

/** Three times the cells should take about three times as long. The square would be nine. */
async function longTexts(): Promise<void> {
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
