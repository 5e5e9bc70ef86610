// The link to a remote server that restarts, breaks its streams, or sends what it should not.
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { freePort } from '../../test/support/processes.ts';
import { fakeRemote } from '../../test/support/remote.ts';
import { messageOf } from '../base/text.ts';
import { linkToUrl } from './http-link.ts';
import { packetOf } from './message.ts';

const greeting = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'host', version: '1' } };
const _meta = { 'io.modelcontextprotocol/protocolVersion': '2026-07-28' };
const CHANGED = ['tools', 'resources'].map((list) => `notifications/${list}/list_changed`);
const UPDATED = 'notifications/resources/updated';
const until = (condition) => vi.waitUntil(condition, { timeout: 30_000, interval: 5 });

function hostOf(url, headers = {}) {
  const [got, reported] = [[], []];
  const link = linkToUrl({
    url: new URL(url),
    headers,
    receive: ({ line }) => got.push(JSON.parse(line)),
    inputSchemaFor: async () => undefined,
    report: (error) => reported.push(messageOf(error)),
  });
  link.ended.catch(() => {});
  onTestFinished(() => link.stop('SIGTERM'));
  let lastId = 0;
  const send = (message) => link.send(packetOf(message));
  const ask = (method, params?) => {
    const id = ++lastId;
    send({ id, method, params });
    return until(() => got.find((each) => each.id === id && !each.method));
  };
  return { link, got, reported, send, ask, heard: () => got.flatMap(({ method }) => method ?? []) };
}

async function greeted(replies?) {
  const server = await fakeRemote(replies);
  const host = hostOf(server.url);
  const { result } = await host.ask('initialize', greeting);
  host.send({ method: 'notifications/initialized' });
  await until(() => server.all('GET').length);
  return { server, host, result };
}

/** Gives each request the next reply, and the last one from then on. */
const inTurn =
  (...replies) =>
  (exchange) =>
    (replies.length > 1 ? replies.shift() : replies[0])(exchange);

/** Moves the clock by which an outage is timed. */
function skip(ms) {
  const now = performance.now();
  vi.spyOn(performance, 'now').mockReturnValue(now + ms);
}

