import { cp } from 'node:fs/promises';
import fc from 'fast-check';
import { attachRichContent, memoryStore, RichContent, skillSuccess, Vitrine } from 'mcp-vitrine';
import { diskStore } from 'mcp-vitrine/node';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { APPS, call, connect, handleOf, read, textOf } from '../../test/support/connect.ts';
import { scratchFolder } from '../../test/support/scratch.ts';
import { isThorough, rounds } from '../../test/support/thorough.ts';
import { decodeSlice, RESULT_GONE, viewUri } from '../protocol/view-protocol.ts';

const many = (length, make) => Array.from({ length }, (_, index) => make(index));
const frames = (length) =>
  RichContent.table(
    ['Frame', 'Seconds'],
    many(length, (index) => [`frame${index}`, (index * 7919) % 1000]),
  );
const image = (size) => RichContent.image(new Uint8Array(size), 'image/png', { alt: 'A render' });
const wordy = '"\\\u0001😀'.repeat(50_000);

async function serve(make, options, connection) {
  const vitrine = new Vitrine(options);
  vitrine.registerTool('a', {}, make);
  const client = await connect(vitrine, { capabilities: APPS, ...connection });
  const result = await call(client, 'a');
  return { vitrine, client, result };
}

async function askView(client, request) {
  let text = '';
  for (let slice = 0, total = 1; slice < total; slice++) {
    const reply = await call(client, 'vitrine_view', { ...request, slice });
    expect(JSON.stringify(reply).length).toBeLessThanOrEqual(100_000);
    const piece = decodeSlice(textOf(reply));
    [text, total] = [text + piece.text, piece.total];
  }
  return JSON.parse(text);
}

test.each([
  ['a long table', () => frames(300_000)],
  [
    'a wide table',
    () =>
      RichContent.table(
        many(16_000, (index) => `column ${index}`),
        many(20, () => many(16_000, Number)),
      ),
  ],
  [
    'huge cells',
    () =>
      RichContent.table(
        [wordy, 'b'],
        many(50, () => [wordy, { wordy }]),
        { title: wordy },
      ),
  ],
  [
    'chart data',
    () =>
      RichContent.chart({
        title: wordy,
        mark: 'line',
        data: { values: many(100_000, (x) => ({ x })) },
        encoding: { x: { field: 'x', type: 'quantitative' } },
      }),
  ],
  ['a tree', () => RichContent.tree(many(1000, () => ({ label: 'a', children: many(100, (label) => ({ label })) })))],
  ['a 20 MB image', () => image(20_000_000)],
  ['a gallery', () => RichContent.gallery(many(2000, () => image(3000)))],
  [
    'swatches',
    () => RichContent.swatches(many(5000, (label) => ({ label, detail: 'd'.repeat(99), image: image(30) }))),
  ],
  ['metrics', () => RichContent.metrics(many(5000, (value) => ({ label: 'l'.repeat(99), value })))],
  ['Markdown', () => RichContent.markdown(wordy)],
  [
    'a form',
    () =>
      RichContent.form({
        properties: Object.fromEntries(many(5000, (index) => [`field${index}`, { type: 'string', enum: ['a', 'b'] }])),
      }),
  ],
  ['a dashboard of many parts', () => RichContent.dashboard(many(5000, () => frames(30)))],
  [
    'nested dashboards',
    () => RichContent.dashboard(many(30, () => RichContent.dashboard(many(30, () => frames(500))))),
  ],
])('%s stays within the budgets, and every reply about it is bounded', async (_, make) => {
  const { client, result } = await serve(make);
  const handle = handleOf(result);
  expect(textOf(result).length).toBeLessThanOrEqual(2000);
  expect(JSON.stringify(result).length).toBeLessThanOrEqual(100_000);
  expect((await askView(client, { handle, ask: 'part' })).view).toBeDefined();
  const page = await call(client, 'vitrine_read_result', { handle, limit: 1e9 });
  expect([page.isError, textOf(page).length <= 40_000]).toEqual([undefined, true]);
  expect(textOf(await call(client, 'vitrine_read_result', { handle })).length).toBeLessThanOrEqual(8_000);
});

