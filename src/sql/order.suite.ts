import { expect, test } from 'vitest';
import { createTable, mark, openTable } from '../../test/support/engines/tables.ts';

const ROWS = [
  [1, 'b', 30],
  [2, 'aaa', 10],
  [3, 'cc', 20],
  [4, 'b', 5],
];

export function orderSuite(engine) {
  const { dialect } = engine;
  let made: Promise<string> | undefined;
  async function open(sql, params, options) {
    made ??= createTable(engine, { id: 'integer', name: 'text', score: 'integer' }, ROWS);
    let marks = 0;
    const written = sql.replaceAll('$T', await made).replace(/#/g, () => mark(engine, ++marks));
    return openTable(engine, { sql: written, params }, options);
  }

  test.each([
    ['select id from $T', [1, 2, 3, 4]],
    ['select id, score from $T ORDER\nBY Score DESC;', [1, 3, 2, 4]],
    ['select id, score from $T order by 2', [4, 2, 3, 1]],
    ['select id from $T order by score desc', [1, 3, 2, 4]],
    ['((select id from $T order by score desc));', [1, 3, 2, 4]],
    ['select o.id from $T o order by length(o.name) desc, o.score', [2, 3, 4, 1]],
    ['select id, -score as score from $T order by score', [1, 3, 2, 4]],
    ['select sum(id) as n from $T group by name order by sum(score) desc', [5, 3, 2]],
    ['select distinct length(o.name) as n from $T o order by length(o.name) desc', [3, 2, 1]],
    ['select id from $T order by score desc limit 3', [1, 3, 2]],
    ['select id, name from $T order by name desc limit 2', [3, 1]],
    ['select id from $T where id < 3 union all select 9 order by id desc', [9, 2, 1]],
    ['with s as (select * from $T order by id) select id from s order by score /* order by id */', [4, 2, 3, 1]],
    [
      "select id, 'order by; ?' as said, row_number() over (order by score) as place from $T order by place",
      [4, 2, 3, 1],
    ],
    ['select id from $T where score > # order by abs(score - #)', [3, 1, 2], [5, 22]],
  ])('%s', async (sql, firsts, params) => {
    const table = await open(sql, params);
    const column = table.columns[0].name;
    const firstsOf = async (question) => (await table.ask(question)).map(([first]) => first);
    expect(await firstsOf()).toEqual(firsts);
    expect(await firstsOf({ filters: [{ column, op: '!=', value: firsts[0] }], offset: 1 })).toEqual(firsts.slice(2));
    expect(await table.count()).toBe(firsts.length);
  });

  test.skipIf(dialect === 'postgres')('an order may work on the name of a selected column', async () => {
    const table = await open('select id, score + 1 as bonus from $T order by length(name), abs(bonus - 31)');
    expect((await table.ask()).map(([id]) => id)).toEqual([1, 4, 3, 2]);
  });

  test.runIf(['postgres', 'duckdb'].includes(dialect))('DISTINCT ON keeps the rows that its order picks', async () => {
    const table = await open('select distinct on (name) id from $T order by name, score');
    expect((await table.ask()).flat()).toEqual([2, 4, 3]);
  });

  test.runIf(['sqlite', 'mysql', 'duckdb'].includes(dialect))('an order that cannot be kept is an error', async () => {
    await expect(open('select distinct name from $T order by score')).rejects.toThrow(
      "The query's order cannot be kept.",
    );
  });

  test.each([undefined, 'id'])(
    'pages of a tied order of the author, with the key %s, have each row once',
    async (key) => {
      const rows = Array.from({ length: 600 }, (_, id) => [['ana', 'Ana', 'ANA'][id % 3], (id * 7) % 600]);
      const name = await createTable(engine, { name: 'text', id: 'integer' }, rows);
      const table = await openTable(engine, `select * from ${name} order by lower(name)`, { key });
      const ids = [];
      for (let offset = 0; offset < 600; offset += 70)
        ids.push(...(await table.ask({ offset, limit: 70, columns: ['id'] })).flat());
      expect([ids.length, new Set(ids).size]).toEqual([600, 600]);
    },
  );

  test('the answer to a question is a statement with the same rows', async () => {
    const table = await open('select id, name from $T where score > # order by score', [5]);
    const question = {
      filters: [{ column: 1, op: '!=', values: ["it's"] }],
      search: 'a',
      columns: [1],
      offset: 0,
      limit: Infinity,
    };
    for (const query of [
      question,
      { sort: [{ column: 1, descending: true }], offset: 1, limit: 5 },
      { offset: 1, limit: Infinity },
    ]) {
      const narrowed = await openTable(engine, table.live.narrowed(query));
      expect(await narrowed.ask()).toEqual((await table.query(query)).rows.map(({ shown }) => shown));
    }
  });

  test('a key that repeats or is missing is refused', async () => {
    await expect((await open('select * from $T', [], { key: 'name' })).ask()).rejects.toThrow(
      'The key "name" repeats "b".',
    );
    await expect(open('select * from $T', [], { key: 'no' })).rejects.toThrow('the key "no" is not among ["id","name"');
  });
}
