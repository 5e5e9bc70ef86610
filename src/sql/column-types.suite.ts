// Each of a database's own column types is shown, found, grouped and used as a key by the cell that it is shown as.
import { expect, test } from 'vitest';
import { openTable } from '../../test/support/engines/tables.ts';
import { cellText } from '../data/values/text.ts';

const POINT = '0x000000000101000000000000000000f03f0000000000000040';
const SINGLES = [
  [0.3, 0.3],
  [16777216, 16777216],
  [-12345.67, -12345.67],
  ['1.1e-30', 1.1e-30],
  ['3.4e38', 3.4e38],
];
const singles = (type) => SINGLES.map(([stored, cell]) => [type, stored, cell]);

/** The type, a value as SQL, and its cell. */
const TYPES = {
  mysql: [
    ...['tinyint', 'smallint', 'mediumint', 'int', 'bigint'].map((type) => [type, -5, -5]),
    ['bigint unsigned', '18446744073709551615', '18446744073709551615'],
    ['int(5) zerofill', 42, 42],
    ['decimal(65, 30)', 0.3, 0.3],
    ...singles('float'),
    ['float(7, 2)', 0.3, 0.3],
    ['float unsigned', 0.7, 0.7],
    ['double', 0.30000001192092896, 0.30000001192092896],
    ['double(9, 3)', 0.3, 0.3],
    ['bit(8)', 65, 65],
    ['bit(12)', 258, 258],
    ['bit(64)', '18446744073709551615', '18446744073709551615'],
    ['year', 2024, 2024],
    ['date', "'2024-01-02'", '2024-01-02'],
    ['datetime(3)', "'2024-01-02 03:04:05.5'", '2024-01-02T03:04:05.500'],
    ['timestamp', "'2024-01-02 03:04:05'", '2024-01-02T03:04:05'],
    ['time', "'09:30:00'", '09:30:00'],
    ['time', "'-100:00:01'", '-100:00:01'],
    ...['char(5)', 'tinytext', 'text', 'mediumtext', 'longtext'].map((type) => [type, "'Zoë 1'", 'Zoë 1']),
    ...['latin1', 'utf8mb3', 'utf16'].map((set) => [`varchar(9) character set ${set}`, "'Zoë''s 1'", "Zoë's 1"]),
    ['varchar(9) character set ascii', "'it''s 1'", "it's 1"],
    ["enum('b', 'a')", "'a'", 'a'],
    ["set('b', 'a')", "'a,b'", 'b,a'],
    ['binary(3)', "x'00ff'", '0x00ff00'],
    ...['varbinary(9)', 'tinyblob', 'blob', 'mediumblob', 'longblob'].map((type) => [type, "x'31ff'", '0x31ff']),
    ['varbinary(9)', "'12'", '0x3132'],
    ['json', `'{"a": [1, "é"]}'`, { a: [1, 'é'] }],
    ['geometry', 'point(1, 2)', POINT],
    ['point', 'point(1, 2)', POINT],
  ],
  onlyMysql: [
    ['json', `'"x"'`, 'x'],
    ['vector(2)', "string_to_vector('[1, 2]')", '0x0000803f00000040'],
  ],
  onlyMariadb: [
    // Its four bytes are the digits 4629.
    ['inet4', "'52.54.50.57'", '52.54.50.57'],
    ['inet6', "'::1'", '::1'],
  ],
  postgres: [
    ...singles('real'),
    ['bytea', "'\\x31ff'", '0x31ff'],
    ['bit(4)', "b'0101'", '0101'],
    ['varbit', "b'101'", '101'],
    ...['json', 'jsonb'].map((type) => [type, `'{"a": [1, "é"]}'`, { a: [1, 'é'] }]),
    ['real[]', "'{0.3, 1}'", [0.3, 1]],
  ],
  duckdb: [
    ...singles('float'),
    ['blob', "unhex('31ff')", '0x31ff'],
    ['bit', "'0101'", '0101'],
    ['json', `'{"a": [1, "é"]}'`, { a: [1, 'é'] }],
    ['uhugeint', '18446744073709551616', '18446744073709551616'],
  ],
  sqlite: [
    ...singles('float'),
    ['blob', "x'31ff'", '0x31ff'],
    ['bit', 5, 5],
    ['json', `'{"a": [1, "é"]}'`, { a: [1, 'é'] }],
  ],
  trino: [...singles('real'), ['varbinary', "x'31ff'", '0x31ff'], ['json', `json '{"a": [1, "é"]}'`, { a: [1, 'é'] }]],
};

