// Seeded random tables and questions, with the answers that DuckDB gives. It shares no code with the library.
import { DuckDBInstance } from '@duckdb/node-api';
import fc from 'fast-check';
import { expect } from 'vitest';

export const HEADERS = ['id', 'amount', 'name', 'day', 'clock', 'instant', 'done'];
export const TYPES = ['number', 'number', 'text', 'date', 'datetime', 'datetime', 'boolean'];
const SQL_TYPES = ['integer', 'double', 'varchar', 'date', 'timestamp', 'timestamptz', 'boolean'];
const NAMES = ['José', 'jose', 'JOSE', 'Zoë', 'zed', 'Ana', 'ana b', 'Émile', 'emma', 'a%', "O'Hara"];
/** Ends of years and months, a leap day, and days when clocks change in Berlin, Los Angeles, Lord Howe and Santiago. */
const DAYS = '1969-12-31 2023-12-31 2024-02-29 2024-03-10 2024-03-31 2024-04-06 2024-09-08 2024-10-27 2024-11-03';

const pick = (...values) => fc.constantFrom(...values);
const time = fc
  .tuple(pick(...DAYS.split(' ')), fc.integer({ min: -48, max: 96 }))
  .map(([day, halves]) => new Date(Date.parse(day) + halves * 1_800_000 + 60_000).toISOString());
const amount = fc.oneof(
  fc.integer({ min: -3, max: 12 }),
  fc.integer({ min: -200_000, max: 900_000 }).map((cents) => cents / 100),
);
const day = time.map((iso) => iso.slice(0, 10));
const CELLS = [amount, pick(...NAMES), day, time.map((iso) => iso.slice(0, 19)), time, fc.boolean()];

/** The first row has every cell, and settles each convention. */
export function randomRows(length, seed) {
  const rows = fc.sample(fc.tuple(...CELLS.map((cell) => fc.option(cell, { freq: 6 }))), { seed, numRuns: length });
  rows[0] = [1234.5, 'Ana', '2024-03-31', '2024-03-31T02:31:00', '2024-03-31T01:31:00.000Z', true];
  return rows.map((row, id) => [id, ...row]);
}

const WEEKDAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];
const ORDERS = ['=', '!=', '<', '<=', '>', '>='];
const span = fc.oneof(
  day,
  day.map((text) => text.slice(0, 7)),
  day.map((text) => text.slice(0, 4)),
);
const filterOn = (column, value, ops = ORDERS) =>
  fc.oneof(
    { weight: 4, arbitrary: fc.record({ column: pick(column), op: pick(...ops), value }) },
    fc.record({ column: pick(column), op: pick('in', 'not in'), value: fc.array(value, { maxLength: 3 }) }),
    fc.record({ column: pick(column), op: pick('empty', 'not empty') }),
  );
