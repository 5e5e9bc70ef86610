import { once } from 'node:events';
import { readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { listen } from '../../../test/support/connect.ts';
import { authorizationServer, person, protectedServer, SECRET } from '../../../test/support/oauth.ts';
import { freePort } from '../../../test/support/processes.ts';
import { SignIn } from './sign-in.ts';
import { signedFetch } from './signed-fetch.ts';
import { TokenFile } from './token-file.ts';

/** `call` gives the tool's text, or the error. Each `newCaller` shares only the file, as another process would. */
async function setUp(options = {}) {
  const [server, user] = await Promise.all([protectedServer(), person()]);
  vi.stubEnv('BROWSER', user.env.BROWSER);
  const printed = [];
  for (const level of ['error', 'warn']) vi.spyOn(console, level).mockImplementation((line) => printed.push(line));
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => {
    vi.useRealTimers();
    expect(printed.join()).not.toContain(SECRET);
  });
  const url = new URL(server.url);
  const file = new TokenFile(url, join(user.home, 'sign-ins'));
  function newCaller({ patienceMs, ...remote } = options) {
    const signed = signedFetch(new SignIn({ url, headers: {}, ...remote }, file), fetch, { patienceMs });
    const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
    let id = 0;
    const send = async (message) => {
      const init = { method: 'POST', headers, body: JSON.stringify({ jsonrpc: '2.0', ...message }) };
      const words = await signed(url, init).then(
        (response) => response.text(),
        (error) => error.message,
      );
      expect(words).not.toContain(SECRET);
      return /\w+ ran/.exec(words)?.[0] ?? words;
    };
    return Object.assign((name = 'read') => send({ id: ++id, method: 'tools/call', params: { name } }), { send });
  }
  const call = newCaller();
  const withVisit = async (work) => (await Promise.all([work, user.visit()]))[0];
  return { server, issuer: server.issuer, user, file, printed, call, newCaller, withVisit };
}

async function signedIn(options) {
  const all = await setUp(options);
  expect(await all.withVisit(all.call())).toBe('read ran');
  all.issuer.asked.length = 0;
  return all;
}

const pass = (seconds) => vi.setSystemTime(Date.now() + seconds * 1000);
const callbackOf = (link) => new URL(link.searchParams.get('redirect_uri'));

test('requests that are refused together share one sign-in and one refresh, across processes', async () => {
  const { server, issuer, user, call, newCaller, withVisit } = await setUp();
  const callers = [call, call, newCaller(), newCaller()];
  const together = () => Promise.all(callers.map((each) => each()));
  expect(await withVisit(together())).toEqual(Array(4).fill('read ran'));
  for (let round = 0; round < 2; round++) {
    issuer.expire();
    expect(await together()).toEqual(Array(4).fill('read ran'));
  }
  expect(issuer.asked).toEqual(['register', 'authorize', 'authorization_code', 'refresh_token', 'refresh_token']);
  expect([user.tabs().length, server.ran.length]).toEqual([1, 12]);
});

test('only the user can read the file, and each URL has its own', async () => {
  const { file, server } = await signedIn();
  const folder = dirname(file.path);
  expect([(await stat(file.path)).mode & 0o777, (await stat(folder)).mode & 0o777]).toEqual([0o600, 0o700]);
  expect(await readdir(folder)).toHaveLength(1);
  expect(new TokenFile(new URL(server.url), folder).token).toContain(SECRET);
  expect(new TokenFile(new URL(`${server.url}/other`), folder).token).toBeUndefined();
});

test('the callback ignores another state, and listens only while the sign-in waits', async () => {
  const { user, call, printed, issuer } = await setUp();
  const calling = call();
  const link = await user.nextTab();
  expect(printed.join()).toContain(link.href);
  expect(callbackOf(link).hostname).toBe('127.0.0.1');
  for (const query of ['', '?code=1', '?code=1&state=old']) {
    expect((await fetch(callbackOf(link) + query)).status).toBe(400);
  }
  expect(issuer.asked).toEqual(['register']);
  expect(await (await fetch(link)).text()).toContain('<h1>Signed in');
  expect(await calling).toBe('read ran');
  await expect(fetch(callbackOf(link))).rejects.toThrow('fetch failed');
});

