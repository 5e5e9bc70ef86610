// A table that stays in a database, as the model, the view and the author's tools reach it.
import { requireScopes } from '@modelcontextprotocol/server';
import { attachRichContent, memoryStore, RichContent, skillSuccess, Vitrine } from 'mcp-vitrine';
import { diskStore } from 'mcp-vitrine/node';
import { afterAll, describe, expect, test } from 'vitest';
import { z } from 'zod';
import { call, connect, handleOf, ROUTES, read as readResource, textOf } from '../../test/support/connect.ts';
import { startDuckdb } from '../../test/support/engines/duckdb.ts';
import { asking, holding, serveSql } from '../../test/support/engines/serve.ts';
import { startSqlite } from '../../test/support/engines/sqlite.ts';
import { refresh } from '../../test/support/live.ts';
import { rowsIn, wholeRows } from '../../test/support/reads.ts';
import { scratchFolder } from '../../test/support/scratch.ts';
import { isThorough } from '../../test/support/thorough.ts';
import { decodeSlice, SCENE_META_KEY, stampOf } from '../protocol/view-protocol.ts';

// SQLite's driver may have to be compiled, so only the interop tests use it.
const engine = await (isThorough ? startSqlite() : startDuckdb());
afterAll(engine.stop);
const placed = isThorough ? "date('2024-01-01', (id % 60) || ' days')" : "date '2024-01-01' + id % 60";
await engine.exec(`create table secret_orders as
  with recursive n(id) as (select 1 union all select id + 1 from n where id < 3000)
  select id, 'c' || (id % 3) as customer, id / 4.0 as total, ${placed} as placed from n`);

const STATEMENT = { sql: 'select * from secret_orders where customer <> ? order by id desc', params: ['secret value'] };
const OPTIONS = { title: 'Orders', key: 'id', columns: ['customer', { name: 'total', total: 'sum' }] };
const orders = (shop) => shop.table(STATEMENT, OPTIONS);
const COUNT = { aggregate: [{ op: 'count' }] };
const viewOf = (result) => result._meta[SCENE_META_KEY].root.view;

test.each(ROUTES)('over %s, the model gets a summary and its questions are answered', async (route) => {
  const { rows, read } = await serveSql(engine, orders, { route });
  const result = await rows();
  expect(textOf(result).split('\n').slice(0, 2)).toEqual([
    'Table "Orders": 3,000 rows, 4 columns. Each question goes to the database, so the rows may change.',
    '- customer: text, c0, c1, c2',
  ]);
  expect(textOf(result)).toContain('- total: number [sum 1125375]');
  expect(await read(handleOf(result), { filters: [{ column: 'total', op: '<', value: 1 }], limit: 1 })).toBe(
    'Rows 1 to 1 of 3 that match.\ncustomer | total | id | placed\nc0 | 0.75 | 3 | 2024-01-04\nFor more, pass offset 1.',
  );
});

test('a long read fetches few more rows than fit, and gives a cell of any length', async () => {
  let fetched = 0;
  const run = async (...given) => {
    const answer = await engine.run(...given);
    fetched = Math.max(fetched, (answer.rows ?? answer).length);
    return answer;
  };
  const serve = async (sql, params) => {
    const { rows, read } = await serveSql({ ...engine, run }, (shop) => shop.table({ sql, params }));
    const handle = handleOf(await rows());
    return (question) => read(handle, question);
  };
  const short = await serve('select id, cast(? as text) as note from secret_orders', ['a|\n'.repeat(20)]);
  const given = rowsIn(await short({ limit: 3_000 }));
  expect([given.length > 300, fetched < 1.5 * given.length, given[0].note]).toEqual([true, true, 'a|\n'.repeat(20)]);
  const note = 'line\n'.repeat(12_000);
  const long = await serve('select id, cast(? as text) as note from secret_orders where id < 3', [note]);
  expect(await wholeRows(long, { limit: 9 })).toEqual(['1', '2'].map((id) => ({ id, note })));
});

