import type { Grouping } from '../data/query.ts';
import { binOf } from './bins.ts';
import type { Dialect } from './dialects/dialect.ts';
import { type Field, type StoredField, valueIn } from './field.ts';
import { figureOf } from './figures.ts';
import { anyOf, empty, list, numbered, raw, type Sql, sql } from './fragment.ts';

export interface Groups {
  /** A query with a row for each group, whose column `size` says how many rows it has. */
  rows: Sql;
  /** Its keys and then its aggregates. They are fields like any other, so `having` and `sort` need nothing more. */
  fields: Field[];
  /** Holds for a group whose key is blank, and should have been among the empty ones. */
  isBlank: Sql;
}

/**
 * `from` is the rows that are grouped, with their name and their conditions. Looking for blank text in every row adds
 * half to the time, so it is done only with `hasBlanks`.
 */
export function groupsOf(
  from: Sql,
  columns: readonly StoredField[],
  grouping: Grouping,
  dialect: Dialect,
  hasBlanks: boolean,
): Groups {
  // Each value is named in a subquery first, since a database cannot see that two with parameters are the same.
  const [perRow, perWindow, perGroup] = [new Stage('r', 'r.'), new Stage('w', 'r.'), new Stage('g', 't.')];
  const [keys, blanks]: [Sql[], Sql[]] = [[], []];
  const groupBy = (value: Sql, isText: boolean): Sql => {
    const named = perRow.add(value);
    const exact = isText && dialect.exact?.(named);
    keys.push(exact || named);
    return perGroup.add(exact ? sql`min(${named})` : named);
  };
  const keyFields = grouping.keys.map((key): Field => {
    const bin = binOf(key, columns[key.column] as StoredField, dialect);
    const { info, storage, label, isDeclaredText, finish } = bin;
    const isAsStored = storage === 'text' && !hasBlanks;
    const plain = groupBy(isAsStored ? bin.plain : valueIn(bin), info.type === 'text' && !finish);
    if (isAsStored) blanks.push(sql`not ${dialect.isFilled(plain)}`);
    const [rank, stray] = [bin.rank && groupBy(bin.rank, false), bin.stray && groupBy(bin.stray, true)];
    return { info, storage, label, isDeclaredText, plain, rank, stray, given: stray, ...finish?.(plain) };
  });

  const partition = keys.length > 0 ? sql`partition by ${list(keys)}` : empty;
  const stages = {
    perRow: (value: Sql): Sql => perRow.add(value),
    perWindow: (call: Sql, order?: Sql): Sql =>
      perWindow.add(sql`${call} over (${partition} ${order ? sql`order by ${order}` : empty})`),
  };
  const figures = grouping.aggregates.map((aggregate): Field => {
    const figure = figureOf(aggregate, columns[aggregate.column ?? -1], stages, dialect);
    return { ...figure, plain: perGroup.add(figure.plain) };
  });

  const named = sql`select ${list([sql`1 as one`, ...perRow.list])} from ${from}`;
  const windowed = perWindow.list.length > 0 ? sql`select r.*, ${list(perWindow.list)} from (${named}) r` : named;
  const grouped = keys.length > 0 ? sql`group by ${list(keys)}` : empty;
  return {
    rows: sql`select ${list([...perGroup.list, sql`count(*) as size`])} from (${windowed}) r ${grouped}`,
    fields: [...keyFields, ...figures],
    isBlank: anyOf(blanks),
  };
}

/** The select list of a subquery. Each value is in it once. */
class Stage {
  readonly #prefix: string;
  readonly #table: string;
  readonly #values = new Map<string, Sql>();

  constructor(prefix: string, table: string) {
    this.#prefix = prefix;
    this.#table = table;
  }

  get list(): Sql[] {
    return numbered(this.#prefix, [...this.#values.values()]);
  }

  /** Gives the name that the value has outside. */
  add(value: Sql): Sql {
    const key = JSON.stringify([value.strings, value.values]);
    this.#values.set(key, value);
    return raw(this.#table + this.#prefix + [...this.#values.keys()].indexOf(key));
  }
}
