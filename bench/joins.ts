// The model's SQL on 1,000,000 flights and their airports, beside the same SQL in a DuckDB inside this process.
import { type DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';
import type { SqlEngine } from '../src/duckdb/index.ts';
import type { RichContent } from '../src/index.ts';
import { findHandle } from '../src/protocol/view-protocol.ts';
import { duckdbEntry, library } from './built.ts';
import { FLIGHTS_FILE } from './flights.ts';
import { check, duration, interleaved, longestStall, printTable, ratio, timed, within } from './measure.ts';
import { HEADERS, makeRows } from './rows.ts';
import { caller } from './serve.ts';

const LENGTH = 1_000_000;
const AIRPORTS_FILE = 'node_modules/vega-datasets/data/airports.csv';
const JOINED = 'from flights f join airports a on a.iata = f.origin';
const [FIRST_TARGET_MS, STALL_TARGET_MS] = [800, 50];

/** The first cell of each answer is checked. */
const QUESTIONS: Record<string, string> = {
  'Delay by state': `select a.state, avg(delay) late, count(*) ${JOINED} group by 1 order by late desc`,
  'Share late, by month': `select count(*), strftime(date, '%Y-%m') as month, avg((delay > 15)::int) ${JOINED} where a.state = 'CA' group by 2 order by 2`,
  'Busiest routes': `select a.city, b.city, count(*) n ${JOINED} join airports b on b.iata = f.destination group by all order by n desc, 1 limit 10`,
  'Medians by airport': `select a.name, median(delay) m ${JOINED} group by 1 having count(*) > 1000 order by m desc, 1 limit 20`,
  'Worst three of each state': `select delay, a.state, date ${JOINED} qualify row_number() over (partition by a.state order by delay desc) <= 3 order by 1 desc`,
  'An answer of 20,000 rows': `select count(*), f.origin, date::date as day, avg(delay) ${JOINED} group by all order by 1 desc limit 20000`,
  'An answer of 1,000,000 rows': `select delay, date, distance, a.city ${JOINED} order by delay desc`,
};

interface Served {
  engine: SqlEngine;
  ask(sql: string): Promise<string>;
}

async function serve(contents: Record<string, RichContent>): Promise<Served> {
  const engine = duckdbEntry.duckdbEngine();
  const vitrine = new library.Vitrine({ timeZone: 'UTC', sql: engine });
  for (const [name, content] of Object.entries(contents)) vitrine.registerTool(name, {}, () => content);
  const call = await caller(vitrine);
  const tables: object[] = [];
  for (const name of Object.keys(contents)) tables.push({ name, handle: findHandle(await call(name)) });
  return { engine, ask: (sql) => call('vitrine_read_result', { tables, sql }) };
}

export async function joins(): Promise<void> {
  const { fromFile, table } = library.RichContent;
  const database = await (await DuckDBInstance.create()).connect();
  await database.run(`create table flights as select * from '${FLIGHTS_FILE}' limit ${LENGTH}`);
  await database.run(`create table airports as select * from '${AIRPORTS_FILE}'`);
  const flights = table((await database.runAndReadAll('from flights')).getRowObjectsJson().map(withNumbers));
  const contents = { flights, airports: await fromFile(AIRPORTS_FILE) };
  const firsts = [
    [
      'Flights and airports',
      ...(await firstQuestion(contents, QUESTIONS['Delay by state'] as string, FIRST_TARGET_MS)),
    ],
    [
      'Renders, each with a text of its own',
      ...(await firstQuestion(
        { renders: table(HEADERS, makeRows(LENGTH)) },
        'select count(distinct File) from renders',
      )),
    ],
  ];
  printTable('The first question, with the start and the load', ['1,000,000 rows', 'Takes', 'Longest stall'], firsts);
  await laterQuestions(await serve(contents), database);
}

function withNumbers(flight: Record<string, unknown>): object {
  return { ...flight, delay: Number(flight.delay), distance: Number(flight.distance) };
}

/** Each round has a new server and a new process. */
async function firstQuestion(contents: Record<string, RichContent>, sql: string, target = Infinity): Promise<string[]> {
  let worst = 0;
  const first = async (): Promise<number> => {
    const { engine, ask } = await serve(contents);
    const { ms, stall } = await longestStall(() => ask(sql));
    await engine.close();
    worst = Math.max(worst, stall);
    return ms;
  };
  return [within((await interleaved({ first }, 5)).first, target), within(worst, STALL_TARGET_MS)];
}

/** DuckDB's time includes reading its answer into JavaScript. */
async function laterQuestions({ ask }: Served, database: DuckDBConnection): Promise<void> {
  const rows: string[][] = [];
  for (const [name, sql] of Object.entries(QUESTIONS)) {
    let [answer, cell] = ['', ''];
    const ours = timed(async () => {
      answer = await ask(sql);
    });
    const duckDb = timed(async () => {
      cell = String((await database.runAndReadAll(sql)).getRowsJS()[0]?.[0]);
    });
    const ms = await interleaved({ ours, duckDb }, name.includes('1,000,000') ? 5 : 31);
    check(answer.split('\n')[2]?.startsWith(`${cell} |`) === true, `${name} does not start with ${cell}`);
    const { stall } = await longestStall(() => ask(sql));
    const taken = `${within(ms.ours, Math.round(1.2 * ms.duckDb + 10))}, ${ratio(ms.ours, ms.duckDb)}`;
    rows.push([name, duration(ms.duckDb), taken, within(stall, STALL_TARGET_MS)]);
  }
  printTable('Later questions', ['Question', 'DuckDB', 'mcp-vitrine', 'Longest stall'], rows);
}
