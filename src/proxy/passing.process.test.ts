// What the proxy must leave as it is, on each route and era.
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { expect, onTestFinished, test } from 'vitest';
import { plainServer } from '../../test/fixtures/plain-server.js';
import { serveSessions } from '../../test/interop/support.ts';
import { APPS, call, handleOf, listen, newClient, read, textOf, watch } from '../../test/support/connect.ts';
import { many } from '../../test/support/content.ts';
import { clientOf, inBlocks, PLAIN, proxied } from '../../test/support/proxy.ts';

const rows = JSON.stringify(many(2_000, (id) => ({ id })));
const diff = `--- a\n+++ b\n@@ -0,0 +1,3000 @@\n${'+total = add(total, 1)\n'.repeat(3_000)}`;
const source = 'total = add(total, 1)\n'.repeat(4_000);
const image = { type: 'image', data: 'AAAA'.repeat(50_000), mimeType: 'image/png' };
const UNTOUCHED = [
  { ...inBlocks('Saved\nat last'), structuredContent: { a: 1 }, _meta: { trace: 1 } },
  inBlocks('10:00:01 INFO started\n'.repeat(300)),
  inBlocks(diff),
  { ...inBlocks(JSON.stringify({ diff, files: 1 })), structuredContent: { diff, files: 1 } },
  inBlocks(JSON.stringify({ path: 'add.py', content: source })),
  { ...inBlocks(source), structuredContent: { path: 'add.py', content: source } },
  { ...inBlocks(rows), isError: true },
  { content: [image], structuredContent: { content: [image] } },
  { content: [{ type: 'resource', resource: { uri: 'plain://rows', text: source } }] },
  inBlocks('Put it under "__rich__".'),
];

async function bothWays(route) {
  const era = route.slice(-4);
  const options = {
    era,
    capabilities: { elicitation: { form: {} } },
    prepare: (client) =>
      client.setRequestHandler('elicitation/create', () => ({ action: 'accept', content: { name: 'Ada' } })),
  };
  if (route.startsWith('stdio'))
    return Promise.all([clientOf(PLAIN, options), clientOf(await proxied(PLAIN), options)]);
  const url = await (era === '2025'
    ? serveSessions(plainServer)
    : listen(toNodeHandler(createMcpHandler(plainServer))));
  const direct = newClient(era);
  await direct.connect(new StreamableHTTPClientTransport(new URL(url)));
  onTestFinished(() => direct.close());
  return [direct, await clientOf(await proxied(url), options)];
}

test.each(['stdio 2025', 'stdio 2026', 'http 2025', 'http 2026'])(
  '%s: all but tables, large data and long logs passes unchanged',
  async (route) => {
    const [direct, client] = await bothWays(route);
    expect(client.getServerCapabilities()).toEqual({ ...direct.getServerCapabilities(), ...APPS });
    const asks = [
      (each) => [each.getServerVersion(), each.getInstructions()],
      ...UNTOUCHED.map((result) => (each) => call(each, 'give', { result })),
      ...['viewed', 'feed'].map((name) => (each) => call(each, name, { result: inBlocks(rows) })),
      (each) =>
        call(each, 'orders', { count: 3, region: ' Zürich' }).then((result) => ({
          ...result,
          content: result.content[0],
        })),
      (each) => call(each, 'orders', { count: 'three' }),
      (each) => call(each, 'missing'),
      (each) => each.listResources(),
      (each) => each.listResourceTemplates(),
      (each) => read(each, 'plain://big'),
      (each) => read(each, 'plain://missing'),
      (each) => each.listPrompts(),
      (each) => each.getPrompt({ name: 'greet', arguments: { name: rows } }),
      (each) => each.complete({ ref: { type: 'ref/prompt', name: 'greet' }, argument: { name: 'name', value: '' } }),
    ];
    const outcome = async (ask, each) => ask(each);
    const failure = ({ code, message, data }) => ({ code, message, data });
    for (const ask of asks)
      expect(await outcome(ask, client).catch(failure)).toEqual(await outcome(ask, direct).catch(failure));
    expect(textOf(await call(client, 'ask'))).toBe('Hello, Ada');

    const cancelled = async () => Number(textOf(await call(client, 'cancelled')));
    const [before, stop] = [await cancelled(), new AbortController()];
    const waiting = client.callTool(
      { name: 'wait' },
      { signal: stop.signal, onprogress: ({ total }) => stop.abort(`At ${total}`) },
    );
    await expect(waiting).rejects.toThrow('At 2');
    await expect.poll(cancelled).toBe(before + 1);

    // The client checks each result against the schema that it was listed with.
    const listed = (await client.listTools()).tools;
    const held = await call(client, 'orders', { count: 5_000, region: 'north' });
    const question = { handle: handleOf(held), aggregate: [{ op: 'sum', column: 'total' }] };
    expect(textOf(await call(client, 'vitrine_read_result', question))).toMatch(/\n22500$/);
    const [page] = await read(client, listed[0]._meta.ui.resourceUri);
    expect([page.mimeType, page._meta.ui.prefersBorder]).toEqual(['text/html;profile=mcp-app', false]);
    expect(client.stderr()).toBe('');
  },
);

