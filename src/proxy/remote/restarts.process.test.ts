// The built commands before real servers that are killed, that are slow, or that cannot list their tools.
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { plainServer } from '../../../test/fixtures/plain-server.js';
import { call, handleOf, listen, read, textOf, watch } from '../../../test/support/connect.ts';
import { freePort, run, start } from '../../../test/support/processes.ts';
import { clientOf, inBlocks, proxied } from '../../../test/support/proxy.ts';
import { fakeRemote, slowRemote } from '../../../test/support/remote.ts';

const rows = `a,b\n${'1,2\n'.repeat(20_000)}`;
const command = (...args) => run(process.execPath, ['dist/cli.js', 'call', ...args]);

test.each(['v1 400', 'v2 404', 'v2 fresh transport', '2026'])(
  '%s: the host works on through a crash',
  async (style) => {
    const port = await freePort();
    const serve = () => start(process.execPath, ['test/fixtures/restarting-server.js', style, String(port)], /Ready/);
    // The host starts the proxy before the server is there.
    const connecting = clientOf(await proxied(`http://127.0.0.1:${port}/mcp`), {
      era: style === '2026' ? style : '2025',
    });
    await serve();
    const client = await connecting;
    const { tools } = await client.listTools();
    const heard = await watch(client, ['data://a']);
    const handle = handleOf(await call(client, 'rows'));

    // If this were sent again, it would end the next server too.
    await expect(call(client, 'crash')).rejects.toThrow(`127.0.0.1:${port}`);
    const question = { handle, aggregate: [{ op: 'sum', column: 'b' }] };
    expect(textOf(await call(client, 'vitrine_read_result', question))).toMatch(/\n40000$/);
    expect((await call(client, 'vitrine_read_result', { handle: '0'.repeat(32) })).isError).toBe(true);
    expect((await read(client, tools[0]._meta.ui.resourceUri))[0].text).toContain('<main data-quiet>');

    const counts = Promise.all([1, 2, 3].map(() => call(client, 'count')));
    await serve();
    expect((await counts).map(textOf).sort()).toEqual(['1', '2', '3']);
    await expect.poll(() => [heard.updated, heard.listChanged]).toEqual([['data://a'], 1]);
    await call(client, 'touch');
    await expect.poll(() => heard.updated).toEqual(['data://a', 'data://a']);
  },
);

test("Node's limits on silence hold for neither the proxy nor call", async () => {
  // Its timers tick twice a second, so these stand for the real limits of 300 seconds.
  const impatient = `await fetch('data:,');
    const slot = [2, 1].map((version) => Symbol.for('undici.globalDispatcher.' + version)).find((each) => globalThis[each]);
    globalThis[slot] = new globalThis[slot].constructor({ headersTimeout: 1, bodyTimeout: 1 });`;
  const node = [process.execPath, '--import', `data:text/javascript,${encodeURIComponent(impatient)}`];
  const { url } = await slowRemote(1_800);
  const client = await clientOf([...node, ...(await proxied(url)).slice(1)]);
  const answers = await Promise.all([
    ...['json', 'stream'].map((name) => call(client, name).then(textOf)),
    run(node[0], [...node.slice(1), 'dist/cli.js', 'call', 'json', '--url', url]).then(({ stdout }) => stdout.trim()),
  ]);
  expect(answers).toEqual(['At last', 'At last', 'At last']);
});

test.each(['2025', '2026'])('%s: a call is sent and held though the tools cannot be listed', async (era) => {
  const { url } = await fakeRemote({
    'tools/list': ({ error }) => error(-32603, 'No list today'),
    'tools/call': ({ result }) => result({ resultType: 'complete', ...inBlocks(rows) }),
    ...(era === '2026' && {
      'server/discover': ({ result }) =>
        result({ resultType: 'complete', supportedVersions: ['2026-07-28'], capabilities: { tools: {} } }),
    }),
  });
  const client = await clientOf(await proxied(url), { era });
  await expect(client.listTools()).rejects.toThrow('No list today');
  expect(textOf(await call(client, 'rows'))).toContain('20,000 rows');
  expect(textOf(await call(client, 'vitrine_read_result', { handle: '0'.repeat(32) }))).not.toContain('1,2');
  expect(await command('rows', '--url', url)).toMatchObject({
    code: 0,
    stdout: `${rows}\n`,
    stderr: expect.stringContaining('No list today'),
  });
});

test('call follows an empty cursor, and stops at one that repeats', async () => {
  const pages = { first: ['a', ''], '': ['b', 'again'], again: ['c', 'again'] };
  const { url } = await fakeRemote({
    'tools/list': ({ result, params }) => {
      const [name, nextCursor] = pages[params?.cursor ?? 'first'];
      result({ tools: [{ name, inputSchema: { type: 'object' } }], nextCursor });
    },
  });
  const [found, unlisted] = await Promise.all(['b', 'd'].map((name) => command(name, '--url', url)));
  expect([found.code, found.stderr]).toEqual([0, '']);
  expect(unlisted.stderr).toContain('same cursor twice');
});

test('a tool that has come to want an argument in a header gets it, from the proxy and from call', async () => {
  let wantsHeader = false;
  const url = await listen(
    toNodeHandler(
      createMcpHandler(() => {
        const server = plainServer();
        const region = wantsHeader ? z.string().meta({ 'x-mcp-header': 'Region' }) : z.string();
        server.registerTool('where', { inputSchema: z.object({ region }) }, (args) => inBlocks(args.region));
        return server;
      }),
    ),
  );
  const client = await clientOf(await proxied(url), { era: '2026' });
  await client.listTools();
  wantsHeader = true;
  expect(textOf(await call(client, 'where', { region: 'Zürich' }))).toBe('Zürich');
  expect((await command('where', '--args', '{"region":"Zürich"}', '--url', url)).stdout).toBe('Zürich\n');
});

test.each(['initialize', 'tools/call'])('a page that quotes the address for %s is shown without it', async (method) => {
  const server = await fakeRemote({
    'tools/list': ({ result }) => result({ tools: [{ name: 'a', inputSchema: { type: 'object' } }] }),
    [method]: ({ send, response }) => send('text/html', `Cannot POST ${response.req.url}`, 403),
  });
  const url = `${server.url}/SECRET?key=SECRET`;
  const viaProxy = proxied(url)
    .then(clientOf)
    .then((client) => call(client, 'a'));
  const [{ message }, { stderr }] = await Promise.all([viaProxy.catch((error) => error), command('a', '--url', url)]);
  for (const text of [message, stderr]) expect(text).toContain('Cannot POST …');
  expect(message + stderr).not.toContain('SECRET');
});
