// Asks the database about an author's statement: what its columns' types are, and how its order can be kept.
// Drivers cannot be asked, since each has types of its own, or none.
import type { Fields } from '../base/intake.ts';
import { askedNames, type ColumnType, isTemporal } from '../data/column-info.ts';
import type { Declared } from '../data/connector.ts';
import { withDisplay } from '../data/format.ts';
import type { Dialect, Typing } from './dialects/dialect.ts';
import { storageNamed } from './dialects/standard.ts';
import { type StoredField, storedField, typeOfStorage } from './field.ts';
import { empty, list, literal, numbered, raw, type Sql, sql } from './fragment.ts';
import { type Asking, nullRow, type ResultColumn, type ResultColumns } from './result-columns.ts';
import type { Fetch } from './runner.ts';
import type { OrderTerm, Statement } from './statement.ts';

/** A field, with the column of the statement that it reads. */
export interface OwnField extends StoredField {
  column: ResultColumn;
}

/** All that is known of a statement. It has no rows. */
export interface Description extends Ordered {
  dialect: Dialect;
  fields: readonly StoredField[];
  key: StoredField | undefined;
  cautions?: readonly string[] | undefined;
  /** A grouping has come upon blank text. */
  hasBlanks?: boolean;
}

/** Finds the type of each column, and gives the fields in the order in which they are shown. */
export async function fieldsOf(
  rows: Sql,
  given: ResultColumn[],
  { arrange, types, displays, zones }: Declared,
  { dialect, fetch }: Asking,
): Promise<OwnField[]> {
  const arranged = arrange(given.map(({ header }) => header)).map((index) => given[index] as ResultColumn);
  const names = askedNames(arranged.map(({ header }) => header));
  const columns = arranged.map(({ identifier }) => sql`t.${identifier}`);
  const found = await typesOf(rows, columns, dialect, fetch);
  return arranged.map((column, index) => {
    const { header, hint } = column;
    const name = names[index] as string;
    const typing = dialect.typingOf(found.types[index] as string[]);
    const type = types?.[index] ?? (hint && dialect.typesByCell ? hintedType(hint, typing) : undefined);
    const field = storedField(name, sql`t.${column.identifier}`, typing, type || undefined, dialect, zones.timeZone);
    const isBlank = !type && !typing.storage && found.sawAll;
    const info = {
      ...field.info,
      ...(name !== header && { sharedName: header }),
      ...(isBlank && { blank: true as const }),
    };
    return { ...field, column, info: withDisplay(info, displays?.[index] ?? {}) };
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

interface OrderContext extends ResultColumns, Asking {
  fields: readonly OwnField[];
  key: OwnField | undefined;
}

/** Finds the order of a table that nobody has sorted: the author's, and then enough to tell any two rows apart. */
export async function ownOrderOf(statement: Statement, context: OrderContext): Promise<Ordered> {
  const { columns, identified, fields, key, dialect, tryFetch } = context;
  const isQuery = async (rows: Sql): Promise<boolean> =>
    (await tryFetch(sql`select 1 as v from ${nullRow(rows)}`)) !== undefined;
  const [first] = statement.terms;
  const isAll = first?.name?.toLowerCase() === 'all' && !first.isQuoted;
  const terms = isAll
    ? columns.map((column) => ({ ...first, column }))
    : statement.terms.map((term) => ({ ...term, column: columnFor(term, context) }));
  type Term = (typeof terms)[number];
  const added = (term: Term): Sql => raw(`vitrine_order_${terms.indexOf(term)}`);
  const selected = (some: Term[]): Sql[] => some.map((term) => sql`${term.value} as ${added(term)}`);
  const selecting = (some: Term[], ties: Sql[] = []): Sql =>
    identified(statement.with({ columns: selected(some), ties }), some.map(added));
  const others = terms.filter(({ column }) => !column);

  // A term may name the columns of the tables or those of the result, and only the database knows which.
  let inside = others.filter(({ isSelectable }) => isSelectable);
  if (inside.length > 0 && !(await isQuery(selecting(inside)))) {
    const fits = inside.length > 1 ? await Promise.all(inside.map((term) => isQuery(selecting([term])))) : [];
    inside = inside.filter((_, index) => fits[index]);
  }
  const outside = selected(others.filter((term) => !inside.includes(term)));

  // Which of several equal rows pass a LIMIT must not change between pages. Not all types can be sorted.
  const sortable = key ? [key] : fields.filter(({ storage }) => storage !== 'json');
  const ties = statement.needsOrder && !isAll ? sortable.map(({ column }) => column.inOwnOrder) : [];
  const withTies = selecting(inside, ties);
  const own = ties.length === 0 || (await isQuery(withTies)) ? withTies : selecting(inside);
  const rows = outside.length > 0 ? sql`select t.*, ${list(outside)} from (${own}) t` : own;
  if (outside.length > 0 && !(await isQuery(rows))) {
    throw new TypeError("The query's order cannot be kept. Order it by columns that it selects.");
  }
  const asked = terms.map((term) => sql`t.${term.column?.identifier ?? added(term)}${term.direction}`);
  const byCells = fields.flatMap(({ ties: all }, index) => all.slice(index < READABLE_COLUMNS ? 0 : -1));
  const last = key ? [key.stored] : byCells.map((tie) => dialect.sortBy(tie, empty));
  return { rows, order: [...asked, ...last] };
}

/** A name that several columns have means the first of them, as it does in SQLite and in a table's `key`. */
function columnFor({ name, isQuoted }: OrderTerm, { columns, isInOrder }: ResultColumns): ResultColumn | undefined {
  if (name === undefined) return undefined;
  if (isQuoted) return columns.find(({ header }) => header === name);
  if (/^\d+$/.test(name)) {
    if (isInOrder) return columns[Number(name) - 1];
    throw new TypeError('The query is ordered by number, and has a number as a name. Order it by name.');
  }
  const alike = columns.filter(({ header }) => header.toLowerCase() === name.toLowerCase());
  return alike.find(({ header }) => header === name.toLowerCase()) ?? alike[0];
}
