// Judges random pivots by DuckDB's GROUPING SETS, over empty and untidy cells and in several time zones.
import fc from 'fast-check';
import { RichContent } from 'mcp-vitrine';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { handleOf } from '../../../test/support/connect.ts';
import { startDuckdb } from '../../../test/support/engines/duckdb.ts';
import { serveSql } from '../../../test/support/engines/serve.ts';
import { randomRows } from '../../../test/support/judge.ts';
import { rounds } from '../../../test/support/thorough.ts';
import { groupFilters } from '../../data/narrowing.ts';
import { arrange } from './arrange.ts';

const HEADERS = ['amount', 'name', 'day', 'instant', 'done', 'messy'];
const MESSY = ['3', '3.0', '12.5', '-4', '40', 'TBD', 'ask', '', null];
const ROWS = randomRows(150, 33).map(([id, amount, name, day, , instant, done]) => [
  amount,
  id % 17 === 5 ? ' ' : name,
  day,
  instant,
  done,
  MESSY[(id * id + (id >> 2)) % MESSY.length],
]);
const COLUMNS = [...HEADERS.slice(0, -1), { name: 'messy', type: 'number' }];

const NAME = "case when trim(name) <> '' then name end";
const VALUES = { amount: 'amount', messy: 'try_cast(messy as double)', name: NAME, done: 'done::int' };
const orText = (number) => `coalesce((${number})::varchar, nullif(messy, ''))`;
const UNITS = {
  year: (clock) => `strftime(${clock}, '%Y')`,
  quarter: (clock) => `strftime(${clock}, '%Y-Q') || quarter(${clock})`,
  month: (clock) => `strftime(${clock}, '%Y-%m')`,
  week: (clock) => `strftime(date_trunc('week', ${clock}), '%Y-%m-%d')`,
  day: (clock) => `strftime(${clock}, '%Y-%m-%d')`,
  weekday: (clock) => `dayname(${clock})`,
  hour: (clock) => `strftime(${clock}, '%Y-%m-%d %H:00')`,
  hourOfDay: (clock) => `hour(${clock})`,
};

/** Each field, with the SQL that names its groups. */
const fieldsIn = (zone) => [
  [{ column: 'name' }, NAME],
  [{ column: 'done' }, 'done'],
  [{ column: 'messy' }, orText(VALUES.messy)],
  [{ column: 'messy', step: 10 }, orText(`floor(${VALUES.messy} / 10) * 10`)],
  [{ column: 'amount', step: 2500 }, 'floor(amount / 2500) * 2500'],
  [{ column: 'day', unit: 'quarter' }, UNITS.quarter('day')],
  [{ column: 'day' }, 'day'],
  ...Object.entries(UNITS).map(([unit, sql]) => [{ column: 'instant', unit }, sql(`timezone('${zone}', instant)`)]),
];

const OPERATORS = {
  count: (value) => `count(${value})`,
  distinct: (value) => `count(distinct ${value})`,
  sum: (value) => `sum(${value})`,
  mean: (value) => `avg(${value})`,
  median: (value) => `quantile_cont(${value}, 0.5)`,
  p90: (value) => `quantile_cont(${value}, 0.9)`,
  min: (value) => `min(${value})`,
  max: (value) => `max(${value})`,
  stdev: (value) => `stddev_samp(${value})`,
};
const termSql = ({ op, column }) => `(${OPERATORS[op](VALUES[column] ?? '*')})::double`;
const figureSql = (figure) => (figure.per ? `${termSql(figure)} / nullif(${termSql(figure.per)}, 0)` : termSql(figure));

const term = fc.oneof(
  fc.record({ op: fc.constantFrom(...Object.keys(OPERATORS)), column: fc.constantFrom('amount', 'messy') }),
  fc.constantFrom({ op: 'count' }, { op: 'distinct', column: 'name' }, { op: 'mean', column: 'done' }),
);
const divisor = fc.constantFrom({ op: 'count' }, { op: 'sum', column: 'messy' }, { op: 'distinct', column: 'name' });
const figure = fc.oneof(
  term,
  fc.tuple(term, divisor).map(([divided, per]) => ({ ...divided, per })),
);
const narrowing = fc.constantFrom(
  [{}, 'true'],
  [{ filters: [{ column: 'amount', op: '>', value: 4 }] }, 'amount > 4'],
  [{ filters: [{ column: 'day', op: 'empty' }] }, 'day is null'],
  [{ filters: [{ column: 'amount', op: '>', value: 1e9 }] }, 'false'],
);