test('a huge context is cut, and can be read in pages', async () => {
  const { client, result } = await serve(() =>
    attachRichContent(skillSuccess('m', { wordy, last: 'end' }), frames(9999)),
  );
  expect(JSON.stringify(result).length).toBeLessThanOrEqual(100_000);
  const total = Number(/Cut from ([\d,]+)/.exec(textOf(result))[1].replaceAll(',', ''));
  const tail = await call(client, 'vitrine_read_result', {
    handle: handleOf(result),
    part: 'context',
    offset: total - 13,
  });
  expect(textOf(tail)).toBe('"last":"end"}');
});

test('the model can ask which are the slowest, and is told how to mend a bad request', async () => {
  const { client, result } = await serve(() => RichContent.dashboard([RichContent.markdown('Hi'), frames(5000)]));
  expect(textOf(result)).toContain('vitrine_read_result');
  const ask = async (args) =>
    textOf(await call(client, 'vitrine_read_result', { handle: `vitrine://results/${handleOf(result)}`, ...args }));
  const query = {
    sort: { column: 'seconds', descending: true },
    filters: [{ column: 'Frame', op: '<', value: 'frame2000' }],
    limit: 2,
  };
  const answer =
    'Rows 1 to 2 of 2,000 that match, among 5,000.\nFrame | Seconds\nframe321 | 999\nframe1321 | 999\nFor more, pass offset 2.';
  expect([await ask({ part: '1', ...query }), await ask(query)]).toEqual([answer, answer]);
  expect(await ask({ part: '1', columns: ['Seconds'], offset: 4999 })).toBe(
    'Rows 5,000 to 5,000 of 5,000.\nSeconds\n81',
  );
  expect(await ask({})).toContain('1 | table');
  expect(await ask({ sort: { column: 'Time' } })).toBe('There is no column "Time". The columns are: Frame, Seconds.');
  expect(await ask({ part: '9' })).toBe('This result has no part "9".');
  expect(await ask({ offset: -1 })).toContain('offset must be');
});

