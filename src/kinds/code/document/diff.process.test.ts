// Git is the judge of what a diff says.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { gridOf, many, rootOf, summarize } from '../../../../test/support/content.ts';
import { scratchFolder } from '../../../../test/support/scratch.ts';

const numbered = (word) => many(40, (index) => `${word} ${index}\n`).join('');
const BEFORE = {
  'query.sql': `-- a/comment\n${numbered('select')}-- \n--\n`,
  'old name.txt': numbered('moved'),
  'same.txt': numbered('same'),
  'gone.txt': 'one\n\ntwo\n',
  'no-newline.txt': 'a\nb',
  'crlf.txt': 'a\r\nb\r\n',
  'picture.bin': '\0\x01',
  'b/nested.patch': '--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b\n',
};
const AFTER = {
  'query.sql': `++ b/comment\n${numbered('select').replace('select 20', 'update 20')}`,
  'new name.txt': numbered('moved').replace('moved 3\n', ''),
  'moved/same.txt': numbered('same'),
  'no-newline.txt': 'a\nc',
  'crlf.txt': 'a\r\nc\r\n',
  'picture.bin': '\0\x02',
  'b/nested.patch': 'diff --git a/y b/y\n--- a/y\n+++ b/y\n@@ -1 +1 @@\n-a\n',
  'café "menu".txt': 'new\n',
  'empty file': '',
};

function write(folder, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

async function repository() {
  const cwd = await scratchFolder();
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@a.test', ...args], { cwd, env, encoding: 'utf8' });
  git('init', '-qb', 'main');
  for (const files of [BEFORE, AFTER]) {
    for (const path of Object.keys(BEFORE)) rmSync(join(cwd, path), { force: true });
    write(cwd, files);
    git('add', '-A');
    git('commit', '-qm', 'Change things\n\n- a list\n+ in the message');
  }
  return { cwd, git };
}

const diffOf = (text) => RichContent.code(text, { language: 'diff' });
const filesIn = async (text) =>
  [...(await summarize(diffOf(text), 1_500)).matchAll(/^(.*) \(.*at line \d+\)$/gm)].map(([, file]) => file);

test.each([
  'diff HEAD~',
  'diff HEAD~ -U0',
  'diff HEAD~ --color',
  'diff HEAD~ --binary',
  'diff HEAD~ --no-prefix',
  'show --stat -p',
  'format-patch -1 --stdout',
])('git %s has the files and counts of --numstat', async (command) => {
  const { git } = await repository();
  const stats = git('diff', 'HEAD~', '--numstat', '-z').matchAll(/([\d-]+)\t([\d-]+)\t(?:\0[^\0]+\0)?([^\0]+)\0/g);
  const expected = [...stats].map(([, added, removed, path]) =>
    added === '-' ? `${path}: binary` : `${path}: +${added} -${removed}`,
  );
  expect(expected).toHaveLength(10);
  expect(await filesIn(git(...command.split(' ')))).toEqual(expected);
});

test('each numbered line is that line of the old or the new file', async () => {
  const { cwd, git } = await repository();
  const diff = diffOf(git('diff', 'HEAD~', '--no-renames'));
  const rows = (await gridOf(diff)).rows.filter(([, , , before, after]) => before || after);
  expect(rows.length).toBeGreaterThan(100);
  for (const [, file, , before, after, text] of rows) {
    if (before) expect(BEFORE[file].replaceAll('\r', '␍').split('\n')[before - 1]).toBe(text.slice(1));
    if (after)
      expect(readFileSync(join(cwd, file), 'utf8').replaceAll('\r', '␍').split('\n')[after - 1]).toBe(text.slice(1));
  }
});

test('the summary says what became of each file', async () => {
  const summary = await summarize(diffOf((await repository()).git('diff', 'HEAD~')), 1_500);
  for (const words of ['Diff: 10 files', 'gone.txt: +0 -3 (deleted', '(renamed from old name.txt', 'file: +0 -0 (new'])
    expect(summary).toContain(words);
});

test('diff -u', async () => {
  const cwd = await scratchFolder();
  write(join(cwd, 'old'), BEFORE);
  write(join(cwd, 'new'), AFTER);
  const { stdout } = spawnSync('diff', ['-ru', 'old', 'new'], {
    cwd,
    encoding: 'utf8',
    env: { PATH: process.env.PATH },
  });
  expect(await filesIn(stdout)).toEqual([
    'new/b/nested.patch: +3 -3',
    'new/crlf.txt: +1 -1',
    'new/no-newline.txt: +1 -1',
    'new/picture.bin: binary',
    'new/query.sql: +2 -4',
  ]);
});

test.each([
  ['no header', 'keep\n-a\n+b\n+c', '(no name): +2 -1'],
  ['no numbers', '--- a/x\n+++ b/x\n@@ ... @@\n-a\n\n+b', 'x: +1 -1'],
  ['a hunk longer than it says', '--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b\n+c', 'x: +2 -1'],
  ['a merge', 'diff --cc x\n--- a/x\n+++ b/x\n@@@ -1,1 -1,1 +1,1 @@@\n- a\n -b\n++c', 'x: +1 -2'],
])('a diff with %s is still counted', async (_, text, file) => {
  expect(await filesIn(text)).toEqual([file]);
});

test.each([
  ['@@ -1 +1 @@\n-a\r\n+a\n', ['-a␍', '+a']],
  ['@@ -1 +1 @@\n-a\n+a\x1b[41m\r\x1b[m\n', ['-a', '+a␍']],
  ['@@ -1 +1 @@\r\n-a\r\r\n+a\r\n', ['-a␍', '+a']],
])('a change of line ending shows in %j', async (text, lines) => {
  expect((await gridOf(diffOf(text))).rows.slice(1).map((row) => row.at(-1))).toEqual(lines);
});

test.each(['--word-diff', '--word-diff=porcelain', '--color-words', '--stat'])(
  'git diff %s has no counts',
  async (option) => {
    const summary = await summarize(diffOf((await repository()).git('diff', 'HEAD~', option, ':!b')), 1_500);
    expect(summary).toMatch(/^Diff: (9 files, )?line counts unknown/);
    expect(summary).not.toMatch(/: \+(?!0 -0 )\d+ -\d/);
  },
);

test('a list in a word diff is not removed lines', async () => {
  const { rows } = await gridOf(diffOf('@@ -1,2 +1,2 @@\n- one\n- [-two-]{+three+}\n'));
  expect(rows.map(([, , change]) => change)).toEqual(['hunk', 'note', 'note']);
});

test('the view is told where each file starts, even one that is only a header', async () => {
  const rows = await rootOf(diffOf((await repository()).git('diff', 'HEAD~'))).page({ offset: 0 });
  expect(rows.filter(({ opens }) => opens).map(({ text }) => text.slice(0, 10))).toEqual(many(10, () => 'diff --git'));
});
