import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { json, RichContent, Vitrine } from 'mcp-vitrine';
import { duckdbEngine } from 'mcp-vitrine/duckdb';

const vitrine = new Vitrine({ sql: duckdbEngine() });
const objects = [
  { name: 'Lamp', faces: 2904 },
  { name: 'Teapot', faces: 6320 },
];

vitrine.template('scene://{name}', 'object', 'One object', ({ vars }) => json({ name: vars.get('name') })).add();

vitrine.registerTool('list_objects', { description: 'Objects in the scene' }, () => {
  const encoding = { y: { field: 'name' }, x: { field: 'faces' } };
  const chart = RichContent.chart({ data: { values: objects }, mark: 'bar', encoding });
  return RichContent.dashboard([chart, RichContent.table(objects)], { columns: 1 });
});

serveStdio(() => vitrine.attach(new McpServer({ name: 'studio', version: '1.0.0' })));
