// Files of a given size, made from the real data in vega-datasets.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { FLIGHTS_FILE } from './flights.ts';

export type Format = 'CSV' | 'JSON';

export interface DataFile {
  label: string;
  format: Format;
  path: string;
  /** The question about it is the sum of the column `sum` for each value of the column `group`. */
  group: string;
  sum: string;
}

interface Source extends Pick<DataFile, 'group' | 'sum'> {
  name: string;
  shape: string;
  select: string;
  /** The columns of text that seldom repeats. Each further copy of the rows adds its number to their cells. */
  distinct: string[];
}

type Row = Record<string, unknown>;

const DATA = 'node_modules/vega-datasets/data';

const SOURCES: Source[] = [
  {
    name: 'flights',
    shape: 'narrow, repeated',
    select: `select * replace (strftime(date, '%Y-%m-%dT%H:%M:%S') as date) from '${FLIGHTS_FILE}'`,
    distinct: [],
    group: 'origin',
    sum: 'delay',
  },
  {
    name: 'zipcodes',
    shape: 'narrow, distinct',
    select: `select concat_ws(' ', city, state, zip_code) as address, state, latitude, longitude from '${DATA}/zipcodes.csv'`,
    distinct: ['address'],
    group: 'state',
    sum: 'latitude',
  },
  {
    name: 'birdstrikes',
    shape: 'wide, repeated',
    select: `from '${DATA}/birdstrikes.csv'`,
    distinct: [],
    group: 'Origin State',
    sum: 'Cost Total $',
  },
  {
    name: 'earthquakes',
    shape: 'wide, distinct',
    select: `select unnest(feature.properties) from (select unnest(features) as feature from '${DATA}/earthquakes.json')`,
    distinct: ['place', 'url', 'detail', 'code', 'ids', 'title'],
    group: 'net',
    sum: 'sig',
  },
];

/** No source has shorter rows than this, so it bounds how many a file needs. */
const LEAST_ROW_BYTES = 30;

/** Writes each source as CSV and as JSON records, with as many whole rows as reach the size. */
export async function writeDataFiles(folder: string, megabytes: number): Promise<DataFile[]> {
  const size = megabytes * 1e6;
  const database = await (await DuckDBInstance.create()).connect();
  const files: DataFile[] = [];
  for (const { name, shape, select, distinct, group, sum } of SOURCES) {
    const limited = `${select} limit ${Math.ceil(size / LEAST_ROW_BYTES)}`;
    const read = await database.runAndReadAll(`select to_json(source)::varchar from (${limited}) source`);
    const rows: Row[] = JSON.parse(`[${read.getColumns()[0]?.join()}]`);
    const lines = (write: (row: Row) => string): string[] => linesUpTo(size, copies(rows, distinct), write);
    const texts: Record<Format, string> = {
      CSV: `${csvLine(Object.keys(rows[0] ?? {}))}\n${lines((row) => csvLine(Object.values(row))).join('\n')}\n`,
      JSON: `[${lines(JSON.stringify).join()}]`,
    };
    for (const format of ['CSV', 'JSON'] as const) {
      const path = join(folder, `${name}-${megabytes}.${format.toLowerCase()}`);
      await writeFile(path, texts[format]);
      files.push({ label: `${megabytes} MB of ${name} (${shape})`, format, path, group, sum });
    }
  }
  database.closeSync();
  return files;
}

/** The rows over and over, without end. */
function* copies(rows: Row[], distinct: string[]): Generator<Row> {
  yield* rows;
  for (let copy = 2; ; copy++) {
    for (const row of rows) {
      yield { ...row, ...Object.fromEntries(distinct.map((column) => [column, `${row[column]}-${copy}`])) };
    }
  }
}

function linesUpTo(size: number, rows: Iterable<Row>, write: (row: Row) => string): string[] {
  const lines: string[] = [];
  let length = 0;
  for (const row of rows) {
    const line = write(row);
    lines.push(line);
    length += line.length + 1;
    if (length >= size) break;
  }
  return lines;
}

function csvLine(cells: unknown[]): string {
  const texts = cells.map((cell) => String(cell ?? ''));
  return texts.map((text) => (/[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text)).join();
}