describe('a session that is gone', () => {
  test('is opened again once, as the host had left it, before the refused requests', async () => {
    const { server, host, result } = await greeted();
    expect(result.capabilities).toEqual({
      tools: { listChanged: true },
      resources: { subscribe: true, listChanged: true },
    });
    for (const uri of ['a://kept', 'a://dropped']) await host.ask('resources/subscribe', { uri });
    await host.ask('resources/unsubscribe', { uri: 'a://dropped' });
    await host.ask('logging/setLevel', { level: 'debug' });
    server.forget();
    const answers = await Promise.all([1, 2, 3].map(() => host.ask('tools/call')));
    expect(answers.map((each) => each.result)).toEqual(Array(3).fill({ content: [] }));
    expect(server.all('initialize').map(({ params }) => params)).toEqual([greeting, greeting]);
    const renewed = server.seen.filter(({ headers, method }) => headers['mcp-session-id'] === 's2' && method !== 'GET');
    expect(renewed.map(({ method, params }) => [method, params])).toEqual([
      ['notifications/initialized', undefined],
      ['logging/setLevel', { level: 'debug' }],
      ['resources/subscribe', { uri: 'a://kept' }],
      ...Array(3).fill(['tools/call', undefined]),
    ]);
    expect(host.heard()).toEqual([...CHANGED, UPDATED]);
  });

  test('is noticed by the stream, and an answer to it never reaches the next', async () => {
    const asking = ({ event }) => event({ id: 0, method: 'elicitation/create' });
    const { server, host } = await greeted({ GET: asking });
    await until(() => host.heard().length);
    server.forget();
    server.all('GET')[0].response.destroy();
    const second = await until(() => host.got.filter(({ method }) => method === 'elicitation/create')[1]);
    expect(host.got.find(({ method }) => method === 'notifications/cancelled').params.requestId).toBe(0);
    host.send({ id: 0, result: { action: 'accept' } });
    host.send({ id: second.id, result: { action: 'decline' } });
    await host.ask('ping');
    await until(() => server.all('answer').length);
    expect(server.all('answer').map(({ id, headers }) => [id, headers['mcp-session-id']])).toEqual([[0, 's2']]);
    expect(server.all('answer')[0].message.result).toEqual({ action: 'decline' });
  });

  test.each([400, 404])('is not what HTTP %i means if a ping still works', async (status) => {
    const { server, host } = await greeted({
      GET: (exchange) => exchange.status(404),
      'tools/call': ({ error }) => error(-32602, 'Session not found', status),
    });
    expect((await host.ask('tools/call')).error).toEqual({ code: -32602, message: 'Session not found' });
    expect([server.all('tools/call').length, server.all('initialize').length]).toEqual([1, 1]);
  });

  test('fails a request that the next session refuses too, or whose greeting fails, but not the link', async () => {
    const { server, host } = await greeted({ 'tools/call': ({ status }) => status(404) });
    expect((await host.ask('tools/call')).error.message).toContain('HTTP 404');
    expect(server.all('tools/call')).toHaveLength(2);
    server.replies.initialize = ({ error }) => error(-32603, 'Still starting');
    expect((await host.ask('tools/call')).error.message).toContain('Still starting');
    Object.assign(server.replies, { initialize: undefined, 'tools/call': undefined });
    expect((await host.ask('tools/call')).result).toEqual({ content: [] });
  });

  test('is opened again though the server now refuses a subscription', async () => {
    const { server, host } = await greeted();
    await host.ask('resources/subscribe', { uri: 'a://gone' });
    server.replies['resources/subscribe'] = ({ error }) => error(-32002, 'No such resource');
    server.forget();
    expect((await host.ask('tools/call')).result).toEqual({ content: [] });
    expect(host.reported.join()).toContain('No such resource');
    await sleep(300);
    expect(server.all('resources/subscribe')).toHaveLength(2);
  });

  test.each([
    ['HTTP 500', ({ status }) => status(500)],
    ['HTTP 403', ({ status }) => status(403)],
    ['an internal error', ({ error }) => error(-32603, 'Warming up')],
  ])('gets a subscription later that first got %s, and calls do not wait for that', async (_, reply) => {
    const { server, host } = await greeted();
    await host.ask('resources/subscribe', { uri: 'a://b' });
    server.replies['resources/subscribe'] = reply;
    server.forget();
    expect((await host.ask('tools/call')).result).toEqual({ content: [] });
    await until(() => server.all('resources/subscribe').length > 2);
    server.replies['resources/subscribe'] = undefined;
    await expect.poll(host.heard).toEqual([...CHANGED, UPDATED, ...CHANGED, UPDATED]);
  });
});

