// Tables that stay in DuckDB, against the same questions in SQL that was written by hand.

import { DuckDBInstance } from '@duckdb/node-api';
import { duckdbRun } from '../examples/docs/drivers/duckdb.ts';
import { findHandle } from '../src/protocol/view-protocol.ts';
import { library, sqlEntry } from './built.ts';
import { FLIGHTS_FILE, late, over60 } from './flights.ts';
import { check, duration, heapUsed, interleaved, printTable, ratio, timed } from './measure.ts';
import { caller } from './serve.ts';

const HEAP_TARGET_MIB = 20;
const [TARGET, ALLOWANCE_MS] = [1.2, 5];

interface Subject {
  name: string;
  rows: string;
  key?: string;
  /** What makes pages stable: the key, or else every column. */
  order: string;
  rounds: number;
}

const SUBJECTS: Subject[] = [
  {
    name: '3,000,000 flights',
    rows: `select * from '${FLIGHTS_FILE}'`,
    order: 'date, delay, distance, origin, destination',
    rounds: 21,
  },
  {
    name: '100,000,000 generated rows',
    rows: `select id, timestamp '2001-01-01' + to_minutes((hash(id) % 260000)::int) as date,
      (hash(id, 1) % 400)::int - 40 as delay, (hash(id, 2) % 3000)::int as distance,
      if(hash(id, 3) % 200 = 0, 'SFO', 'A' || hash(id, 3) % 200) as origin from range(100000000) t(id)`,
    key: 'id',
    order: 'id',
    rounds: 7,
  },
];

/**
 * `same` gives all that ours does, with the filter's number as a parameter. `loose` is quicker: it leaves ties unordered,
 * matches text in one case only, and does not say how many groups there are.
 */
function questionsOn(order: string): [name: string, question: object, same: string[], loose?: string[]][] {
  const page = (where: string, by = `order by ${order}`): string[] => [
    `select * from flights where ${where} ${by} limit 20`,
    `select count(*) from flights where ${where}`,
  ];
  const grouped = (sql: string): [string[], string[]] => [[sql.replace(' from', ', count(*) over () from')], [sql]];
  return [
    [
      'Top twenty',
      { sort: { column: 'delay', descending: true } },
      page('true', `order by delay desc, ${order}`),
      page('true', 'order by delay desc'),
    ],
    ['Filter by number', { filters: [over60] }, page('delay > $1'), page('delay > 60', '')],
    [
      'Filter by text',
      { filters: [{ column: 'origin', op: '=', value: 'sfo' }, over60] },
      page("lower(strip_accents(trim(origin))) = 'sfo' and delay > $1"),
      page("origin = 'SFO' and delay > 60", ''),
    ],
    ['Total', { aggregate: [{ op: 'sum', column: 'distance' }] }, ['select sum(distance), count(*) from flights']],
    [
      'Group',
      { groupBy: ['origin'], aggregate: late, sort: { column: 'late', descending: true }, limit: 20 },
      ...grouped('select count(*), origin, avg(delay) late from flights group by origin order by late desc limit 20'),
    ],
    [
      'Group by month',
      { groupBy: [{ column: 'date', unit: 'month' }], aggregate: late },
      ...grouped(
        "select count(*), date_trunc('month', date) as month, avg(delay) from flights group by month order by month",
      ),
    ],
    [
      'Median by group',
      { groupBy: ['origin'], aggregate: [{ op: 'median', column: 'delay' }], limit: 20 },
      ...grouped('select median(delay), origin from flights group by origin order by origin limit 20'),
    ],
  ];
}

export async function databases(): Promise<void> {
  for (const subject of SUBJECTS) await measure(subject);
}

async function measure({ name, rows, key, order, rounds }: Subject): Promise<void> {
  const instance = await DuckDBInstance.create(':memory:');
  const database = await instance.connect();
  await database.run(`create table flights as ${rows}`);
  const vitrine = new library.Vitrine({ timeZone: 'UTC' });
  const source = vitrine.source('flights', sqlEntry.sqlSource({ dialect: 'duckdb', run: duckdbRun(instance) }));
  vitrine.registerTool('table', {}, () => source.table({ sql: 'select * from flights' }, { key }));
  const call = await caller(vitrine);
  const before = heapUsed();
  const handle = findHandle(await call('table'));
  const { opening } = await interleaved({ opening: timed(() => call('table')) }, 5);

  const lines: string[][] = [];
  let peak = 0;
  for (const [label, question, same, loose] of questionsOn(order)) {
    let [answer, figure] = ['', ''];
    const byHand = (statements: string[]): (() => Promise<number>) =>
      timed(async () => {
        for (const sql of statements)
          figure = String((await database.runAndReadAll(sql, sql.includes('$1') ? [60] : undefined)).getRows()[0]?.[0]);
      });
    const ours = timed(async () => {
      answer = await call('vitrine_read_result', { handle, ...question });
    });
    const ms = await interleaved({ ours, same: byHand(same), loose: byHand(loose ?? []) }, rounds);
    check(
      answer
        .replaceAll(',', '')
        .split(/\.?\s+/)
        .includes(figure),
      `${label} has no ${figure}`,
    );
    peak = Math.max(peak, heapUsed() - before);
    const missed = ms.ours > TARGET * ms.same + ALLOWANCE_MS ? ' MISSES' : '';
    const against = `${duration(ms.ours)}, ${ratio(ms.ours, ms.same)}${missed}`;
    lines.push([label, duration(ms.same), against, loose ? duration(ms.loose) : '']);
  }
  printTable(name, ['Question', 'By hand', 'mcp-vitrine', 'By hand, loosely'], lines);
  const mib = peak / 2 ** 20;
  const grown = `${mib.toFixed(1)} MiB${mib > HEAP_TARGET_MIB ? ` MISSES ${HEAP_TARGET_MIB}` : ''}`;
  console.log(`\nThe tool's call takes ${duration(opening)}. The heap grows by ${grown}.`);
  database.closeSync();
  instance.closeSync();
}
