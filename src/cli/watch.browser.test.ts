import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openPage } from '../../test/support/browser.ts';
import { button, IMPORT_WORKSHOP, modelGets, previewing, project, wordIs } from '../../test/support/workshop.ts';

const SERVER = ['--', process.execPath, 'server.mjs'];

test('a save restarts the server, a broken one shows why, and a read-only tool runs again', async () => {
  const { cwd, save } = await project({ 'lib/word.mjs': 'export const = ;' });
  const { url } = await previewing(['--watch', ...SERVER], { cwd });
  const page = await openPage();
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
  [['--ignore', '*.html'], 'computed.mjs'],
  [['.', '--ignore', '*.html', '--ignore', 'state.json', '--ignore', './store/'], 'notes/readme.txt'],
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

test('a server that writes a watched file is restarted five times, then the file is named, and edits still count', async () => {
  const { cwd, save } = await project({
    'seen.yaml': '',
    'server.mjs': `${IMPORT_WORKSHOP}import { writeFileSync } from 'node:fs';
      import { word } from './lib/word.mjs';
      writeFileSync('seen.yaml', String(process.pid));
      serve(word);`,
  });
  const { url, call, status, child } = await previewing(['--watch', ...SERVER], { cwd });
  let printed = '';
  child.stderr.on('data', (text) => (printed += text));
  const page = await openPage();
  await page.goto(url);
  await page.getByText('seen.yaml keeps changing').waitFor();
  expect([status().generation, printed]).toEqual([5, expect.stringContaining('seen.yaml keeps changing')]);

  await save('lib/word.mjs', wordIs('pears'));
  await expect.poll(status).toMatchObject({ state: 'running', generation: 6, stale: ['seen.yaml'] });
  expect(await call('only_pears')).toBe('pears');
});

test('every save of a data file restarts the server, though a call has just run', async () => {
  const { cwd, save } = await project({ 'data/assets.csv': '0' });
  const { call, status } = await previewing(['--watch', ...SERVER], { cwd });
  for (const generation of [1, 2]) {
    await call('look');
    await save('data/assets.csv', String(generation));
    await expect.poll(status).toMatchObject({ state: 'running', generation, stale: [] });
  }
});

test('a restart names its file, and mentions --ignore only for one that is not code', async () => {
  const { cwd, save } = await project({});
  const { url, child } = await previewing(['--watch', ...SERVER], { cwd });
  let printed = '';
  child.stderr.on('data', (text) => (printed += text));
  const page = await openPage();
  await page.goto(url);
  const hint = 'If the server writes out.csv itself, use --ignore to stop these restarts.';
  await save('out.csv', 'a');
  await page.getByText(hint).waitFor();
  await save('more.mjs', '');
  await page.getByText('since more.mjs changed').waitFor();
  expect(await page.getByText('--ignore').count()).toBe(0);
  expect(printed.match(/Restarting.*/g)).toEqual([
    `Restarting, since out.csv changed. ${hint}`,
    'Restarting, since more.mjs changed.',
  ]);
});

test('output that a build deletes and makes again is still watched', async () => {
  const code = (word) => `${IMPORT_WORKSHOP}serve('${word}');`;
  const { cwd, save } = await project({ 'dist/server.mjs': code('apples'), 'data/a.txt': '' });
  const { call, status } = await previewing(['--watch', 'data', '--', process.execPath, 'dist/server.mjs'], { cwd });
  await rm(join(cwd, 'dist'), { recursive: true });
  await expect.poll(status).toMatchObject({ state: 'stopped' });
  await save('dist/server.mjs', code('pears'));
  await expect.poll(status).toMatchObject({ state: 'running', cause: 'edit' });
  expect(await call('only_pears')).toBe('pears');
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
