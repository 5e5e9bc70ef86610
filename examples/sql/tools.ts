// The three tools, which are the same for a folder and for PostgreSQL.
import type { ServerContext } from '@modelcontextprotocol/server';
import { RichContent, Vitrine } from 'mcp-vitrine';
import { duckdbEngine } from 'mcp-vitrine/duckdb';
import { sqlSource } from 'mcp-vitrine/sql';
import { z } from 'zod';
import { type Database, type Shown, TIMEOUT_MS } from './database.ts';

const MAX_LISTED = 100;
/** A table keeps only the cautions that fit in this many characters of JSON. */
const MAX_CAUTIONS_LENGTH = 700;
const annotations = { readOnlyHint: true, openWorldHint: false };

const unquoteName = (name: string): string =>
  name.replace(/"((?:[^"]|"")*)"/g, (_, inner) => inner.replaceAll('""', '"'));

export function sqlTools(database: Database): Vitrine {
  const { dialect, run, ownOrder = '', explain } = database;
  // With the engine, the model can go on in SQL from a result, or from the rows that the person has selected in it.
  const vitrine = new Vitrine({ sql: duckdbEngine() });
  const db = vitrine.source('data', sqlSource({ dialect, run, timeoutMs: TIMEOUT_MS }));
  const explained = (error: unknown): Promise<never> => Promise.reject(new Error(explain(error)));
  const catalog = () => database.catalog().catch(explained);

  /** The library keeps a database's errors from the model, which needs them here to mend its own SQL. */
  async function tryOut(sql: string, ctx: ServerContext): Promise<Shown> {
    const late = AbortSignal.timeout(TIMEOUT_MS);
    const signal = AbortSignal.any([ctx.mcpReq.signal, late]);
    try {
      return await database.tryOut(sql, { signal, ctx });
    } catch (error) {
      throw new Error(late.aborted ? `The query took over ${TIMEOUT_MS / 1000} seconds.` : explain(error));
    }
  }

  vitrine.registerTool(
    'list_tables',
    {
      description: 'Lists the tables with their columns and types. Names are given as they are written in SQL.',
      inputSchema: z.object({ search: z.string().default('').describe('Part of the name of a table or a column') }),
      annotations,
    },
    async ({ search }) => {
      const { tables, skipped } = await catalog();
      const lines = [
        ...tables.map(({ name, columns, note }) => `${name} (${columns})${note ? ` -- ${note}` : ''}`),
        ...skipped.map((why) => `Skipped ${why}`),
      ].filter((line) => line.toLowerCase().includes(search.toLowerCase()));
      const rest = lines.splice(MAX_LISTED);
      if (rest.length > 0) lines.push(`${rest.length} more. Give a search to find them.`);
      return { content: [{ type: 'text', text: lines.join('\n') || 'No tables found.' }] };
    },
  );

  vitrine.registerTool(
    'show_table',
    {
      description: 'Shows the user a whole table, to sort, filter and chart.',
      inputSchema: z.object({ name: z.string().describe('A name from list_tables') }),
      annotations,
    },
    async ({ name }) => {
      const { tables } = await catalog();
      const table = tables.find((each) => each.name === name) ?? tables.find((each) => unquoteName(each.name) === name);
      if (!table) throw new Error(`There is no table ${name}. Call list_tables for the names.`);
      if (table.read) return table.read().catch(explained);
      return db.table({ sql: `select * from ${table.name} ${ownOrder}` }, { title: unquoteName(table.name) });
    },
  );

  vitrine.registerTool(
    'query',
    {
      description:
        `Runs one read-only SELECT in ${dialect === 'duckdb' ? 'DuckDB' : 'PostgreSQL'}, and shows the user its rows. ` +
        'They stay in the database, so no LIMIT is needed. ' +
        'End it with an ORDER BY: without one, the rows are sorted by every column from the left.',
      inputSchema: z.object({ sql: z.string(), title: z.string().optional() }),
      annotations,
    },
    async ({ sql, title }, ctx) => {
      // This runs nothing, and throws for text that is not one query.
      db.table({ sql });
      const { sql: shown, options } = await tryOut(sql, ctx);
      const table = db.table({ sql: shown }, { ...options, title });
      const caution = options?.cautions ?? [];
      if (JSON.stringify({ caution }).length <= MAX_CAUTIONS_LENGTH) return table;
      const all = RichContent.code(caution.join('\n'), { title: 'All that is in doubt' });
      return RichContent.dashboard([table, all], { columns: 1 });
    },
  );

  return vitrine;
}