describe('a call', () => {
  const json = (body) => (exchange) => exchange.send('application/json', body);
  const idless = { id: null, error: { code: -32700, message: 'Unreadable' } };

  test.each([
    ['a 202', ({ status }) => status(202), 'HTTP 202 with no answer'],
    ['a 503', ({ status }) => status(503), 'HTTP 503'],
    ['a refusal without end', ({ response }) => response.writeHead(500).write('a'.repeat(1e5)), 'HTTP 500 aaa'],
    ['an error with no id', json(JSON.stringify(idless)), 'Unreadable'],
    ['an error with no id on a stream that stays open', ({ event }) => event(idless), 'Unreadable'],
    ['an error of another shape', json('{"error":"Out of credit"}'), 'Out of credit'],
    ["another request's answer", ({ event }) => event({ id: 99, result: {} }), 'no answer'],
    ['a result of null', ({ result }) => result(null), 'no answer'],
    ['other JSON', json('{"ok":true}'), 'no answer'],
    ['broken JSON', json('{"jsonrpc":'), 'no answer'],
    ['a notification', json('{"jsonrpc":"2.0","method":"a"}'), 'no answer'],
    ['a page', ({ response }) => response.writeHead(200, { 'content-type': 'text/html' }).write('<p>'), 'text/html'],
    ['a broken connection', ({ response }) => response.destroy(), 'other side closed'],
    ['a redirect elsewhere', ({ status }) => status(307, { location: 'http://127.0.0.1:9/' }), 'HTTP 307'],
  ])('that gets %s fails, and is not sent again', async (_, reply, words) => {
    const { server, host } = await greeted({ 'tools/call': reply });
    const { error } = await host.ask('tools/call');
    expect([error, server.all('tools/call').length]).toEqual([
      { code: expect.any(Number), message: expect.stringContaining(words) },
      1,
    ]);
  });

  test.each([
    ['in a list', json('[{"jsonrpc":"2.0","id":2,"result":{"a":1}}]')],
    ['after a byte order mark', json('\ufeff{"jsonrpc":"2.0","id":2,"result":{"a":1}}')],
    ['with a null error and its id as text', json('{"id":"2","result":{"a":1},"error":null}')],
    [
      'after a redirect',
      inTurn(
        ({ status }) => status(307, { location: '/mcp/' }),
        ({ result }) => result({ a: 1 }),
      ),
    ],
    ['after other events', ({ event }) => event({ result: { a: 1 } }, 'data: hi\n\nevent: x\ndata: {"id":2}\n\n')],
  ])('takes an answer %s', async (_, reply) => {
    const { host } = await greeted({ 'tools/call': reply });
    expect(await host.ask('tools/call')).toEqual({ jsonrpc: '2.0', id: 2, result: { a: 1 } });
  });

  test('is resumed from its last event, also after a stream that had none', async () => {
    const { server, host } = await greeted({
      'tools/call': ({ send }) => send('text/event-stream', 'id: e1\ndata:\n\nid: cut\ndata: {'),
    });
    server.replies.GET = inTurn(
      ({ send }) => send('text/event-stream', ''),
      ({ event }) => event({ id: 2, result: { a: 1 } }),
    );
    expect((await host.ask('tools/call')).result).toEqual({ a: 1 });
    expect(server.all('GET').map(({ headers }) => headers['last-event-id'])).toEqual([undefined, 'e1', 'e1']);
  });

  test('whose session is gone when it is resumed fails, since it may have run', async () => {
    const { server, host } = await greeted();
    server.replies['tools/call'] = ({ send }) => {
      server.forget();
      send('text/event-stream', 'id: e1\ndata:\n\n');
    };
    expect((await host.ask('tools/call')).error.message).toContain('without an answer');
    expect(server.all('tools/call')).toHaveLength(1);
  });

  test.each([
    ['a 502', ({ status }) => status(502)],
    ["a gateway's own error", ({ error }) => error(503, 'No healthy upstream', 503)],
    ['a broken connection', ({ response }) => response.destroy()],
    ['a stream with no answer', ({ send }) => send('text/event-stream', '')],
  ])('that gets %s is said to have perhaps run', async (_, reply) => {
    const { host } = await greeted({ 'tools/call': reply });
    expect((await host.ask('tools/call')).error.message).toMatch(/\nThe call may have run.* check /);
  });

  test('whose refusal quotes a header does not show it', async () => {
    const echo = ({ headers, send }) => send('text/plain', `Bad key ${headers['x-key']}`, 403);
    const host = hostOf((await fakeRemote({ 'tools/call': echo })).url, { 'X-Key': 'k-81ff02' });
    expect((await host.ask('tools/call', { _meta })).error.message).toMatch(/HTTP 403 Bad key …$/);
  });

  test('that finds no session is said not to have run', async () => {
    const { server, host } = await greeted();
    server.forget();
    server.replies.initialize = ({ status }) => status(500);
    expect((await host.ask('tools/call')).error.message).toMatch(/HTTP 500\nThe call was not sent/);
  });

  test('that is cancelled leaves no connection open', async () => {
    const { server, host } = await greeted({ 'tools/call': ({ event }) => event() });
    host.send({ id: 'c', method: 'tools/call' });
    const { response } = await until(() => server.all('tools/call')[0]);
    host.send({ method: 'notifications/cancelled', params: { requestId: 'c' } });
    await until(() => response.destroyed && server.all('notifications/cancelled').length);
    expect(host.got).toHaveLength(1);
  });

  test('is cancelled in its own session, and a server that cannot be told is no news', async () => {
    const { server, host } = await greeted({
      'tools/call': ({ event }) => event(),
      'notifications/cancelled': ({ status }) => status(503),
      'tools/list': inTurn(
        ({ status }) => status(404),
        ({ result }) => result({ tools: [] }),
      ),
    });
    host.send({ id: 'c', method: 'tools/call' });
    await until(() => server.all('tools/call').length);
    await host.ask('tools/list');
    host.send({ method: 'notifications/cancelled', params: { requestId: 'c' } });
    const { headers } = await until(() => server.all('notifications/cancelled')[0]);
    await host.ask('ping');
    expect([headers['mcp-session-id'], host.reported]).toEqual([
      's1',
      [expect.stringContaining('a new one was opened')],
    ]);
  });
});

