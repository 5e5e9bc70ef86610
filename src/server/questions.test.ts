import { RichContent, Vitrine } from 'mcp-vitrine';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { call, connect, handleOf, ROUTES, textOf } from '../../test/support/connect.ts';

const FLIGHTS = [
  { origin: 'SFO', date: '2024-03-31T23:30:00Z', delay: 10, zip: '02134' },
  { origin: 'SFO', date: '2024-03-01T12:00:00Z', delay: 45, zip: '94105' },
  { origin: 'LAX', date: '2024-04-02T12:00:00Z', delay: 'TBD', zip: '94105' },
  { origin: 'LAX', date: '2024-04-03T12:00:00Z', delay: -5, zip: null },
  { origin: 'JFK', date: '2024-04-03T12:00:00Z', delay: 90, zip: null },
];

async function serve(make = () => RichContent.table(FLIGHTS), options = { timeZone: 'Europe/Berlin' }, connection) {
  const vitrine = new Vitrine(options);
  vitrine.registerTool('a', {}, make);
  vitrine.registerTool('own', { inputSchema: z.looseObject({}) }, async ({ handle, ...question }, ctx) => {
    const held = await vitrine.result(handle, ctx);
    return { content: [{ type: 'text', text: JSON.stringify(await held.query(question)) }] };
  });
  const client = await connect(vitrine, connection);
  const result = await call(client, 'a');
  const handle = handleOf(result);
  return {
    vitrine,
    client,
    handle,
    summary: textOf(result),
    ask: async (question) => textOf(await call(client, 'vitrine_read_result', { handle, ...question })),
    query: async (question) => JSON.parse(textOf(await call(client, 'own', { handle, ...question }))),
  };
}

test.each(ROUTES)('%s: the model and the author get the same answer by group', async (route) => {
  const { ask, query } = await serve(undefined, undefined, { route });
  const question = {
    filters: [{ column: 'origin', op: 'in', value: ['sfo', 'LAX'] }],
    groupBy: [{ column: 'date', unit: 'month' }],
    aggregate: [
      { op: 'mean', column: 'delay', as: 'late' },
      { op: 'count', as: 'flights' },
    ],
    having: [{ column: 'flights', op: '>=', value: 1 }],
    sort: { column: 'late', descending: true },
  };
  const notes = ['Times are in Europe/Berlin.', 'Skipped 1 cell of "delay" that is not a number (TBD).'];
  expect((await ask(question)).split('\n')).toEqual([
    `Rows 1 to 2 of 2 groups left by having, from 4 rows that match, among 5. ${notes.join(' ')}`,
    'date | late | flights',
    '2024-03 | 45 | 1',
    '2024-04 | 2.5 | 3',
  ]);
  expect(await query(question)).toEqual({
    headers: ['date', 'late', 'flights'],
    types: ['date', 'number', 'number'],
    rows: [
      ['2024-03', 45, 1],
      ['2024-04', 2.5, 3],
    ],
    total: 2,
    notes,
  });
});

test.each([
  [
    { aggregate: [{ op: 'count' }, { op: 'max', column: 'date' }] },
    ['count | max(date)', '5 | 2024-04-03T14:00:00+02:00'],
  ],
  [{ groupBy: [{ column: 'delay', step: 30 }] }, ['delay', '-30', '0', '30', '90', 'TBD']],
  [
    {
      groupBy: [
        { column: 'date', unit: 'quarter' },
        { column: 'date', unit: 'weekday' },
      ],
      having: [{ column: 'date (weekday)', op: '!=', value: 'tuesday' }],
    },
    ['date (quarter) | date (weekday)', '2024-Q1 | Friday', '2024-Q2 | Monday', '2024-Q2 | Wednesday'],
  ],
  [{ groupBy: ['zip'], aggregate: [{ op: 'count' }], columns: ['count'], where: null }, ['count', '1', '2', '2']],
])('%j', async (question, lines) => {
  expect((await (await serve()).ask(question)).split('\n').slice(1)).toEqual(lines);
});

