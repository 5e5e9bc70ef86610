import { requireScopes } from '@modelcontextprotocol/server';
import { text, Vitrine } from 'mcp-vitrine';
import { describe, expect, test, vi } from 'vitest';
import { call, connect, ROUTES, read, textOf } from '../../test/support/connect.ts';

function guarded() {
  const vitrine = new Vitrine({ resourceTools: true });
  const secret = vi.fn(() => text('secret'));
  const guard = requireScopes('secrets');
  vitrine.resource('s://static', 's', '', secret).withScopeChallenge(guard).add();
  vitrine.template('file://{name}', 'f', '', secret).withScopeChallenge(guard).add();
  vitrine
    .template('s://t/{id}', 't', '', secret)
    .withScopeChallenge(guard)
    .withList(() => [{ uri: 's://t/1' }])
    .withComplete('id', () => ['1'])
    .add();
  vitrine.resource('s://open', 'o', '', () => text('open')).add();
  return { vitrine, secret };
}

const auth = (scopes) => ({ token: 't', clientId: 'c', scopes });
const URIS = ['s://static', 's://t/1', 's://t/x/../1', 'file://README.md'];
const complete = (client) =>
  client.complete({ ref: { type: 'ref/resource', uri: 's://t/{id}' }, argument: { name: 'id', value: '' } });
const listed = async (client) => (await client.listResources()).resources.map(({ uri }) => uri);

describe.each(ROUTES.filter((route) => route.includes('http')))('over %s', (route) => {
  test('without the scope, no path reaches the resource', async () => {
    const { vitrine, secret } = guarded();
    const client = await connect(vitrine, { route, auth: auth([]) });
    for (const uri of URIS) {
      await expect(read(client, uri)).rejects.toThrow(/scope/i);
      expect(await call(client, 'vitrine_read_resource', { uri }).then(textOf, String)).toMatch(/scope/i);
      if (route.includes('session')) await expect(client.subscribeResource({ uri })).rejects.toThrow(/scope/i);
    }
    await expect(complete(client)).rejects.toThrow(/scope/i);
    expect(await listed(client)).toEqual(['s://static', 's://open']);
    expect((await read(client, 's://open'))[0].text).toBe('open');
    expect(secret).not.toHaveBeenCalled();
  });

  test('with it, every path does', async () => {
    const client = await connect(guarded().vitrine, { route, auth: auth(['secrets']) });
    for (const uri of URIS) {
      expect((await read(client, uri))[0].text).toBe('secret');
      expect(textOf(await call(client, 'vitrine_read_resource', { uri }))).toBe('secret');
    }
    expect((await complete(client)).completion.values).toEqual(['1']);
    expect(await listed(client)).toContain('s://t/1');
  });
});

test.each(['http 2025 stateless', 'http 2026'])('over %s the refusal is an HTTP challenge', async (route) => {
  const client = await connect(guarded().vitrine, { route, auth: auth([]) });
  const challenge = { name: 'InsufficientScopeError', requiredScope: 'secrets' };
  await expect(read(client, 's://static')).rejects.toMatchObject(challenge);
  await expect(read(client, 's://t/1')).rejects.toMatchObject(challenge);
  await expect(call(client, 'vitrine_read_resource', { uri: 's://t/1' })).rejects.toMatchObject(challenge);
});
