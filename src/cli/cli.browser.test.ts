// Runs the built command on the built demo, as real processes.
import { readFile } from 'node:fs/promises';
import { request } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { openPage } from '../../test/support/browser.ts';
import { freePort, run, start } from '../../test/support/processes.ts';
import { scratchFolder } from '../../test/support/scratch.ts';

const DEMO = ['--', process.execPath, 'examples/demo/dist/server.js'];
const cli = (...args) => run(process.execPath, ['dist/cli.js', ...args]);
const preview = (...args) => start(process.execPath, ['dist/cli.js', 'preview', ...args], /http:\S+token=\S+(?=\n)/);
const viewIn = (page) => page.frameLocator('.frame').frameLocator('iframe');

describe('call', () => {
  test('prints what the model gets, or the whole result', async () => {
    const { code, stdout } = await cli('call', 'seattle_weather', '--args', '{"year":2013}', ...DEMO);
    expect([code, stdout]).toEqual([0, expect.stringMatching(/^Seattle weather in 2013\n.*Table: 365 rows/s)]);
    expect(JSON.parse((await cli('call', 'flights', '--json', ...DEMO)).stdout).content[0].text).toContain(
      '200,000 rows',
    );
    expect((await cli('call', 'flight_dashboard', ...DEMO)).stdout).toMatch(/are linked.*Table: 20,000 rows/s);
    expect((await cli('call', 'show_kind', '--args', '{"kind":"image"}', '--no-apps', ...DEMO)).stdout).toMatch(
      /\[image: image\/png, \d+ bytes\]/,
    );
  });

  test('leaves the server in the session of its terminal, where ssh may ask for a password', async () => {
    const session = (await readFile('/proc/self/stat', 'utf8').catch(() => '')).split(') ').at(-1).split(' ')[3];
    const command = ['sh', '-c', 'cat /proc/self/stat >&2; exec "$@"', 'sh', ...DEMO.slice(1)];
    const { code, stderr } = await cli('call', 'add_job', '--', ...command);
    expect(code).toBe(0);
    if (session) expect(stderr.split(') ').at(-1).split(' ')[3]).toBe(session);
  });

  test.each([
    [['call', 'seattle_weather', '--args', '{"year":1}', ...DEMO], 1, 'year'],
    [['call', 'nope', ...DEMO], 2, 'Its tools are: seattle_weather'],
    [['call', 'a', '--args', '{year:1}', ...DEMO], 2, 'It is not JSON'],
    [['call', 'a'], 2, 'Name the server'],
    [['preview', '--url', 'localhost:3000'], 2, 'starts with http://'],
    [['preview', '--watch', '--url', 'http://127.0.0.1:3000'], 2, '--watch needs a command'],
    [['preview', '--watch', 'no-such-folder', ...DEMO], 2, '"no-such-folder", which is no file or folder'],
    [['preview', '--watch', '--', 'no-such-command'], 3, '"no-such-command" was not found'],
    [['call', 'a', '--', 'no-such-command'], 3, '"no-such-command" was not found'],
    [
      ['preview', '--', process.execPath, '-e', 'console.error("no " + "licence key"); process.exit(1)'],
      3,
      'no licence key',
    ],
    [['call', '--help'], 0, 'Exit codes:'],
    [['preview', '--help'], 0, 'mcp-vitrine preview -- node server.js'],
  ])('%j exits with %i', async (args, code, words) => {
    const ran = await cli(...args);
    expect([ran.code, ran.stdout + ran.stderr]).toEqual([code, expect.stringContaining(words)]);
  });

  test('a server that is not listening is named', async () => {
    const url = `http://127.0.0.1:${await freePort()}/mcp`;
    expect(await cli('call', 'a', '--url', url)).toMatchObject({
      code: 3,
      stderr: expect.stringContaining(`Could not connect to ${new URL(url).origin}: `),
    });
  });

  test('--html saves a page that sorts all 200,000 rows with no server', async () => {
    const path = join(await scratchFolder(), 'view.html');
    expect((await cli('call', 'flights', '--html', path, ...DEMO)).code).toBe(0);
    const page = await openPage({ offline: true });
    await page.goto(pathToFileURL(path).href);
    const view = page.frameLocator('.frame');
    await view.getByRole('columnheader', { name: 'Delay' }).click();
    await page.keyboard.press('Enter');
    await expect.poll(() => view.getByRole('gridcell').nth(2).innerText()).toBe('1444');
  });

  test('--html saves a live view as it stands', async () => {
    const path = join(await scratchFolder(), 'view.html');
    await cli('call', 'jobs', '--html', path, ...DEMO);
    const page = await openPage({ offline: true });
    await page.goto(pathToFileURL(path).href);
    const text = () => page.frameLocator('.frame').locator('main').innerText();
    await expect.poll(text).toContain('Harbour');
    expect(await text()).not.toMatch(/Refresh|Pause|Retrying/);
  });

  test('--html saves the first page of a table in a database, says so, and has no SQL', async () => {
    const path = join(await scratchFolder(), 'view.html');
    const server = ['--', process.execPath, 'node_modules/tsx/dist/cli.mjs', 'examples/sql/server.ts'];
    const { code, stderr } = await cli(
      'call',
      'show_table',
      '--args',
      '{"name":"flights_3m"}',
      '--html',
      path,
      ...server,
    );
    expect([code, stderr]).toEqual([
      0,
      expect.stringContaining('holds only its first page. Its rows stay in a database'),
    ]);
    expect(await readFile(path, 'utf8')).not.toMatch(/from \S*flights_3m/i);
    const page = await openPage({ offline: true });
    await page.goto(pathToFileURL(path).href);
    await expect
      .poll(() => page.frameLocator('.frame').locator('main').innerText())
      .toContain('this saved page has only the first');
  });
});