test.each([
  [{ where: 'delay > 5' }, /no argument "where".*"filters":\[\{"column"/],
  [{ filters: { origin: 'SFO' } }, /filters must be a list, such as \[\{/],
  [{ filters: [{ field: 'origin', op: '=', value: 'SFO' }] }, /no key "field". Its keys are column, op, value/],
  [{ filters: [{ column: 'origin', op: 'like', value: 'S%' }] }, /cannot be "like".*starts with/],
  [{ filters: [{ column: 'origin', op: '=' }] }, /needs a value/],
  [{ filters: [{ column: 'origin', op: '=', value: ['SFO'] }] }, /use "in"/],
  [{ filters: [{ column: 'origin', op: 'in', value: 'SFO,LAX' }] }, /must be a list, such as \["SFO"/],
  [{ filters: [{ column: 'zip', op: 'empty', value: false }] }, /use "not empty"/],
  [{ filters: [{ column: 'date', op: '>', value: 'March' }] }, /"March" does not fit it. Pass a date/],
  [{ sort: { column: 'delay', order: 'desc' } }, /no key "order".*"descending":true/],
  [{ sort: 'delay' }, /sort must be a list/],
  [{ aggregate: [{ op: 'avg', column: 'delay' }] }, /cannot be "avg".*mean/],
  [{ aggregate: [{ op: 'count', per: { op: 'sum' } }] }, /sum needs a column, as in .*"per"/],
  [{ aggregate: [{ op: 'count', per: { op: 'none', column: 'delay' } }] }, /The op of per cannot be "none"/],
  [{ aggregate: [{ op: 'count', per: 'delay' }] }, /per must be an object, such as .*"per"/],
  [{ aggregate: [{ op: 'count', per: { op: 'count', per: { op: 'count' } } }] }, /per has no key "per"/],
  [{ sort: Array(9).fill({ column: 'delay' }) }, /sort may have at most 8 items/],
  [{ aggregate: [{ op: 'sum' }] }, /sum needs a column/],
  [
    { aggregate: [{ op: 'sum', column: 'zip' }] },
    /"zip" is a text column \(02134 has a leading zero\), so it has no sum/,
  ],
  [{ aggregate: [{ op: 'count' }, { op: 'count' }] }, /two columns named "count"/],
  [{ aggregate: [{ op: 'count' }], sort: { column: 'delay' } }, /The answer's columns are: count\./],
  [{ groupBy: [{ column: 'origin', unit: 'month' }] }, /cannot be grouped by month/],
  [{ groupBy: [{ column: 'delay', step: -1 }] }, /step must be a number above 0/],
  [{ having: [{ column: 'delay', op: '>', value: 1 }] }, /needs groupBy or aggregate/],
  [{ part: 'context', groupBy: ['a'] }, /takes search, around, offset and limit, but not groupBy/],
])('%j is an error that shows the right form', async (question, message) => {
  const { client, handle } = await serve();
  const reply = await call(client, 'vitrine_read_result', { handle, ...question });
  expect([reply.isError, textOf(reply)]).toEqual([true, expect.stringMatching(message)]);
});

test.each([1, 500])('the summary of %i times the rows gives each type, and says what can be asked', async (times) => {
  const { summary } = await serve(() => RichContent.table(Array(times).fill(FLIGHTS).flat()));
  expect(summary).toMatch(
    /- origin: text.*\n- date: datetime in Europe\/Berlin.*\n- delay: number.*\n- zip: text \(02134 has a leading zero\)/,
  );
  expect(summary).toMatch(/SFO \| 2024-04-01T01:30:00\+02:00 \| 10.*groupBy, aggregate/s);
});

test('a column with a long name can be asked for as the summary shows it', async () => {
  const name = 'How satisfied are you\nwith the speed of our service, overall? '.repeat(4);
  const { summary, query } = await serve(() => RichContent.table([{ [name]: 4 }]));
  const [, column] = /^- (.*…): number/m.exec(summary);
  expect((await query({ aggregate: [{ op: 'sum', column }] })).rows).toEqual([[4]]);
});

test('other kinds can be questioned too', async () => {
  const tree = RichContent.tree([{ label: 'a', children: [{ label: 'b' }, { label: 'c' }] }]);
  const { query } = await serve(() =>
    RichContent.dashboard([tree, RichContent.dashboard([RichContent.table(FLIGHTS)])]),
  );
  expect((await query({ part: '0', groupBy: ['depth'], aggregate: [{ op: 'count' }] })).rows).toEqual([
    [0, 1],
    [1, 2],
  ]);
  expect((await query({})).total).toBe(5);
});

describe("an author's tool", () => {
  test('gets every row, with its cells as they were given', async () => {
    const records = Array(100).fill(FLIGHTS).flat();
    expect((await (await serve(() => RichContent.table(records))).query({})).rows).toEqual(records.map(Object.values));
  });

  test("cannot open another user's result", async () => {
    const user = (sub) => ({ route: 'http 2026', auth: { token: sub, clientId: 'c', scopes: [], extra: { sub } } });
    const { vitrine, handle } = await serve(undefined, {}, user('ann'));
    expect(textOf(await call(await connect(vitrine, user('bob')), 'own', { handle }))).toContain('is not available');
    await expect(vitrine.result(handle)).rejects.toThrow("the tool's ctx");
  });
});

describe('time zones', () => {
  const inZone = (zone) => {
    vi.stubEnv('TZ', zone);
    onTestFinished(() => vi.unstubAllEnvs());
  };

  test('a name that is no zone is refused at once', () => {
    expect(() => new Vitrine({ timeZone: 'Berlin' })).toThrow('such as "Europe/Berlin" or "UTC", not "Berlin"');
  });

  test.each([{}, { timeZone: 'America/Los_Angeles' }])(
    'a day made in Berlin stays that day, with %j and on any node',
    async (options) => {
      const kept = new Map();
      const store = {
        put: async (handle, result) => void kept.set(handle, JSON.stringify(result)),
        get: async (handle) => JSON.parse(kept.get(handle)),
      };
      inZone('Europe/Berlin');
      const table = RichContent.table([{ day: new Date(2024, 0, 15), at: new Date('2024-01-15T12:00:00Z') }]);
      const { handle, summary } = await serve(() => table, { ...options, store });
      const line = `2024-01-15 | 2024-01-15T${options.timeZone ? '04:00:00-08' : '13:00:00+01'}:00`;
      expect([summary, table.toDict().rows[0][0]]).toEqual([expect.stringContaining(line), '2024-01-14T23:00:00.000Z']);
      inZone('Asia/Tokyo');
      expect(await (await serve(undefined, { store })).ask({ handle })).toContain(line);
    },
  );
});

test('a call that the client cancels stops', async () => {
  const rows = Array.from({ length: 300_000 }, (_, index) => [`frame${(index * 7919) % 300_000}`]);
  const { vitrine, client, handle } = await serve(() => RichContent.table(['File'], rows));
  const controller = new AbortController();
  const outcomes = [];
  vitrine.registerTool('sort', {}, async (ctx) => {
    const sorting = (await vitrine.result(handle, ctx)).query({ sort: { column: 'File' } });
    controller.abort();
    outcomes.push(
      await sorting.then(
        () => 'finished',
        () => 'stopped',
      ),
    );
    return { content: [] };
  });
  await expect.poll(async () => (await client.listTools()).tools.some(({ name }) => name === 'sort')).toBe(true);
  await expect(client.callTool({ name: 'sort' }, controller)).rejects.toThrow();
  await expect.poll(() => outcomes).toEqual(['stopped']);
});

test("a driver's plain day is the same day for the model and the author, and an instant stays as given", async () => {
  const records = [{ day: new Date('2024-03-31T22:00:00Z'), at: new Date('2024-03-31T23:30:00Z') }];
  const { ask, query } = await serve(() => RichContent.table(records));
  expect(await ask({})).toContain('2024-04-01 | 2024-04-01T01:30:00+02:00');
  expect((await query({})).rows).toEqual([['2024-04-01', '2024-03-31T23:30:00.000Z']]);
});

test('the summary of a table that is shown whole names the cells that do not fit their type', async () => {
  expect((await serve()).summary).toContain('- delay: number, 1 not a number (TBD)\n');
});

test('a long cell is shown from where it has what was asked for', async () => {
  const { ask } = await serve(() => RichContent.table([{ trace: `${'at frame\n'.repeat(5_000)}Caused by: ENOSPC` }]));
  for (const question of [{ search: 'enospc' }, { filters: [{ column: 'trace', op: 'contains', value: 'ENOSPC' }] }]) {
    expect(await ask(question)).toMatch(/\n….*Caused by: ENOSPC\nLong cells are cut/);
  }
});
