// Asks the database what columns a statement has. Drivers cannot be asked: each has types of its own, or none.
import type { Fields } from '../base/intake.ts';
import { oneLine } from '../base/text.ts';
import { type ColumnType, isTemporal } from '../data/column-info.ts';
import type { Declared } from '../data/connector.ts';
import { withDisplay } from '../data/display.ts';
import type { Dialect, Typing } from './dialects/dialect.ts';
import { storageNamed } from './dialects/standard.ts';
import { type StoredField, storedField, typeOfStorage } from './field.ts';
import { list, literal, numbered, type Sql, sql } from './fragment.ts';
import type { Fetched } from './runner.ts';

const SAMPLED_ROWS = 200;
/** For a column that is empty in the sample. */
const SEARCHED_ROWS = 100_000;

export type Fetch = (query: Sql) => Promise<Fetched>;

export type Named = NonNullable<Fetched['columns']>;

/** One row of nulls, for which the query itself need not run. */
export function nullRow(rows: Sql): Sql {
  return sql`(select 1 as one) one left join (select * from (${rows}) t limit 0) t on 1 = 1`;
}

export async function columnsOf(rows: Sql, fetch: Fetch): Promise<{ named: Named; isInOrder: boolean }> {
  const { columns, rows: [record = {}] = [] } = await fetch(sql`select t.* from ${nullRow(rows)}`);
  const named = columns ?? Object.keys(record).map((name) => ({ name, type: undefined }));
  const names = named.map(({ name }) => name);
  if (names.length === 0) throw new TypeError('The query has no columns.');
  const twice = names.find((name, index) => names.indexOf(name) < index);
  if (twice !== undefined) throw new TypeError(`The query has two columns named "${oneLine(twice, 60)}". Rename one.`);
  // An object has its keys such as 2023 first.
  return { named, isInOrder: columns !== undefined || !names.some((name) => /^(0|[1-9]\d*)$/.test(name)) };
}

/** In the order in which they are shown. */
export async function fieldsOf(
  rows: Sql,
  given: Named,
  { arrange, types, displays, zones }: Declared,
  dialect: Dialect,
  fetch: Fetch,
): Promise<StoredField[]> {
  const named = arrange(given.map(({ name }) => name)).map((index) => given[index] as Named[number]);
  const described = named.map(({ name }) => dialect.typeOf(sql`t.${dialect.quote(name)}`));
  const found = await (dialect.typesByCell ? sampledTypes : declaredTypes)(rows, described, fetch);
  return named.map(({ name, type: hint }, index) => {
    const typing = dialect.typingOf(found.types[index] as string[]);
    const type = types?.[index] ?? (hint && dialect.typesByCell ? hintedType(hint, typing) : undefined);
    const field = storedField(name, typing, type || undefined, dialect, zones.timeZone);
    const info = { ...field.info, ...(!type && !typing.storage && found.sawAll && { blank: true as const }) };
    return { ...field, info: withDisplay(info, displays?.[index] ?? {}) };
  });
}

interface Found {
  /** By column. */
  types: string[][];
  sawAll: boolean;
}

async function declaredTypes(rows: Sql, described: Sql[], fetch: Fetch): Promise<Found> {
  const { rows: records } = await fetch(sql`select ${list(numbered('v', described))} from ${nullRow(rows)}`);
  return { types: described.map((_, index) => textsAt(records, index)), sawAll: true };
}

async function sampledTypes(rows: Sql, described: Sql[], fetch: Fetch): Promise<Found> {
  const first = async (selected: Sql[], limit: number): Promise<Fields[]> => {
    const sample = sql`select * from (${rows}) t limit ${literal(limit)}`;
    return (await fetch(sql`select ${list(numbered('v', selected))} from (${sample}) t`)).rows;
  };
  const records = await first(described, SAMPLED_ROWS);
  const types = described.map((_, index) => textsAt(records, index));
  const unknown = [...types.keys()].filter((index) => types[index]?.length === 0);
  if (records.length < SAMPLED_ROWS || unknown.length === 0) return { types, sawAll: records.length < SAMPLED_ROWS };
  const ends = unknown.flatMap((index) => [sql`min(${described[index]})`, sql`max(${described[index]})`]);
  const further = await first([...ends, sql`count(*)`], SEARCHED_ROWS);
  for (const [place, index] of unknown.entries()) {
    types[index] = [...textsAt(further, 2 * place), ...textsAt(further, 2 * place + 1)];
  }
  return { types, sawAll: Number(textsAt(further, ends.length)[0]) < SEARCHED_ROWS };
}

function textsAt(records: readonly Fields[], index: number): string[] {
  return records.flatMap(({ [`v${index}`]: text }) => (text == null ? [] : String(text)));
}

/** The type that `run` named counts where cells cannot tell it: with none, or with numbers that stand for another. */
function hintedType(hint: string, { storage }: Typing): ColumnType | undefined {
  const type = typeOfStorage(storageNamed(hint));
  if (type === 'text') return undefined;
  const areNumbers = storage !== undefined && typeOfStorage(storage) === 'number';
  return !storage || type === 'boolean' || (areNumbers && isTemporal({ type })) ? type : undefined;
}
