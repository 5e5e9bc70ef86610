// Brushing a linked dashboard, beside the same one in Mosaic's vgplot on a DuckDB server.
import { DuckDBInstance } from '@duckdb/node-api';
import type { Browser } from 'playwright-core';
import { duckdbRun } from '../examples/docs/drivers/duckdb.ts';
import { launchChromium } from '../scripts/browser.ts';
import type { RichContent, Vitrine } from '../src/index.ts';
import { type Visit, visit } from './brushing/drag.ts';
import { mosaicSide } from './brushing/mosaic.ts';
import { ourSide } from './brushing/ours.ts';
import { Truth } from './brushing/truth.ts';
import { library, sqlEntry } from './built.ts';
import { FLIGHTS_FILE } from './flights.ts';
import { duration, percentile, printTable, ratio, within } from './measure.ts';

const FLIGHTS = 3_000_000;
const DELAYS_MS = [0, 300];
const MOVES = 30;
const TARGETS = { medianMs: 33, slowMs: 50, ratio: 0.5, readyMs: 500 };

/** `BRUSHING_ROWS=6000000 BRUSHING_VISITS=1` makes a short run. */
const DATABASE_ROWS = Number(process.env.BRUSHING_ROWS ?? 100_000_000);
const VISITS = Number(process.env.BRUSHING_VISITS ?? 3);

interface Subject {
  name: string;
  /** The SQL for its rows, which Mosaic has in DuckDB in any case. */
  rows: string;
  /** How we hold them. */
  table(vitrine: Vitrine, instance: DuckDBInstance): RichContent | Promise<RichContent>;
  /** How soon it must be ready, besides one round trip. */
  readyMs: number;
}

const SUBJECTS: Subject[] = [
  {
    name: `${FLIGHTS.toLocaleString('en')}, held`,
    rows: `select * from '${FLIGHTS_FILE}'`,
    table: () => library.RichContent.fromFile(FLIGHTS_FILE),
    readyMs: TARGETS.readyMs,
  },
  {
    name: `${DATABASE_ROWS.toLocaleString('en')}, in DuckDB`,
    rows: `select copy * ${FLIGHTS} + file_row_number as id, date, delay, distance, origin, destination
      from read_parquet('${FLIGHTS_FILE}', file_row_number = true), range(${Math.ceil(DATABASE_ROWS / FLIGHTS)}) t(copy)
      where id < ${DATABASE_ROWS}`,
    table: (vitrine, instance) =>
      vitrine
        .source('flights', sqlEntry.sqlSource({ dialect: 'duckdb', run: duckdbRun(instance) }))
        .table({ sql: 'select * from flights' }, { key: 'id' }),
    readyMs: Infinity,
  },
];

export async function brushing(): Promise<void> {
  const browser = await launchChromium();
  const lines: string[][] = [];
  for (const subject of SUBJECTS) lines.push(...(await measure(browser, subject)));
  await browser.close();
  const headers = ['Median', 'Mosaic', 'Ratio', '95th percentile', 'Mosaic', 'Ratio', 'Ready', 'Mosaic'];
  printTable('From a brush’s move to painted charts', ['Rows', 'Delay', ...headers], lines);
}

async function measure(browser: Browser, { name, rows, table, readyMs }: Subject): Promise<string[][]> {
  const instance = await DuckDBInstance.create(':memory:');
  const database = await instance.connect();
  await database.run(`create table flights as ${rows}`);
  const truth = await Truth.of(database);
  const network = { delayMs: 0 };
  const sides = [await ourSide((vitrine) => table(vitrine, instance), network), await mosaicSide(instance, network)];

  const lines: string[][] = [];
  for (const delayMs of DELAYS_MS) {
    const runs = sides.map((side) => ({ side, visits: [] as Visit[] }));
    for (let round = 0; round < VISITS; round++) {
      for (const { side, visits } of round % 2 === 0 ? runs : runs.toReversed()) {
        visits.push(await visit(browser, side, { network, delayMs, moves: MOVES, truth }));
      }
    }
    const [ours, mosaic] = runs.map(({ visits }) => figuresOf(visits)) as [Figures, Figures];
    lines.push([
      name,
      `${delayMs} ms`,
      within(ours.median, TARGETS.medianMs),
      duration(mosaic.median),
      ratio(ours.median, mosaic.median, TARGETS.ratio),
      within(ours.slow, TARGETS.slowMs),
      duration(mosaic.slow),
      ratio(ours.slow, mosaic.slow, TARGETS.ratio),
      within(ours.ready, readyMs + delayMs),
      duration(mosaic.ready),
    ]);
  }
  for (const side of sides) side.close();
  database.closeSync();
  instance.closeSync();
  return lines;
}

type Figures = Record<'median' | 'slow' | 'ready', number>;

function figuresOf(visits: Visit[]): Figures {
  const moves = visits.flatMap(({ movesMs }) => movesMs);
  const readies = visits.map(({ readyMs }) => readyMs);
  return { median: percentile(moves, 0.5), slow: percentile(moves, 0.95), ready: percentile(readies, 0.5) };
}