const engine = await startDuckdb();
beforeAll(async () => {
  await engine.exec(
    'create table t (amount double, name varchar, day date, instant timestamptz, done boolean, messy varchar)',
  );
  const places = ROWS.map(() => '(?::double, ?, ?::date, ?::timestamptz, ?::boolean, ?)');
  await engine.plainRun(`insert into t values ${places}`, ROWS.flat());
});
afterAll(() => engine.stop());

const nameOf = (name) => (name === null ? null : /^-?\d+(\.\d+)?$/.test(name) ? String(Number(name)) : String(name));

/** By the names of a cell's row and column, how many rows it has and then its figures. */
async function judged(rows, columns, values, where) {
  const keys = [...rows, ...columns].map(([, sql], at) => `(${sql})::varchar as k${at}`);
  const names = keys.map((_, at) => `k${at}`);
  const starts = (list) => [[], ...list.map((_, at) => list.slice(0, at + 1))];
  const [down, across] = [names.slice(0, rows.length), names.slice(rows.length)];
  const sets = starts(down).flatMap((one) => starts(across).map((other) => `(${[...one, ...other]})`));
  const selected = [
    ...names.flatMap((name) => [name, `grouping(${name}) as all_${name}`]),
    ...[{ op: 'count' }, ...values].map((value, at) => `${figureSql(value)} as v${at}`),
  ];
  const found = await engine.plainRun(
    `select ${selected} from (select ${['*', ...keys]} from t where ${where}) group by grouping sets (${sets})`,
  );
  const pathOf = (record, axis) =>
    axis.flatMap((name) => (Number(record[`all_${name}`]) ? [] : [nameOf(record[name])]));
  return new Map(
    found.map((record) => [
      JSON.stringify([pathOf(record, down), pathOf(record, across)]),
      Array.from({ length: values.length + 1 }, (_, at) => record[`v${at}`]),
    ]),
  );
}

const SOURCES = {
  'a held table': () => RichContent.table(HEADERS, ROWS, { columns: COLUMNS }),
  DuckDB: (shop) => shop.table({ sql: 'select * from t' }, { columns: COLUMNS }),
};
const ZONES = ['UTC', 'America/Los_Angeles', 'Australia/Lord_Howe'];

test.each(Object.keys(SOURCES).flatMap((source) => ZONES.map((zone) => [source, zone])))(
  'of %s in %s, every cell, subtotal and total is right, and its filters keep its rows',
  async (source, timeZone) => {
    const served = await serveSql(engine, (shop) => RichContent.pivot({}, { data: SOURCES[source](shop) }), {
      vitrine: { timeZone },
    });
    const handle = handleOf(await served.rows());
    const fields = fc.shuffledSubarray(fieldsIn(timeZone), { minLength: 1, maxLength: 3 });
    const agrees = async (chosen, split, values, [among, where], probe) => {
      const [rows, columns] = [chosen.slice(0, split), chosen.slice(split)];
      const layout = { rows: rows.map(([field]) => field), columns: columns.map(([field]) => field), values };
      const pivot = await served.page(handle, { ...among, pivot: layout });
      expect(pivot).toBeTypeOf('object');
      const expected = await judged(rows, columns, values, where);
      const arranged = arrange(pivot, {});
      const cells = arranged.rows.flatMap((row) =>
        arranged.columns.flatMap((column) => {
          const figures = pivot.cells[row.index][column.index];
          const path = JSON.stringify([row.names.map(nameOf), column.names.map(nameOf)]);
          return figures ? { row, column, path, figures } : [];
        }),
      );
      expect(cells.map(({ path }) => path).sort()).toEqual([...expected.keys()].sort());
      for (const { path, figures } of cells) {
        const near = expected.get(path).map((number) => (number === null ? null : expect.closeTo(number, 6)));
        expect([path, ...figures]).toEqual([path, ...near.slice(1)]);
      }
      const { row, column, path } = cells[probe % cells.length];
      const filters = [
        ...(among.filters ?? []),
        ...row.names.flatMap((name, level) => groupFilters(layout.rows[level], name)),
        ...column.names.flatMap((name, level) => groupFilters(layout.columns[level], name)),
      ];
      expect(await served.page(handle, { filters, count: true })).toMatchObject({ total: expected.get(path)[0] });
    };
    const values = fc.array(figure, { minLength: 1, maxLength: 3 });
    await fc.assert(fc.asyncProperty(fields, fc.nat(3), values, narrowing, fc.nat(), agrees), {
      seed: Number(process.env.PIVOT_SEED ?? timeZone.length),
      numRuns: rounds(60),
    });
  },
);
