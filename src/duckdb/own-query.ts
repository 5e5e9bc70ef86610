// Checks a statement for an author's DuckDB as the engine checks one for its own, runs it clear of the faults of
// DECIMAL, and says what its answer must carry.
import type { DuckDBConnection } from '@duckdb/node-api';
import { checkValue, STRING } from '../base/options.ts';
import { runInSlices } from '../base/work.ts';
import { answerColumnOf } from './answer.ts';
import { columnTypeOf } from './child/answer-cells.ts';
import { checkStatement } from './child/check.ts';
import type { Place } from './child/descent.ts';
import { lineageOf } from './child/lineage.ts';
import { parseStatement, type Statement, tokensOf } from './child/syntax.ts';
import { type Retype, withSafeDecimals } from './decimals.ts';
import { doubtsOfAnswer } from './doubts.ts';
import { quoted } from './names.ts';
import type { CheckedQuery, DuckdbConnection, DuckdbTable } from './own-database.ts';
import { connectionOf, knownOf, timeZoneOf } from './own-tables.ts';

export async function check(
  given: DuckdbConnection,
  sql: string,
  allowed: readonly DuckdbTable[],
): Promise<CheckedQuery> {
  const connection = connectionOf(given);
  const statement = await parseStatement(connection, checkValue('The SQL', sql, STRING));
  const checked = checkStatement(
    statement.node,
    allowed.map(({ name }) => name),
  );
  // DuckDB makes several statements of such a PIVOT, and those take no parameters, which a source's questions have.
  if (statement.isStandIn) throw new Error('A PIVOT must list its values with IN.');
  const tables = allowed.filter(({ name }) => checked.tables.includes(name));
  const subquery = await asSubquery(connection, sql);
  return {
    tables,
    subquery,
    run: (read) => withSafeDecimals(checked, (retype) => withTypes(connection, tables, retype, read)),
    tableOptions: () => tableOptionsOf(connection, statement, subquery, tables),
  };
}

async function asSubquery(connection: DuckDBConnection, sql: string): Promise<string> {
  const bytes = Buffer.from(sql);
  // The pages of a source are checked too, and need not wait for tokens.
  const tokens = sql.includes(';') ? await tokensOf(connection, sql) : [];
  for (const { word, start } of tokens) if (word === ';') bytes.write(' ', start);
  return `(\n${bytes}\n)`;
}

/** Hides each table whose types change behind a view of the same name, which only this connection sees. */
async function withTypes<Value>(
  connection: DuckDBConnection,
  tables: DuckdbTable[],
  retype: Retype,
  read: () => Promise<Value>,
): Promise<Value> {
  const views: string[] = [];
  try {
    for (const table of tables) {
      const casts = table.columns
        .filter(({ type }) => retype(type) !== type)
        .map(({ name, type }) => `${quoted(name)}::${retype(type)} as ${quoted(name)}`);
      if (casts.length === 0) continue;
      const view = quoted(table.name);
      await connection.run(`create temp view ${view} as select * replace (${casts}) from ${knownOf(table).fullName}`);
      views.push(view);
    }
    return await read();
  } finally {
    for (const view of views) await connection.run(`drop view temp.${view}`);
  }
}

async function tableOptionsOf(
  connection: DuckDBConnection,
  statement: Statement,
  subquery: string,
  tables: DuckdbTable[],
): ReturnType<CheckedQuery['tableOptions']> {
  const answer = await connection.run(`select * from ${subquery} limit 0`);
  // A subquery renames the second of two columns with one name, and a source gives both their own.
  const described = await connection.runAndReadAll(`describe ${subquery}`);
  const names = described.getRows().map(([name]) => String(name));
  const lineage = lineageOf(statement, tables, names);
  const known = tables.map(knownOf);
  const columnAt = ({ table, column }: Place) => known[table]?.columns[column];
  const doubts = await runInSlices(doubtsOfAnswer(lineage, columnAt, await timeZoneOf(connection)));
  const columns = lineage.columns.map((descent, index) => {
    const origins = descent.origins.flatMap((place) => columnAt(place)?.own ?? []);
    const declared = answerColumnOf(names[index] as string, columnTypeOf(answer.columnType(index)), descent, origins);
    // A database types its own cells.
    const { type: _type, locale: _locale, ...display } = declared;
    return display;
  });
  // Where not all fit, the first are kept.
  const notes = [...known.flatMap(({ cautions }) => cautions), ...doubts, ...known.flatMap(({ beside }) => beside)];
  return { cautions: [...new Set(notes)], columns };
}