const filter = fc.oneof(
  filterOn('amount', amount),
  filterOn('name', pick(...NAMES, 'jo', 'E', '%'), [...ORDERS, 'contains', 'starts with']),
  filterOn('day', span),
  filterOn(
    'clock',
    fc.oneof(
      span,
      time.map((iso) => iso.slice(0, 16)),
    ),
  ),
  filterOn('instant', fc.oneof(span, time)),
  filterOn('done', fc.boolean(), ['=', '!=']),
  pick(
    ['day', 'weekday', pick(...WEEKDAYS)],
    ['instant', 'weekday', pick(...WEEKDAYS)],
    ['instant', 'hourOfDay', fc.nat(23)],
    ['clock', 'monthOfYear', fc.integer({ min: 1, max: 12 })],
    ['instant', 'dayOfMonth', pick(1, 3, 10, 31)],
  ).chain(([column, unit, value]) => filterOn(column, value).map((each) => ({ ...each, unit }))),
);
const DAY_UNITS = ['year', 'quarter', 'month', 'week', 'day', 'weekday'];
const groupKey = fc.oneof(
  fc.record({ column: pick('amount', 'name', 'day', 'done', 'id') }),
  fc.record({ column: pick('amount'), step: pick(0.1, 2.5, 1000) }),
  fc.record({ column: pick('day'), unit: pick(...DAY_UNITS) }),
  fc.record({ column: pick('clock', 'instant'), unit: pick(...DAY_UNITS, 'hour', 'hourOfDay') }),
);
const aggregate = fc.oneof(
  fc.record({ op: pick('sum', 'mean', 'median', 'min', 'max', 'stdev', 'p90', 'p95', 'p99'), column: pick('amount') }),
  fc.record({ op: pick('count', 'distinct'), column: pick(...HEADERS) }),
  fc.record({ op: pick('min', 'max'), column: pick('day', 'name') }),
  fc.record({ op: pick('sum', 'mean'), column: pick('done') }),
);
const term = fc.oneof(
  fc.record({ op: pick('sum', 'mean', 'median', 'min', 'max', 'stdev'), column: pick('amount', 'id') }),
  fc.record({ op: pick('count', 'distinct'), column: pick(...HEADERS) }),
  fc.record({ op: pick('sum', 'mean', 'max'), column: pick('done') }),
  pick({ op: 'count' }),
);
const figure = fc.oneof(
  { weight: 2, arbitrary: aggregate },
  fc.tuple(term, term).map(([divided, per]) => ({ ...divided, per })),
);
const named = (lead) => (items) => items.map((item, index) => ({ ...item, as: lead + index }));
const shared = { filters: fc.array(filter, { maxLength: 2 }), offset: pick(0, 0, 3), limit: pick(1, 10, 40) };
const sortBy = (...columns) =>
  fc.array(fc.record({ column: pick(...columns), descending: fc.boolean() }), { maxLength: 3 });

export const questions = fc.oneof(
  fc.record({
    ...shared,
    columns: pick(['id']),
    sort: sortBy(...HEADERS),
    search: fc.option(pick('os', 'É'), { freq: 2 }),
  }),
  fc
    .record({
      ...shared,
      groupBy: fc.array(groupKey, { maxLength: 2 }).map(named('key')),
      aggregate: fc.array(figure, { maxLength: 3 }).map((items) => [...named('figure')(items), { op: 'count' }]),
      having: fc.array(fc.record({ column: pick('count'), op: pick(...ORDERS), value: fc.nat(4) }), { maxLength: 1 }),
      sort: sortBy('count', 'key0', 'key1'),
    })
    .map((question) => {
      const names = ['count', ...question.groupBy.map(({ as }) => as)];
      return { ...question, sort: question.sort.filter(({ column }) => names.includes(column)) };
    }),
);

const { expression, where } = fc.letrec((tie) => ({
  operand: fc.oneof(fc.record({ column: pick('amount', 'id', 'done') }), fc.record({ value: pick(0, 1, 2, -0.5) })),
  step: fc.record({ op: pick(...'+-*/'), left: tie('operand'), right: tie('operand') }),
  expression: fc.oneof(tie('step'), fc.record({ op: pick(...'+-*/'), left: tie('step'), right: tie('operand') })),
  where: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(filter, filterOn('extra', amount)),
    fc.record({ and: fc.array(tie('where'), { maxLength: 2 }) }),
    fc.record({ or: fc.array(tie('where'), { maxLength: 3 }) }),
    fc.record({ not: tie('where') }),
  ),
}));
const computing = { ...shared, filters: fc.array(filterOn('extra', amount), { maxLength: 1 }), expression, where };

/** Questions with a `where`, and a column `extra` that is worked out by `expression`. Both name their columns. */
export const computedQuestions = fc.oneof(
  fc.record({ ...computing, columns: pick(['id', 'extra']), sort: sortBy('extra', 'done') }),
  fc.record({
    ...computing,
    groupBy: pick([], [{ column: 'name' }], [{ column: 'extra' }]),
    aggregate: pick('sum', 'median', 'max', 'count').map((op) => [{ op, column: 'extra' }]),
    having: pick([]),
  }),
);

