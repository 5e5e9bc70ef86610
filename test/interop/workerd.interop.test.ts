import { readFileSync } from 'node:fs';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { call, handleOf, newClient, read, textOf } from '../support/connect.ts';
import { fixture } from '../support/files.ts';
import { start } from '../support/processes.ts';
import { scratchFolder } from '../support/scratch.ts';
import { node22 } from './support.ts';

const here = (path) => new URL(path, import.meta.url).pathname;

test.each(['2025', '2026'])('the built root entry serves a %s client from workerd', async (era) => {
  const outdir = await scratchFolder();
  // On the neutral platform, a Node built-in fails the build.
  await build({
    entryPoints: [here('worker.js')],
    alias: { 'mcp-vitrine': './dist/index.js' },
    bundle: true,
    format: 'esm',
    platform: 'neutral',
    mainFields: ['module', 'main'],
    conditions: ['workerd'],
    outdir,
  });
  const { match: url } = await start(node22(), [here('outside/serve-worker.js'), outdir], /http:\S+mcp/, {
    detached: true,
  });
  const client = newClient(era);
  await client.connect(new StreamableHTTPClientTransport(new URL(url)));
  onTestFinished(() => client.close());

  expect((await read(client, 'bytes://é'))[0].blob).toBe('w6k=');
  const handle = handleOf(await call(client, 'numbers'));
  expect(textOf(await call(client, 'vitrine_read_result', { handle, offset: 4999 }))).toContain('\n4999');
  const [filters, chart] = [[{ column: 'n', op: '<', value: 9 }], { mark: 'point', x: 'n', y: 'n' }];
  expect(textOf(await call(client, 'vitrine_show_result', { handle, filters, chart }))).toContain(
    'lowest 0, highest 8',
  );
  expect(textOf(await call(client, 'pie'))).toContain('total 5');
  for (const [name, cell] of [
    ['report.xlsx', 'Bergen'],
    ['pyarrow-v2.parquet', 'Oslo'],
    ['pandas.html', 'a & b'],
  ]) {
    expect(textOf(await call(client, 'file', { bytes: [...readFileSync(fixture(name))] }))).toContain(cell);
  }
  const [{ _meta }] = (await client.listTools()).tools;
  expect((await read(client, _meta.ui.resourceUri))[0].text).toContain('<main>');
});
