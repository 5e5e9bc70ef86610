import { execFileSync } from 'node:child_process';
import { mkdir, rm, symlink, utimes, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Vitrine } from 'mcp-vitrine';
import { directory, file } from 'mcp-vitrine/node';
import { describe, expect, onTestFinished, test } from 'vitest';
import { connect, read, watch } from '../../test/support/connect.ts';
import { scratchFolder } from '../../test/support/scratch.ts';

async function serve(files, { prefix = 'docs://', pageSize, route, ...options } = {}) {
  const outer = await scratchFolder();
  const root = join(outer, 'root');
  for (const [path, content] of Object.entries({
    '../secret.txt': 'secret',
    '../root-twin/secret.txt': 'secret',
    ...files,
  })) {
    await mkdir(dirname(join(root, path)), { recursive: true });
    await writeFile(join(root, path), content);
  }
  const vitrine = new Vitrine({ pageSize });
  const registration = directory(vitrine, prefix, root, options);
  onTestFinished(registration.remove);
  const client = await connect(vitrine, { route });
  const names = async () => (await client.listResources()).resources.map(({ name }) => name);
  const complete = async (value) =>
    (
      await client.complete({
        ref: { type: 'ref/resource', uri: `${prefix}{+path}` },
        argument: { name: 'path', value },
      })
    ).completion.values;
  return { outer, root, vitrine, client, names, complete };
}

test.each(['docs://', 'file:///', 'app://files'])(
  'every file listed under %s reads back byte for byte',
  async (prefix) => {
    const files = {
      'README.md': '\ufeffa\r\nb',
      empty: '',
      'a b/c#d%20é?:@.txt': 'odd',
      'code.ts': 'let a;',
      'latin1.txt': Buffer.from('é', 'latin1'),
      'utf16.txt': Buffer.from('hi', 'utf16le'),
      'x.PNG': Buffer.of(0x89, 0x50),
    };
    const { client } = await serve(files, { prefix });
    const seen = {};
    for (const { uri, name, size } of (await client.listResources()).resources) {
      const [{ text, blob, mimeType }] = await read(client, uri);
      const bytes = text === undefined ? Buffer.from(blob, 'base64') : Buffer.from(text);
      expect([bytes, size]).toEqual([Buffer.from(files[name]), bytes.length]);
      seen[name] = `${text === undefined ? 'blob' : 'text'} ${mimeType}`;
    }
    expect(seen).toEqual({
      'README.md': 'text text/markdown',
      empty: 'text text/plain',
      'a b/c#d%20é?:@.txt': 'text text/plain',
      'code.ts': 'text text/typescript',
      'latin1.txt': 'blob text/plain',
      'utf16.txt': 'blob text/plain',
      'x.PNG': 'blob image/png',
    });
  },
);

describe.each(['stdio 2026', 'http 2026', 'v1 stdio'])('over %s', (route) => {
  test.each(['file://', 'file:', 'file:/', 'file:///', 'file://Files'])(
    'every file listed under %s reads as itself',
    async (prefix) => {
      const names = [
        'README.md',
        'readme.md',
        'Docs/a.md',
        'docs/a.md',
        'a.md',
        'localhost/a.md',
        'Été/a.md',
        'My Files/a.md',
      ];
      names.push('2024/a.md', '0.0.7.232/a.md', 'ｄｏｃｓ/a.md', 'C:/a.md', 'a%41/a.md', 'me@here.txt');
      const { client } = await serve(Object.fromEntries(names.map((name) => [name, name])), { prefix, route });
      const { resources } = await client.listResources();
      const texts = await Promise.all(resources.map(async ({ uri }) => (await read(client, uri))[0].text));
      expect([texts, texts.length]).toEqual([resources.map(({ name }) => name), names.length]);
    },
  );

  test('under file://, a URI that has lost its case is no other file, and the error names file:///', async () => {
    const { client } = await serve({ 'README.md': '', 'Docs/a.md': '', 'lib/a.md': '' }, { prefix: 'file://', route });
    for (const uri of [
      'file://readme.md/',
      'file://docs/a.md',
      'file://Lib/a.md',
      'file://Lib\\a.md',
      'file://../secret.txt',
    ]) {
      await expect(read(client, uri), uri).rejects.toMatchObject({
        code: -32602,
        message: expect.stringContaining('file:///'),
      });
    }
  });
});