const quoted = (text) => `'${String(text).replaceAll("'", "''")}'`;
const folded = (sql) => `lower(strip_accents(${sql}))`;
/** DuckDB casts an instant to the clock of the session's zone. */
const clockOf = (column) => `${column}::timestamp`;

/** What text is ordered by: `natural` is without case and accents, and `bytes` is as many databases do it. */
const ordered = (sql, collation) => (collation === 'bytes' ? sql : folded(sql));

function comparison(column, op, value, collation) {
  if (column === 'name' && /[<>]/.test(op))
    return `${ordered(column, collation)} ${op} ${ordered(quoted(value), collation)}`;
  if (column === 'name') {
    const [cell, text] = [folded(column), folded(quoted(value))];
    return op.length > 2 ? `${op.replace(' ', '_')}(${cell}, ${text})` : `${cell} ${op} ${text}`;
  }
  if (typeof value !== 'string') return `${column} ${op} ${value}`;
  if (value.length <= 10)
    return `left(strftime(${clockOf(column)}, '%Y-%m-%d'), ${value.length}) ${op} ${quoted(value)}`;
  return `${column} ${op} ${quoted(value.length === 16 ? `${value}:00` : value)}`;
}

/** A row with no date has no part that could be equal or unequal. */
function unitCondition({ column, unit, op, value }) {
  const part = `${{ weekday: 'isodow', hourOfDay: 'hour', monthOfYear: 'month', dayOfMonth: 'day' }[unit]}(${clockOf(column)})`;
  const keys = [value].flat().map((each) => WEEKDAYS.indexOf(each) + 1 || each);
  return op.endsWith('in') ? `${part} ${op} (${[-1, ...keys]})` : `${part} ${op} ${keys[0]}`;
}

function condition({ column, unit, op, value }, collation) {
  if (op.endsWith('empty')) return `${column} is ${op === 'empty' ? '' : 'not'} null`;
  if (unit) return unitCondition({ column, unit, op, value });
  if (!['in', 'not in', '!='].includes(op)) return comparison(column, op, value, collation);
  const any = ['false', ...[value].flat().map((each) => comparison(column, '=', each))].join(' or ');
  return `(${any}) is ${op === 'in' ? '' : 'not'} true`;
}

function whereSql(where, collation) {
  const joined = (parts, none, word) => `(${[none, ...parts.map((part) => whereSql(part, collation))].join(word)})`;
  if (where.not) return `(not ${whereSql(where.not, collation)})`;
  if (where.and) return joined(where.and, 'true', ' and ');
  return where.or ? joined(where.or, 'false', ' or ') : `((${condition(where, collation)}) is true)`;
}

function expressionSql({ column, value = null, op, left, right }) {
  if (!op) return `(${column ?? value})::double`;
  return `(${expressionSql(left)} ${op} ${op === '/' ? `nullif(${expressionSql(right)}, 0)` : expressionSql(right)})`;
}

/** What is shown, and what it is ordered by. */
function keySql({ column, unit, step }, collation) {
  const clock = clockOf(column);
  if (step) return Array(2).fill(`(floor(round(${column} * 100) / ${step * 100}) * ${step})::double`);
  if (column === 'name') return [column, `if(name is null, null, [${ordered(column, collation)}, name])`];
  if (!unit) return [column === 'day' ? 'day::varchar' : column, column];
  if (unit === 'weekday') return [`dayname(${clock})`, `isodow(${clock})`];
  const shown = {
    year: `strftime(${clock}, '%Y')`,
    quarter: `year(${clock}) || '-Q' || quarter(${clock})`,
    month: `strftime(${clock}, '%Y-%m')`,
    week: `strftime(date_trunc('week', ${clock}), '%Y-%m-%d')`,
    day: `strftime(${clock}, '%Y-%m-%d')`,
    hour: `strftime(${clock}, '%Y-%m-%d %H:00')`,
    hourOfDay: `hour(${clock})::integer`,
  }[unit];
  return [shown, shown];
}

