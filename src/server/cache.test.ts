import { requireScopes } from '@modelcontextprotocol/server';
import { RichContent, skillSuccess, text, Vitrine } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { call, connect, handleOf } from '../../test/support/connect.ts';
import { viewUri } from '../protocol/view-protocol.ts';

const hint = { ttlMs: 60_000, cacheScope: 'public' };
const cacheHints = { 'resources/read': hint, 'resources/list': hint, 'resources/templates/list': hint };
const auth = { token: 't', clientId: 'c', scopes: ['a'] };
const open = (vitrine, options) =>
  connect(vitrine, { route: 'http 2026', auth, serverOptions: { cacheHints }, ...options });
const words = () => text('words');

async function pageHints(client, method) {
  const hints = [];
  let cursor: string | undefined;
  do {
    const page = await client.request({ method, params: { cursor } });
    hints.push(`${page.cacheScope} ${page.ttlMs} ${(page.resources ?? page.resourceTemplates).length}`);
    cursor = page.nextCursor;
  } while (cursor);
  return hints;
}

test("held results and guarded reads are private, and other reads keep the server's hint", async () => {
  const vitrine = new Vitrine();
  vitrine.registerTool('rows', {}, () => RichContent.table([{ a: 1 }]));
  vitrine.registerTool('log', {}, () => skillSuccess('x'.repeat(20_000)));
  vitrine.resource('x://open', 'a', '', words).add();
  vitrine.resource('x://guarded', 'a', '', words).withScopeChallenge(requireScopes('a')).add();
  vitrine.template('x://guarded/{id}', 'a', '', words).withCache(hint).withScopeChallenge(requireScopes('a')).add();
  const client = await open(vitrine);
  const [handle, log] = [handleOf(await call(client, 'rows')), handleOf(await call(client, 'log'))];
  const scopeOf = async (uri) => (await client.readResource({ uri })).cacheScope;
  expect(await scopeOf('x://open')).toBe('public');
  for (const uri of [
    `vitrine://results/${handle}`,
    `vitrine://results/${log}?part=context`,
    viewUri({ handle, ask: 'scene' }),
    'x://guarded',
    'x://guarded/1',
  ]) {
    expect(await scopeOf(uri), uri).toBe('private');
  }
});

test('all pages of a list have one hint, which is private if any page could differ by user', async () => {
  const vitrine = new Vitrine({ pageSize: 2 });
  for (const id of [1, 2, 3]) {
    vitrine.resource(`x://${id}`, 'a', '', words).add();
    vitrine.template(`x://${id}/{id}`, 'a', '', words).add();
  }
  const before = (server) => server.registerResource('theirs', 'x://theirs', {}, () => ({ contents: [] }));
  const client = await open(vitrine, { before });
  expect(await pageHints(client, 'resources/list')).toEqual(['public 60000 3', 'public 60000 1']);
  expect(await pageHints(client, 'resources/templates/list')).toEqual(['public 60000 2', 'public 60000 1']);
  vitrine
    .template('x://mine/{id}', 'a', '', words)
    .withList(() => [{ vars: { id: 1 } }])
    .withScopeChallenge(requireScopes('a'))
    .add();
  expect(await pageHints(client, 'resources/list')).toEqual(['private 60000 3', 'private 60000 2']);
});

test('a client of 2025 sees no hint', async () => {
  const vitrine = new Vitrine();
  vitrine
    .template('x://{id}', 'a', '', words)
    .withList(() => [])
    .withScopeChallenge(requireScopes('a'))
    .add();
  const client = await open(vitrine, { route: 'http 2025 stateless' });
  expect(Object.keys(await client.readResource({ uri: 'x://1' }))).toEqual(['contents']);
  expect(Object.keys(await client.request({ method: 'resources/list' }))).toEqual(['resources']);
});