test('cautions are in the summary, the view and every answer', async () => {
  const cautions = ['March is missing.', 'Totals are estimates.'];
  const { rows, read, client } = await serveSql(engine, (shop) => shop.table(STATEMENT, { cautions }));
  const result = await rows();
  const handle = handleOf(result);
  const show = async (args) => textOf(await call(client, 'vitrine_show_result', { handle, ...args }));
  const narrowed = await show({ filters: [{ column: 'id', op: '>', value: 5 }] });
  expect(narrowed).toContain('Each question goes to the database');
  expect(viewOf(result).facts).toEqual({ caution: cautions });
  expect(viewOf(result).notes).toBeUndefined();
  for (const text of [
    textOf(result),
    await read(handle, COUNT),
    await show({ groupBy: ['customer'], ...COUNT }),
    await show({ groupBy: ['customer'], ...COUNT, chart: { mark: 'bar', x: 'customer', y: 'count' } }),
    narrowed,
    await read(/results\/(\w+)/.exec(narrowed)[1], COUNT),
  ]) {
    for (const caution of cautions) expect(text.split(caution), text).toHaveLength(2);
  }
});

test('the summary has the commonest texts first, and samples from the first page where there is no profile', async () => {
  const numbers = Array.from({ length: 39 }, (_, at) => `id as n${at}`).join();
  const status = "case when id = 7 then ' shipped' when id % 4 = 0 then 'Open' else 'Shipped' end";
  const sql = `select ${status} as status, ${numbers}, customer from secret_orders order by id`;
  const summary = textOf(await (await serveSql(engine, (shop) => shop.table({ sql }))).rows());
  expect(summary).toContain('- status: text, Shipped, Open, " shipped"\n');
  expect(summary).toContain('- customer: text, such as c1, c2, c0\n');
});

test('a handle works after a restart, and only the statement was stored', async () => {
  const folder = await scratchFolder();
  const handle = handleOf(await (await serveSql(engine, orders, { vitrine: { store: diskStore(folder) } })).rows());
  const stored = await diskStore(folder).get(handle);
  expect(stored.statements).toEqual({ '': { source: 'shop', statement: STATEMENT, call: { tool: 'rows' } } });
  expect(stored.content.rows).toEqual([]);

  const { read } = await serveSql(engine, orders, { vitrine: { store: diskStore(folder) } });
  expect(await read(handle, COUNT)).toContain('\n3000');
  const bare = new Vitrine({ store: diskStore(folder) });
  bare.registerTool('rows', {}, () => skillSuccess(''));
  expect(await asking(await connect(bare)).read(handle)).toContain('This server has no source named "shop".');
});

describe('only source.table makes one', () => {
  test('a dict cannot, whatever it says', async () => {
    let made: unknown;
    const { shop, rows, errors } = await serveSql(engine, () => skillSuccess('Done', { __rich__: made }));
    const dict = orders(shop).toDict();
    expect(JSON.stringify([dict, RichContent.dashboard([orders(shop)])])).not.toContain('secret');
    expect(() => RichContent.fromDict(dict)).toThrow('only source.table() makes such a table');
    made = { kind: 'dashboard', components: [{ ...dict, statement: STATEMENT }] };
    expect(textOf(await rows())).toContain('only source.table() makes such a table');
    made = { kind: 'table', headers: ['a'], rows: [[1]], source: 'shop', ...STATEMENT, statements: { '': STATEMENT } };
    expect([viewOf(await rows()).total, errors.length]).toEqual([1, 2]);
  });

  test("it stays one in a skill's context that is copied, with controls, and as an added view", async () => {
    const copied = (shop) => {
      const { context } = attachRichContent(skillSuccess('Done'), orders(shop).withSpan(2));
      return skillSuccess('Done', { ...context });
    };
    const { vitrine, shop, client, rows } = await serveSql(engine, copied);
    vitrine.registerTool('plain', { view: () => orders(shop) }, () => ({ content: [] }));
    expect([viewOf(await rows()).total, viewOf(await call(client, 'plain')).total]).toEqual([3_000, 3_000]);
  });
});

