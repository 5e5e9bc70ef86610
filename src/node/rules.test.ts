import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import fc from 'fast-check';
import { Vitrine } from 'mcp-vitrine';
import { directory } from 'mcp-vitrine/node';
import picomatch from 'picomatch';
import { expect, test } from 'vitest';
import { connect, read } from '../../test/support/connect.ts';
import { scratchFolder } from '../../test/support/scratch.ts';
import { isThorough, rounds } from '../../test/support/thorough.ts';
import { Folder } from './directory.ts';

const FILES = [
  ...[
    'a.md',
    'draft.md',
    'a.key',
    'B.KEY',
    'line\nbreak.key',
    'c.pem',
    'Notes.txt',
    'notes.log',
    're\u0301sume\u0301.txt',
  ],
  ...['private/a.md', 'private/deep/b.pem', 'sub/private/a.md', 'sub/draft.md', 'sub/c.key', '(shop)/a.txt'],
  ...['app/(admin)/a.ts', 'app/admin/a.ts', 'app/(admin)/[id]/b.js', 'app/[...slug]/a.ts', '{{name}}/a.txt'],
  'Doe, Jo/a.txt',
];
const KEYS = ['a.key', 'B.KEY', 'line\nbreak.key', 'sub/c.key'];
const PRIVATE = ['private/a.md', 'private/deep/b.pem'];
const allBut = (hidden) => FILES.filter((path) => !hidden.includes(path)).sort();

/** The folder is given through a link, and its own path has glob syntax in it. */
async function site() {
  const outer = await scratchFolder();
  const [real, root] = [join(outer, 'site (old)'), join(outer, 'current')];
  for (const path of FILES) {
    mkdirSync(dirname(join(real, path)), { recursive: true });
    writeFileSync(join(real, path), '');
  }
  symlinkSync(real, root);
  return { outer, real, root };
}

/** The files that can be read, which must be the ones that are listed. */
async function served(root, rules) {
  const vitrine = new Vitrine();
  directory(vitrine, 'x:///', root, rules);
  const client = await connect(vitrine);
  const reads = FILES.map((path) =>
    read(client, `x:///${path.split('/').map(encodeURIComponent).join('/')}`).then(
      () => [path],
      () => [],
    ),
  );
  const readable = (await Promise.all(reads)).flat().sort();
  expect((await client.listResources()).resources.map(({ name }) => name).sort()).toEqual(readable);
  return readable;
}

test.each([
  ['*.key', KEYS],
  [' *.key\r', KEYS],
  ['/**/*.key', KEYS],
  ['*.{key}', KEYS],
  ['*.{pem, key}', [...KEYS, 'c.pem', 'private/deep/b.pem']],
  ['/*.key', KEYS.slice(0, 3)],
  ['private', [...PRIVATE, 'sub/private/a.md']],
  ['Private/', [...PRIVATE, 'sub/private/a.md']],
  ['/private', PRIVATE],
  ['/private/', PRIVATE],
  ['{/private/,./c.pem}', [...PRIVATE, 'c.pem']],
  ['sub/../private//deep', ['private/deep/b.pem']],
  ['private\\deep', ['private/deep/b.pem']],
  ['private/**.pem', ['private/deep/b.pem']],
  ['app/(admin)/**', ['app/(admin)/a.ts', 'app/admin/a.ts', 'app/(admin)/[id]/b.js']],
  ['app/\\(admin\\)/*.ts', ['app/(admin)/a.ts']],
  ['app/(admin)/[id]/*.{js,ts}', ['app/(admin)/[id]/b.js']],
  ['[...slug]', ['app/[...slug]/a.ts']],
  ['{{name}}', ['{{name}}/a.txt']],
  ['résumé.txt', ['re\u0301sume\u0301.txt']],
  ['[M-O]*', ['Notes.txt']],
  ['Doe, Jo', ['Doe, Jo/a.txt']],
  ['Doe, Jo/*.txt', ['Doe, Jo/a.txt']],
  ['*[,] jo', ['Doe, Jo/a.txt']],
  ['@(c.pem|a.key)', ['c.pem', 'a.key']],
  ['*/private', ['sub/private/a.md']],
])('%j hides what it means and no more, in exclude and after ! in include', async (glob, hidden) => {
  const { root } = await site();
  expect(await served(root, { exclude: glob })).toEqual(allBut(hidden));
  // To picomatch, a name with a line break never fits a negation.
  expect(await served(root, { include: `!${glob}` })).toEqual(allBut([...hidden, 'line\nbreak.key']));
});

