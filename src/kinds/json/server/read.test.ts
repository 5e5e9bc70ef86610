// What the model and an author's tool get, through the official client.
import { readFileSync } from 'node:fs';
import { RichContent, Vitrine } from 'mcp-vitrine';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { call, connect, handleOf, textOf } from '../../../../test/support/connect.ts';
import { many, rootOf } from '../../../../test/support/content.ts';
import { agreesWithDuckDb, HEADERS, randomRows } from '../../../../test/support/judge.ts';

const ISSUES = {
  total: 4012,
  page: { next: 'c_9f2e', trace: 'x'.repeat(900) },
  items: many(300, (id) => ({
    id,
    title: `Crash in café ${id}`,
    user: { login: ['ada', 'grace', 'linus'][id % 3] },
    assignee: id % 2 ? null : { login: 'ada' },
    labels: many(id % 3, (index) => ({ name: ['bug', 'ui'][index] })),
    ...(id === 7 && { body: `${'word '.repeat(5_000)}needle` }),
  })),
  'odd.key': { 'a/b': [true] },
};
const NAMES = 'users orders items carts plans roles teams files jobs tags taxes stores'.split(' ');
const column = (id) => ({ name: `c${id}`, type: 'text', nullable: true, default: null });
const schemaOf = (sizes) => Object.fromEntries(sizes.map((size, at) => [NAMES[at], many(size, column)]));
const COUNT = [{ op: 'count' }];

async function serve(value) {
  const vitrine = new Vitrine({ timeZone: 'UTC' });
  vitrine.registerTool('a', {}, () => (value instanceof RichContent ? value : RichContent.json(value)));
  vitrine.registerTool('own', { inputSchema: z.looseObject({}) }, async ({ handle, ...question }, ctx) => {
    const held = await vitrine.result(handle, ctx);
    return { content: [{ type: 'text', text: JSON.stringify(await held.query(question)) }] };
  });
  const client = await connect(vitrine);
  const result = await call(client, 'a');
  const using = (tool) => async (more) => textOf(await call(client, tool, { handle: handleOf(result), ...more }));
  return {
    summary: textOf(result),
    ask: using('vitrine_read_result'),
    show: using('vitrine_show_result'),
    query: (question) => using('own')(question).then(JSON.parse),
  };
}

describe('the summary', () => {
  test('has the short values, the shape and the records', async () => {
    const lines = (await serve(ISSUES)).summary.split('\n');
    expect(lines[1]).toMatch(
      /^Values: total = 4012, page.next = "c_9f2e", page.trace = "x+…" \(cut from 900 characters\)$/,
    );
    expect(lines[2]).toContain(
      'items: [300 × {id: number; title, body?: string; user: {login: string}; assignee: {login: string}|null; labels: [0–2 × {name: string}]}]',
    );
    expect(lines[3]).toBe('Records at: items (300), items[*].labels (300)');
  });

  test('ends in any room, though a record that was too wide fits once its twin is open', async () => {
    const root = rootOf(RichContent.json(schemaOf([11, 12, 12, 11])));
    for (let room = 300; room < 500; room += 5) expect(await root.summarize(room)).toContain('Shape: ');
  });

  test('takes many lists of like records for a map, and names its keys', async () => {
    const { summary, query } = await serve(schemaOf(many(12, (at) => 20 + at)));
    expect(summary).toContain(`Records at: [*][*] (306)\nIn the lists:\n- keys of $: ${NAMES.join(', ')}\n`);
    expect((await query({ groupBy: ['[*]'], aggregate: COUNT, limit: 1 })).rows).toEqual([['carts', 23]]);
  });

  test('is a small value itself', async () => {
    expect((await serve({ ok: true, ids: [1, 2] })).summary).toMatch(/^JSON: {"ok":true,"ids":\[1,2]}\n/);
  });

  test('tells a map by two of its keys, and its entries are rows', async () => {
    const { summary, query } = await serve(Object.fromEntries(many(5_000, (n) => [`cus_${n + 100}`, { key: n }])));
    expect(summary).toContain('Shape: {5,000 keys like "cus_100", "cus_101": {key: number}}\nRecords at: $ (5,000)');
    expect(await query({ limit: 1 })).toMatchObject({ headers: ['$key', 'key'], rows: [['cus_100', 0]], total: 5_000 });
  });

  test('tells folders in folders once, with a path to all of them', async () => {
    const folder = (depth) => ({ name: 'f', size: 1, ...(depth && { children: many(3, () => folder(depth - 1)) }) });
    const { summary, query } = await serve({ tree: folder(5) });
    expect(summary).toContain('children: [more of these, nested]');
    expect(summary).toContain('tree.children (3), tree..children (363)');
    expect((await query({ path: 'tree..children', aggregate: [{ op: 'sum', column: 'size' }] })).rows).toEqual([[363]]);
  });
});