describe('an outage', () => {
  test('at the start is waited for, and if it lasts the server is greeted later', async () => {
    const server = await fakeRemote({ initialize: ({ status }) => status(503) });
    const host = hostOf(server.url);
    const asking = host.ask('initialize', greeting);
    await until(() => host.reported.length);
    expect(host.got).toEqual([]);
    skip(20_000);
    expect((await asking).result.capabilities.tools).toEqual({ listChanged: true });
    host.send({ method: 'notifications/initialized' });
    expect((await host.ask('tools/list')).error.message).toContain('HTTP 503');
    server.replies.initialize = undefined;
    await expect.poll(host.heard).toContain(CHANGED[0]);
    expect((await host.ask('tools/call')).result).toEqual({ content: [] });
    expect(server.all('initialize').at(-1).params).toEqual(greeting);
  });

  test.each([404, 500])('at the start may show as HTTP %i', async (code) => {
    const server = await fakeRemote({ initialize: ({ status }) => status(code) });
    const host = hostOf(server.url);
    const asking = host.ask('initialize', greeting);
    await until(() => server.seen.length);
    server.replies.initialize = undefined;
    expect((await asking).result.serverInfo.name).toBe('fake');
  });

  test('is not what a 404 that lasts is: the link ends, and says to check the URL', async () => {
    const host = hostOf((await fakeRemote({ initialize: ({ status }) => status(404) })).url);
    const asking = host.ask('initialize', greeting);
    await until(() => host.reported.length);
    skip(20_000);
    expect((await asking).error.message).toMatch(/HTTP 404\n.* Check its path/);
    await expect(host.link.ended).rejects.toThrow('Check its path');
  });

  test('that lasts fails a call, with the cause and no secret', async () => {
    const host = hostOf(`http://127.0.0.1:${await freePort()}/mcp?key=secret`);
    const asking = host.ask('tools/call', { _meta });
    await until(() => host.reported.length);
    skip(20_000);
    const { message } = (await asking).error;
    expect(message).toMatch(
      /^The request to http:..127.0.0.1:\d+ failed: connect ECONNREFUSED.*\nThe call was not sent/,
    );
    expect([message, ...host.reported].join()).not.toContain('secret');
  });

  test('fails a list but no ping, and the host is told when to list again', async () => {
    const down = ({ status }) => status(503, { 'retry-after': '30' });
    const { server, host } = await greeted({ 'tools/list': down, ping: ({ status }) => status(503) });
    expect((await host.ask('tools/list')).error.message).toContain('HTTP 503');
    expect((await host.ask('ping')).result).toEqual({});
    await until(() => server.all('ping').length > 1);
    expect(host.heard()).toEqual([]);
    server.replies.ping = undefined;
    await expect.poll(host.heard).toEqual(CHANGED);
  });

  test('of the stream is tried with ever longer pauses, is reported once, and ends in news', async () => {
    const down = ({ status }) => status(503);
    const { server, host } = await greeted({ GET: inTurn(down, down, down, ({ event }) => event()) });
    await expect.poll(host.heard).toEqual(CHANGED);
    const [, , third, fourth] = server.all('GET');
    expect([fourth.at - third.at >= 700, host.reported]).toEqual([true, [expect.stringContaining('HTTP 503')]]);
  });

  test('of a stream with ids obeys the pauses that the server asks for, and loses nothing', async () => {
    const { server, host } = await greeted({
      GET: inTurn(
        ({ send }) => send('text/event-stream', 'retry: 500\nid: e1\ndata:\n\n'),
        ({ status }) => status(429, { 'retry-after': '1' }),
        ({ event }) => event({ method: 'missed' }),
      ),
    });
    await expect.poll(host.heard).toEqual(['missed']);
    const [first, second, third] = server.all('GET');
    expect([second.at - first.at >= 490, third.at - second.at >= 990]).toEqual([true, true]);
    expect(third.headers['last-event-id']).toBe('e1');
  });

  test('is over for the stream when a request succeeds, whatever pause was asked for', async () => {
    const down = ({ status }) => status(503, { 'retry-after': '3600' });
    const { host } = await greeted({ GET: inTurn(down, ({ event }) => event()) });
    await until(() => host.reported.length);
    await host.ask('tools/call');
    await expect.poll(host.heard).toEqual(CHANGED);
  });

  test('is not what a server without a stream has', async () => {
    const all = await Promise.all([404, 405, 204].map((code) => greeted({ GET: ({ status }) => status(code) })));
    await sleep(400);
    expect(all.map(({ server, host }) => [server.all('GET').length, host.reported])).toEqual(Array(3).fill([1, []]));
  });
});

