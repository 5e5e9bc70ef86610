import { RichContent, Vitrine } from 'mcp-vitrine';
import { describe, expect, test } from 'vitest';
import { APPS, call, connect, handleOf, textOf } from '../../test/support/connect.ts';
import { clientOf, PLAIN, proxied } from '../../test/support/proxy.ts';

const [READ, SHOW] = ['vitrine_read_result', 'vitrine_show_result'];
const ORDERS = [
  { region: 'North', placed: '2024-03-01', year: 2024, total: 0 },
  { region: 'North', placed: '2024-04-02', year: 2024, total: 45 },
  { region: '', placed: '2023-04-03', year: 2023, total: 70 },
];

async function serve(content, route) {
  const vitrine = new Vitrine({ resourceTools: true });
  vitrine.registerTool('a', {}, () => content);
  const client = await connect(vitrine, { route, capabilities: APPS });
  const handle = handleOf(await call(client, 'a'));
  const { tools } = await client.listTools();
  const ask = async (name, args) => {
    const result = await call(client, name, { handle, ...args });
    expect(result.isError, textOf(result)).toBeUndefined();
    return textOf(result).replace(/[0-9a-f]{32}/g, '');
  };
  const schemaOf = (name) => tools.find((tool) => tool.name === name).inputSchema;
  return { client, handle, tools, ask, schemaOf };
}

/** What a model sends that must give every property. With `inLists`, it also puts an item in each list. */
function filled(schema, given, inLists) {
  if (schema.properties) {
    const entries = Object.entries(schema.properties).map(([name, each]) => [
      name,
      filled(each, given?.[name], inLists),
    ]);
    return Object.fromEntries(entries);
  }
  if (schema.items) return (given ?? (inLists ? [undefined] : [])).map((item) => filled(schema.items, item));
  return given ?? schema.enum?.[0] ?? { integer: 0, number: 0, boolean: false }[schema.type] ?? '';
}

const asJsonText = (args) =>
  Object.fromEntries(
    Object.entries(args).map(([name, each]) => [name, typeof each === 'string' ? each : JSON.stringify(each)]),
  );

const sum = [{ op: 'sum', column: 'total' }];
const table = RichContent.table(ORDERS);
const CASES = [
  ['every row', table, {}],
  ['groups of text', table, { groupBy: [{ column: 'region' }], aggregate: [{ op: 'count' }] }],
  ['groups by month', table, { groupBy: [{ column: 'placed', unit: 'month' }], aggregate: sum }],
  ['groups of whole days', table, { groupBy: [{ column: 'placed' }], aggregate: sum }],
  ['groups by step', table, { groupBy: [{ column: 'total', step: 50 }], aggregate: sum }],
  ['a filter on 0', table, { filters: [{ column: 'total', op: '=', value: 0 }] }],
  ['a filter on empty text', table, { filters: [{ column: 'region', op: '=', value: '' }] }],
  ['a sorted page', table, { sort: [{ column: 'total', descending: true }], offset: 1, limit: 1, columns: ['total'] }],
  ['a ratio', table, { aggregate: [{ ...sum[0], per: { op: 'count' } }] }],
  ['two sort keys', table, { sort: [{ column: 'year' }, { column: 'total', descending: true }] }],
  ['JSON', RichContent.json({ orders: ORDERS }), { path: 'orders' }],
  ['a log', RichContent.code('one\ntwo', { language: 'log' }), { search: 'two' }],
  ['a dashboard', RichContent.dashboard([table, table]), { part: '1' }],
];

describe.each(['stdio 2026', 'v1 stdio'])('%s', (route) => {
  test.each(CASES)('%s: filled arguments and JSON text give the same answer', async (_, content, question) => {
    const { ask, handle, schemaOf } = await serve(content, route);
    for (const name of [READ, SHOW]) {
      const plain = await ask(name, question);
      for (const inLists of [false, true]) {
        const all = filled(schemaOf(name), { handle, ...question }, inLists);
        // An empty name in a list of columns makes a question of rows, which JSON and code answer in another form.
        if (content !== table) all.columns = [];
        expect([await ask(name, all), await ask(name, asJsonText(all))]).toEqual([plain, plain]);
      }
    }
  });
});

test('a sort key may come without a list, also as JSON text or filled with nothing', async () => {
  const { ask } = await serve(RichContent.dashboard([table, RichContent.code('one\ntwo')]));
  const sort = { column: 'total', descending: true };
  for (const name of [READ, SHOW]) {
    const listed = await ask(name, { part: '0', sort: [sort] });
    expect(await ask(name, { part: '0', sort: asJsonText(sort) })).toBe(listed);
    expect(listed).toMatch(/70\n.*45\n.*0$/m);
    expect([await ask(name, { part: '0', sort }), await ask(name, asJsonText({ part: '0', sort }))]).toEqual([
      listed,
      listed,
    ]);
  }
  expect(await ask(READ, { part: '1', sort: { column: '', descending: false } })).toBe(await ask(READ, { part: '1' }));
});

test('a filled chart is drawn', async () => {
  const { ask, handle, schemaOf } = await serve(table);
  const question = { handle, chart: { mark: 'bar', x: 'region', y: 'total' } };
  expect(await ask(SHOW, filled(schemaOf(SHOW), question))).toBe(await ask(SHOW, question));
});