test.each([false, true])('by no route do the SQL or its errors get out, with a failing database %s', async (fails) => {
  const run = (sql, ...rest) => (fails ? Promise.reject(new Error(`secret: ${sql}`)) : engine.run(sql, ...rest));
  const make = (shop) => skillSuccess('Done', { again: orders(shop), __rich__: RichContent.dashboard([orders(shop)]) });
  const { client, rows, read, show, view, errors } = await serveSql({ ...engine, run }, make);
  const result = await rows();
  const handle = handleOf(result);
  const shown = await show(handle, { part: '0', search: 'c' });
  const replies = [
    result,
    shown,
    await read(handle, { part: '0' }),
    await read(handle, { part: 'context' }),
    await readResource(client, `vitrine://results/${handle}?part=0`).catch((error) => ({
      ...error,
      text: error.message,
    })),
    ...(await Promise.all(['scene', 'part', 'page', 'all'].map((ask) => view(handle, { ask, part: '0' })))),
    fails || (await view(handleOf(shown), { ask: 'all' })),
  ];
  expect(JSON.stringify(replies)).not.toMatch(/secret|select/i);
  expect(textOf(result)).toContain(fails ? 'Table "Orders": its rows could not be read.' : '3,000 rows');
  expect(errors.some(({ message }) => message.startsWith('secret'))).toBe(fails);
});

describe.each(['http 2026', 'v1 http session'])('over %s', (route) => {
  const auth = (token, scopes) => ({ token, clientId: 'c', scopes, extra: { sub: 'one user' } });

  test("each request needs the tool's scope, and run gets that request", async () => {
    const tokens = new Set();
    const run = (sql, params, context) =>
      tokens.add(context.ctx.http.authInfo.token) && engine.run(sql, params, context);
    const config = { scopeChallenge: requireScopes('orders') };
    const first = await serveSql({ ...engine, run }, orders, { route, config, auth: auth('first', ['orders']) });
    const handle = handleOf(await first.rows());
    const derived = handleOf(await first.show(handle, { search: 'c' }));
    tokens.clear();

    const without = asking(await connect(first.vitrine, { route, auth: auth('without', []) }));
    const replies = [
      await without.read(handle),
      await without.read(derived),
      await without.page(handle, {}),
      textOf(await without.show(handle)),
      await readResource(without.client, `vitrine://results/${handle}`).catch(({ message }) => message),
    ];
    for (const reply of replies) expect(reply).toContain('These rows need the scope orders.');
    const later = asking(await connect(first.vitrine, { route, auth: auth('later', ['orders']) }));
    expect(await later.read(derived, COUNT)).toContain('\n3000');
    expect([...tokens]).toEqual(['later']);
    first.tool.remove();
    expect(await later.read(handle)).toContain('The tool rows is no longer offered');
  });

  test('a scope that depends on the arguments gets them as they were sent', async () => {
    const seen = [];
    const config = {
      inputSchema: z.object({ shop: z.string().transform((name) => name.length) }),
      scopeChallenge: ({ request }) => void seen.push(request.params.arguments),
    };
    const { rows, read } = await serveSql(engine, orders, { route, config, auth: auth('a', []) });
    await read(handleOf(await rows({ shop: 'north' })));
    expect(seen).toEqual([{ shop: 'north' }, { shop: 'north' }]);
  });
});