test.each([{}, { error: 'access_denied' }])('an answer from another issuer is not used: %o', async (more) => {
  const { issuer, call, withVisit } = await setUp();
  issuer.redirect = { iss: `${issuer.url}/other`, ...more };
  expect(await withVisit(call())).toMatch(/\. The answer did not come from its authorization server\.$/);
  expect(issuer.asked).toEqual(['register', 'authorize']);
});

test('metadata that names another issuer is refused, with both names', async () => {
  const { issuer, call } = await setUp();
  issuer.metadata = { issuer: `${issuer.url}/other` };
  expect(await call()).toContain(`expected "${issuer.url}", received "${issuer.url}/other"`);
  expect(issuer.asked).toEqual([]);
});

test('a revoked sign-in is made again with the same client, and the call runs once', async () => {
  const { server, issuer, call, withVisit } = await signedIn();
  issuer.revoke();
  expect(await withVisit(call())).toBe('read ran');
  expect(issuer.asked).toEqual(['refresh_token', 'authorize', 'authorization_code']);
  expect(server.ran).toHaveLength(2);
});

test('a client that the issuer has forgotten, or whose port is taken, is registered again', async () => {
  const { issuer, file, call, withVisit } = await signedIn();
  issuer.expire();
  issuer.clients.clear();
  expect(await withVisit(call())).toBe('read ran');
  const squatter = createServer().listen(file.read().port, '127.0.0.1');
  onTestFinished(() => squatter.close());
  await once(squatter, 'listening');
  issuer.revoke();
  expect(await withVisit(call())).toBe('read ran');
  expect(issuer.asked.filter((what) => what === 'register')).toHaveLength(2);
});

