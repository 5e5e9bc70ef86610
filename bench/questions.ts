import { findHandle } from '../src/protocol/view-protocol.ts';
import { library, peers } from './built.ts';
import { type Flight, flightsDatabase, flightsJson, late, over60 } from './flights.ts';
import { afterGc, check, duration, heapUsed, interleaved, printTable, ratio, timed } from './measure.ts';
import { serveTable } from './serve.ts';

type Question = Record<string, unknown>;

const LENGTH = 1_000_000;
const READ = 'vitrine_read_result';
const HELD_TARGET_MIB = 45;

const pageAndCount = (where: string): string[] => [
  `select * from flights where ${where} limit 20`,
  `select count(*) from flights where ${where}`,
];

/** The first cell of DuckDB's last answer must be in ours too. */
const QUESTIONS: [name: string, question: Question, sql: string[]][] = [
  [
    'Top ten',
    { sort: { column: 'delay', descending: true }, limit: 10 },
    ['select delay, date, distance, origin, destination from flights order by delay desc limit 10'],
  ],
  [
    'Filter',
    { filters: [{ column: 'origin', op: '=', value: 'SFO' }, over60] },
    pageAndCount("origin = 'SFO' and delay > 60"),
  ],
  ['Filter by number', { filters: [over60] }, pageAndCount('delay > 60')],
  [
    'Group',
    { groupBy: ['origin'], aggregate: late, sort: { column: 'late', descending: true }, limit: 20 },
    ['select count(*), origin, avg(delay) late from flights group by origin order by late desc limit 20'],
  ],
  [
    'Group by month',
    { groupBy: [{ column: 'date', unit: 'month' }], aggregate: late },
    ["select count(*), date_trunc('month', date) as month, avg(delay) from flights group by month order by month"],
  ],
  [
    'Median by group',
    { groupBy: ['origin'], aggregate: [{ op: 'median', column: 'delay' }], limit: 20 },
    ['select median(delay), origin from flights group by origin order by origin limit 20'],
  ],
];

export async function questions(): Promise<void> {
  const database = await flightsDatabase(LENGTH);
  const json = await flightsJson(database);
  await holding(json);
  const flights: Flight[] = JSON.parse(json);
  const table = library.RichContent.table(flights);
  const call = await serveTable(() => table, 'UTC');
  const arquero = peers.arquero(flights);
  const rows: string[][] = [];
  for (const [name, question, statements] of QUESTIONS) {
    let [answer, figure] = ['', ''];
    const ms = await interleaved(
      {
        async ours() {
          const handle = findHandle(await call('table'));
          return timed(async () => {
            answer = await call(READ, { handle, ...question });
          })();
        },
        duckDb: timed(async () => {
          for (const sql of statements) figure = String((await database.runAndReadAll(sql)).getRows()[0]?.[0]);
        }),
        arquero: timed(arquero[name] as () => unknown),
      },
      11,
    );
    check(answer.replaceAll(',', '').split(/\s+/).includes(figure), `${name} has no ${figure}`);
    rows.push([
      name,
      duration(ms.duckDb),
      `${duration(ms.ours)}, ${ratio(ms.ours, ms.duckDb, 1)}`,
      `${duration(ms.arquero)}, ${ratio(ms.arquero, ms.duckDb)}`,
    ]);
  }
  printTable('Questions', ['Question', 'DuckDB', 'mcp-vitrine', 'Arquero'], rows);
}

async function holding(json: string): Promise<void> {
  const before = heapUsed();
  const call = await serveTable(() => library.RichContent.table(JSON.parse(json) as Flight[]), 'UTC');
  const held = (): string => {
    const mib = (heapUsed() - before) / 2 ** 20;
    return `${mib.toFixed(1)} MiB${mib > HELD_TARGET_MIB ? ` MISSES ${HELD_TARGET_MIB}` : ''}`;
  };
  const handle = findHandle(await call('table'));
  const sizes = [held()];
  for (const column of ['date', 'delay', 'distance', 'origin', 'destination']) {
    await call(READ, { handle, sort: { column }, offset: LENGTH / 2 });
  }
  printTable('Holding the flights', ['When returned', 'After a whole sort by each column'], [[...sizes, held()]]);

  const records: Flight[] = JSON.parse(json);
  const arrays = records.map(Object.values);
  const forms = {
    Records: [records, () => library.RichContent.table(records)],
    Arrays: [arrays, () => library.RichContent.table(Object.keys(records[0] ?? {}), arrays)],
  } as const;
  const rows: string[][] = [];
  for (const [name, [data, make]] of Object.entries(forms)) {
    const fresh = await serveTable(make, 'Europe/Berlin');
    const ms = await interleaved({ json: afterGc(() => JSON.stringify(data)), ours: afterGc(() => fresh('table')) }, 5);
    rows.push([name, duration(ms.json), ratio(ms.ours, ms.json, 2)]);
  }
  printTable('Returning the flights', ['As', '`JSON.stringify`', 'mcp-vitrine'], rows);
}