describe('preview', () => {
  test('runs tools beside what the model gets, and reads resources and templates', async () => {
    const { match: url, stop } = await preview(...DEMO);
    const page = await openPage();
    await page.goto(url);
    await page.getByLabel('Arguments').fill('{"year": 2014}');
    await page.getByRole('button', { name: 'Run' }).click();
    await viewIn(page).getByText('2014-01-01').waitFor();
    const text = await page.locator('.model .output').textContent();
    expect([text.slice(0, 23), await page.locator('.size').innerText()]).toEqual([
      'Seattle weather in 2014',
      `${text.length.toLocaleString('en')} characters`,
    ]);

    await page.getByRole('button', { name: 'penguins://all' }).click();
    await page.getByText('"Adelie"').waitFor();
    await page.getByRole('button', { name: 'weather://seattle/{date}' }).click();
    await page.getByLabel('date').fill('2012-01-02');
    await page.keyboard.press('Enter');
    await page.getByText('"precipitation":10.9').waitFor();
    expect(await stop('SIGINT')).toBe(0);
  });

  test('previews an HTTP server, with headers', async () => {
    const { match: server } = await start(
      process.execPath,
      ['--import', 'tsx', 'examples/http/server.ts'],
      /http:\S+mcp/,
      { env: { PORT: '0', TOKENS: 't=ann' } },
    );
    expect((await cli('preview', '--url', server)).code).toBe(3);
    const { match: url } = await preview('--url', server, '--header', 'Authorization: Bearer t');
    const page = await openPage();
    await page.goto(`${url}&tool=squares&args={"count":9000}&host=no-meta`);
    await expect.poll(() => viewIn(page).getByRole('status').allInnerTexts()).toEqual(['9,000 rows']);
  });

  test('it needs its token, its own Host and its own Origin', async () => {
    const url = new URL((await preview(...DEMO)).match);
    const status = (path, headers) =>
      new Promise((resolve) =>
        request(new URL(path, url), { headers }, (reply) => resolve(reply.resume().statusCode))
          .on('upgrade', (reply, socket) => resolve(socket.destroy() && reply.statusCode))
          .end(),
      );
    const upgrade = {
      connection: 'upgrade',
      upgrade: 'websocket',
      'sec-websocket-version': '13',
      'sec-websocket-key': `${'A'.repeat(22)}==`,
    };
    const api = `/api${url.search}`;
    const tries = [
      [200, url.search, {}],
      [401, '/', {}],
      [403, url.search, { host: `rebound.example:${url.port}` }],
      [403, url.search, { origin: 'http://other.example' }],
      [101, api, { ...upgrade, origin: url.origin }],
      [401, '/api', upgrade],
      [401, '/api?token=wrong', upgrade],
      [403, api, { ...upgrade, origin: 'http://other.example' }],
      [403, api, { ...upgrade, origin: 'null' }],
      [403, api, { ...upgrade, host: `rebound.example:${url.port}` }],
      [404, api, {}],
    ];
    expect(url.hostname).toBe('127.0.0.1');
    for (const [expected, ...args] of tries) expect(await status(...args), JSON.stringify(args)).toBe(expected);
  });

  test('a server that dies shows its stderr, and is started again', async () => {
    const { match: url } = await preview('--', process.execPath, '--import', 'tsx', 'test/fixtures/crashing-server.ts');
    const page = await openPage();
    await page.goto(`${url}&tool=crash`);
    expect(await page.getByRole('alert').innerText()).toMatch(/The server stopped.*out of fuel/s);
    await page.goto(`${url}&tool=fine`);
    await page.getByText('Still here').waitFor();
    await page.getByText('This tool has no view.').waitFor();
  });
});
