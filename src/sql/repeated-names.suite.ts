import { RichContent } from 'mcp-vitrine';
import { duckdbEngine } from 'mcp-vitrine/duckdb';
import { expect, onTestFinished, test } from 'vitest';
import { handleOf, textOf } from '../../test/support/connect.ts';
import { serveSql } from '../../test/support/engines/serve.ts';
import { createTable, mark, openTable, quoted } from '../../test/support/engines/tables.ts';
import { SCENE_META_KEY } from '../protocol/view-protocol.ts';

const JOIN = '$P p join $O o on o.person = p.id';
const HEADERS = ['id', 'name', 'person', 'id', 'cost'];
const [FIRST, SECOND] = ['id (column 1)', 'id (column 4)'];
const ROWS = [
  [1, 'zoe', 1, 20, 7],
  [1, 'zoe', 1, 40, 5],
  [2, 'ana', 2, 10, 6],
  [3, 'bo', 3, 30, 9],
];

/** Statements in which several columns have one name. */
export function repeatedNamesSuite(engine) {
  const { dialect } = engine;
  let made: Promise<string[]> | undefined;
  async function create() {
    const people = ROWS.slice(1).map((row) => row.slice(0, 2));
    const orders = ROWS.map((row) => row.slice(2));
    return [
      await createTable(engine, { id: 'integer', name: 'text' }, people),
      await createTable(engine, { person: 'integer', id: 'integer', cost: 'integer' }, orders),
    ];
  }
  async function written(sql) {
    made ??= create();
    const [people, orders] = await made;
    let marks = 0;
    return sql
      .replaceAll('$P', people)
      .replaceAll('$O', orders)
      .replace(/#/g, () => mark(engine, ++marks))
      .replace(/"(.*?)"/g, (_, name) => quoted(engine, name));
  }
  const open = async (sql, params, options) => openTable(engine, { sql: await written(sql), params }, options);
  const namesOf = ({ columns }) => columns.map(({ name }) => name);

  test.each([
    [`select * from ${JOIN}`, [20, 40, 10, 30]],
    [`select * from ${JOIN} order by o.id desc`, [40, 30, 20, 10]],
    [`select * from ${JOIN} order by p.id desc, cost`, [30, 10, 40, 20]],
    [`select * from ${JOIN} order by 4`, [10, 20, 30, 40]],
    [`select * from ${JOIN} order by id desc`, [30, 10, 20, 40]],
    [`select p.*, o.* from ${JOIN} order by o.id desc limit 3;`, [40, 30, 20]],
    [`select * from ${JOIN} order by p.id limit 1`, [20]],
    [`(select * from ${JOIN} limit 10)`, [20, 40, 10, 30]],
    [`select distinct * from ${JOIN} order by o.id`, [10, 20, 30, 40]],
    [`select * from ${JOIN} where cost = 5 union all select * from ${JOIN} where cost > 6 order by 4`, [20, 30, 40]],
    [`select * from ${JOIN} where cost > 99`, []],
    [
      'with p as (select * from $P where id < #) select * from p join $O o on o.person = p.id and cost > # order by abs(o.id - #)',
      [20, 10],
      [3, 5, 19],
    ],
  ])('%s', async (sql, ids, params) => {
    const table = await open(sql, params);
    expect(namesOf(table)).toEqual([FIRST, 'name', 'person', SECOND, 'cost']);
    const rows = ids.map((id) => ROWS.find((row) => row[3] === id));
    expect(await table.ask()).toEqual(rows);
    expect(await table.ask({ offset: 1, limit: 2 })).toEqual(rows.slice(1, 3));
  });

  test.skipIf(dialect === 'postgres')('an order may work on the name of another column', async () => {
    const table = await open(`select p.id, o.id, cost + 1 as gross from ${JOIN} order by abs(gross - 10)`);
    expect((await table.ask()).map(([, id]) => id)).toEqual([30, 20, 10, 40]);
  });

  test.runIf(dialect === 'duckdb')('ORDER BY ALL goes by each of them', async () => {
    const table = await open(`select p.id, o.id from ${JOIN} order by all desc`);
    expect((await table.ask()).map(([, id]) => id)).toEqual([30, 10, 40, 20]);
  });

  const long = 'n'.repeat(60);
  test.each([
    [Array(7).fill('n'), [1, 2, 3, 4, 5, 6, 7].map((place) => `n (column ${place})`)],
    [
      ['n', 'N'],
      ['n', 'N'],
    ],
    [
      ['n', 'N', 'n'],
      ['n (column 1)', 'N', 'n (column 3)'],
    ],
    [
      ['n', 'n', 'n (column 2)'],
      ['n (column 1)', 'n (column 2) (column 2)', 'n (column 2)'],
    ],
    [
      ['n', 'n', 'n_1', 'n:1', 'vitrine_column_1'],
      ['n (column 1)', 'n (column 2)', 'n_1', 'n:1', 'vitrine_column_1'],
    ],
    [
      ['n', 'n_1', 'n:1'],
      ['n', 'n_1', 'n:1'],
    ],
    [
      [long, long],
      [`${long} (column 1)`, `${long} (column 2)`],
    ],
  ])('%j are told apart', async (headers, names) => {
    const selected = headers.map((header, index) => `id + ${index} as "${header}"`);
    const table = await open(`select ${selected} from $P order by 2 desc`);
    const rows = [3, 2, 1].map((id) => headers.map((_, index) => id + index));
    expect(namesOf(table)).toEqual(names);
    expect(await table.ask()).toEqual(rows);
    const filters = [{ column: names[1], op: '=', value: 3 }];
    expect(await table.ask({ filters, columns: [names.at(-1)] })).toEqual([[rows[1].at(-1)]]);
    const narrowed = await openTable(engine, table.live.narrowed({ offset: 1, limit: Infinity }));
    expect(await narrowed.ask()).toEqual(rows.slice(1));
    // PostgreSQL cuts a name at 63 bytes.
    if (dialect !== 'postgres' || headers[0] !== long) expect(namesOf(narrowed)).toEqual(names);
  });

  test.skipIf(dialect === 'trino')('a computed column beside them needs no name', async () => {
    const table = await open(`select p.id, o.id, ${Array(12).fill('o.cost').join(' + ')} from ${JOIN} where o.id = 10`);
    expect(await table.ask()).toEqual([[2, 10, 72]]);
  });

  test('each has its own type', async () => {
    const table = await open(`select o.id, p.name as id from ${JOIN} order by 2, 1`);
    expect(table.columns.map(({ type }) => type)).toEqual(['number', 'text']);
    expect(await table.ask({ search: 'an' })).toEqual([[10, 'ana']]);
  });

  test('a key is the first of its name, or is named with its place', async () => {
    const keyed = async (key) => (await open(`select * from ${JOIN} order by cost`, [], { key })).ask();
    await expect(keyed('id')).rejects.toThrow(`The key "${FIRST}" repeats 1.`);
    expect((await keyed(SECOND)).map((row) => row[3])).toEqual([40, 10, 20, 30]);
    await expect(keyed('id_1')).rejects.toThrow(`is not among ["${FIRST}","name","person","${SECOND}"`);
  });

  test('a run that gives records gets both columns, or is told what to change', async () => {
    const opening = open(`select * from ${JOIN}`, [], { run: engine.plainRun });
    if (dialect === 'mysql' || dialect === 'trino') {
      await expect(opening).rejects.toThrow('two columns of one name. Make run return { columns, rows }');
      return;
    }
    const table = await opening;
    expect(namesOf(table)[3]).toBe(dialect === 'sqlite' ? 'id:1' : SECOND);
    expect(await table.ask()).toEqual(ROWS);
  });

  test('another fault is reported as it is, and a statement that writes is never run', async () => {
    await expect(open(`select *, lost from ${JOIN}`)).rejects.toThrow(/lost/);
    for (const sql of [
      'with gone as (delete from $O returning id) select id, id from gone',
      'with one as (select 1 as n) insert into $O select 1, 1, 1 from one',
      'select id, id into @first, @second from $O',
    ]) {
      const sent = [];
      const run = (text, ...rest) => sent.push(text) && engine.run(text, ...rest);
      await expect(open(sql, [], { run })).rejects.toThrow();
      expect(sent.filter((text) => text.startsWith(sql.slice(0, 12)))).toEqual([]);
    }
  });

  test('the person and the model get what they get of a held table', async () => {
    const sql = await written(`select * from ${JOIN} order by p.id, o.id`);
    const per = { op: 'sum', column: 'id (column 3)', per: { op: 'sum', column: 'id (column 2)' } };
    const columns = [{ name: 'cost', total: per }, 'id', { name: 'id', total: 'sum' }];
    const options = { columns, key: 'id (column 3)' };
    async function factsOf(make) {
      const { rows, read, show, page, errors } = await serveSql(engine, make);
      const result = await rows();
      const handle = handleOf(result);
      const { headers, totals } = result._meta[SCENE_META_KEY].root.view;
      const answers = [];
      for (const question of [
        { sort: { column: 'id (column 3)', descending: true }, offset: 1, limit: 2 },
        { filters: [{ column: 'id (column 3)', op: 'exactly', value: [10, 40] }], columns: ['id (column 2)'] },
        { search: '30' },
        { groupBy: ['id (column 2)'], aggregate: [{ op: 'sum', column: 'id (column 3)' }] },
        { sort: { column: 'id' } },
      ]) {
        answers.push((await read(handle, question)).replace(/^(Rows \d+ to \d+ of \d+).*/, '$1'));
      }
      const drawn = await show(handle, { chart: { mark: 'bar', x: 'name', y: 'id (column 3)' } });
      const csv = await page(handle, { csv: true });
      expect(errors).toEqual([]);
      expect(textOf(result)).toContain('- id (column 3): number [the key');
      return { headers, totals, answers, csv: csv.text, drawn: textOf(drawn).replaceAll(handleOf(drawn), '') };
    }
    const held = await factsOf(() => RichContent.table(HEADERS, ROWS, options));
    expect(held.csv).toContain('cost,id,id,name,person\r\n7,1,20,zoe,1');
    expect(held.totals.cells).toEqual(expect.arrayContaining([expect.closeTo(100 / 7), 100]));
    expect(await factsOf((shop) => shop.table({ sql }, options))).toEqual(held);
  });

  // The tests of DuckDB start no process. Its case is beside the engine.
  test.skipIf(dialect === 'duckdb')("the model's SQL reads both", async () => {
    const [sql, vitrine] = [await written(`select * from ${JOIN}`), { sql: duckdbEngine() }];
    onTestFinished(() => vitrine.sql.close());
    const { rows, read } = await serveSql(engine, (shop) => shop.table({ sql }), { vitrine });
    const sums = `select sum("${FIRST}") as a, sum("${SECOND}") as b from t`;
    expect(await read(handleOf(await rows()), { sql: sums })).toContain('a | b\n7 | 100');
  });
}
