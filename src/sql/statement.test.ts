import { RichContent, Vitrine } from 'mcp-vitrine';
import { sqlSource } from 'mcp-vitrine/sql';
import { expect, test } from 'vitest';
import { postgres } from './dialects/postgres.ts';
import { checkStatement, paramOf } from './statement.ts';

const run = () => [];
const sourceOf = (dialect) => new Vitrine().source('shop', sqlSource({ dialect, run }));

test.each([
  ['postgres', { sql: 'select secret; select 2' }, 'has more than one statement'],
  ['postgres', { sql: 'select secret) x, (select 1' }, 'has a ) that closes nothing'],
  ['postgres', { sql: 'select (secret' }, 'has a bracket that is not closed'],
  ['postgres', { sql: "select 'secret" }, "has a ' that is not closed"],
  ['postgres', { sql: 'select secret /* a /* b */' }, 'has a /* that is not closed'],
  ['postgres', { sql: ' ; -- secret' }, 'is empty'],
  ['postgres', { sql: 'delete from secret' }, 'is not a query'],
  ['postgres', { sql: 'select secret = $2', params: [1] }, 'takes 2 parameters, and params has 1'],
  ['sqlite', { sql: 'select secret', params: [1] }, 'takes 0 parameters, and params has 1'],
  [
    'sqlite',
    { sql: 'select secret = ?', params: [undefined] },
    'it is undefined. For no value, pass null (at params[0])',
  ],
  ['sqlite', { sql: 'select secret = :a', params: { a: 1 } }, 'expected an array, got an object (at params)'],
  ['sqlite', { sql: 'select secret = ?', params: [new Map()] }, 'cannot be stored'],
  ['sqlite', { sql: 'select secret', values: [] }, 'unknown key "values"'],
  ['mysql', { sql: 'select secret order by 1 offset 3 rows' }, 'its OFFSET needs a LIMIT'],
  ['mysql', { sql: `${'('.repeat(600)}select secret` }, 'deeper than the limit of 512 levels'],
  ['sqlite', 'select secret', 'expected { sql, params }, got a string'],
  ['sqlite', { sql: `select secret${' '.repeat(1_000_000)}` }, 'over 1,000,000 characters'],
])('%s refuses statement %#, without quoting it', (dialect, statement, cause) => {
  expect(() => sourceOf(dialect).table(statement)).toThrow(cause);
  expect(() => sourceOf(dialect).table(statement)).not.toThrow(/secret/);
});

test.each([
  [
    'postgres',
    "select $$;'$1$$, $x$ $$ ) $x$, E'\\';', doc ? 'a', a$2 /* /* ; */ $3 */, \"$4;\" where a = $1 or b = $1",
    1,
  ],
  ['mysql', "select '\\';?', \"?;\", `a;?`, 1--? # ?;\n -- ?", 1],
  ['sqlite', "select [a?;], '\\', ? -- ?", 1],
  ['duckdb', "from t select {'a': [?, ?]}", 2],
])('%s finds parameters and ends only outside strings, names and comments', (dialect, sql, count) => {
  expect(sourceOf(dialect).table({ sql, params: Array(count).fill(1) })).toBeInstanceOf(RichContent);
});

test('parameters come back from JSON as they were given', () => {
  const given = [
    1,
    'a',
    null,
    true,
    2n ** 64n,
    -Infinity,
    new Date(5),
    Buffer.from([0, 255]),
    [new Date(6)],
    { date: 'x' },
  ];
  const { params } = checkStatement({ sql: 'select $10', params: given }, postgres.syntax);
  expect(JSON.parse(JSON.stringify(params)).map(paramOf)).toStrictEqual(given);
});

test.each([
  [{ dialect: 'oracle', run }, 'dialect must be one of postgres, mysql, sqlite, duckdb, trino, not "oracle".'],
  [{ dialect: 'sqlite' }, 'run must be a function'],
  [{ dialect: 'sqlite', run, timeout: 5 }, 'Did you mean "timeoutMs"?'],
  [{ dialect: 'sqlite', run, maxConcurrent: 0 }, 'maxConcurrent'],
  [{ dialect: 'sqlite', run, maxRows: 10 }, 'maxRows must be a whole number from 200 up'],
])('the options %j are refused', (options, cause) => {
  expect(() => sqlSource(options)).toThrow(cause);
});

test('a source needs a name of its own, and options are checked at once', () => {
  const vitrine = new Vitrine();
  const source = sqlSource({ dialect: 'sqlite', run });
  const shop = vitrine.source('shop', source);
  expect(() => vitrine.source('shop', source)).toThrow('already registered');
  expect(() => vitrine.source('other', { dialect: 'sqlite', run })).toThrow('source takes a name, and a sqlSource.');
  expect(() => shop.table({ sql: 'select 1' }, { columns: [{ name: 'a', type: 'int' }] })).toThrow('columns[0].type');
});
