import { realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openPage } from '../../../test/support/browser.ts';
import { button, IMPORT_WORKSHOP, modelGets, previewing, project, wordIs } from '../../../test/support/workshop.ts';
import { Activity } from './activity.ts';
import { isWorthWatching } from './file-kinds.ts';
import { Judge } from './judge.ts';
import { withImports } from './source-files.ts';

const SERVER = ['--', process.execPath, 'server.mjs'];

test('a save restarts the server, a broken one shows why, and a read-only tool runs again', async () => {
  const { cwd, save } = await project({ 'lib/word.mjs': 'export const = ;' });
  const { url } = await previewing(['--watch', ...SERVER], { cwd });
  const page = await openPage({ tolerate: /502/ });
  await page.goto(`${url}&tool=look`);
  expect(await page.getByRole('alert').innerText()).toMatch(/did not start.*SyntaxError/s);
  await save('lib/word.mjs', wordIs('pears'));
  await page.frameLocator('.frame').frameLocator('iframe').getByText('Looked at pears').waitFor();

  await save('lib/word.mjs', "export { word } from './unwritten.mjs';");
  await expect
    .poll(() => page.getByRole('alert').allInnerTexts())
    .toEqual([expect.stringContaining('ERR_MODULE_NOT_FOUND')]);
  await page.getByText('This result is old').waitFor();
  await save('lib/unwritten.mjs', wordIs('plums'));
  await expect.poll(() => modelGets(page)).toContain('Looked at plums');
  await button(page, 'only_plums').waitFor();
  expect(await page.getByRole('alert').count()).toBe(0);
  expect(await page.locator('header').innerText()).toMatch(/Restarted at .*unwritten\.mjs changed/);
});

test.each([
  [[], 'computed.mjs'],
  [['.'], 'notes/readme.txt'],
])('--watch %j minds %s, and not what the server, an editor or a tool writes', async (paths, minded) => {
  const { cwd, save } = await project({
    'server.mjs': `${IMPORT_WORKSHOP}scribble();\nserve('apples');`,
    [minded]: '',
  });
  const { call, status } = await previewing(['--watch', ...paths, ...SERVER], { cwd });
  // Each edit comes after the rest, so a restart for any of those would be counted by then.
  for (const generation of [1, 2]) {
    expect(await call('scribble')).toBe('Scribbled apples');
    for (const name of ['node_modules/a/index.js', '.git/hook.js', '.server.mjs.swp', 'server.mjs~', '.#server.mjs'])
      await save(name, String(generation));
    await save('server.mjs', `${IMPORT_WORKSHOP}scribble();\nserve('apples');`);
    await save(minded, `// ${generation}`);
    await expect.poll(status).toMatchObject({ state: 'running', generation, edited: [join(minded)], stale: [] });
  }
});

test("every save of a data file restarts the server while a view refreshes, and its store's files never do", async () => {
  const { cwd, save } = await project({ 'data/assets.csv': '0' });
  const { post, status } = await previewing(['--watch', ...SERVER], { cwd });
  const params = { name: 'look', arguments: {}, _meta: { 'mcp-vitrine/refresh': { view: 'v' } } };
  for (const generation of [1, 2, 3, 4]) {
    // Saves that closely follow a start, or always by the same time, are taken for the server's own.
    await sleep(2_000 + 700 * (generation % 2));
    await post('/api', { method: 'tools/call', params });
    await save('data/assets.csv', String(generation));
    await expect.poll(status).toMatchObject({ state: 'running', generation, stale: [] });
  }
  expect(isWorthWatching(`results/${'0'.repeat(32)}.vitrine.json`, true)).toBe(false);
});

test('a new file late in a slow call is output, and Restart takes back a guess', () => {
  const activity = new Activity();
  const judge = new Judge(activity);
  const verdictOn = (path, afterMs, isNew) =>
    judge.verdictOn({ path, time: Date.now() + afterMs, isNew, isSource: false });
  const end = activity.begin('call');
  expect([verdictOn('out/1.csv', 9_000, true), verdictOn('tool.py', 9_000, true)]).toEqual(['output', 'edit']);
  end();
  expect([5_000, 5_500, 6_000, 6_500].map((ms) => verdictOn('a.yaml', ms, false)).at(-1)).toBe('doubtful');
  judge.forget();
  expect(verdictOn('a.yaml', 7_000, false)).toBe('edit');
});

test('a command that cleans and builds is not restarted by its own build', async () => {
  const { cwd, save } = await project({
    'made/word.mjs': wordIs('apples'),
    'server.mjs': `${IMPORT_WORKSHOP}import { cpSync, rmSync } from 'node:fs';
      rmSync('made/word.mjs');
      await new Promise((resolve) => setTimeout(resolve, 500));
      cpSync('lib/word.mjs', 'made/word.mjs');
      serve((await import('./made/word.mjs')).word);`,
  });
  const { call, status } = await previewing(['--watch', ...SERVER], { cwd });
  await save('lib/word.mjs', wordIs('pears'));
  // The second restart is for output that really differs.
  await expect.poll(status).toMatchObject({ state: 'running', generation: 2, stale: [] });
  expect(await call('only_pears')).toBe('pears');
});

test.each([
  ['new code soon after each start', 50, (count) => ({ path: `made/${count}.js`, isNew: true })],
  ['a file twice a second', 500, () => ({ path: 'state.yaml', isNew: false })],
  ['a file every five seconds', 5_000, () => ({ path: 'state.yaml', isNew: false })],
])('a server that writes %s is restarted only twice, and edits still count', (_, everyMs, written) => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const activity = new Activity();
  const judge = new Judge(activity);
  const restart = () => {
    const end = activity.begin('start');
    vi.advanceTimersByTime(300);
    end();
  };
  const verdictOn = (change) => judge.verdictOn({ ...change, time: Date.now(), isSource: false });
  restart();
  let restarts = 0;
  for (let count = 0; count < 100; count++) {
    vi.advanceTimersByTime(everyMs);
    if (verdictOn(written(count)) !== 'edit') continue;
    restarts++;
    restart();
  }
  expect([restarts, verdictOn({ path: 'tools.rb', isNew: false })]).toEqual([2, 'edit']);
});

test.each([
  {
    'app/main.ts': "import { a } from './a.js';\nimport '../shared';\nimport x from 'pkg';",
    'app/a.ts': "const é = require('./données.json');\nawait import('./main.ts');",
    'app/données.json': '{}',
    'shared/index.tsx': '',
  },
  {
    'app/main.py': 'import os, tools.maps as maps\nfrom tools import (\n  charts,\n)',
    'app/tools/__init__.py': '',
    'app/tools/maps.py': 'from . import near\nfrom ..far import thing',
    'app/tools/charts.py': '',
    'app/tools/near.py': '',
    'app/far.py': '',
  },
])('imports are followed (%#)', async (files) => {
  const cwd = realpathSync((await project(files)).cwd);
  const found = withImports([join(cwd, Object.keys(files)[0])]);
  expect([...found].map((path) => relative(cwd, path)).sort()).toEqual(
    Object.keys(files)
      .map((path) => join(path))
      .sort(),
  );
});
