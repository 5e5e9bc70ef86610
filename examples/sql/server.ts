// A read-only MCP server over a folder of data files, or PostgreSQL.
// Usage: server.ts [FOLDER [--locale de-DE] [--encoding windows-1252] | POSTGRES_URL]
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { RichContent } from 'mcp-vitrine';
import type { Database } from './database.ts';
import { openFolder } from './folder.ts';
import { openPostgres } from './postgres.ts';
import { sqlTools } from './tools.ts';

const SAMPLE_FOLDER = fileURLToPath(new URL('../../node_modules/vega-datasets/data', import.meta.url));
const SAMPLES = ['flights-3m.parquet', 'airports.csv', 'seattle-weather.csv', 'unemployment.tsv', 'zipcodes.csv'];

async function open(): Promise<Database> {
  const options = { locale: { type: 'string' }, encoding: { type: 'string' } } as const;
  const { values: written, positionals } = parseArgs({ options, allowPositionals: true });
  // A misspelt option is refused here, and not once for each file.
  await RichContent.fromBytes(Buffer.from('1234'), written);
  const [target] = positionals;
  if (target === undefined) return openFolder(SAMPLE_FOLDER, { only: SAMPLES });
  if (/^postgres(ql)?:\/\//i.test(target)) return openPostgres(target);
  // Any other URL is left out of the message, since it may hold a password.
  if (/^$|:\/\//.test(target)) throw new Error('That is neither.');
  return openFolder(target, written);
}

const database = await open().catch((error) => {
  console.error(`Name a folder or a postgres:// URL. ${error.message || error.code}`);
  process.exit(2);
});
const vitrine = sqlTools(database);
serveStdio(() => vitrine.attach(new McpServer({ name: 'sql', version: '1.0.0' })));