describe('a subscription of 2026-07-28', () => {
  const notifications = { toolsListChanged: true, resourceSubscriptions: ['a://b'] };
  const named = { _meta: { 'io.modelcontextprotocol/subscriptionId': 1 } };
  const acknowledged = { method: 'notifications/subscriptions/acknowledged', params: { notifications, ...named } };

  test('outlives a shutdown and an outage, until the host cancels it', async () => {
    const acknowledge = ({ event }) => event({ id: undefined, ...acknowledged });
    const shutDown = (exchange) => {
      acknowledge(exchange);
      exchange.event({ result: named });
    };
    const server = await fakeRemote({
      'subscriptions/listen': inTurn(shutDown, ({ status }) => status(404), acknowledge),
    });
    const host = hostOf(server.url);
    host.send({ id: 1, method: 'subscriptions/listen', params: { notifications, _meta } });
    await expect
      .poll(() => host.got)
      .toMatchObject([
        acknowledged,
        { method: CHANGED[0], params: named },
        { method: UPDATED, params: { uri: 'a://b', ...named } },
      ]);
    host.send({ method: 'notifications/cancelled', params: { requestId: 1 } });
    await until(() => server.seen[2].response.destroyed);
    await sleep(300);
    expect([server.seen.length, host.got.length]).toEqual([3, 3]);
  });

  test('tells the host to list again after a list has failed, though its stream never broke', async () => {
    const server = await fakeRemote({
      'subscriptions/listen': ({ event }) => event({ id: undefined, ...acknowledged }),
      'tools/list': ({ status }) => status(500),
    });
    const host = hostOf(server.url);
    host.send({ id: 's', method: 'subscriptions/listen', params: { notifications, _meta } });
    await until(() => host.got.length);
    expect((await host.ask('tools/list', { _meta })).error.message).toContain('HTTP 500');
    await expect.poll(host.heard).toEqual([acknowledged.method, CHANGED[0], UPDATED]);
    expect(host.reported).toEqual([]);
  });

  test('that the server declines is answered', async () => {
    const server = await fakeRemote({ 'subscriptions/listen': ({ error }) => error(-32601, 'Method not found', 404) });
    const { error } = await hostOf(server.url).ask('subscriptions/listen', { notifications, _meta });
    expect(error.code).toBe(-32601);
  });
});