export function columnTypesSuite(engine) {
  let tables = 0;

  async function check([type, stored, cell]) {
    const name = `typed_${++tables}`;
    const value = engine.dialect === 'trino' ? `cast(${stored} as ${type})` : stored;
    await engine.exec(`create table ${name} (id integer, x ${type}${engine.dialect === 'mysql' ? ' null' : ''})`);
    await engine.exec(`insert into ${name} values (0, ${value}), (1, null), (2, ${value})`);
    const table = await openTable(engine, `select x, id from ${name}`);
    const ids = async (question) => (await table.ask({ ...question, columns: ['id'] })).flat();
    const passing = (...filters) => ids({ filters: filters.map(([op, value]) => ({ column: 'x', op, value })) });

    expect((await table.ask({ sort: { column: 'x' }, columns: ['x'] })).flat()).toEqual([cell, cell, null]);
    const groups = await table.ask({ groupBy: ['x'], aggregate: [{ op: 'count' }] });
    expect(groups.map(([, size]) => size)).toEqual([2, 1]);
    expect(await passing(['exactly', [groups[0][0]]])).toEqual([0, 2]);
    // A cell of JSON is drawn without the spaces that the database may write.
    const text = type === 'json' && typeof cell === 'string' ? JSON.stringify(cell) : cellText(cell);
    const asked = typeof cell === 'number' && Math.abs(cell) < 2 ** 53 ? cell : text;
    expect([await passing(['=', asked]), await passing(['in', [asked, asked]]), await passing(['!=', asked])]).toEqual([
      [0, 2],
      [0, 2],
      [1],
    ]);
    if (!text.startsWith('0x')) expect(await ids({ search: text })).toEqual([0, 2]);
    if (typeof cell === 'object' || text.startsWith('"')) return;

    expect([await passing(['>=', asked], ['<=', asked]), await passing(['>', asked])]).toEqual([[0, 2], []]);
    const keyed = await openTable(engine, `select x from ${name} where id = 0`, { key: 'x' });
    expect(await keyed.ask({ filters: [{ column: 'x', op: 'exactly', value: [asked] }] })).toEqual([[cell]]);
    if (typeof cell !== 'number') return;
    const [[sum, max]] = await table.ask({ aggregate: ['sum', 'max'].map((op) => ({ op, column: 'x' })) });
    expect([Number(sum), max]).toEqual([Number((2 * cell).toPrecision(15)), cell]);
  }

  test.each(TYPES[engine.dialect])('a column of %s with %s', (...type) => check(type));

  test.runIf(engine.dialect === 'mysql')('the types that only MySQL or only MariaDB has', async () => {
    for (const type of engine.isMariadb ? TYPES.onlyMariadb : TYPES.onlyMysql) await check(type);
  });

  test.runIf(engine.dialect === 'mysql')('one bit is a boolean if run says so, and else 0 or 1', async () => {
    await engine.exec('create table flags (flag bit(1)); insert into flags values (1), (0), (1)');
    for (const [run, cells] of [
      [engine.run, [true, true]],
      [engine.plainRun, [1, 1]],
    ]) {
      const table = await openTable(engine, 'select * from flags', { run });
      expect((await table.ask({ filters: [{ column: 'flag', op: '=', value: true }] })).flat()).toEqual(cells);
      expect(await table.ask({ aggregate: [{ op: 'sum', column: 'flag' }] })).toEqual([[2]]);
    }
  });
}
