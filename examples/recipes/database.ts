import { DuckDBInstance, type DuckDBValue } from '@duckdb/node-api';
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { Vitrine } from 'mcp-vitrine';
import { type Run, sqlSource } from 'mcp-vitrine/sql';

const database = await DuckDBInstance.create();
const run: Run = async (sql, params) => {
  const connection = await database.connect();
  const reading = connection.runAndReadAll(sql, params as DuckDBValue[]);
  return (await reading.finally(() => connection.closeSync())).getRowObjectsJS();
};

const vitrine = new Vitrine();
const files = vitrine.source('files', sqlSource({ dialect: 'duckdb', run }));

vitrine.registerTool('rows', { description: 'All rows of the file', annotations: { readOnlyHint: true } }, () =>
  files.table({ sql: 'select * from read_parquet($1)', params: [process.argv[2]] }),
);

serveStdio(() => vitrine.attach(new McpServer({ name: 'files', version: '1.0.0' })));