test.each([
  { dashboard: { auto: true } },
  { dashboard: { metrics: [{ op: 'count' }], charts: [{ mark: 'bar', x: 'region' }], filters: ['placed'] } },
  { pivot: { rows: ['region'], values: sum } },
])('%j may be filled, or sent as JSON text', async (question) => {
  const { ask, handle, schemaOf } = await serve(table);
  const plain = await ask(SHOW, question);
  expect(plain).toMatch(/^(Dashboard|Pivot)/);
  for (const inLists of [false, true]) {
    const all = filled(schemaOf(SHOW), { handle, ...question }, inLists);
    expect([await ask(SHOW, all), await ask(SHOW, asJsonText(all))]).toEqual([plain, plain]);
  }
});

test('an empty dashboard asks for one, except from a model that sends every object empty', async () => {
  const { ask } = await serve(table);
  const chosen = await ask(SHOW, { dashboard: { auto: true } });
  for (const dashboard of [{}, '{}', true]) expect(await ask(SHOW, { dashboard })).toBe(chosen);
  expect(await ask(SHOW, { dashboard: {}, pivot: {}, chart: {} })).toBe(await ask(SHOW, {}));
  const chart = { mark: 'bar', x: 'region', y: 'total' };
  expect(await ask(SHOW, { dashboard: {}, chart })).toBe(await ask(SHOW, { chart }));
});

test("a filter's unit comes through", async () => {
  const { ask, handle, schemaOf } = await serve(table);
  const filters = [{ column: 'placed', unit: 'weekday', op: '=', value: 'Tuesday' }];
  for (const name of [READ, SHOW])
    expect(await ask(name, filled(schemaOf(name), { handle, filters }))).toMatch(/\| 45$/m);
});

test.each([
  ['placed', { unit: 'year' }],
  ['total', { step: 50 }],
  ['region', {}],
])('the type of %s decides between unit and step', async (column, meant) => {
  const { ask } = await serve(table);
  const grouped = (key) => ask(READ, { groupBy: [{ column, ...key }], aggregate: sum });
  expect(await grouped({ unit: 'year', step: 50 })).toBe(await grouped(meant));
});

test('an empty name and 0 still name a column and a part that they fit', async () => {
  const { ask } = await serve(
    RichContent.dashboard([
      RichContent.table(
        ['', 'n'],
        [
          ['b', 1],
          ['a', 2],
        ],
      ),
      table,
    ]),
  );
  expect(await ask(READ, { part: 0, sort: { column: '' }, columns: [''] })).toMatch(/\na\nb$/);
  expect(await ask(READ, { part: 0, sort: { column: 0, descending: false } })).toMatch(/\na \| 2\nb \| 1$/);
});

test('the list for "in" may be JSON text, and any other value stays text', async () => {
  const { ask } = await serve(RichContent.table([{ tag: '["a"]' }, { tag: 'a' }]));
  const matches = async (op) =>
    (await ask(READ, { filters: [{ column: 'tag', op, value: '["a"]' }] })).split('\n').slice(2);
  expect([await matches('in'), await matches('=')]).toEqual([['a'], ['["a"]']]);
});

test.each([
  ['tags', '["a","b"]'],
  ['name', '["Ann"]'],
  ['n', '[1]'],
])('"exactly" on %s takes %s', async (column, value) => {
  const rows = [
    { name: 'Ann', n: 1, tags: ['a', 'b'] },
    { name: 'Bo', n: 2, tags: ['a'] },
  ];
  const { ask } = await serve(RichContent.table(rows));
  expect(await ask(READ, { filters: [{ column, op: 'exactly', value }], columns: ['name'] })).toMatch(/\nname\nAnn$/);
});

test('a filter with an operator that does not exist is refused, and not left out', async () => {
  const { client, handle } = await serve(table);
  const answer = await call(client, READ, { handle, filters: [{ column: 'total', op: 'none', value: 5 }] });
  expect(textOf(answer)).toContain('must be one of');
});

test('each list of choices is told once, and an argument that repeats one is still read by it', async () => {
  const { ask, tools } = await serve(table);
  for (const choice of ['starts with', 'hourOfDay', 'p99']) expect(JSON.stringify(tools).split(choice)).toHaveLength(2);
  const unused = { filters: [{ column: '', op: '=', value: '' }], aggregate: [{ op: 'none', column: '' }] };
  expect(await ask(SHOW, unused)).toBe(await ask(SHOW, {}));
});

test('"false" as text does not list templates', async () => {
  const { client } = await serve(table);
  const listed = await call(client, 'vitrine_list_resources', { templates: 'false', cursor: '' });
  expect(textOf(listed)).toContain('pass templates: true');
});

test('our tools are described in full, in at most 9,000 characters', async () => {
  const faultsIn = (schema, place) => [
    ...(schema.type === 'object' && Object.keys(schema.properties ?? {}).length === 0 ? [`${place} is empty`] : []),
    ...Object.entries(schema.properties ?? {}).flatMap(([name, each]) => [
      ...(each.description ? [] : [`${place}.${name} has no description`]),
      ...(each.enum && !schema.required?.includes(name) && each.enum[0] !== 'none'
        ? [`${place}.${name} has no neutral value`]
        : []),
      ...faultsIn(each, `${place}.${name}`),
    ]),
    ...(schema.items ? faultsIn(schema.items, `${place}[]`) : []),
  ];
  const proxy = await clientOf(await proxied(PLAIN));
  for (const { tools } of [await serve(table), await proxy.listTools()]) {
    const ours = tools.filter(({ name }) => name.startsWith('vitrine_'));
    expect(ours.flatMap(({ name, inputSchema }) => faultsIn(inputSchema, name))).toEqual([]);
    expect(JSON.stringify(ours).length).toBeLessThanOrEqual(9_000);
  }
});