test('a path to hide may be absolute, or start at the working directory', async () => {
  const { outer, real, root } = await site();
  symlinkSync(real, join(outer, 'other'));
  for (const start of [
    root,
    real,
    join(outer, 'other'),
    join(outer, '*'),
    relative('', root),
    `./${relative('', real)}`,
  ]) {
    expect(await served(root, { exclude: `${start}/private` }), start).toEqual(allBut(PRIVATE));
  }
  expect(await served(root, { exclude: `${outer}/**/*.key` })).toEqual(allBut(KEYS));
  expect(await served(root, { exclude: `/${outer.split('/')[1]}/**` })).toEqual(allBut([]));
});

test.each([
  [['*.md', '!draft.md'], ['a.md']],
  [
    ['!draft.md', '**/*.md', '!/private'],
    ['a.md', 'sub/private/a.md'],
  ],
  [['!*.key', '!private'], allBut([...KEYS, ...PRIVATE, 'sub/private/a.md'])],
  [['*.KEY'], ['B.KEY']],
  [['!(*.*|app|sub)/*.md'], ['private/a.md']],
  [
    ['c.pem', './!(sub)/*.md'],
    ['c.pem', 'private/a.md'],
  ],
  [['app/\\(admin\\)/*'], ['app/(admin)/a.ts']],
  [
    ['app/!(admin|*slug*)/*.ts', '*.(pem|log)'],
    ['app/(admin)/a.ts', 'c.pem', 'notes.log'],
  ],
  [[], []],
])('include %j serves what it means', async (include, expected) => {
  expect(await served((await site()).root, { include })).toEqual(expected);
});

test.each([
  [{ exclude: '[!a]*' }, 'write [^a]'],
  [{ exclude: '*.key, *.pem' }, 'as an array'],
  [{ include: ['**', '!*.{key,pem'] }, 'not closed'],
  [{ exclude: '~/site/private' }, 'nothing is expanded'],
  [{ exclude: '$HOME/site/private' }, 'nothing is expanded'],
  [{ exclude: 'docs://private' }, 'it is a URI'],
  [{ exclude: '*.key\nprivate/\n' }, 'as an array'],
  [{ exclude: '*.key *.pem' }, 'as an array'],
  [{ exclude: 'private *.key' }, 'as an array'],
  [{ exclude: '["private","*.key"]' }, 'as an array'],
  ...['secrets,private', 'private, sub', 'private;sub', 'private/**,sub/**', 'private sub', 'private/ sub/**'].map(
    (exclude) => [{ exclude }, 'as an array'],
  ),
  [{ exclude: ['a.md', '*.{key,pem},sub,*.{log,txt}'] }, 'as an array'],
  [{ include: '!private,sub' }, 'as an array'],
  [{ exclude: '../private' }, 'leads out of the folder'],
  [{ exclude: [/key/] }, 'exclude takes globs, not a RegExp'],
  [{ include: ['*.md', undefined] }, 'include takes globs, not undefined'],
  [{ include: 'app/(admin)/**' }, 'as \\(admin\\)'],
  [{ include: 'app/[...slug]/**' }, 'or \\[...slug\\]'],
  [{ include: '!(shop)/**' }, 'hides nothing'],
  [{ include: ['app/**', '!(admin)/**'] }, 'hides nothing'],
  [{ include: ['*.md', '!(draft.md)'] }, 'hides nothing'],
])('%j is refused at start-up', async (rules, advice) => {
  const { root } = await site();
  expect(() => directory(new Vitrine(), 'x:///', root, rules)).toThrow(advice);
});

test('no rules serve a file that picomatch, given them as written, would not', async () => {
  const { root } = await site();
  const piece = fc.constantFrom(
    ...'! ! * ** / / ./ ( ) [a-z] { } , \\ ? a .md .key private draft app admin B sub'.split(' '),
  );
  const globs = fc.array(fc.string({ unit: piece, minLength: 1, maxLength: 5 }), { maxLength: 3 });
  const matcher = (all) =>
    picomatch(
      all.map((glob) => glob.replace(/\/$/, '/**')),
      { dot: true },
    );
  let compared = 0;
  fc.assert(
    fc.property(fc.option(globs, { nil: undefined }), globs, (include, exclude) => {
      let folder: Folder;
      try {
        folder = new Folder(root, { include, exclude });
      } catch (error) {
        return void expect(error.message).toMatch(/^Invalid glob|takes globs/);
      }
      const [included, excluded] = [include ? matcher(include) : () => true, matcher(exclude)];
      const hidden = (name, index, names) => excluded(name) || excluded(names.slice(0, index + 1).join('/'));
      const now = FILES.filter((path) => folder.serves(path));
      compared += now.length;
      expect(now.filter((path) => !included(path) || path.split('/').some(hidden))).toEqual([]);
    }),
    { seed: 1, numRuns: rounds(2_000) },
  );
  expect(compared).toBeGreaterThan(isThorough ? 5_000 : 500);
});