test.each(['2025', '2026'])('%s: updates and changes of the list arrive, and a new tool is held', async (era) => {
  const client = await clientOf(await proxied(PLAIN), { era });
  await client.listTools();
  const heard = await watch(client, ['plain://big']);
  await call(client, 'touch');
  await expect.poll(() => heard.updated).toEqual(['plain://big']);

  const changed = new Promise((resolve) => client.setNotificationHandler('notifications/tools/list_changed', resolve));
  if (era === '2026') await client.listen({ toolsListChanged: true });
  await call(client, 'grow');
  await changed;
  expect(textOf(await call(client, 'grown', { result: inBlocks(rows) }))).toContain('2,000 rows');
});

test('a tool keeps all but its output schema, and one with a view of its own keeps that too', async () => {
  const [direct, client] = await bothWays('stdio 2025');
  const [theirs, ours] = [(await direct.listTools()).tools, (await client.listTools()).tools];
  const resourceUri = expect.stringMatching(/^ui:\/\/vitrine\/quiet-\w+\.html$/);
  const _meta = { ui: { resourceUri }, 'ui/resourceUri': resourceUri };
  expect(ours.slice(0, -3)).toEqual(
    theirs.map((tool) => (tool._meta ? tool : { ...tool, outputSchema: undefined, _meta })),
  );
  expect(ours.slice(-3).map(({ name, _meta }) => [name, _meta?.ui.resourceUri])).toEqual([
    ['vitrine_read_result', undefined],
    ['vitrine_show_result', resourceUri],
    ['vitrine_view', undefined],
  ]);
});

test('--locale reads held data, and names the page that reads small tables', async () => {
  const client = await clientOf(await proxied(PLAIN, '--locale', 'de-de'));
  const uri = (await client.listTools()).tools[0]._meta.ui.resourceUri;
  expect(uri).toMatch(/-de-DE\.html$/);
  const held = await call(client, 'give', { result: inBlocks(JSON.stringify(many(1_000, () => ({ n: '1.250' })))) });
  const question = { handle: handleOf(held), aggregate: [{ op: 'sum', column: 'n' }] };
  expect(textOf(await call(client, 'vitrine_read_result', question))).toMatch(/\n1250000$/);
});

test('--tools, --except and --over choose what is held', async () => {
  const client = await clientOf(await proxied(PLAIN, '--tools', '*give*,ask', '--except', 'g{i,a}ve', '--over', '20'));
  const { tools } = await client.listTools();
  const viewed = tools.filter(({ _meta }) => _meta?.['ui/resourceUri']).map(({ name }) => name);
  expect(viewed).toEqual(['files.give', 'ask', 'vitrine_show_result']);
  expect(tools.find(({ name }) => name === 'orders').outputSchema).toBeDefined();
  expect((await call(client, 'orders', { count: 1_000 })).structuredContent.orders).toHaveLength(1_000);
  const [at, over] = [inBlocks('[{"name":"Ada Lov"}]'), inBlocks('[{"name":"Ada Love"}]')];
  expect((await call(client, 'files.give', { result: at })).content[0]).toEqual(at.content[0]);
  expect(textOf(await call(client, 'files.give', { result: over }))).toContain('stands for a result of 21');
});
