// The preview's hold on its server, with real processes and a real browser.
import { expect, test } from 'vitest';
import { openPage } from '../../test/support/browser.ts';
import { freePort, run, start } from '../../test/support/processes.ts';
import { button, modelGets, previewing, project, WORKSHOP, wordIs } from '../../test/support/workshop.ts';

const SERVER = ['--', process.execPath, WORKSHOP];

/** A zombie has ended, though a container's first process may never reap it. */
const isRunning = async (pid) => /^\s*[^Z\s]/.test((await run('ps', ['-o', 'stat=', '-p', String(pid)])).stdout);

test('an edit is noticed, and Restart gives the new code without repeating a side effect', async () => {
  const { cwd, save } = await project();
  const { url, counts } = await previewing(['--', process.execPath, 'server.mjs'], { cwd });
  const page = await openPage();
  await page.goto(`${url}&tool=send&args={"to":"Ann"}`);
  await page.getByText('Sent apples to Ann').waitFor();

  await save('lib/word.mjs', wordIs('pears'));
  await page.getByText('word.mjs changed after the server started').waitFor();
  await button(page, 'Restart').click();
  await button(page, 'only_pears').waitFor();
  await page.getByText('This result is old').waitFor();
  expect(await page.locator('body').innerText()).toMatch(/Restarted at/);
  expect(await page.locator('body').innerText()).not.toMatch(/only_apples|changed after/);
  expect((await counts()).sent).toBe(0);

  await page.getByLabel('Call again after each restart').check();
  await button(page, 'Restart').click();
  await page.getByText('Sent pears to Ann, number 1').waitFor();
  expect(await page.getByText('This result is old').count()).toBe(0);
});

test('a busy loop is reported, and Restart ends it behind a wrapper, though it ignores SIGTERM', async () => {
  const wrapper = `require('child_process').spawn(process.execPath, [${JSON.stringify(WORKSHOP)}], { stdio: 'inherit' })`;
  const { url, counts, stop } = await previewing(['--', process.execPath, '-e', wrapper]);
  const first = await counts();
  const page = await openPage();
  await page.goto(`${url}&tool=spin`);
  await page.getByText('The server is not answering').waitFor();
  await button(page, 'Restart').click();
  await page.getByText('The server was restarted before it answered').waitFor();
  const second = await counts();
  expect([await isRunning(first.pid), await isRunning(second.pid)]).toEqual([false, true]);

  expect([await stop('SIGINT'), await isRunning(second.pid)]).toEqual([0, false]);
  await page.getByText('The preview has stopped').waitFor();
});

test('hung calls in more tabs than the browser has connections block nothing, and end with Cancel or with their tab', async () => {
  const { url, counts } = await previewing(SERVER);
  const page = await openPage();
  const tabs = [];
  for (let count = 0; count < 7; count++) {
    tabs.push(await page.context().newPage());
    await tabs.at(-1).goto(`${url}&tool=hang`);
  }
  await expect.poll(counts).toMatchObject({ hanging: 7 });
  await page.goto(`${url}&tool=send&args={"to":"Ann"}`);
  await page.getByText('Sent apples to Ann, number 1').waitFor();
  await tabs.pop().close();
  for (const tab of tabs) await button(tab, 'Cancel').click();
  await expect.poll(counts).toMatchObject({ hanging: 0, sent: 1 });
});

test('a page whose connection drops says so, connects again, and still follows the server', async () => {
  const { url, counts } = await previewing(SERVER);
  const page = await openPage();
  await page.addInitScript(() => {
    window.WebSocket = class extends WebSocket {
      send(text) {
        window.drop = () => this.close();
        super.send(text);
      }
    };
  });
  await page.goto(`${url}&tool=hang`);
  await expect.poll(counts).toMatchObject({ hanging: 1 });
  await page.evaluate(() => window.drop());
  await page.getByText('The connection to the preview was lost').waitFor();
  await expect.poll(counts).toMatchObject({ hanging: 0 });
  await button(page, 'Restart').click();
  await page.getByText('Restarted at').waitFor();
});

test('a crash between calls is shown with its stderr, as text, and stays on show after the next start', async () => {
  const { url } = await previewing(SERVER);
  const page = await openPage();
  await page.goto(`${url}&tool=crash_later`);
  expect(await page.getByRole('alert').innerText()).toMatch(/exited with code 7.*<b>out of fuel<\/b>/s);
  await button(page, 'word://now').click();
  await page.getByText('The word is apples').waitFor();
  await button(page, 'Dismiss').click();
  await expect.poll(() => page.getByRole('alert').count()).toBe(0);
});

test.each(['2025', '2026'])('%s: the lists follow the server', async (era) => {
  const { url, call } = await previewing(SERVER, { env: { ERA: era } });
  const page = await openPage();
  await page.goto(url);
  await button(page, 'word://now').waitFor();
  expect(await call('grow')).toBe('Grown');
  await button(page, 'grown').waitFor();
  await button(page, 'grown://leaf').waitFor();
});

test('an HTTP server is followed as it goes and comes back', async () => {
  const PORT = String(await freePort());
  const serve = (WORD) => start(process.execPath, [WORKSHOP], /listening/, { env: { PORT, WORD } });
  const first = await serve('apples');
  const { url, call, status } = await previewing(['--url', `http://127.0.0.1:${PORT}/mcp`]);
  const page = await openPage();
  await page.goto(`${url}&tool=look`);
  await page.frameLocator('.frame').frameLocator('iframe').getByText('Looked at apples').waitFor();
  await first.stop();
  await page.getByText('The connection to the server was lost').waitFor();
  await serve('pears');
  await expect.poll(() => modelGets(page)).toContain('Looked at pears');
  await button(page, 'Reconnect').click();
  await expect.poll(status).toMatchObject({ state: 'running', cause: 'person' });
  await call('grow');
  await button(page, 'grown://leaf').waitFor();
});