test('nothing outside the folder, or hidden in it, is served, listed or completed', async () => {
  const { outer, root, client, names, complete } = await serve(
    { 'a/ok.txt': 'ok', '.env': 'secret', '.git/config': 'secret' },
    { prefix: 'docs://d/' },
  );
  const links = {
    out: '../secret.txt',
    up: '..',
    twin: '../root-twin/secret.txt',
    env: '.env',
    loop: 'loop',
    inside: 'a/ok.txt',
  };
  for (const [name, target] of Object.entries(links)) await symlink(target, join(root, name));
  execFileSync('mkfifo', [join(root, 'pipe')]);
  const paths = [
    '..%2Fsecret.txt',
    '%2e%2e%2fsecret.txt',
    '../secret.txt',
    'a/..%2F..%2Fsecret.txt',
    '..%5Csecret.txt',
    '..\\secret.txt',
    `${outer}/secret.txt`,
    encodeURIComponent(`${outer}/secret.txt`),
    'a/ok.txt%00',
    'out',
    'up/secret.txt',
    'twin',
    'env',
    '.env',
    '%2Egit/config',
    'loop',
    'pipe',
    'a',
    '',
    'a/ok.txt/x',
    'missing',
    'x'.repeat(300),
  ];
  for (const path of paths) {
    const uri = `docs://d/${path}`;
    await expect(read(client, uri), uri).rejects.toMatchObject({
      code: -32602,
      message: expect.not.stringContaining(root),
    });
  }
  expect((await read(client, 'docs://d/inside'))[0].text).toBe('ok');
  expect(await names()).toEqual(['a/ok.txt', 'inside']);
  expect(await Promise.all(['a', 'a/', 'o', '../', 'up/', '.', '.git/'].map(complete))).toEqual([
    ['a/'],
    ['a/ok.txt'],
    [],
    [],
    [],
    [],
    [],
  ]);
});

test('globs and dotfiles hold for reads as for lists', async () => {
  const files = { 'a.md': '', 'a.txt': '', '.b.md': '', 'deep/c.md': '', 'deep/draft.md': '', 'private/d.md': '' };
  const { client, names } = await serve(files, {
    include: '**/*.md',
    exclude: ['draft.*', 'private/'],
    dotfiles: true,
  });
  expect(await names()).toEqual(['.b.md', 'a.md', 'deep/c.md']);
  for (const path of ['a.txt', 'deep/draft.md', 'private/d.md'])
    await expect(read(client, `docs://${path}`)).rejects.toThrow('not found');
});

test('the scope of a directory inside another holds for links, lists and encoded slashes', async () => {
  const { root, vitrine, client, names, complete } = await serve({ 'a.md': '', 'private/b.md': 'secret' });
  await symlink('private/b.md', join(root, 'link.md'));
  directory(vitrine, 'docs://private/', join(root, 'private'), { scopeChallenge: () => ({ scopes: ['staff'] }) });
  await expect(read(client, 'docs://private/b.md')).rejects.toThrow('needs the scope staff');
  for (const uri of ['docs://private%2Fb.md', 'docs://link.md'])
    await expect(read(client, uri)).rejects.toThrow('not found');
  expect([await names(), await complete('private/')]).toEqual([['a.md'], []]);
});

test('the list goes on from its place when files come and go', async () => {
  const { root, client } = await serve({ 'a/1': '', 'a/2': '', 'a/3': '', 'a.b': '', c: '' }, { pageSize: 2 });
  const page = (cursor) => client.request({ method: 'resources/list', params: { cursor } });
  const first = await page();
  await rm(join(root, 'a/1'));
  const second = await page(first.nextCursor);
  const third = await page(second.nextCursor);
  expect([first, second, third].map(({ resources }) => resources.map(({ name }) => name))).toEqual([
    ['a/1', 'a/2'],
    ['a/3', 'a.b'],
    ['c'],
  ]);
});

test('watching tells subscribers of changes, and clients of new files', async () => {
  const { root, client } = await serve({ 'sub/a b.txt': '1' }, { watch: true });
  const heard = await watch(client, ['docs://sub/a%20b.txt']);
  const untilHeard = (path, what) =>
    expect
      .poll(() => writeFile(join(root, path()), String(Math.random())).then(what), { interval: 300 })
      .toBeGreaterThan(0);
  await untilHeard(
    () => 'sub/a b.txt',
    () => heard.updated.length,
  );
  await untilHeard(
    () => `new${Math.random()}`,
    () => heard.listChanged,
  );
});

test('file gives one file with its size and modified time, and a missing one is not found', async () => {
  const { root, vitrine, client } = await serve({ 'a.json': '{}' });
  const lastModified = '2020-01-02T03:04:05.000Z';
  await utimes(join(root, 'a.json'), 0, new Date(lastModified));
  expect((await client.listResources()).resources[0].annotations).toEqual({ lastModified });
  for (const name of ['a', 'gone'])
    vitrine.resource(`one://${name}`, name, '', () => file(join(root, `${name}.json`))).add();
  expect(await read(client, 'one://a')).toEqual([
    { uri: 'one://a', mimeType: 'application/json', text: '{}', _meta: { size: 2, lastModified } },
  ]);
  await expect(read(client, 'one://gone')).rejects.toMatchObject({ message: 'Resource not found: one://gone' });
  expect(() => directory(vitrine, 'x://', join(root, 'a.json'))).toThrow('is not a folder');
});
