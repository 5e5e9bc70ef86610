import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { DuckDBInstance } from '@duckdb/node-api';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { call, newClient, textOf } from '../../test/support/connect.ts';
import { scratchFolder } from '../../test/support/scratch.ts';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const args = [here('../../node_modules/tsx/dist/cli.mjs'), here('server.ts')];

test('it serves the samples when started as a host would, from another folder', async () => {
  const client = newClient('stdio 2025');
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd: await scratchFolder() }));
  onTestFinished(() => client.close());
  const listed = textOf(await call(client, 'list_tables', {}));
  expect(listed.match(/^\w+/gm)).toEqual(['airports', 'flights_3m', 'seattle_weather', 'unemployment', 'zipcodes']);
  expect(listed).toContain('zip_code VARCHAR');
  expect(textOf(await call(client, 'show_table', { name: 'flights_3m' }))).toContain('3,000,000 rows');

  const sql = (flights, airports) => `
    select state, count(*) as flights, sum(delay) as delay from ${flights} join ${airports} on origin = iata
    group by state order by flights desc limit 3`;
  const data = (file) => `'${here(`../../node_modules/vega-datasets/data/${file}`)}'`;
  const direct = await (await DuckDBInstance.create()).connect();
  const expected = (await direct.runAndReadAll(sql(data('flights-3m.parquet'), data('airports.csv')))).getRowsJS();
  const answer = textOf(await call(client, 'query', { sql: sql('flights_3m', 'airports') }));
  expect(answer).toMatch(new RegExp(expected.flat().join('\\W+')));
});

test.each(['no-such-folder', here('server.ts'), '', 'mysql://ann:hunter2@127.0.0.1/db'])(
  'it does not start on "%s"',
  (target) => {
    const { status, stderr } = spawnSync(process.execPath, [...args, target], { encoding: 'utf8' });
    expect(status).toBe(2);
    expect(stderr).toMatch(/^Name a folder or a postgres:\/\/ URL\./);
    expect(stderr).not.toContain('hunter2');
  },
);

test.each([
  ['--locale', 'German', 'locale'],
  ['--encoding', 'ansi-ish', 'the encoding "ansi-ish" is unknown'],
])('it does not start with %s %s', async (option, value, cause) => {
  const { status, stderr } = spawnSync(process.execPath, [...args, await scratchFolder(), option, value]);
  expect([status, String(stderr)]).toEqual([2, expect.stringContaining(cause)]);
});