function aggregateSql({ op, column = '*', per }, collation) {
  if (per) return `${aggregateSql({ op, column })} / nullif(${aggregateSql(per)}, 0)`;
  const value = column === 'done' ? 'done::integer' : column;
  if (op === 'distinct') return `count(distinct ${value})::integer`;
  if (op === 'count') return `count(${value})::integer`;
  if (column === 'name') return `arg_${op}(name, [${ordered('name', collation)}, name]) filter (name is not null)`;
  if (column === 'day') return `${op}(day)::varchar`;
  if (op.startsWith('p')) return `quantile_cont(${value}, 0.${op.slice(1)})`;
  return `${op === 'stdev' ? 'stddev_samp' : op}(${value})::double`;
}

function toSql(question, collation) {
  const { filters, where = { and: [] }, expression = {}, columns, search, groupBy, having, sort = [] } = question;
  const under = (write) => (item) => write(item, collation);
  const found = search && `contains(${folded("concat_ws('|', name, done)")}, ${folded(quoted(search))})`;
  const from = `from (select *, ${expressionSql(expression)} as extra from cells)
    where ${found || 'true'} and ${whereSql({ and: [...filters, where] }, collation)}`;
  const sortedBy = (write) => sort.map((key) => `${write(key)} ${key.descending ? 'desc' : 'asc'} nulls last`);
  if (!groupBy) return `select ${columns} ${from} order by ${[...sortedBy((key) => keySql(key, collation)[1]), 'id']}`;
  const keys = groupBy.map(under(keySql));
  const asked = sortedBy(({ column }) => keys[groupBy.findIndex(({ as }) => as === column)]?.[1] ?? 'count(*)');
  const order = [...asked, ...keys.map(([, by]) => `${by} nulls last`), 'count(*)'];
  return `select ${[...keys.map(([shown]) => shown), ...question.aggregate.map(under(aggregateSql))]} ${from}
    ${keys.length > 0 ? `group by ${keys.flat()}` : ''}
    having ${having.map(({ op, value }) => `count(*) ${op} ${value}`).join() || true} order by ${order}`;
}

/** Checks that `ask(question)` gives DuckDB's rows and total, for `runs` random questions about these rows. */
export async function agreesWithDuckDb(rows, timeZone, ask, { seed, runs, collation, asked = questions }) {
  const database = await (await DuckDBInstance.create(':memory:', { threads: '1' })).connect();
  const values = rows.map((row) => `(${row.map((cell) => (cell === null ? 'null' : quoted(cell)))})`);
  await database.run(`set timezone = ${quoted(timeZone)};
    create table cells (${HEADERS.map((name, index) => `${name} ${SQL_TYPES[index]}`)});
    insert into cells values ${values}`);
  let filled = 0;
  const agrees = async (question) => {
    const all = (await database.runAndReadAll(toSql(question, collation))).getRows();
    const decimalsOf = (cell) => Math.min(6, 12 - Math.log10(Math.abs(cell)));
    const near = (cell) => (typeof cell === 'number' ? expect.closeTo(cell, decimalsOf(cell)) : cell);
    const page = all.slice(question.offset, question.offset + question.limit).map((row) => row.map(near));
    const { rows: answered, total } = await ask(question);
    expect({ rows: answered, total }).toEqual({ rows: page, total: all.length });
    if (page.length > 0) filled++;
  };
  await fc.assert(fc.asyncProperty(asked, agrees), { seed, numRuns: runs }).finally(() => database.closeSync());
  expect(filled).toBeGreaterThan(runs / 3);
}
