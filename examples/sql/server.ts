// A read-only MCP server over Parquet and CSV files, or PostgreSQL. Usage: server.ts [FOLDER | POSTGRES_URL]
import { fileURLToPath } from 'node:url';
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { Database } from './database.ts';
import { openFolder } from './folder.ts';
import { openPostgres } from './postgres.ts';
import { sqlTools } from './tools.ts';

const SAMPLE_FOLDER = fileURLToPath(new URL('../../node_modules/vega-datasets/data', import.meta.url));
const SAMPLES = ['flights-3m.parquet', 'airports.csv', 'seattle-weather.csv', 'unemployment.tsv', 'zipcodes.csv'];

function open(target: string | undefined): Promise<Database> {
  if (target === undefined) return openFolder(SAMPLE_FOLDER, SAMPLES);
  if (/^postgres(ql)?:\/\//i.test(target)) return openPostgres(target);
  // Any other URL is left out of the message, since it may hold a password.
  return /^$|:\/\//.test(target) ? Promise.reject(new Error('That is neither.')) : openFolder(target);
}

const database = await open(process.argv[2]).catch((error) => {
  console.error(`Name a folder or a postgres:// URL. ${error.message || error.code}`);
  process.exit(2);
});
const vitrine = sqlTools(database);
serveStdio(() => vitrine.attach(new McpServer({ name: 'sql', version: '1.0.0' })));