describe('a server that takes a connection and never answers', () => {
  const silent = () => {};

  /** Gives a function that makes the timers of up to so many seconds fire now. */
  function deadlines() {
    const timers = vi.spyOn(globalThis, 'setTimeout');
    return (seconds) => {
      for (const [at, [fire, ms]] of [...timers.mock.calls.entries()]) {
        const timer = timers.mock.results[at].value;
        if (![5_000, 50_000].includes(ms) || ms > seconds * 1000 || timer._destroyed) continue;
        clearTimeout(timer);
        fire();
      }
    };
  }

  test('is greeted later, but one that is only slow greets the host itself', async () => {
    const pass = deadlines();
    const [slow, lost] = [await fakeRemote({ initialize: silent }), await fakeRemote({ initialize: silent })];
    const hosts = [hostOf(slow.url), hostOf(lost.url)];
    const [first, second] = hosts.map((host) => host.ask('initialize', greeting));
    await until(() => slow.seen.length && lost.seen.length);
    pass(45);
    slow.seen[0].result({ serverInfo: { name: 'slow' } });
    expect((await first).result.serverInfo.name).toBe('slow');
    lost.replies.initialize = undefined;
    pass(50);
    expect((await second).result.serverInfo.name).toBe('mcp-vitrine');
    await expect.poll(hosts[1].heard).toContain(CHANGED[0]);
  });

  test('fails no ping, and cuts neither a call nor an open stream', async () => {
    const pass = deadlines();
    const GET = ({ event }) => event({ method: 'open' });
    const { server, host } = await greeted({ ping: silent, 'tools/call': silent, GET });
    const [pinging, calling] = [host.ask('ping'), host.ask('tools/call')];
    await until(() => server.all('ping').length && server.all('tools/call').length && host.heard().length);
    pass(5);
    expect((await pinging).result).toEqual({});
    pass(50);
    server.all('tools/call')[0].result({ a: 1 });
    server.all('GET')[0].event({ method: 'still open' });
    expect((await calling).result).toEqual({ a: 1 });
    await expect.poll(host.heard).toEqual(['open', 'still open']);
  });

  test('is asked for its stream again, with no complaint, since its headers may wait for an event', async () => {
    const pass = deadlines();
    const { server, host } = await greeted({ GET: silent });
    pass(50);
    (await until(() => server.all('GET')[1])).event({ method: 'first' });
    await expect.poll(host.heard).toEqual([...CHANGED, 'first']);
    expect(host.reported).toEqual([]);
  });

  test("is asked again to resume a call's stream", async () => {
    const pass = deadlines();
    const { server, host } = await greeted({
      'tools/call': ({ send }) => send('text/event-stream', 'id: e1\ndata:\n\n'),
    });
    server.replies.GET = silent;
    const calling = host.ask('tools/call');
    await until(() => server.all('GET')[1]);
    pass(50);
    (await until(() => server.all('GET')[2])).event({ id: 2, result: { a: 1 } });
    expect((await calling).result).toEqual({ a: 1 });
  });

  test('is asked for a subscription again', async () => {
    const pass = deadlines();
    const server = await fakeRemote({ 'subscriptions/listen': silent });
    const host = hostOf(server.url);
    const params = { notifications: { toolsListChanged: true }, _meta };
    host.send({ id: 1, method: 'subscriptions/listen', params });
    await until(() => server.seen.length);
    pass(50);
    const method = 'notifications/subscriptions/acknowledged';
    (await until(() => server.seen[1])).event({ id: undefined, method, params });
    await expect.poll(host.heard).toEqual([method, CHANGED[0]]);
  });
});