describe('ownership', () => {
  const user = (sub, token = sub) => ({
    route: 'http 2026',
    auth: { token, clientId: 'shared', scopes: [], extra: { sub } },
  });
  const answers = async (client, handle) => [
    textOf(await call(client, 'vitrine_read_result', { handle })),
    textOf(await call(client, 'vitrine_view', { handle })),
    (await read(client, viewUri({ handle, ask: 'scene' })))[0].text,
    await read(client, `vitrine://results/${handle}`).then(
      () => 'served',
      ({ code, message }) => code === -32602 && message.includes(RESULT_GONE) && RESULT_GONE,
    ),
  ];
  const gone = Array(4).fill(RESULT_GONE);

  test('a handle follows its user to a new connection and token, and nobody else can tell that it exists', async () => {
    const { vitrine, result } = await serve(() => frames(3), {}, user('ann'));
    const handle = handleOf(result);
    expect(await answers(await connect(vitrine, user('ann', 'renewed')), handle)).not.toContain(RESULT_GONE);
    const other = await connect(vitrine, user('bob'));
    for (const tried of [handle, '0'.repeat(32), '__proto__']) expect(await answers(other, tried)).toEqual(gone);
    expect(await answers(await connect(vitrine), handle)).toEqual(gone);
  });

  test('without a subject the token is the user, never the client id', async () => {
    const { vitrine, client, result } = await serve(() => frames(3), {}, user(undefined, 'one'));
    expect(await answers(client, handleOf(result))).not.toContain(RESULT_GONE);
    expect(await answers(await connect(vitrine, user(undefined, 'two')), handleOf(result))).toEqual(gone);
  });

  test('principal decides who is the same user', async () => {
    const principal = (ctx) => ctx.http.authInfo.token.split(':')[0];
    const { vitrine, result } = await serve(() => frames(3), { principal }, user('ann', 'team:1'));
    expect(await answers(await connect(vitrine, user('bob', 'team:2')), handleOf(result))).not.toContain(RESULT_GONE);
    expect(await answers(await connect(vitrine, user('ann', 'rival:1')), handleOf(result))).toEqual(gone);
  });

  const caller = (auth, route = 'http 2026') => ({ route, auth: { clientId: 'shared', scopes: [], ...auth } });
  const jwt = (claims) => `e30.${Buffer.from(JSON.stringify(claims)).toString('base64url')}.c2ln`;

  test.each([
    ['beside the subject', (iss, token) => caller({ token, extra: { sub: 'ann', iss } })],
    ['in the token alone', (iss, jti) => caller({ token: jwt({ iss, jti }), extra: { sub: 'ann' } })],
  ])('equal subjects of two issuers are two users, with the issuer %s', async (_, from) => {
    const { vitrine, result } = await serve(() => frames(3), {}, from('https://one.example', 'first'));
    const opens = async (connection) => answers(await connect(vitrine, connection), handleOf(result));
    expect(await opens(from('https://one.example', 'renewed'))).not.toContain(RESULT_GONE);
    expect(await opens(from('https://two.example', 'first'))).toEqual(gone);
    expect(await opens(user('ann'))).toEqual(gone);
  });

  test('a subject may be a number', async () => {
    const { vitrine, result } = await serve(() => frames(3), {}, user(7, 'first'));
    expect(await answers(await connect(vitrine, user(7, 'renewed')), handleOf(result))).not.toContain(RESULT_GONE);
    expect(await answers(await connect(vitrine, user(8, 'other')), handleOf(result))).toEqual(gone);
  });

  test("a subject with an issuer is not the user whom principal calls by the subject's name", async () => {
    const principal = ({ http }) => http.authInfo.extra.user;
    const { vitrine, result } = await serve(
      () => frames(3),
      { principal },
      caller({ token: 'a', extra: { user: 'ann' } }),
    );
    const other = await connect(vitrine, caller({ token: 'b', extra: { sub: 'ann', iss: 'https://one.example' } }));
    expect(await answers(other, handleOf(result))).toEqual(gone);
  });

  test.each(['http 2025 session', 'v1 http session'])(
    '%s: with an empty token the session is the user',
    async (route) => {
      const { vitrine, client, result } = await serve(() => frames(3), {}, caller({ token: '' }, route));
      expect(await answers(client, handleOf(result))).not.toContain(RESULT_GONE);
      expect(await answers(await connect(vitrine, caller({ token: '' }, route)), handleOf(result))).toEqual(gone);
    },
  );

  test('nothing is held for a caller who cannot be told from others, and the author hears why', async () => {
    const onError = vi.fn();
    const { result } = await serve(() => frames(3), { onError }, caller({ token: '' }));
    const { handle, root } = result._meta['mcp-vitrine/scene'];
    expect([handle, root.view.rows.length]).toEqual([undefined, 3]);
    expect(onError.mock.calls[0][0].message).toContain('principal');
  });

  test.each([
    ['format-1', 'f', undefined],
    ['format-2', 'f', undefined],
    ['format-2', 'a', caller({ token: 'renewed', extra: { sub: 'ann', iss: 'https://one.example' } })],
    ['format-2', 'a', caller({ token: 'key', extra: { user: 'ann' } })],
    ['format-2', 'b', caller({ token: 'secret' })],
    ['format-2', 'c', caller({ token: '' })],
  ])('%s, result %s: what was stored opens for its owner alone', async (fixtures, digit, owner) => {
    const folder = await scratchFolder();
    await cp(`test/fixtures/${fixtures}`, folder, { recursive: true });
    const principal = ({ http }) => http?.authInfo?.extra?.user;
    const vitrine = new Vitrine({ store: diskStore(folder), principal });
    vitrine.registerTool('unused', {}, () => ({ content: [] }));
    const client = await connect(vitrine, owner);
    const handle = digit.repeat(32);
    expect(await answers(client, handle)).not.toContain(RESULT_GONE);
    for (const other of [user('bob'), user(undefined, 'other'), ...(owner ? [undefined] : [])])
      expect(await answers(await connect(vitrine, other), handle)).toEqual(gone);
  });

  test('an expired handle gets the same answer', async () => {
    const { client, result } = await serve(() => frames(3), { resultTtlMs: 60_000 });
    vi.setSystemTime(Date.now() + 60_001);
    onTestFinished(() => vi.useRealTimers());
    expect(await answers(client, handleOf(result))).toEqual(gone);
  });
});

