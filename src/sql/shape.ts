// Asks the database what columns a statement has. Drivers cannot be asked: each has types of its own, or none.
import { oneLine } from '../base/text.ts';
import { type ColumnType, isTemporal } from '../data/column-info.ts';
import type { Declared } from '../data/connector.ts';
import { withDisplay } from '../data/display.ts';
import type { Dialect, Typing } from './dialects/dialect.ts';
import { storageNamed } from './dialects/standard.ts';
import { type StoredField, storedField, typeOfStorage } from './field.ts';
import { type Sql, sql } from './fragment.ts';
import type { Ordered } from './own-order.ts';
import { nullRow, typesOf } from './probes.ts';
import type { Fetch, Fetched } from './runner.ts';

/** All that is known of a statement. It has no rows. */
export interface Shape extends Ordered {
  dialect: Dialect;
  fields: readonly StoredField[];
  key: StoredField | undefined;
  /** A grouping has come upon blank text. */
  hasBlanks?: boolean;
}

export type Named = NonNullable<Fetched['columns']>;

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
  const columns = named.map(({ name }) => sql`t.${dialect.quote(name)}`);
  const found = await typesOf(rows, columns, dialect, fetch);
  return named.map(({ name, type: hint }, index) => {
    const typing = dialect.typingOf(found.types[index] as string[]);
    const type = types?.[index] ?? (hint && dialect.typesByCell ? hintedType(hint, typing) : undefined);
    const field = storedField(name, typing, type || undefined, dialect, zones.timeZone);
    const info = { ...field.info, ...(!type && !typing.storage && found.sawAll && { blank: true as const }) };
    return { ...field, info: withDisplay(info, displays?.[index] ?? {}) };
  });
}

/** The type that `run` named counts where cells cannot tell it: with none, or with numbers that stand for another. */
function hintedType(hint: string, { storage }: Typing): ColumnType | undefined {
  const type = typeOfStorage(storageNamed(hint));
  if (type === 'text') return undefined;
  const areNumbers = storage !== undefined && typeOfStorage(storage) === 'number';
  return !storage || type === 'boolean' || (areNumbers && isTemporal({ type })) ? type : undefined;
}
