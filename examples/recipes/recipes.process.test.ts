import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { call, handleOf, newClient, textOf } from '../../test/support/connect.ts';
import { run } from '../../test/support/processes.ts';

async function serve(name, ...rest) {
  const client = newClient('2026');
  const args = ['--import', 'tsx', `examples/recipes/${name}.ts`, ...rest];
  await client.connect(new StdioClientTransport({ command: process.execPath, args }));
  onTestFinished(() => client.close());
  return client;
}

test('a database', async () => {
  const client = await serve('database', 'node_modules/vega-datasets/data/flights-3m.parquet');
  const question = { handle: handleOf(await call(client, 'rows')), aggregate: [{ op: 'count' }] };
  expect(textOf(await call(client, 'vitrine_read_result', question))).toContain('\n3000000');
});

test('an existing server', async () => {
  const client = await serve('existing');
  const result = await call(client, 'orders');
  expect([result.content[0].text, textOf(await call(client, 'ping'))]).toEqual(['id,total\n1,12.50\n2,80', 'pong']);
  const question = { handle: handleOf(result), aggregate: [{ op: 'sum', column: 'total' }] };
  expect(textOf(await call(client, 'vitrine_read_result', question))).toContain('\n92.5');
});

test('a live view', async () => {
  const client = await serve('live');
  const progress = async () => (await call(client, 'progress'))._meta['mcp-vitrine/scene'].root;
  expect((await progress()).refresh).toEqual({ tool: 'progress', on: 'render://progress' });
  await expect.poll(async () => (await progress()).view.items[0].value).toBeGreaterThan(0);
});

test('testing', async () => {
  const args = ['--import', 'tsx', '--test', '--test-reporter=tap', 'examples/recipes/shop-test.ts'];
  expect((await run(process.execPath, args)).stdout).toContain('# pass 3\n# fail 0');
});
