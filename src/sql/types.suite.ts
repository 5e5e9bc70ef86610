import { describe, expect, test } from 'vitest';
import { createTable, mark, openTable } from '../../test/support/engines/tables.ts';
import { columnTypesSuite } from './column-types.suite.ts';

const where = (column, op, value) => ({ filters: [{ column, op, value }], columns: ['id'] });
const figures = (column, ...ops) => ({ aggregate: ops.map((op) => ({ op, column })) });

export function typesSuite(engine) {
  const { dialect } = engine;
  const open = async (types, rows, options) =>
    openTable(
      engine,
      `select * from ${await createTable(
        engine,
        { id: 'integer', ...types },
        rows.map((row, id) => [id, ...row]),
      )} order by id`,
      options,
    );

  columnTypesSuite(engine);

  describe.each(['run', 'plainRun'])('through %s', (way) => {
    test('each type comes out as it was stored', async () => {
      const types = {
        big: 'bigint',
        price: 'decimal(12, 2)',
        day: 'date',
        at: 'clock',
        ok: 'boolean',
        doc: 'json',
        raw: 'bytes',
      };
      const row = ['9007199254740993', '12.50', '2024-03-31', '2024-03-31T02:30:00.123', true, '{"a":[1,"x"]}', '00ff'];
      const flagged = way === 'plainRun' && ['sqlite', 'mysql'].includes(dialect);
      const columns = flagged ? ['id', 'big', 'price', 'day', 'at', { name: 'ok', type: 'boolean' }] : [];
      const table = await open(types, [row, []], { run: engine[way], columns, timeZone: 'Pacific/Kiritimati' });
      expect(table.columns.map(({ type }) => type).join(' ')).toBe(
        'number number number date datetime boolean text text',
      );
      expect(await table.ask()).toEqual([
        [0, '9007199254740993', 12.5, '2024-03-31', '2024-03-31T02:30:00.123', true, { a: [1, 'x'] }, '0x00ff'],
        [1, ...Array(7).fill(null)],
      ]);
      for (const [column, value] of [
        ['big', '9007199254740993'],
        ['price', 12.5],
        ['day', '2024-03-31'],
        ['ok', true],
        ['raw', '0x00ff'],
      ]) {
        expect(await table.ask(where(column, 'exactly', value))).toEqual([[0]]);
      }
      expect(await table.ask(where('big', '=', '9007199254740992'))).toEqual([]);
      expect(await table.ask({ search: '12.50', columns: ['id'] })).toEqual([[0]]);
      expect(await table.ask({ groupBy: ['raw', 'ok'], ...figures('doc', 'count') })).toEqual([
        ['0x00ff', true, 1],
        [null, null, 0],
      ]);
    });

    test('an empty result has its columns, and a semicolon or a comment may end the SQL', async () => {
      const name = await createTable(engine, { id: 'integer', name: 'text' }, [[1, 'a']]);
      const statement = {
        sql: `select * from ${name} where id > ${mark(engine, 1)} order by id; -- all of them\n`,
        params: [5],
      };
      const table = await openTable(engine, statement, { run: engine[way], key: 'id' });
      expect(table.columns.map(({ name }) => name)).toEqual(['id', 'name']);
      expect(await table.answer({ search: 'a', sort: { column: 'name' } })).toMatchObject({ rows: [], total: 0 });
      expect(await table.ask(figures('id', 'count', 'sum', 'median'))).toEqual([[0, null, null]]);
      expect(await table.ask({ aggregate: [{ op: 'count', per: { op: 'max', column: 'id' } }] })).toEqual([[null]]);
    });
  });

  test.skipIf(dialect === 'mysql')("an instant is shown in the result's zone, and selected in UTC", async () => {
    const table = await open({ at: 'instant' }, [['2024-07-01T22:30:00.000Z']], { timeZone: 'CET' });
    expect((await table.answer()).rows).toMatchObject([
      { cells: [0, '2024-07-01T22:30:00.000Z'], shown: [0, '2024-07-02T00:30:00+02:00'] },
    ]);
    expect(await table.ask({ groupBy: [{ column: 'at', unit: 'day' }] })).toEqual([['2024-07-02']]);
    expect(await table.ask({ search: '07-02T00:30', columns: ['id'] })).toEqual([[0]]);
  });

  test.skipIf(dialect === 'sqlite')(
    'digits that a double would lose are kept, in cells, filters and sums',
    async () => {
      const rows = [['12345678901234567.89'], ['12345678901234567.88'], ['0.10']];
      const table = await open({ total: 'decimal(24, 2)' }, rows);
      expect((await table.ask({ columns: ['total'] })).flat()).toEqual([
        '12345678901234567.89',
        '12345678901234567.88',
        0.1,
      ]);
      expect(await table.ask(where('total', '>', '12345678901234567.88'))).toEqual([[0]]);
      expect(await table.ask(figures('total', 'sum'))).toEqual([['24691357802469135.87']]);
    },
  );

  test('a mean of whole numbers or decimals has all its digits', async () => {
    const table = await open({ n: 'integer', price: 'decimal(6, 1)' }, [
      [1, 0.1],
      [1, 0.2],
      [2, 0.2],
    ]);
    expect(await table.ask(figures('n', 'mean', 'p90'))).toEqual([[1.33333333333333, 1.8]]);
    expect(await table.ask(figures('price', 'mean', 'sum'))).toEqual([[0.166666666666667, 0.5]]);
    expect(await table.ask(where('n', '>', 1.5))).toEqual([[2]]);
  });

  test('a ledger that balances is 0, also for having', async () => {
    const table = await open({ amount: 'double' }, [[0.1], [0.2], [-0.3]]);
    const having = [{ column: 'sum(amount)', op: '=', value: 0 }];
    expect(await table.ask({ ...figures('amount', 'sum', 'mean'), having })).toEqual([[0, 0]]);
  });

  test('a single is the number that it is written as', async () => {
    const table = await open({ share: 'real' }, [[0.1], [0.2]]);
    expect(await table.ask(where('share', '=', 0.1))).toEqual([[0]]);
    expect(await table.ask(figures('share', 'sum', 'max'))).toEqual([[0.3, 0.2]]);
  });

  test.skipIf(['sqlite', 'mysql'].includes(dialect))('NaN is empty, and an infinity is a number', async () => {
    const table = await open({ x: 'double' }, [['NaN'], [2], ['Infinity']]);
    expect((await table.ask({ sort: { column: 'x', descending: true }, columns: ['x'] })).flat()).toEqual([
      'Infinity',
      2,
      null,
    ]);
    expect(await table.ask(figures('x', 'count', 'sum', 'min'))).toEqual([[2, 'Infinity', 2]]);
  });

  test('text that is declared a number or a date is read as one, and what does not fit is counted', async () => {
    const rows = [['9', '2024-01-31'], ['TBD', 'soon'], ['10.5', '2024-02-01 08:00'], ['N/A', ''], []];
    const columns = ['id', { name: 'n', type: 'number' }, { name: 'day', type: 'date' }];
    const table = await open({ n: 'text', day: 'text' }, rows, { columns });
    expect((await table.ask({ sort: { column: 'n' }, columns: ['n'] })).flat()).toEqual([
      '9',
      '10.5',
      'TBD',
      'N/A',
      null,
    ]);
    const notes = ['Skipped 1 cell of "n" that is not a number (TBD).'];
    expect(await table.answer(figures('n', 'sum'))).toMatchObject({ rows: [{ cells: [19.5] }], notes });
    expect(await table.answer(where('n', '>', 10))).toMatchObject({ total: 1, notes });
    expect((await table.answer({ sort: [{ column: 'n', descending: true }], limit: 1 })).notes).toEqual([
      'The sort puts last 1 cell of "n" that is not a number (TBD).',
    ]);
    expect(await table.ask(where('n', '=', 'tbd'))).toEqual([[1]]);
    expect(await table.ask({ groupBy: [{ column: 'day', unit: 'month' }], aggregate: [{ op: 'count' }] })).toEqual([
      ['2024-01', 1],
      ['2024-02', 1],
      ['soon', 1],
      [null, 2],
    ]);
    expect(await table.profile(1)).toMatchObject({ range: [9, 10.5], empty: 2, texts: { cells: 1, first: ['TBD'] } });
  });

  test('a number is never compared with text as text', async () => {
    const table = await open({ size: 'text' }, [['9'], ['100'], ['large'], ['small'], ['huge']]);
    expect(await table.answer(where('size', '>', 10))).toMatchObject({
      rows: [{ cells: [1] }],
      notes: ['Skipped 3 cells of "size" that are not a plain number (such as huge).'],
    });
    const having = [{ column: 'size', op: '>', value: 10 }];
    expect(await table.ask({ groupBy: ['size'], having })).toEqual([['100']]);
  });

  test('a number that is declared text, and a time that is declared a date, are those', async () => {
    const columns = ['id', { name: 'zip', type: 'text' }, { name: 'at', type: 'date' }];
    const table = await open({ zip: 'integer', at: 'clock' }, [[10001, '2024-03-31T23:30:00']], { columns });
    expect(await table.ask({ groupBy: ['zip', 'at'] })).toEqual([['10001', '2024-03-31']]);
    expect(await table.ask(where('at', '=', '2024-03-31'))).toEqual([[0]]);
  });

  test('a column whose first cells are empty has its type all the same', async () => {
    const table = await open({ late: 'integer' }, [...Array(250).fill([]), [9], [10]]);
    expect(await table.ask(figures('late', 'max'))).toEqual([[10]]);
  });

  test('the year 9999 is a span like any other', async () => {
    const table = await open({ until: 'date' }, [['9999-12-31'], ['2024-01-01']]);
    expect([await table.ask(where('until', '=', '9999')), await table.ask(where('until', '>', '9999'))]).toEqual([
      [[0]],
      [],
    ]);
  });

  test('long binary is given by its start and its size', async () => {
    const table = await open({ file: 'bytes' }, [['ab'.repeat(5_000)]]);
    expect(await table.ask()).toEqual([[0, `0x${'ab'.repeat(16)}… (5,000 bytes)`]]);
  });

  test.runIf(['postgres', 'duckdb', 'trino'].includes(dialect))('what lengths of time lack is an error', async () => {
    const table = await openTable(engine, "select interval '10' day as took union all select interval '2' day");
    expect((await table.ask({ sort: { column: 'took' } })).map(([took]) => Number.parseInt(took, 10))).toEqual([2, 10]);
    await expect(table.ask(figures('took', 'max'))).rejects.toThrow('"took" holds lengths of time');
    await expect(table.ask({ filters: [{ column: 'took', op: '>', value: '3 days' }] })).rejects.toThrow('have no ">"');
  });

  test('a single keeps a seventh digit', async () => {
    const table = await open({ x: 'real' }, [[1234567], [12345.67], [0], [2]]);
    expect((await table.ask({ columns: ['x'] })).flat()).toEqual([1234567, 12345.67, 0, 2]);
    expect(await table.ask(where('x', '=', 1234567))).toEqual([[0]]);
  });

  test('a time that does not exist is an invalid cell', async () => {
    const rows = [['2024-02-29'], ['2024-02-30'], ['2024-03-15 25:00']];
    const table = await open({ day: 'text' }, rows, { columns: ['id', { name: 'day', type: 'date' }] });
    expect(await table.answer(figures('day', 'max'))).toMatchObject({
      rows: [{ cells: ['2024-02-29'] }],
      notes: ['Skipped 2 cells of "day" that are not a date (such as 2024-02-30).'],
    });
  });

  test.skipIf(dialect === 'sqlite')('a UUID and a time of day can be asked for as people write them', async () => {
    const type = dialect === 'mysql' && !engine.isMariadb ? 'char(36)' : 'uuid';
    const uuid = '0190a0b0-1c2d-4e3f-8a4b-5c6d7e8f9a0b';
    const table = await open({ ref: type, at: dialect === 'trino' ? 'time(0)' : 'time' }, [
      [uuid, '09:30:00'],
      [null, '23:00:00'],
    ]);
    expect(await table.ask(where('ref', '=', uuid.toUpperCase()))).toEqual([[0]]);
    expect(await table.ask({ ...where('ref', 'exactly', [uuid]), columns: ['ref'] })).toEqual([[uuid]]);
    expect([await table.ask(where('at', '<', '9:45')), await table.ask(where('at', '=', '23:00'))]).toEqual([
      [[0]],
      [[1]],
    ]);
    await expect(table.ask(where('ref', '=', true))).rejects.toThrow('true does not fit it');
  });

  test.runIf(dialect === 'postgres')("PostgreSQL's own types", async () => {
    await engine.exec(`create collation any_case (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
      create domain price as numeric(6, 2)`);
    const table = await openTable(
      engine,
      `select id, n::numeric, name collate any_case as name, '10.0.0.2'::inet as ip, 2.5::price, 3::money, array[id] as ids
        from (values (0, '1.5', 'Ann'), (1, '2', 'ann'), (2, 'NaN', 'Bo')) v(id, n, name) order by id`,
    );
    expect(await table.ask({ limit: 1 })).toEqual([[0, 1.5, 'Ann', '10.0.0.2', 2.5, 3, [0]]]);
    expect(await table.ask(figures('n', 'sum', 'median', 'count'))).toEqual([[3.5, 1.75, 2]]);
    expect(await table.ask(where('name', 'exactly', 'ann'))).toEqual([[1]]);
    expect(await table.ask({ search: 'AN', groupBy: ['name'] })).toEqual([['Ann'], ['ann']]);
  });

  test.runIf(dialect === 'mysql')('long text, large JSON, and many columns of text', async () => {
    const wide = Array.from({ length: 180 }, (_, index) => `, c${index} text`).join('');
    await engine.exec(`create table wide (note text, ms int, doc json ${wide});
      insert into wide (note, ms, doc) values (concat(repeat('x', 1100), 'a'), 1, json_array(repeat('y', 600000))),
      (concat(repeat('x', 1100), 'b'), 20, '[]')`);
    const table = await openTable(engine, 'select * from wide');
    expect((await table.ask({ sort: { column: 'ms' }, columns: ['doc'] })).flat(2)).toEqual(['y'.repeat(600_000)]);
    expect(await table.ask({ offset: 1, columns: ['ms'] })).toHaveLength(1);
    const medians = await table.ask({ groupBy: ['note'], ...figures('ms', 'median'), columns: ['median(ms)'] });
    expect(new Set(medians.flat())).toEqual(new Set([1, 20]));
  });

  test.runIf(dialect === 'sqlite').each([250, 100_001])(
    'cells that say more than the first %i are never misread',
    async (length) => {
      const rows = `with recursive n(id) as (select 1 union all select id + 1 from n where id <= ${length})
      select iif(id > ${length}, '02134', '94105') as zip, '2024-03-31' || iif(id > ${length}, ' 18:30:00+00', '') as at from n`;
      const table = await openTable(engine, rows);
      expect((await table.answer({ filters: [{ column: 'zip', op: '=', value: '02134' }] })).total).toBe(1);
      const { total, notes } = await table.answer({ filters: [{ column: 'at', op: '>', value: '2024-03-31 12:00' }] });
      expect([total, notes]).toEqual(
        length < 1_000 ? [1, []] : [0, [expect.stringContaining('Skipped 1 cell of "at"')]],
      );
    },
  );

  test.runIf(dialect === 'duckdb')('a list and bytes can be parameters', async () => {
    const table = await openTable(engine, {
      sql: 'select unnest(?) as n, ? as raw',
      params: [[1, 2], Buffer.from([255])],
    });
    expect(await table.ask()).toEqual([
      [1, '0xff'],
      [2, '0xff'],
    ]);
  });
}
