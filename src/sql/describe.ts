// Asks the database about an author's statement: what columns it has, what their types are, and how its order can be
// kept. Drivers cannot be asked, since each has types of its own, or none.
import type { Fields } from '../base/intake.ts';
import { oneLine } from '../base/text.ts';
import { type ColumnType, isTemporal } from '../data/column-info.ts';
import type { Declared } from '../data/connector.ts';
import { withDisplay } from '../data/format.ts';
import type { Dialect, Typing } from './dialects/dialect.ts';
import { storageNamed } from './dialects/standard.ts';
import { type StoredField, storedField, typeOfStorage } from './field.ts';
import { empty, list, literal, numbered, raw, type Sql, sql } from './fragment.ts';
import type { Fetch, Fetched } from './runner.ts';
import type { OrderTerm, Statement } from './statement.ts';

/** All that is known of a statement. It has no rows. */
export interface Description extends Ordered {
  dialect: Dialect;
  fields: readonly StoredField[];
  key: StoredField | undefined;
  cautions?: readonly string[] | undefined;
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

/** Finds the type of each column, and gives the fields in the order in which they are shown. */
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

const SAMPLED_ROWS = 200;
/** So many rows are searched for cells that would change a type which the sample gave. */
const SEARCHED_ROWS = 100_000;

interface Found {
  /** By column, what the dialect's `typingOf` reads. */
  types: string[][];
  sawAll: boolean;
}

/** One row of nulls, for which the query itself need not run. */
function nullRow(rows: Sql): Sql {
  return sql`(select 1 as one) one left join (select * from (${rows}) t limit 0) t on 1 = 1`;
}

async function typesOf(rows: Sql, columns: Sql[], dialect: Dialect, fetch: Fetch): Promise<Found> {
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

/** Past these, columns only have to tell rows apart, and a sort by all their text may run out of memory. */
const READABLE_COLUMNS = 4;

export interface Ordered {
  /** The author's rows, with a column more for each term of the order that is not one of theirs. */
  rows: Sql;
  order: Sql[];
}

interface OrderContext {
  /** The names of the statement's columns. They are in the statement's order if `isInOrder`. */
  names: string[];
  isInOrder: boolean;
  fields: readonly StoredField[];
  key: StoredField | undefined;
  dialect: Dialect;
  /** Whether the database takes this query. */
  accepts(query: Sql): Promise<boolean>;
}

/** Finds the order of a table that nobody has sorted: the author's, and then enough to tell any two rows apart. */
export async function ownOrderOf(statement: Statement, context: OrderContext): Promise<Ordered> {
  const { names, fields, key, dialect, accepts } = context;
  const isQuery = (rows: Sql): Promise<boolean> => accepts(sql`select 1 as v from ${nullRow(rows)}`);
  const [first] = statement.terms;
  const isAll = first?.name?.toLowerCase() === 'all' && !first.isQuoted;
  const terms = isAll ? names.map((name) => ({ ...first, name, isQuoted: true })) : statement.terms;
  const added = (term: OrderTerm): Sql => raw(`vitrine_order_${terms.indexOf(term)}`);
  const selected = (some: OrderTerm[]): Sql[] => some.map((term) => sql`${term.value} as ${added(term)}`);
  const others = terms.filter((term) => columnFor(term, context) === undefined);

  // A term may name the columns of the tables or those of the result, and only the database knows which.
  const fitInside = (some: OrderTerm[]): Promise<boolean> => isQuery(statement.with({ columns: selected(some) }));
  let inside = others.filter(({ isSelectable }) => isSelectable);
  if (inside.length > 0 && !(await fitInside(inside))) {
    const fits = inside.length > 1 ? await Promise.all(inside.map((term) => fitInside([term]))) : [];
    inside = inside.filter((_, index) => fits[index]);
  }
  const outside = selected(others.filter((term) => !inside.includes(term)));

  // Which of several equal rows pass a LIMIT must not change between pages. Not all types can be sorted.
  const sortable = key ? [key] : fields.filter(({ storage }) => storage !== 'json');
  const ties = statement.needsOrder && !isAll ? sortable.map(({ info }) => dialect.quote(info.name)) : [];
  const withTies = statement.with({ columns: selected(inside), ties });
  const own = ties.length === 0 || (await isQuery(withTies)) ? withTies : statement.with({ columns: selected(inside) });
  const rows = outside.length > 0 ? sql`select t.*, ${list(outside)} from (${own}) t` : own;
  if (outside.length > 0 && !(await isQuery(rows))) {
    throw new TypeError("The query's order cannot be kept. Order it by columns that it selects.");
  }
  const asked = terms.map((term) => {
    const name = columnFor(term, context);
    return sql`t.${name === undefined ? added(term) : dialect.quote(name)}${term.direction}`;
  });
  const byCells = fields.flatMap(({ ties: all }, index) => all.slice(index < READABLE_COLUMNS ? 0 : -1));
  const last = key ? [sql`t.${dialect.quote(key.info.name)}`] : byCells.map((tie) => dialect.sortBy(tie, empty));
  return { rows, order: [...asked, ...last] };
}

function columnFor({ name, isQuoted }: OrderTerm, { names, isInOrder }: OrderContext): string | undefined {
  if (name === undefined) return undefined;
  if (isQuoted) return names.find((each) => each === name);
  if (/^\d+$/.test(name)) {
    if (isInOrder) return names[Number(name) - 1];
    throw new TypeError('The query is ordered by number, and has a number as a name. Order it by name.');
  }
  const alike = names.filter((each) => each.toLowerCase() === name.toLowerCase());
  return alike.length === 1 ? alike[0] : alike.find((each) => each === name.toLowerCase());
}
