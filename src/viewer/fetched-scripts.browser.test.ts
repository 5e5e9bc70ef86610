// Scripts that do not ride in the page are fetched from the server by their hash.
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { RichContent } from 'mcp-vitrine';
import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { openPage, openView } from '../../test/support/browser.ts';
import { run } from '../../test/support/processes.ts';
import { scratchFolder } from '../../test/support/scratch.ts';
import { elementWith, pointerTo } from '../protocol/page-scripts.ts';
import { fetchedEngines, html } from '../server/page.generated.ts';

/** The body of a script that says its name and the length of a text in it, which has markup and letters of two bytes. */
const bodyOf = (name, repeats) =>
  `element.append('${name} of ' + ${JSON.stringify('é</script>'.repeat(repeats))}.length + '.')`;

function openKinds(options) {
  const kinds = {};
  const prepare = (vitrine) => {
    for (const [name, repeats] of Object.entries({ large: 30_000, small: 10 })) {
      const script = new Function('element', bodyOf(name, repeats));
      kinds[name] = vitrine.kind(name, { schema: z.any(), summarize: () => 'Words.', script });
    }
  };
  const make = () => RichContent.dashboard([kinds.large(1), kinds.large(2), kinds.small(3)]);
  return openView(make, { ...options, prepare });
}

/** Lets a test see or change the page on its way to the host. */
const withPage = (change) => (forward) => async (method, params, signal) => {
  const result = await forward(method, params, signal);
  if (!params.uri?.startsWith('ui://')) return result;
  return { ...result, contents: result.contents.map((item) => ({ ...item, text: change(item.text) })) };
};

test('a script that does not fit in the page is fetched once for all of its parts', async () => {
  let bytes = 0;
  const intercept = withPage((page) => {
    bytes = Buffer.byteLength(page);
    return page;
  });
  const { text, requests } = await openKinds({ intercept });
  expect((await text()).match(/\w+ of \d+\./g)).toEqual(['large of 300000.', 'large of 300000.', 'small of 100.']);
  expect(requests.filter(({ ask, slice }) => ask === 'script' && slice === 0)).toHaveLength(1);
  expect(bytes).toBeGreaterThan(html.length);
  expect(bytes).toBeLessThanOrEqual(1024 * 1024);
});

test('it is fetched as a resource where the host passes on no calls', async () => {
  const intercept = (forward) => (method, params, signal) =>
    params.name === 'vitrine_view' ? Promise.reject(new Error('Not allowed')) : forward(method, params, signal);
  const { sees } = await openKinds({ intercept, tolerate: /./ });
  await sees('large of 300000.');
});

test('where the host passes on nothing, a script that fits draws, and one that does not says why', async () => {
  const isFetch = ({ name, uri }) => name === 'vitrine_view' || uri?.startsWith('vitrine:');
  const intercept = (forward) => (method, params, signal) =>
    isFetch(params) ? Promise.reject(new Error('Not allowed')) : forward(method, params, signal);
  const { sees } = await openKinds({ intercept, tolerate: /./ });
  await sees('small of 100.');
  await sees('It is too large for the page, and could not be fetched.');
});

test('an engine that stays on the server is fetched at its first use', async () => {
  const [, text] = /id="engine-markdown">([^<]+)/.exec(html);
  const engine = { id: 'engine-markdown', kind: 'markdown', text, hash: 'abc123' };
  fetchedEngines.push(engine);
  onTestFinished(() => fetchedEngines.pop());
  const intercept = withPage((page) => page.replace(elementWith(engine), pointerTo(engine)));
  const { view, requests } = await openView(() => RichContent.markdown('Some **bold** words'), { intercept });
  expect(await view.locator('strong').innerText()).toBe('bold');
  expect(requests).toMatchObject([{ ask: 'script', handle: 'abc123' }]);
});

test('a saved page carries the fetched scripts that it uses, and no others', async () => {
  const folder = await scratchFolder();
  const [server, saved] = [join(folder, 'server.mjs'), join(folder, 'view.html')];
  const from = (name) => JSON.stringify(import.meta.resolve(name));
  writeFileSync(
    server,
    `import { McpServer } from ${from('@modelcontextprotocol/server')};
    import { StdioServerTransport } from ${from('@modelcontextprotocol/server/stdio')};
    import { Vitrine } from ${JSON.stringify(resolve('dist/index.js'))};
    const vitrine = new Vitrine();
    const kind = (name, body) => vitrine.kind(name, { schema: {}, summarize: () => '', script: new Function('element', body) });
    const used = kind('used', ${JSON.stringify(bodyOf('used', 30_000))});
    kind('idle', ${JSON.stringify(bodyOf('idle', 30_000))});
    vitrine.registerTool('draw', {}, () => used(1));
    await vitrine.attach(new McpServer({ name: 'kinds', version: '1' })).connect(new StdioServerTransport());`,
  );
  await run(process.execPath, ['dist/cli.js', 'call', 'draw', '--html', saved, '--', process.execPath, server]);
  expect(readFileSync(saved, 'utf8').includes('idle of')).toBe(false);
  const page = await openPage();
  await page.goto(`file://${saved}`);
  await expect.poll(() => page.frameLocator('.frame').locator('main').innerText()).toContain('used of 300000.');
});
