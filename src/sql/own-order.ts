// The order of a table that nobody has sorted: the author's, and then enough to tell any two rows apart.
import type { Dialect } from './dialects/dialect.ts';
import type { StoredField } from './field.ts';
import { empty, list, raw, type Sql, sql } from './fragment.ts';
import { nullRow } from './probes.ts';
import type { OrderTerm, Statement } from './statement.ts';

/** Past these, columns only have to tell rows apart, and a sort by all their text may run out of memory. */
const READABLE_COLUMNS = 4;

export interface Ordered {
  /** The author's rows, with a column more for each term of the order that is not one of theirs. */
  rows: Sql;
  order: Sql[];
}

interface Setting {
  /** The result's own, in its own order if that is known. */
  names: string[];
  isInOrder: boolean;
  fields: readonly StoredField[];
  key: StoredField | undefined;
  dialect: Dialect;
  /** Whether the database takes this query. */
  accepts(query: Sql): Promise<boolean>;
}

export async function ownOrderOf(statement: Statement, setting: Setting): Promise<Ordered> {
  const { names, fields, key, dialect, accepts } = setting;
  const isQuery = (rows: Sql): Promise<boolean> => accepts(sql`select 1 as v from ${nullRow(rows)}`);
  const [first] = statement.terms;
  const isAll = first?.name?.toLowerCase() === 'all' && !first.isQuoted;
  const terms = isAll ? names.map((name) => ({ ...first, name, isQuoted: true })) : statement.terms;
  const added = (term: OrderTerm): Sql => raw(`vitrine_order_${terms.indexOf(term)}`);
  const selected = (some: OrderTerm[]): Sql[] => some.map((term) => sql`${term.value} as ${added(term)}`);
  const others = terms.filter((term) => columnFor(term, setting) === undefined);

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
    const name = columnFor(term, setting);
    return sql`t.${name === undefined ? added(term) : dialect.quote(name)}${term.direction}`;
  });
  const byCells = fields.flatMap(({ ties: all }, index) => all.slice(index < READABLE_COLUMNS ? 0 : -1));
  const last = key ? [sql`t.${dialect.quote(key.info.name)}`] : byCells.map((tie) => dialect.sortBy(tie, empty));
  return { rows, order: [...asked, ...last] };
}

function columnFor({ name, isQuoted }: OrderTerm, { names, isInOrder }: Setting): string | undefined {
  if (name === undefined) return undefined;
  if (isQuoted) return names.find((each) => each === name);
  if (/^\d+$/.test(name)) {
    if (isInOrder) return names[Number(name) - 1];
    throw new TypeError('The query is ordered by number, and has a number as a name. Order it by name.');
  }
  const alike = names.filter((each) => each.toLowerCase() === name.toLowerCase());
  return alike.length === 1 ? alike[0] : alike.find((each) => each === name.toLowerCase());
}
