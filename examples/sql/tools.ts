// The three tools, which are the same for a folder and for PostgreSQL.
import type { ServerContext } from '@modelcontextprotocol/server';
import { Vitrine } from 'mcp-vitrine';
import { sqlSource } from 'mcp-vitrine/sql';
import { z } from 'zod';
import { type Database, TIMEOUT_MS } from './database.ts';
import { unquoteName } from './quote.ts';

const MAX_LISTED = 100;
const annotations = { readOnlyHint: true, openWorldHint: false };

/** As in the library, a comment may hold one level of others. */
const COMMENT = /--[^\r\n]*|\/\*(?:\/\*.*?\*\/|.)*?\*\//s;
const STRING_OR_WORD = /e'(?:[^'\\]|''|\\.)*'|'[^']*'|"[^"]*"|(\$[\p{L}\d_]*\$).*?\1|[\p{L}\d_][\p{L}\d_$]*/isu;
const PIECE = new RegExp(`${COMMENT.source}|${STRING_OR_WORD.source}|;`, 'gisu');

/** Takes out comments and semicolons, so that a query can stand between brackets. */
const bare = (sql: string): string => sql.replace(PIECE, (piece) => (/^(--|\/\*|;)/.test(piece) ? ' ' : piece)).trim();

export function sqlTools(database: Database): Vitrine {
  const { dialect, run, everyCell, ownOrder = '', explain } = database;
  const vitrine = new Vitrine();
  const db = vitrine.source('data', sqlSource({ dialect, run, timeoutMs: TIMEOUT_MS }));
  const catalog = () => database.catalog().catch((error) => Promise.reject(new Error(explain(error))));

  /** The library keeps a database's errors from the model, which needs them here to mend its own SQL. */
  async function tryOut(sql: string, ctx: ServerContext): Promise<void> {
    const late = AbortSignal.timeout(TIMEOUT_MS);
    const signal = AbortSignal.any([ctx.mcpReq.signal, late]);
    try {
      // Planning alone would miss a cast that fails on a late row.
      await run(`select ${everyCell} from (\n${sql}\n) t`, [], { signal, ctx });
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
      const table = db.table({ sql }, { title });
      const query = bare(sql);
      await tryOut(query, ctx);
      // These list a table's columns, and take no ORDER BY.
      const listsColumns = /^(describe|summarize)\b/i.test(query);
      return listsColumns ? db.table({ sql: `select * from (${query}) t ${ownOrder}` }, { title }) : table;
    },
  );

  return vitrine;
}