test('any text but the handle itself opens nothing', async () => {
  const { client, result } = await serve(() => frames(3));
  const handle = handleOf(result);
  const near = fc
    .tuple(fc.nat(31), fc.string({ unit: 'binary', maxLength: 3 }))
    .map(([at, text]) => handle.slice(0, at) + text + handle.slice(at + 1));
  const opensNothing = async (tried) =>
    expect(textOf(await call(client, 'vitrine_read_result', { handle: tried }))).toBe(RESULT_GONE);
  const tries = fc.oneof(near, fc.string({ unit: 'binary' })).filter((tried) => tried !== handle);
  await fc.assert(
    fc.asyncProperty(tries, async (tried) => void (await opensNothing(tried))),
    { seed: 9, numRuns: rounds(300) },
  );
});

test('a result on disk outlives its server', async () => {
  const folder = await scratchFolder();
  const { result } = await serve(() => frames(5000), { store: diskStore(folder) });
  const { client } = await serve(() => frames(1), { store: diskStore(folder) });
  const page = await askView(client, { handle: handleOf(result), ask: 'page', query: { offset: 4999 } });
  expect(page).toEqual({ total: 5000, rows: [{ id: 4999, cells: ['frame4999', 81] }] });
});

test.each([
  ['fails', { put: () => Promise.reject(new Error('/secret/path')), get: async () => undefined }],
  ['is too small', memoryStore({ maxBytes: 1000 })],
])('when the store %s, the first page still goes, with a notice', async (_, store) => {
  const onError = vi.fn();
  const { result } = await serve(() => frames(5000), { store, onError });
  const { handle, notice, root } = result._meta['mcp-vitrine/scene'];
  expect([result.isError, handle, root.view.rows.length]).toEqual([undefined, undefined, 200]);
  expect(notice).toContain('only its first page');
  expect(JSON.stringify(result)).not.toContain('secret');
  expect(onError).toHaveBeenCalledOnce();
});

test('any arguments to either tool get a bounded answer or one of our own errors', async () => {
  const { client, result } = await serve(() =>
    RichContent.dashboard([frames(500), RichContent.tree([{ label: 'a' }])]),
  );
  const junk = fc.oneof(
    fc.jsonValue({ maxDepth: 1 }),
    fc.constantFrom('__proto__', 'constructor', -1, 1e308, 2 ** 53 - 1),
  );
  const often = (usual) => fc.oneof({ weight: 4, arbitrary: usual }, { weight: 1, arbitrary: junk });
  const some = (fields) => fc.record(fields, { requiredKeys: [] });
  const column = often(fc.constantFrom(0, 1, 'Frame'));
  const filter = fc.record({ column, op: often(fc.constantFrom('=', '<', 'contains')), value: often(fc.string()) });
  const query = some({
    offset: often(fc.nat(600)),
    sort: often(some({ column })),
    search: often(fc.string()),
    filters: often(fc.array(filter, { maxLength: 2 })),
    ids: often(fc.array(column)),
    csv: junk,
  });
  const request = fc.record({
    part: often(fc.constantFrom('', '0', '1')),
    ask: often(fc.constantFrom('page', 'part')),
    query: often(query),
    slice: often(fc.constant(0)),
  });
  let answered = 0;
  const property = fc.asyncProperty(request, async (args) => {
    // A tree answers only a request that says what it wants.
    const isTreePage = args.part === '1' && args.query?.constructor === Object;
    for (const [tool, given] of [
      ['vitrine_view', isTreePage ? { ...args, query: { want: 'top', ...args.query } } : args],
      ['vitrine_read_result', { ...args.query, part: args.part }],
    ]) {
      const reply = await call(client, tool, { ...given, handle: handleOf(result) });
      expect(JSON.stringify(reply).length).toBeLessThanOrEqual(100_000);
      expect(textOf(reply)).not.toMatch(/Cannot (read|convert)|is not (a function|iterable)|Invalid (array|regular)/);
      if (!reply.isError) answered++;
    }
  });
  await fc.assert(property, { seed: 5, numRuns: rounds(500) });
  expect(answered).toBeGreaterThan(isThorough ? 150 : 15);
});
