// The queries that find out what type each column has.
import type { Fields } from '../base/intake.ts';
import type { Dialect } from './dialects/dialect.ts';
import { list, literal, numbered, raw, type Sql, sql } from './fragment.ts';
import type { Fetch } from './runner.ts';

const SAMPLED_ROWS = 200;
/** For what the sample may have missed. */
const SEARCHED_ROWS = 100_000;

interface Found {
  /** By column, what the dialect's `typingOf` reads. */
  types: string[][];
  sawAll: boolean;
}

/** One row of nulls, for which the query itself need not run. */
export function nullRow(rows: Sql): Sql {
  return sql`(select 1 as one) one left join (select * from (${rows}) t limit 0) t on 1 = 1`;
}

export async function typesOf(rows: Sql, columns: Sql[], dialect: Dialect, fetch: Fetch): Promise<Found> {
  const types = columns.map((): string[] => []);
  /** Adds to each column's types what its values give. */
  async function look(
    from: Sql,
    valuesOf: (column: Sql, known: string[]) => Sql[],
    ...others: Sql[]
  ): Promise<Fields[]> {
    const asked = columns.flatMap((column, index) =>
      valuesOf(column, types[index] as string[]).map((value) => ({ value, index })),
    );
    if (asked.length === 0) return [];
    const selected = [
      ...numbered(
        'v',
        asked.map(({ value }) => value),
      ),
      ...others,
    ];
    const { rows: records } = await fetch(sql`select ${list(selected)} from ${from}`);
    for (const [place, { index }] of asked.entries()) {
      types[index]?.push(...records.flatMap(({ [`v${place}`]: text }) => (text == null ? [] : String(text))));
    }
    return records;
  }

  const first = (limit: number): Sql => sql`(select * from (${rows}) t limit ${literal(limit)}) t`;
  const sample = await look(dialect.typesByCell ? first(SAMPLED_ROWS) : nullRow(rows), (column) => [
    dialect.typeOf(column),
  ]);
  const { telling, numberTypes } = dialect;
  const further = (column: Sql, known: string[]): Sql[] => {
    const type = dialect.typeOf(column);
    const isSettled = known.length > 0 && !dialect.typingOf(known).loose;
    const sought = (isSettled ? [] : (telling?.(column) ?? [])).map(
      (tells) => sql`min(case when ${tells} then ${type} end)`,
    );
    return known.length > 0 ? sought : [sql`min(${type})`, sql`max(${type})`, ...sought];
  };
  const isCut = sample.length === SAMPLED_ROWS;
  const [searched] = isCut ? await look(first(SEARCHED_ROWS), further, sql`sum(1) as total`) : [];
  const numbers = columns.filter((_, index) => dialect.typingOf(types[index] as string[]).storage === 'integer');
  if (numberTypes) {
    const typeOf = (column: Sql): Sql[] => (numbers.includes(column) ? [raw(`t.v${numbers.indexOf(column)}`)] : []);
    await look(sql`(${numberTypes(numbers, nullRow(rows))}) t`, typeOf);
  }
  return { types, sawAll: !isCut || Number(searched?.total) < SEARCHED_ROWS };
}
