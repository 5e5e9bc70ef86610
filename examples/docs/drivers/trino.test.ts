// The recipe against a stand-in for Trino. src/sql/trino.long.test.ts has it against the real one.
import { inspect } from 'node:util';
import { BasicAuth, Trino } from 'trino-client';
import { expect, test } from 'vitest';
import { listen, textOf } from '../../../test/support/connect.ts';
import { serveSql } from '../../../test/support/engines/serve.ts';
import { trinoRun } from './trino.ts';

const columns = [{ name: 'n', type: 'integer' }];
const page = (next, more) => (response, origin) =>
  response.end(JSON.stringify({ id: 'q', nextUri: next && `${origin}/${next}`, ...more }));
const status = (code, wait) => (response) => response.writeHead(code, wait && { 'retry-after': wait }).end();
const silence = () => {};

/** Gives these replies in turn, and 204 after them. */
async function mock(...replies) {
  const [requests, times] = [[], []];
  const { origin } = new URL(
    await listen((request, response) => {
      requests.push(`${request.method} ${request.url}`);
      times.push(Date.now());
      (replies.shift() ?? status(204))(response, origin);
    }),
  );
  const run = trinoRun(Trino.create({ server: origin, auth: new BasicAuth('ann', 'hunter2') }));
  const stop = new AbortController();
  return { run, requests, times, stop, ask: () => run('select 1', [], { signal: stop.signal }) };
}

test('sends a request again after 429, 502, 503, 504 or a reset, and has each row once', async () => {
  const { ask, requests } = await mock(
    status(503),
    page('a', { columns, data: [[1]] }),
    status(502),
    page('b'),
    status(504),
    status(429),
    page('c', { data: [[2]] }),
    (response) => response.destroy(),
    page(undefined, { data: [[3]] }),
  );
  expect(await ask()).toEqual({ columns, rows: [[1], [2], [3]] });
  expect(requests.map((request) => request.split('/').at(-1)).join(' ')).toBe('statement statement a a b b b c c');
});

test.each([
  ['seconds', () => '1'],
  ['a date', () => new Date(Date.now() + 2_000).toUTCString()],
])('waits as long as Retry-After says in %s', async (_, wait) => {
  const { ask, times } = await mock((response) => status(429, wait())(response), page());
  await ask();
  expect(times[1] - times[0]).toBeGreaterThan(900);
});

test.each([
  ['an error in the first reply', [page(undefined, { error: { message: 'Queue is full' } })], 'Queue is full'],
  ['an error after rows', [page('a', { data: [[1]] }), page(undefined, { error: { message: 'Lost' } })], 'Lost'],
  ['a sign-in page', [(response) => response.end('<html>')], 'not from Trino'],
  ['an empty reply after rows', [page('a', { data: [[1]] }), status(200)], 'not from Trino'],
  ['a 500', [status(500)], '500'],
  ['a 401', [status(401)], '401'],
  ['a wait of an hour', [status(429, '3600')], '429'],
])('%s is an error, with no retry and no password', async (_, replies, cause) => {
  const { ask, requests } = await mock(...replies);
  const error = await ask().catch((error) => error);
  expect(error.message).toContain(cause);
  expect(inspect(error, { depth: 9 })).not.toContain('hunter2');
  expect(requests).toHaveLength(replies.length);
});

test('gives up after ten tries and cancels, and the model is told that the database cannot be reached', async () => {
  const { run, requests } = await mock(page('a'), ...Array(10).fill(status(503, '0')));
  const { rows } = await serveSql({ dialect: 'trino', run }, (shop) => shop.table({ sql: 'select 1 as n' }));
  expect(textOf(await rows())).toContain('The database cannot be reached.');
  await expect.poll(() => requests.slice(1, 12)).toEqual([...Array(10).fill('GET /a'), 'DELETE /a']);
});

test.each([
  ['a reply', silence],
  ['a retry', status(503, '30')],
])('a cancel ends the wait for %s, and is itself sent again', async (_, reply) => {
  const { ask, requests, stop } = await mock(page('a'), reply, status(502));
  const asking = ask();
  await expect.poll(() => requests).toHaveLength(2);
  stop.abort();
  await expect(asking).rejects.toThrow('aborted');
  await expect.poll(() => requests.slice(1)).toEqual(['GET /a', 'DELETE /a', 'DELETE /a']);
});
