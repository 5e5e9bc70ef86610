// Uses the package as a stranger would: packed, and installed outside the checkout.
import { cp, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { checkPageSize } from '../scripts/build-viewer.ts';
import { call, newClient, read, textOf } from './support/connect.ts';
import { callThrough, project, SLOW, succeed, useEveryEntry } from './support/project.ts';
import { clientOf, PLAIN } from './support/proxy.ts';
import { scratchFolder } from './support/scratch.ts';

test(
  'from a tarball, each entry works, and the README example runs and type-checks on TypeScript 5 and 7',
  SLOW,
  async () => {
    // Packing runs the build, so it is done on a copy: other tests are reading dist/.
    const copy = await scratchFolder();
    for (const name of ['dist', 'README.md', 'LICENSE']) await cp(name, join(copy, name), { recursive: true });
    await writeFile(
      join(copy, 'package.json'),
      JSON.stringify({ ...JSON.parse(await readFile('package.json')), scripts: {} }),
    );
    const tarball = join(copy, (await succeed(copy, 'npm', 'pack', '--silent')).trim());
    const folder = await project(
      tarball,
      'typescript5@npm:typescript@5',
      '@types/node@20',
      '@modelcontextprotocol/server@2.5',
    );
    expect(await callThrough(folder)).toMatch(/highest 6320 \(Teapot\).*Teapot \| 6320/s);
    expect(await succeed(folder, 'ls', 'node_modules')).not.toMatch(/^(vega|preact|chart\.js|marked)/m);
    expect(await readFile(join(folder, 'node_modules/mcp-vitrine/dist/NOTICES.md'), 'utf8')).toMatch(
      /## chart\.js.*## preact.*## vega-lite/s,
    );

    for (const era of ['2025', '2026']) {
      const client = newClient(era);
      await client.connect(new StdioClientTransport({ command: process.execPath, args: ['server.js'], cwd: folder }));
      onTestFinished(() => client.close());
      expect((await read(client, 'scene://Lamp'))[0].text).toBe('{"name":"Lamp"}');
      expect(textOf(await call(client, 'list_objects'))).toContain('Lamp | 2904');
    }

    // The README's configuration, with this server in place of its own.
    const [, configuration] = /```json\n([^`]+)```/.exec(await readFile('README.md', 'utf8'));
    const { command, args } = JSON.parse(configuration).mcpServers.files;
    const proxy = [join(folder, 'node_modules/.bin', command), ...args.slice(0, args.indexOf('--') + 1), ...PLAIN];
    const behindProxy = await clientOf(proxy, { env: { HOME: folder } });
    expect(textOf(await call(behindProxy, 'orders', { count: 1_000 }))).toContain('1,000 rows');

    await cp('test/fixtures/types.ts', join(folder, 'types.ts'));
    const flags = [
      '--noEmit',
      '--strict',
      '--target',
      'es2022',
      '--module',
      'nodenext',
      '--types',
      'node',
      'server.ts',
      'types.ts',
    ];
    for (const tsc of [
      join(folder, 'node_modules/typescript5/bin/tsc'),
      join(process.cwd(), 'node_modules/typescript/bin/tsc'),
    ]) {
      await succeed(folder, process.execPath, tsc, ...flags);
      // A server's project often has no DOM types.
      await succeed(folder, process.execPath, tsc, ...flags, '--lib', 'es2023', '--skipLibCheck');
    }
    await useEveryEntry(folder);

    // Without its optional DuckDB, the same server and the proxy work, and offer no SQL.
    const offersSql = async (command) => {
      const client = await clientOf(command, { env: { HOME: folder } });
      const { tools } = await client.listTools();
      return 'sql' in tools.find(({ name }) => name === 'vitrine_read_result').inputSchema.properties;
    };
    const commands = [[process.execPath, join(folder, 'server.js')], proxy];
    expect(await Promise.all(commands.map(offersSql))).toEqual([true, true]);
    await rm(join(folder, 'node_modules/@duckdb'), { recursive: true });
    expect(await Promise.all(commands.map(offersSql))).toEqual([false, false]);
    expect(await callThrough(folder)).toContain('Teapot | 6320');
    await succeed(folder, process.execPath, join(folder, 'node_modules/typescript5/bin/tsc'), ...flags);
  },
);

test('importing the root entry loads no Node built-in, Vega, page or command line', async () => {
  const { metafile } = await build({
    entryPoints: ['dist/index.js'],
    bundle: true,
    write: false,
    metafile: true,
    format: 'esm',
    packages: 'external',
  });
  const loaded = new Set(['dist/index.js']);
  for (const path of loaded) {
    for (const { path: next, kind } of metafile.inputs[path]?.imports ?? [])
      if (kind === 'import-statement') loaded.add(next);
  }
  expect([...loaded].filter((path) => !path.startsWith('dist/')).sort()).toEqual([
    '@modelcontextprotocol/server',
    '@std-uritemplate/std-uritemplate',
  ]);
});

test('the build refuses a viewer over 1,000,000 bytes', () => {
  expect(() => checkPageSize('é'.repeat(500_001))).toThrow('over its limit');
});
