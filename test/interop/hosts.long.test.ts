import { dirname } from 'node:path';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { build } from 'esbuild';
import { RichContentKind, Vitrine } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { examplesOf } from '../../src/kinds/example.ts';
import { serveSandbox } from '../../src/preview/sandbox.ts';
import { openPage } from '../support/browser.ts';
import { listen } from '../support/connect.ts';
import { freePort, start } from '../support/processes.ts';
import { scratchFolder } from '../support/scratch.ts';
import { node22, serveSessions } from './support.ts';

const here = (path) => new URL(path, import.meta.url).pathname;
const examples = new Map();
for (const kind of Object.values(RichContentKind)) examples.set(kind, (await examplesOf(kind))[0]);
examples.set(
  'large_table',
  (await examplesOf('table')).find(({ name }) => name === 'large'),
);

const vitrine = new Vitrine();
for (const [name, { content }] of examples) vitrine.registerTool(name, { description: name }, content);
const makeServer = () => vitrine.attach(new McpServer({ name: 'kinds', version: '1' }));

/** Each starts a host, and gives a function from a tool to the address that shows it. */
const HOSTS = {
  async 'MCP Inspector'() {
    const [port, sandboxPort, appPort] = [await freePort(), await freePort(), await freePort()];
    const token = crypto.randomUUID();
    const env = {
      PATH: `${dirname(node22())}:${process.env.PATH}`,
      HOME: await scratchFolder(),
      HOST: '127.0.0.1',
      CLIENT_PORT: port,
      MCP_SANDBOX_PORT: sandboxPort,
      MCP_APP_ORIGIN_PORT: appPort,
      MCP_AUTO_OPEN_ENABLED: 'false',
      MCP_INSPECTOR_SECRET_STORE: 'memory',
      MCP_INSPECTOR_API_TOKEN: token,
    };
    await start(node22(), [here('outside/node_modules/.bin/mcp-inspector'), '--web'], new RegExp(`:${port}`), {
      env,
      detached: true,
    });
    const serverUrl = await serveSessions(makeServer);
    return (openApp) =>
      `http://127.0.0.1:${port}/?${new URLSearchParams({ serverUrl, autoConnect: token, openApp, autoOpen: token })}`;
  },

  async '@mcp-ui/client'() {
    const { outputFiles } = await build({
      entryPoints: [here('outside/mcp-ui-host.js')],
      bundle: true,
      format: 'esm',
      minify: true,
      write: false,
    });
    const mcp = toNodeHandler(createMcpHandler(makeServer));
    const { origin } = new URL(
      await listen((request, response) => {
        if (request.url === '/mcp') return mcp(request, response);
        if (request.url === '/host.js')
          return response.setHeader('content-type', 'text/javascript').end(outputFiles[0].text);
        response
          .setHeader('content-type', 'text/html')
          .end('<!doctype html><div></div><script type="module" src="/host.js"></script>');
      }),
    );
    const sandbox = await listen((request, response) => serveSandbox(request, response, origin));
    return (tool) => `${origin}/?${new URLSearchParams({ tool, sandbox })}`;
  },
};

test.each(Object.keys(HOSTS))('in %s every kind draws, and a large table pages', { timeout: 400_000 }, async (host) => {
  const addressOf = await HOSTS[host]();
  // The hosts' own pages log warnings and ask for outside fonts, which are blocked.
  const page = await openPage({ tolerate: /./ });
  await page.route(
    (url) => url.hostname !== '127.0.0.1' && url.hostname !== 'localhost',
    (route) => route.abort(),
  );
  const findView = async () => {
    for (const frame of page.frames())
      if (
        await frame
          .locator('[data-kind]')
          .count()
          .catch(() => 0)
      )
        return frame;
    return undefined;
  };
  for (const [tool, { shows }] of examples) {
    await page.goto(addressOf(tool));
    await expect.poll(findView, { message: tool }).toBeDefined();
    const main = (await findView()).locator('main');
    for (const words of shows) await expect.poll(() => main.innerText(), { message: tool }).toContain(words);
    if (tool === 'gallery') await expect.poll(() => main.locator('.picture').count()).toBe(8);
    expect(await main.getByRole('alert').allInnerTexts()).toEqual([]);
  }
  const view = await findView();
  await view.getByRole('grid').evaluate((grid) => grid.scrollTo(0, 1e9));
  await expect.poll(() => view.locator('main').innerText()).toContain('frame50000.exr');
});
