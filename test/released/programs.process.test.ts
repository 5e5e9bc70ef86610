// Programs that follow the manual of a release keep working. They are never edited.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { call, handleOf, newClient, read, textOf, watch } from '../support/connect.ts';
import { freePort, run, start } from '../support/processes.ts';
import { scratchFolder } from '../support/scratch.ts';

const program = (name) => join(import.meta.dirname, 'programs', name);

test('the library program holds', async () => {
  const ran = await run(process.execPath, [program('library.js'), await scratchFolder()]);
  expect(ran).toEqual({ code: 0, stdout: 'It all holds.\n', stderr: '' });
});

test('the typed program compiles', async () => {
  const flags = '--ignoreConfig --noEmit --strict --skipLibCheck --target es2022 --module nodenext --types node';
  const tsc = ['node_modules/typescript/bin/tsc', ...flags.split(' '), program('types.ts')];
  expect(await run(process.execPath, tsc)).toMatchObject({ code: 0, stdout: '' });
});

test.each([
  ['v2', '2026'],
  ['v1', '2025'],
])('the server answers on SDK %s to a %s client', async (sdk, era) => {
  const args = [program('server.js'), await scratchFolder(), 'ann', sdk];
  const client = newClient(era);
  await client.connect(new StdioClientTransport({ command: process.execPath, args }));
  onTestFinished(() => client.close());
  await expectResources(client, era);
  await expectTools(client);
});

test('the command takes its flags, and gives its exit codes', async () => {
  const [folder, cli] = [await scratchFolder(), 'dist/cli.js'];
  const server = ['--', process.execPath, program('server.js'), folder];
  const command = (...args) => run(process.execPath, [cli, 'call', ...args, ...server]);
  const [doubled, image, failed, unknown] = await Promise.all([
    command('double', '--args', '{"n":2}', '--json'),
    command('image', '--no-apps', '--html', join(folder, 'view.html')),
    command('failed'),
    command('unknown'),
  ]);
  expect([doubled, image, failed, unknown].map(({ code }) => code)).toEqual([0, 0, 1, 2]);
  expect(JSON.parse(doubled.stdout).structuredContent).toEqual({ n: 4 });
  expect(image.stdout).toContain('[image: image/png, 70 bytes]');
  expect(await readFile(join(folder, 'view.html'), 'utf8')).toMatch(/^<!doctype html>/);

  const port = await freePort();
  const { match } = await start(process.execPath, [cli, 'preview', '--port', port, ...server], /http:\S+(?=\n)/);
  expect([new URL(match).port, (await fetch(match)).status]).toEqual([String(port), 200]);
});

async function expectResources(client, era) {
  const { resources } = await client.listResources();
  expect(resources[0]).toEqual({
    uri: 'config://app',
    name: 'config',
    title: 'Settings',
    description: 'New',
    mimeType: 'application/json',
    annotations: { priority: 1 },
    icons: [{ src: 'data:,' }],
    _meta: { mine: 1 },
    size: 11,
  });
  expect(resources.map(({ uri }) => uri).filter((uri) => !uri.startsWith('ui:'))).toEqual([
    ...['config://app', 'x://bytes', 'x://raw', 'x://self', 'x://broken', 'x://guarded'],
    ...['shots://a%20b/1', 'code://server.js'],
  ]);
  expect(await client.readResource({ uri: 'config://app' })).toMatchObject({
    contents: [{ text: '{"on":true}' }],
    ...(era === '2026' && { ttlMs: 5_000, cacheScope: 'public' }),
  });
  expect(await read(client, 'x://bytes')).toEqual([
    { uri: 'x://bytes', mimeType: 'application/octet-stream', blob: 'AQID' },
  ]);
  expect(await read(client, 'x://raw')).toEqual([{ uri: 'x://other', text: 'r' }]);
  expect((await read(client, 'code://server.js'))[0].text).toBe((await read(client, 'x://self'))[0].text);
  expect((await read(client, 'shots://a%20b/3?layer=z'))[0].text).toBe('shots://a%20b/3?layer=z 3 z false');
  for (const [uri, error] of Object.entries({
    'shots://c/1': { code: -32602, data: { uri: 'shots://c/1' } },
    'shots://a%20b/x': { code: -32602, data: { variable: 'frame' } },
    'code://library.js': { code: -32602 },
    'x://removed': { code: -32602 },
    'x://broken': { code: -32603, message: expect.not.stringContaining('secret') },
    'x://guarded': { code: -32600 },
  })) {
    await expect(read(client, uri), uri).rejects.toMatchObject(error);
  }
  const ref = { type: 'ref/resource', uri: 'shots://{shot}/{frame}{?layer}' };
  expect((await client.complete({ ref, argument: { name: 'shot', value: 'a' } })).completion.values).toEqual(['a b']);

  const heard = await watch(client, ['config://app']);
  await call(client, 'touch');
  await expect.poll(() => [heard.updated, heard.listChanged]).toEqual([['config://app'], 1]);
}

async function expectTools(client) {
  const says = async (name, args) => textOf(await call(client, name, args));
  expect(await says('printed')).toBe('Done\nNext: Go on\nContext: {"n":1}');
  expect(await call(client, 'failed')).toMatchObject({ isError: true, content: [{ text: 'No scene\nError: ENOENT' }] });
  expect(await call(client, 'plain')).toMatchObject({ content: [{ text: 'as is' }], _meta: { mine: 1 } });
  expect((await call(client, 'double', { n: 2 })).structuredContent).toEqual({ n: 4 });
  expect((await call(client, 'image')).content[1]).toMatchObject({ type: 'image', mimeType: 'image/png' });

  const frames = await call(client, 'frames');
  expect(textOf(frames)).toMatch(/^Frames\nContext: {"scene":"Main"}\n.*5,000 rows/s);
  const handle = handleOf(frames);
  const question = {
    columns: ['Seconds', 'File'],
    filters: [{ column: 'Seconds', op: '>=', value: 99 }],
    search: 'frame4',
    sort: { column: 'File', descending: true },
    offset: 1,
    limit: 2,
  };
  expect(await says('vitrine_read_result', { handle, ...question })).toContain(
    'Seconds | File\n99 | frame4899\n99 | frame4799\n',
  );
  expect((await read(client, `vitrine://results/${handle}?offset=4999&limit=1`))[0].text).toContain('frame4999 | 99');
  expect(await says('vitrine_list_resources', { templates: true })).toContain('code://{+path}');
  expect(await says('vitrine_read_resource', { uri: 'config://app', offset: 1 })).toBe('"on":true}');
}