describe('vitrine_show_result', () => {
  test('leaves a long answer in the database, with its key and its options', async () => {
    const { rows, show, read } = await serveSql(engine, orders);
    const question = { filters: [{ column: 'customer', op: '!=', value: 'C1' }], sort: { column: 'placed' } };
    const handle = handleOf(await rows());
    const shown = await show(handle, { ...question, title: 'Some' });
    expect(viewOf(shown)).toMatchObject({ live: true, title: 'Some', key: 'id', total: 2_000, totals: {} });
    const rowsOf = (text) => text.split('\n').slice(1);
    expect(rowsOf(await read(handleOf(shown), { offset: 700 }))).toEqual(
      rowsOf(await read(handle, { ...question, offset: 700 })),
    );
  });

  test('draws groups and short answers as they are now, and refuses a chart of too many rows', async () => {
    const { rows, show } = await serveSql(engine, orders, { source: { maxRows: 2_000 } });
    const handle = handleOf(await rows());
    const chart = { mark: 'bar', x: 'customer', y: 'count' };
    expect(textOf(await show(handle, { groupBy: ['customer'], ...COUNT, chart }))).toMatch(/c0.*1,?000/);
    expect(viewOf(await show(handle, { limit: 5 }))).toMatchObject({ total: 5, zones: { timeZone: 'UTC' } });
    expect(textOf(await show(handle, { chart: { ...chart, y: 'total' } }))).toContain('over the limit of 2,000 rows');
  });
});

test("an author's tool gets the same answers, up to the limit", async () => {
  const { vitrine, client, rows } = await serveSql(engine, orders, { source: { maxRows: 200 } });
  vitrine.registerTool('mine', { inputSchema: z.looseObject({}) }, async ({ handle, ...question }, ctx) => {
    const { rows: found, total } = await (await vitrine.result(handle, ctx)).query(question);
    return skillSuccess(JSON.stringify([found, total]));
  });
  const handle = handleOf(await rows());
  expect(textOf(await call(client, 'mine', { handle, columns: ['id'], limit: 2 }))).toBe('[[[3000],[2999]],3000]');
  expect(textOf(await call(client, 'mine', { handle }))).toContain('over the limit of 200 rows');
});

test('an export comes in pages, and one past the limit is refused at once', async () => {
  const { rows, page } = await serveSql(engine, orders, { source: { maxRows: 1_000 } });
  const handle = handleOf(await rows());
  expect(await page(handle, { csv: true })).toBe('An export may have at most 1,000 rows. Filter the table first.');
  expect(await page(handle, { csv: true, offset: 1_000 })).toContain('at most 1,000 rows');
  const { text, next } = await page(handle, { csv: true, search: 'c1' });
  expect([text.split('\r\n').length, next]).toEqual([1_002, undefined]);
});