test('after a denial, tabs are opened ever more seldom', async () => {
  const { issuer, user, call, withVisit } = await setUp();
  issuer.redirect = { error: 'access_denied', error_description: '<b>No' };
  const [words, page] = await Promise.all([call(), user.visit()]);
  expect(words).toMatch(/^Could not sign in to http:\S+ The sign-in page answered access_denied \(<b>No\)\.$/);
  expect(page).toMatch(/<h1>Not signed in.*&#60;b>No/s);
  expect(await call()).toContain('A request after 15 s will ask again.');
  pass(15);
  await withVisit(call());
  expect(await call()).toContain('A request after 30 s');
  pass(30);
  issuer.redirect = undefined;
  expect(await withVisit(call())).toBe('read ran');
  expect(user.tabs()).toHaveLength(3);
});

test('a sign-in outlasts the requests that gave up on it, and those are never sent', async () => {
  const { server, user, call } = await setUp({ patienceMs: 50 });
  for (let round = 0; round < 2; round++) expect(await call()).toContain('must finish the sign-in in their browser');
  expect(await user.visit()).toContain('<h1>Signed in');
  expect(await call()).toBe('read ran');
  expect([user.tabs().length, server.ran.length]).toEqual([1, 1]);
});

test('a call that is cancelled during the sign-in is never sent', async () => {
  const { server, user, call } = await setUp();
  const calling = call();
  const link = await user.nextTab();
  const cancelling = call.send({ method: 'notifications/cancelled', params: { requestId: 1 } });
  await fetch(link);
  await Promise.all([calling, cancelling]);
  expect(server.ran).toEqual([]);
});

test('a sign-in that nobody finishes ends, and the next does not count on its client', async () => {
  const { issuer, user, call, withVisit } = await signedIn();
  issuer.revoke();
  const calling = call();
  const link = await user.nextTab();
  issuer.clients.clear();
  pass(300);
  expect(await calling).toContain('Nobody finished the sign-in within 5 minutes.');
  await expect(fetch(callbackOf(link))).rejects.toThrow('fetch failed');
  pass(15);
  expect(await withVisit(call())).toBe('read ran');
});

test('a request that nobody waits for refreshes, but opens no tab', async () => {
  const { issuer, call } = await signedIn();
  issuer.expire();
  expect(await call.send({ id: 9, method: 'ping' })).toContain('"result"');
  issuer.revoke();
  expect(await call.send({ id: 9, method: 'ping' })).toBe('"Refused Bearer [token]"');
  expect(issuer.asked).toEqual(['refresh_token', 'refresh_token']);
});

test('a server that refuses every token does not get a tab for every request', async () => {
  const { server, user, call, withVisit } = await setUp();
  server.refusesAll = true;
  expect(await withVisit(call())).toContain('It refused the token of a new sign-in.');
  expect(await call()).toContain('will ask again');
  expect(user.tabs()).toHaveLength(1);
});

test('a wider scope is asked for together with the old', async () => {
  const { issuer, call, withVisit } = await signedIn();
  expect([await withVisit(call('write')), await call('read')]).toEqual(['write ran', 'read ran']);
  expect(issuer.asked).toEqual(['register', 'authorize', 'authorization_code']);
});

test('a scope that is denied or withheld costs nothing else, and is not asked for again', async () => {
  const { issuer, user, call, withVisit } = await signedIn();
  issuer.redirect = { error: 'access_denied' };
  expect(await withVisit(call('write'))).toContain('access_denied');
  issuer.expire();
  expect(await call('read')).toBe('read ran');
  pass(15);
  Object.assign(issuer, { redirect: undefined, withheld: 'write' });
  expect(await withVisit(call('write'))).toContain('lacks the scope write.');
  expect(await call('write')).toContain('lacks the scope write.');
  expect(user.tabs()).toHaveLength(3);
});

test.each([
  ['answered HTTP 503', (response, form) => response.writeHead(503).end(form.refresh_token)],
  ['answered HTTP 429', (response) => response.writeHead(429).end('{"error":"invalid_grant"}')],
  ['did not answer', (response) => response.destroy()],
  ['answered HTTP 404', (response) => response.writeHead(404).end('No route')],
  ['answered HTTP 403', (response) => response.writeHead(403).end('{"error":"Forbidden"}')],
  ['answered HTTP 200', (response) => response.end('<h1>Maintenance</h1>')],
  ['answered HTTP 400', (response) => response.writeHead(400).end('{"error":"temporarily_unavailable"}')],
])('the tokens are kept when the token endpoint %s', async (words, onToken) => {
  const { issuer, user, call } = await signedIn();
  issuer.expire();
  issuer.onToken = onToken;
  expect(await call()).toMatch(new RegExp(`${issuer.url} ${words}.* The sign-in is kept`));
  expect(issuer.asked).toEqual(['refresh_token']);
  issuer.onToken = undefined;
  expect(await call()).toBe('read ran');
  expect(user.tabs()).toHaveLength(1);
});

test.each([
  [403, 'invalid_grant'],
  [200, 'bad_refresh_token'],
])('HTTP %i with the error %s ends a grant', async (status, error) => {
  const { issuer, call, withVisit } = await signedIn();
  issuer.expire();
  issuer.onToken = (response) => {
    issuer.onToken = undefined;
    response.writeHead(status).end(JSON.stringify({ error }));
  };
  expect(await withVisit(call())).toBe('read ran');
});

test('a refresh that takes a minute is waited for, and its token is sent once', async () => {
  const { issuer, file, newCaller } = await signedIn();
  const limits = [];
  vi.spyOn(AbortSignal, 'timeout').mockImplementation((ms) => {
    limits.push({ ms, controller: new AbortController() });
    return limits.at(-1).controller.signal;
  });
  issuer.expire();
  const asked = new Promise((resolve) => {
    issuer.onToken = resolve;
  });
  expect(await newCaller({ patienceMs: 50 })()).toContain('slow to answer');
  const response = await asked;
  for (const { ms, controller } of limits) if (ms <= 60_000) controller.abort();
  response.end('{"access_token":"late","token_type":"Bearer"}');
  await expect.poll(() => file.token).toBe('late');
  expect(issuer.asked).toEqual(['refresh_token']);
});

test.each([
  ['is not valid OAuth', (response) => response.end(`${SECRET}=1`)],
  ['answered server_error', (response, form) => response.writeHead(400).end(form.code)],
])('a bad answer for a code is not quoted: %s', async (words, onToken) => {
  const { issuer, call, withVisit } = await setUp();
  issuer.onToken = onToken;
  expect(await withVisit(call())).toContain(words);
});

test('a damaged file means a new sign-in', async () => {
  const { file, call, withVisit } = await signedIn();
  const whole = await readFile(file.path, 'utf8');
  for (const damaged of [whole.slice(0, 99), 'null', '{"tokens":7}', whole.replaceAll(SECRET, `${SECRET}\\n`)]) {
    await writeFile(file.path, damaged);
    expect(await withVisit(call())).toBe('read ran');
  }
});

test("a new issuer gets neither the old one's tokens nor its client, nor the user's headers", async () => {
  const { server, file, call, withVisit } = await signedIn({ headers: { 'x-key': SECRET } });
  const { client, tokens } = file.read();
  server.issuer = await authorizationServer();
  expect(await withVisit(call())).toBe('read ran');
  expect(server.issuer.asked).toEqual(['register', 'authorize', 'authorization_code']);
  for (const old of [client.client_id, tokens.refresh_token, tokens.access_token, 'x-key']) {
    expect(server.issuer.heard).not.toContain(old);
  }
});

test("without registration, the user's own client is used, and only at its first issuer", async () => {
  const { server, issuer, file, call, newCaller, withVisit } = await setUp();
  issuer.metadata = { registration_endpoint: undefined };
  expect(await call()).toContain('pass --client-id and --callback-port');
  const callbackPort = await freePort();
  issuer.clients.set('mine', { client_secret: 'sesame', redirect_uris: [`http://127.0.0.1:${callbackPort}/callback`] });
  vi.stubEnv('MCP_VITRINE_CLIENT_SECRET', 'sesame');
  const own = newCaller({ clientId: 'mine', callbackPort });
  expect(await withVisit(own())).toBe('read ran');
  issuer.expire();
  expect(await own()).toBe('read ran');
  expect(await readFile(file.path, 'utf8')).not.toContain('sesame');
  server.issuer = await authorizationServer();
  expect(await own()).toContain('changed its authorization server');
  expect(server.issuer.asked).toEqual([]);
});

test('only a web address is opened', async () => {
  const { issuer, call, printed } = await setUp();
  for (const authorization_endpoint of ['file://localhost/nothing', 'app://localhost/authorize']) {
    issuer.metadata = { authorization_endpoint };
    expect(await call()).toContain('Its sign-in page is not at an https address.');
  }
  expect(printed).toEqual([]);
});

test('a 401 that is not about OAuth, or that meets an Authorization header, passes as it is', async () => {
  const { issuer, user, newCaller } = await setUp();
  expect(await newCaller({ headers: { AUTHORIZATION: 'mine' } })()).toContain('Refused');
  expect(issuer.heard).toBe('');
  const url = new URL(await listen((_, response) => response.writeHead(401).end('Wrong API key')));
  const signed = signedFetch(new SignIn({ url, headers: {} }, new TokenFile(url, user.home)), fetch, {});
  const response = await signed(url, { method: 'POST', body: '{"id":1,"method":"initialize"}' });
  expect([response.status, await response.text()]).toEqual([401, 'Wrong API key']);
});
