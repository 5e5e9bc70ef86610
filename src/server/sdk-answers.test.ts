// What a handler throws or returns in the SDK's own terms reaches the client as it does from the bare SDK.
import { McpError } from '@modelcontextprotocol/sdk/types.js';
import {
  acceptedContent,
  inputRequired,
  ProtocolError,
  ResourceNotFoundError,
  UrlElicitationRequiredError,
} from '@modelcontextprotocol/server';
import { text, Vitrine } from 'mcp-vitrine';
import { describe, expect, test, vi } from 'vitest';
import { call, connect, ROUTES, read, textOf } from '../../test/support/connect.ts';

const signIn = [{ mode: 'url', message: 'Sign in', url: 'https://example.org/', elicitationId: '1' }];
const ERRORS = {
  missing: () => new ResourceNotFoundError('x://gone', 'Shot 7 was not found'),
  refused: () => new ProtocolError(-32010, 'Slow down', { retryAfter: 3 }),
  unknown: () => new ProtocolError(-32601, 'No such method upstream'),
  internal: () => new ProtocolError(-32603, 'Disk', { path: '/srv' }),
  signIn: () => new UrlElicitationRequiredError(signIn),
  v1: () => new McpError(-32602, 'Bad id', { id: 7 }),
};
const failureOf = (request) => request.then(expect.unreachable, ({ code, message, data }) => ({ code, message, data }));

/** Our URIs that the SDK routes to us, would give to one of its own templates, and cannot parse. */
const URIS = ['x://t/1', 'x://static', 'db://host:port'];
const before = (server) => server.registerResource('theirs', 'x://theirs', {}, () => ({ contents: [] }));

function serving(handler, options) {
  const vitrine = new Vitrine({ onError: () => {}, resourceTools: true, ...options });
  vitrine.template('x://t/{id}', 't', '', handler).withList(handler).withComplete('id', handler).add();
  vitrine.resource('x://static', 's', '', handler).withCache({ ttlMs: 9, cacheScope: 'public' }).add();
  vitrine.template('db://host:{port}', 'd', '', handler).add();
  return vitrine;
}

describe.each(ROUTES)('over %s', (route) => {
  test.each(Object.entries(ERRORS))('the error "%s" is as from the bare SDK, and is thrown once', async (_, make) => {
    const handler = vi.fn(() => Promise.reject(make()));
    const bare = (server) => server.registerResource('bare', 'x://bare', {}, () => Promise.reject(make()));
    const [client, reference] = await Promise.all([
      connect(serving(handler), { route, before }),
      connect(undefined, { route, before: bare }),
    ]);
    const expected = await failureOf(read(reference, 'x://bare'));
    for (const uri of URIS) expect(await failureOf(read(client, uri)), uri).toEqual(expected);
    expect(handler).toHaveBeenCalledTimes(URIS.length);
  });
});

test('a list and a completion keep the code too', async () => {
  const client = await connect(serving(() => Promise.reject(ERRORS.refused())));
  const completing = { ref: { type: 'ref/resource', uri: 'x://t/{id}' }, argument: { name: 'id', value: '' } };
  for (const request of [() => client.listResources(), () => client.complete(completing)]) {
    expect(await failureOf(request())).toEqual({ code: -32010, message: 'Slow down', data: { retryAfter: 3 } });
  }
});

test.each([
  ['missing', { code: -32602, message: 'Resource not found: x://t/1', data: { uri: 'x://gone' } }, 0],
  ['signIn', { code: -32042, message: 'The request was refused.', data: { elicitations: signIn } }, 0],
  ['internal', { code: -32603, message: 'Internal error', data: undefined }, 1],
])('with maskErrors, "%s" loses its text', async (name, expected, reports) => {
  const onError = vi.fn();
  const vitrine = serving(() => Promise.reject(ERRORS[name]()), { maskErrors: true, onError });
  expect(await failureOf(read(await connect(vitrine, { route: 'stdio 2025' }), 'x://t/1'))).toEqual(expected);
  expect(onError).toHaveBeenCalledTimes(reports);
});

function askingName({ ctx }) {
  const answer = acceptedContent(ctx.mcpReq.inputResponses, 'who');
  if (answer) return text(`Hello, ${answer.name}`);
  const requestedSchema = { type: 'object', properties: { name: { type: 'string' } } };
  return inputRequired({ inputRequests: { who: inputRequired.elicit({ message: 'Who?', requestedSchema }) } });
}

test.each(['stdio 2026', 'http 2026', 'stdio 2025', 'http 2025 session'])(
  'over %s a read may ask for input',
  async (route) => {
    const client = await connect(serving(askingName), { route, before, capabilities: { elicitation: { form: {} } } });
    client.setRequestHandler('elicitation/create', () => ({ action: 'accept', content: { name: 'Ann' } }));
    for (const uri of URIS) {
      expect(await client.readResource({ uri }), uri).toMatchObject({
        contents: [{ uri, text: 'Hello, Ann' }],
        ...(route.includes('2026') && { cacheScope: 'private', ttlMs: 0 }),
      });
    }
    expect(textOf(await call(client, 'vitrine_read_resource', { uri: 'x://t/1' }))).toBe('Hello, Ann');
  },
);

test('SDK v1 says that it cannot ask for input', async () => {
  const client = await connect(serving(askingName), { route: 'v1 stdio' });
  await expect(read(client, 'x://t/1')).rejects.toThrow('not SDK v1');
  expect(await call(client, 'vitrine_read_resource', { uri: 'x://t/1' })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining('not SDK v1') }],
  });
});

test("every read of ours gets the server's cache hint, and the detour is not a resource", async () => {
  const serverOptions = { cacheHints: { 'resources/read': { ttlMs: 5 } } };
  const vitrine = new Vitrine();
  vitrine.template('db://host:{port}', 'd', '', () => text('')).add();
  const client = await connect(vitrine, { serverOptions });
  expect((await client.readResource({ uri: 'db://host:port' })).ttlMs).toBe(5);
  expect((await client.listResources()).resources).toEqual([]);
  await expect(read(client, 'vitrine://catalog')).rejects.toThrow('not found');
});