describe('limits', () => {
  test('the first page waits for no count, total or range, and those are called off', async () => {
    const slow = holding(engine.run, /count\(\*\)/);
    const { rows, page, errors } = await serveSql({ ...engine, run: slow.run }, orders);
    const result = await rows();
    expect(textOf(result)).toContain('more than 200 rows (not counted), 4 columns.');
    expect(viewOf(result)).toMatchObject({ uncounted: true, pending: true, rows: { length: 200 } });
    expect(await page(handleOf(result), { offset: 200 })).toMatchObject({ total: 401, uncounted: true });
    expect([slow.waiting.size, errors]).toEqual([0, []]);
    slow.release();
    expect(await page(handleOf(result), { figures: true })).toMatchObject({
      total: 3_000,
      totals: { cells: { 1: 1125375 } },
    });
  });

  test('only so many queries run at once, and one that is cancelled gives up its place', async () => {
    const slow = holding(engine.run);
    const { client, rows, errors } = await serveSql({ ...engine, run: slow.run }, orders, {
      source: { maxConcurrent: 2 },
    });
    const handle = handleOf(await rows());
    slow.held = /./;
    const controllers = Array.from({ length: 5 }, () => new AbortController());
    const params = { name: 'vitrine_read_result', arguments: { handle, ...COUNT } };
    const calls = controllers.map(({ signal }) => client.callTool(params, { signal }).then(textOf, () => 'cancelled'));
    await expect.poll(() => slow.waiting.size).toBe(2);
    const before = [...slow.waiting];
    for (const index of [0, 2]) controllers[index].abort();
    await expect.poll(() => [slow.waiting.size, slow.waiting.has(before[0])]).toEqual([2, false]);
    slow.release();
    expect((await Promise.all(calls)).map((text) => text.split('\n').at(-1))).toEqual([
      'cancelled',
      '3000',
      'cancelled',
      '3000',
      '3000',
    ]);
    expect(errors).toEqual([]);
  });

  test('a driver that ignores the signal does not hold up the answer, and keeps its place', async () => {
    let started = 0;
    const run = () => new Promise(() => started++);
    const { rows, errors } = await serveSql({ ...engine, run }, orders, {
      source: { timeoutMs: 50, maxConcurrent: 1 },
    });
    for (const result of [await rows(), await rows()])
      expect(textOf(result)).toContain('did not answer within 0.05 seconds');
    expect([started, errors.length]).toEqual([1, 2]);
  });

  describe('with a user whose queries hang, whatever their signal says', () => {
    async function hanging(source) {
      const state = { hangs: false, hung: 0 };
      const run = (sql, params, context) =>
        state.hangs && context.ctx.http.authInfo.token === 'ann'
          ? new Promise(() => state.hung++)
          : engine.run(sql, params, context);
      const as = (token) => ({ route: 'http 2026', auth: { token, clientId: 'c', scopes: [] } });
      const ann = await serveSql({ ...engine, run }, orders, { source, ...as('ann') });
      const bob = asking(await connect(ann.vitrine, as('bob')));
      const [hers, his] = [handleOf(await ann.rows()), handleOf(await bob.rows())];
      state.hangs = true;
      return { state, askAnn: () => ann.read(hers, COUNT).catch(String), askBob: () => bob.read(his, COUNT) };
    }

    test('another user finds a turn free', async () => {
      const { state, askAnn, askBob } = await hanging();
      for (let query = 0; query < 6; query++) askAnn();
      await expect.poll(() => state.hung).toBe(3);
      expect([await askBob(), state.hung]).toEqual([expect.stringContaining('\n3000'), 3]);
    });

    test('another user gets even the only turn, once the query is given up on', async () => {
      const { askAnn, askBob } = await hanging({ maxConcurrent: 1, timeoutMs: 1_000 });
      expect(await askAnn()).toContain('did not answer within 1 second');
      expect(await askBob()).toContain('\n3000');
    });
  });

  test('what run gives is checked', async () => {
    const { rows, errors } = await serveSql({ ...engine, run: () => [[{ a: 1 }], []] }, orders);
    expect((await rows()).isError).toBe(true);
    expect(errors[0].message).toBe('run must give records, or { columns, rows }, and gave an array as a row.');
  });
});

test('a refresh that cannot read its rows leaves the last result in its place', async () => {
  let isDown = false;
  const run = (...asked) =>
    isDown ? Promise.reject(Object.assign(new Error('secret'), { code: 'ECONNREFUSED' })) : engine.run(...asked);
  const { client, page } = await serveSql({ ...engine, run }, orders);
  const handle = handleOf(await refresh(client, 'rows'));
  isDown = true;
  expect(await refresh(client, 'rows')).toMatchObject({
    isError: true,
    content: [{ text: 'The database cannot be reached.' }],
  });
  isDown = false;
  expect((await page(handle, {})).total).toBe(3_000);
});

test('slices of two answers are never joined, even from two nodes', async () => {
  await engine.exec(
    `create table notes as select id, '${'a'.repeat(290)}' as one, '${'b'.repeat(290)}' as two from secret_orders`,
  );
  const memory = memoryStore();
  const vitrine = { store: { put: (...given) => memory.put(...given), get: (handle) => memory.get(handle) } };
  const node = () => serveSql(engine, (shop) => shop.table({ sql: 'select * from notes' }), { vitrine });
  const [one, other] = [await node(), await node()];
  const handle = handleOf(await one.rows());
  const firstStamp = async () => stampOf(decodeSlice(await one.view(handle, { ask: 'page' })).text);
  const stamp = await firstStamp();
  await engine.exec("update notes set one = 'changed' || one where id = 1");
  expect(await other.view(handle, { ask: 'page', slice: 1, stamp })).toBe(
    'The rows changed while they were being fetched.',
  );
  const later = await firstStamp();
  expect(await other.view(handle, { ask: 'page', slice: 1, stamp: later })).toMatch(/^slices:2\n/);
});
