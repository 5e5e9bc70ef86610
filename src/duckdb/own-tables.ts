// Puts rich content into an author's DuckDB as the engine puts it into its own, and remembers what later queries need to
// know of each table. The rows themselves are not kept.
import { DuckDBConnection } from '@duckdb/node-api';
import { LatestKept } from '../base/kept.ts';
import { checkValue, STRING } from '../base/options.ts';
import { runInSlices, Slices } from '../base/work.ts';
import { parsedContents } from '../content/parse.ts';
import { ContentPart } from '../content/parts.ts';
import type { MemorySource } from '../data/memory/memory-source.ts';
import { besideRows } from '../delivery/answering/asked-part.ts';
import { anyKindOf } from '../rich-content/built-in-kinds.ts';
import type { RichContent } from '../rich-content/rich-content.ts';
import { zonesFor } from '../store/time-zones.ts';
import { batchesOf } from './batches.ts';
import { appendBatch } from './child/load.ts';
import { keywordsOf } from './child/syntax.ts';
import { type ColumnFacts, factsOf } from './column-facts.ts';
import { doubtsAbout } from './doubts.ts';
import { quoted, written } from './names.ts';
import type { DuckdbConnection, DuckdbTable } from './own-database.ts';
import { type StackedTable, stackedTableOf } from './stacked-table.ts';

/** What the reading of a table's cells has shown. Nothing is known of a table that we did not load. */
interface Reading {
  /** These and what stood `beside` the rows hold for any answer from the table. */
  cautions: string[];
  beside: string[];
  columns: ColumnFacts[];
}

export interface KnownTable extends Reading {
  /** With its database and schema, by which it can be read while a temporary view hides it. */
  fullName: string;
}

const knownTables = new WeakMap<DuckdbTable, KnownTable>();
const knownKeywords = new WeakMap<DuckDBConnection, string[]>();

export function knownOf(table: DuckdbTable): KnownTable {
  const known = knownTables.get(table);
  if (!known) throw new TypeError('Each table must be one that loadTable or describeTable gave.');
  return known;
}

/** The chunks of one copy of DuckDB would crash another. */
export function connectionOf(given: DuckdbConnection): DuckDBConnection {
  if (given instanceof DuckDBConnection) return given;
  throw new TypeError(
    'The connection must be a DuckDBConnection, of the copy of @duckdb/node-api that mcp-vitrine finds.',
  );
}

export async function timeZoneOf(connection: DuckDBConnection): Promise<string> {
  return String((await connection.runAndReadAll("select current_setting('TimeZone')")).value(0, 0));
}

export async function load(given: DuckdbConnection, name: string, rich: RichContent): Promise<DuckdbTable> {
  const connection = connectionOf(given);
  checkValue('The name of a table', name, STRING);
  const content = parsedContents.get(rich)?.content;
  if (content?.kind !== 'table' || content.staysIn) {
    throw new TypeError('loadTable takes a RichContent of kind table, whose rows are in memory.');
  }
  const zones = zonesFor(await timeZoneOf(connection))();
  const part = new ContentPart(content, { kindOf: anyKindOf, zones, kept: new LatestKept(() => 0), grow() {} });
  const source = (await part.table()) as MemorySource;
  const table = await runInSlices(stackedTableOf(name, [source], zones, false));

  const columns: ColumnFacts[] = [];
  for (const column of table.columns) columns.push(await runInSlices(factsOf(column, `${name}.`, true)));

  await connection.run('begin transaction');
  try {
    await create(connection, table);
  } catch (error) {
    await connection.run('rollback');
    throw error;
  }
  await connection.run('commit');
  const named = (note: string): string => `Of ${name}: ${note}`;
  return describe(connection, name, {
    cautions: source.cautions.map(named),
    beside: besideRows(part).map(named),
    columns,
  });
}

async function create(connection: DuckDBConnection, table: StackedTable): Promise<void> {
  const name = quoted(table.name);
  // Instants come as clocks in UTC, which the appender would take to be in the connection's zone.
  const typeAtFirst = (type: string): string => ({ TIMESTAMPTZ: 'TIMESTAMP', NULL: '"NULL"' })[type] ?? type;
  const columns = table.columns.map((column) => `${quoted(column.name)} ${typeAtFirst(column.type)}`);
  await connection.run(`create or replace table ${name} (${columns.join()})`);
  const appender = await connection.createAppender(table.name);
  try {
    const slices = new Slices();
    for (const work of batchesOf(table)) {
      appendBatch(appender, await runInSlices(work));
      if (slices.due()) await slices.pause();
    }
  } finally {
    appender.closeSync();
  }
  for (const instants of table.columns.filter(({ type }) => type === 'TIMESTAMPTZ')) {
    const column = quoted(instants.name);
    await connection.run(`alter table ${name} alter ${column} type timestamptz using timezone('UTC', ${column})`);
  }
}

export async function describe(
  given: DuckdbConnection,
  name: string,
  reading: Reading = { cautions: [], beside: [], columns: [] },
): Promise<DuckdbTable> {
  const connection = connectionOf(given);
  checkValue('The name of a table', name, STRING);
  const keywords = knownKeywords.get(connection) ?? (await keywordsOf(connection));
  knownKeywords.set(connection, keywords);
  const place = await connection.runAndReadAll('select current_database(), current_schema()');
  const fullName = [...place.getRows().flat().map(String), name].map(quoted).join('.');
  const described = await connection.runAndReadAll(`describe ${fullName}`);
  const columns = described.getRows().map(([column, type]) => ({
    name: String(column),
    sqlName: written(String(column), keywords),
    type: String(type).replace(/^"NULL"$/, 'NULL'),
  }));
  const doubts = reading.columns.flatMap((facts) => doubtsAbout(facts, { isNamed: false, isOrdered: false }));
  const notes = [...reading.cautions, ...doubts, ...reading.beside];
  const table = { name, sqlName: written(name, keywords), columns, notes };
  knownTables.set(table, { ...reading, fullName });
  return table;
}