describe('reading', () => {
  test('takes each form of path', async () => {
    const { ask } = await serve(ISSUES);
    const forms = ['items[1].user', '$.items[1].user', '.items.1.user', '/items/1/user', `$['items'][-299]["user"]`];
    for (const path of forms) expect(await ask({ path, filters: [], search: '' })).toBe('{"login":"grace"}');
    for (const path of ['["odd.key"]["a/b"][0]', '/odd.key/a~1b/0']) expect(await ask({ path })).toBe('true');
    expect(await ask({ path: 'items[*].id', offset: 298 })).toBe(
      'The path leads to 300 values. Here are 299 to 300.\nitems[298].id: 298\nitems[299].id: 299',
    );
  });

  test.each([
    [{ path: 'page.nxt' }, 'There is no "nxt" in page, which is an object of 2 keys. Its keys are: next, trace.'],
    [{ path: 'odd.key' }, 'Write a key with a dot as ["odd.key"].'],
    [{ path: 'items[300]' }, 'which is an array of 300 items. Pass an index, as in items[0]'],
    [{ path: 'items[*].usr' }, 'any of 300 values, such as items[0]'],
    [{ path: 'constructor' }, 'There is no "constructor" in $'],
    [{ path: 'items[0:5]' }, 'For a range pass offset and limit'],
    [{ path: 'items[0' }, 'cannot be read'],
    [{ path: ['items'] }, 'path must be text'],
    [{ path: 'total', aggregate: COUNT }, 'total is a number, so it has no rows'],
    [{ paths: 'items' }, 'There is no argument "paths"'],
  ])('%j is refused, with what to do', async (request, words) => {
    expect(await (await serve(ISSUES)).ask(request)).toContain(words);
  });

  test('pages reach every item and every character, within the budget', async () => {
    const text = many(9_000, (index) => `${index} "😀"\n`).join('');
    const { ask } = await serve({ ...ISSUES, text });
    const pagesOf = async (path, budget) => {
      const pages = [];
      for (let offset = 0; offset >= 0; ) {
        const page = await ask({ path, offset });
        expect(page.length).toBeLessThanOrEqual(budget);
        const [, body, next = -1] = page.match(
          /^[^\n]*\n(.*?)(?:\nLong values[^\n]*)?(?:\nFor more, pass offset (\d+)\.[^\n]*)?$/s,
        );
        pages.push(body);
        offset = Number(next);
      }
      return pages;
    };
    expect((await pagesOf('text', 40_000)).join('')).toBe(text);
    const lines = (await pagesOf('items', 8_000)).join('\n').split('\n');
    expect(lines[7]).toMatch(/^items\[7]: {"id":7,.*….* \(cut from 6 keys\)$/);
    const whole = ISSUES.items.map((item, index) => `items[${index}]: ${JSON.stringify(item)}`);
    expect(lines.toSpliced(7, 1)).toEqual(whole.toSpliced(7, 1));
  });

  test('a search gives paths and values, and shows where a long string has it', async () => {
    const { ask } = await serve(ISSUES);
    expect(await ask({ search: 'CAFE 299' })).toBe(
      '1 match for "CAFE 299" in keys and values.\nitems[299].title: "Crash in café 299"',
    );
    expect(await ask({ search: 'needle' })).toMatch(
      /items\[7].body: "….*needle" \(at offset 24970 of 25,006 characters\)/,
    );
    expect(await ask({ search: 'needle', path: 'items[7].body' })).toMatch(/From offset 24970.*\n(word )+needle$/);
    expect(await ask({ search: 'needle', path: 'page' })).toBe('0 matches for "needle" in keys and values.');
    expect(await (await serve(many(2_500, () => 'a'))).ask({ search: 'a', offset: 2_499 })).toMatch(/\n\[2499]: "a"$/);
  });
});

test('a match is found wherever it lies in a long string with accents', async () => {
  const { ask } = await serve(
    [8_188, 8_192, 20_000].map((at) => `${'e\u0301'.repeat(at / 2)}Straße${'.'.repeat(9_000)}`),
  );
  const [first, ...lines] = (await ask({ search: 'strasse' })).split('\n');
  expect([first.slice(0, 9), lines.filter((line) => line.includes('Straße')).length]).toEqual(['3 matches', 3]);
});

describe('questions', () => {
  test('with no path mean the one array of records, for the model, the person and the author', async () => {
    const { ask, show, query } = await serve(ISSUES);
    const filters = [{ column: 'assignee.login', op: 'not empty' }];
    const question = { filters, groupBy: ['user.login'], aggregate: COUNT };
    expect(await ask(question)).toContain('user.login | count\nada | 50\ngrace | 50\nlinus | 50');
    expect(await show({ ...question, path: 'items' })).toContain('grace | 50');
    expect((await query(question)).rows[1]).toEqual(['grace', 50]);
  });

  test('across arrays have the fields of the record around each row', async () => {
    const { headers, rows, total } = await (await serve(ISSUES)).query({
      path: 'items[*].labels',
      offset: 2,
      limit: 1,
    });
    expect([headers, rows, total]).toEqual([
      [
        'name',
        'items[*]',
        'items[*].id',
        'items[*].title',
        'items[*].user.login',
        'items[*].assignee.login',
        'items[*].body',
      ],
      [['ui', 2, 2, 'Crash in café 2', 'linus', 'ada', null]],
      300,
    ]);
  });

  test.each([
    [[1, 'a'], ['value'], [[1], ['a']]],
    [
      [[1, 2], [3]],
      ['[0]', '[1]'],
      [
        [1, 2],
        [3, null],
      ],
    ],
    [
      { Go: 5, C: 7 },
      ['key', 'value'],
      [
        ['Go', 5],
        ['C', 7],
      ],
    ],
    [[{ 'a.b': 1, a: { b: 2 } }], ['["a.b"]', 'a.b'], [[1, 2]]],
    [
      [{ a: { b: 1 } }, { a: 'x' }],
      ['a', 'a.b'],
      [
        [null, 1],
        ['x', null],
      ],
    ],
  ])('%j is a table', async (value, headers, rows) => {
    expect(await (await serve(value)).query({ path: '$' })).toMatchObject({ headers, rows });
  });

  test('of a lock file and of GeoJSON agree with plain JavaScript', async () => {
    const lock = JSON.parse(readFileSync('package-lock.json', 'utf8'));
    const isMit = { filters: [{ column: 'license', op: '=', value: 'MIT' }] };
    const { total, headers } = await (await serve(lock)).query({ ...isMit, limit: 0 });
    expect(total).toBe(Object.values(lock.packages).filter(({ license }) => license === 'MIT').length);
    expect(headers).toContain('dependencies');
    const quakes = JSON.parse(readFileSync('node_modules/vega-datasets/data/earthquakes.json', 'utf8'));
    const { rows } = await (await serve(quakes)).query({ aggregate: [{ op: 'max', column: 'properties.mag' }] });
    expect(rows).toEqual([[Math.max(...quakes.features.map(({ properties }) => properties.mag))]]);
  });

  test('of records spread over pages agree with DuckDB', async () => {
    const rows = randomRows(240, 5);
    const records = rows.map((row) =>
      Object.fromEntries(row.flatMap((cell, at) => (cell === null ? [] : [[HEADERS[at], cell]]))),
    );
    const { query } = await serve({ pages: many(4, (page) => ({ data: records.slice(page * 60, page * 60 + 60) })) });
    const ask = (question) =>
      query({
        path: 'pages[*].data',
        ...(!question.groupBy?.length && !question.aggregate?.length && { columns: HEADERS }),
        ...question,
      });
    await agreesWithDuckDb(rows, 'UTC', ask, { seed: 5, runs: 80 });
  });

  test.each([
    [{ items: [], total: 0 }, 0],
    [{ Go: 5, C: 7 }, 2],
    ['text', 1],
  ])('of %j, which has no records, count %i', async (value, rows) => {
    expect((await (await serve(value)).query({ aggregate: COUNT })).rows).toEqual([[rows]]);
  });

  test('must say which of several lists they mean', async () => {
    const { ask } = await serve({ users: [{ id: 1 }], teams: [{ id: 1 }, { id: 2 }] });
    expect(await ask({ aggregate: COUNT })).toContain('pass one as path: teams, users.');
  });

  test('of a dashboard go to its table, or to its JSON if there is a path or no table', async () => {
    const [json, table, note] = [RichContent.json(ISSUES), RichContent.table([{ a: 1 }]), RichContent.markdown('Hi')];
    const both = await serve(RichContent.dashboard([table, json]));
    expect(await both.ask({ path: 'total' })).toBe('4012');
    expect((await both.query({ aggregate: COUNT })).rows).toEqual([[1]]);
    expect(await both.ask({ part: '0', path: 'total' })).toContain('path is only for JSON, and this is of kind table');
    expect((await (await serve(RichContent.dashboard([note, json]))).query({ aggregate: COUNT })).rows).toEqual([
      [300],
    ]);
    expect(await (await serve(RichContent.dashboard([table]))).ask({ path: 'a' })).toContain('this dashboard has none');
  });
});

describe('a list of one that is written as its item', () => {
  const parts = [{ n: 1 }];
  const lists = [{ q: 100, parts }, [{ q: 1, parts }, { q: 2 }], null, '', []];
  const XML = { orders: lists.map((lines, id) => ({ id, lines })) };

  test.each([
    ['orders[*].lines', 'q', 103, 3],
    ['orders[*].lines[*]', 'q', 103, 3],
    ['orders..lines', 'q', 103, 3],
    ['orders[*].lines[*].q', 'value', 103, 3],
    ['orders[*].lines.q', 'value', 103, 3],
    ['orders[*].lines[-1]', 'q', 102, 2],
    ['orders[*].lines[*].parts', 'orders[*].lines[*].q', 101, 2],
    ['orders[*].lines.parts', 'orders[*].id', 1, 2],
  ])('counts at %s', async (path, column, sum, rows) => {
    const aggregate = [{ op: 'sum', column }, ...COUNT];
    expect((await (await serve(XML)).query({ path, aggregate })).rows).toEqual([[sum, rows]]);
  });

  test('keeps its own path', async () => {
    expect(await (await serve(XML)).ask({ path: 'orders[*].lines[*].q' })).toContain(
      'orders[0].lines.q: 100\norders[1].lines[0].q: 1',
    );
  });

  test.each([
    ['a scalar is one', [[1, 2], 100], 'value'],
    ['an object of items is none', [[{ q: 1 }], { 3: { q: 2 }, 7: { q: 100 } }], 'q'],
  ])('%s', async (_, values, column) => {
    const { query } = await serve(values.map((a) => ({ a })));
    for (const path of ['[*].a', '[*].a[*]'])
      expect((await query({ path, aggregate: [{ op: 'sum', column }] })).rows).toEqual([[103]]);
  });
});

describe('a table with nested cells', () => {
  const page = { total: 4_012, items: ISSUES.items };
  const labels = [
    ['grace', 100],
    ['linus', 200],
  ];

  test.each(['[*]', 'items[*]'])('from auto takes the path %s.labels, with the fields of the parent', async (each) => {
    const { summary, ask, show, query } = await serve(RichContent.auto(page, { title: 'Issues' }));
    expect(summary).toContain('pass a path such as [*].labels.');
    const question = { path: `${each}.labels`, groupBy: [`${each}.user.login`], aggregate: COUNT };
    expect((await query(question)).rows).toEqual(labels);
    expect((await query({ ...question, groupBy: ['user.login'] })).rows).toEqual(labels);
    expect(await ask(question)).toMatch(/only a part.*linus \| 200/s);
    expect(await show(question)).toContain('linus | 200');
    expect(await ask({ path: `${each.replace('*', '2')}.labels[1]` })).toBe('{"name":"ui"}');
    expect((await query({ groupBy: ['user.login'], aggregate: COUNT })).rows[0]).toEqual(['ada', 100]);
  });

  test('among several is found by the path that it had', async () => {
    const { ask, query } = await serve(RichContent.auto({ teams: [{ id: 1 }, { id: 2 }], data: page }));
    const counted = async (path) => (await query({ path, aggregate: COUNT })).rows[0][0];
    expect([await counted('teams'), await counted('data.items'), await counted('data.items[*].labels')]).toEqual([
      2, 300, 300,
    ]);
    expect(await ask({ path: 'nothing' })).toContain('this dashboard has none');
  });

  test('can be asked about a field inside them, and keeps its declared types', async () => {
    const records = ISSUES.items.map((item) => ({ ...item, zip: '10115' }));
    const { ask, query } = await serve(RichContent.table(records, { columns: [{ name: 'zip', type: 'text' }] }));
    const question = {
      filters: [{ column: 'labels[0].name', op: '=', value: 'bug' }],
      groupBy: ['user.login', 'zip'],
      aggregate: COUNT,
    };
    expect((await query(question)).rows).toEqual([
      ['grace', '10115', 100],
      ['linus', '10115', 100],
    ]);
    expect(await ask({ groupBy: ['user.name'] })).toContain('There is no column "user.name"');
  });
});

test('the locale of a JSON text settles the numbers in its tables', async () => {
  const { query } = await serve(RichContent.auto('{"prices":["1.000","2.500"]}', { locale: 'de-DE' }));
  expect((await query({ aggregate: [{ op: 'sum', column: 'value' }] })).rows).toEqual([[3_500]]);
});
