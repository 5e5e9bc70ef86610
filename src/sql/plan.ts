// Turns a query into the SQL for its page and for its count. Nothing here reaches the database.
import { operandColumns, type ResolvedFilters, resolveFilters } from '../data/filters.ts';
import type { Grouping, Query } from '../data/query.ts';
import { selectCells } from './cells.ts';
import { ConditionWriter } from './conditions.ts';
import type { Description } from './describe.ts';
import type { Dialect } from './dialects/dialect.ts';
import { computedFields, type Field, type StoredField, valueIn } from './field.ts';
import { empty, list, literal, raw, type Sql, sql } from './fragment.ts';
import { type Groups, groupsOf } from './groups.ts';
import { likenessOf } from './row-ids.ts';

/** Some rows, with the filters on them. */
export interface Filtered extends ResolvedFilters {
  /** The rows before they are filtered, under the name `t`. */
  from: Sql;
  /** All the rows that a filter's value may be looked for in. */
  whole: Sql;
  writer: ConditionWriter;
  /** Holds for the rows that pass. */
  condition: Sql;
}

function filtered(whole: Sql, from: Sql, writer: ConditionWriter, query: Partial<Query>): Filtered {
  const resolved = resolveFilters(writer.fields, query);
  return { ...resolved, whole, from, writer, condition: writer.write(resolved.passing) };
}

export class Plan {
  /** The table's rows that the query is about, with its computed columns. */
  readonly rows: Filtered;
  /** Their groups, which `having` filters. */
  readonly groups: Filtered | undefined;
  /** The table's columns that the computed ones are made from. */
  readonly operands: number[];
  /** The columns of the answer. */
  readonly fields: readonly Field[];
  /** Gives `total`, and with groups `matched` and `blanks`. */
  readonly count: Sql;
  readonly #dialect: Dialect;
  readonly #stored: readonly StoredField[];
  readonly #select: Sql;
  readonly #answers: Sql;
  readonly #order: Sql[];

  constructor(description: Description, query: Query) {
    const { dialect } = description;
    const { ids, locale, computed = [], grouping, sort = [], columns } = query;
    this.#dialect = dialect;
    const hasLargeCells = description.fields.some(({ storage }) => storage === 'json' || storage === 'binary');
    this.#select = sql`select ${(hasLargeCells && dialect.roomToSort) || empty}`;
    this.operands = operandColumns(description.fields, computed);
    const fields = [...description.fields, ...computedFields(description.fields, computed, dialect)];
    this.#stored = description.fields;
    const table = sql`(${description.rows}) t`;
    this.rows = filtered(
      table,
      ids ? rowsAt(ids, description) : table,
      new ConditionWriter(fields, dialect, locale),
      query,
    );
    const matching = sql`${this.rows.from} where ${this.rows.condition}`;

    const source = grouping?.inRowOrder ? withPlaces(matching, description) : matching;
    const groups = grouping && groupsOf(source, fields, grouping, dialect, description.hasBlanks === true);
    const all = groups?.fields ?? fields;
    const asked = sort.map(({ column, descending }) => ({ field: all[column] as Field, descending }));
    this.fields = columns?.map((index) => all[index] as Field) ?? all;
    if (!groups) {
      this.#answers = sql`select * from ${matching}`;
      this.#order = [...sortTerms(asked, dialect), ...description.order];
      this.count = sql`select count(*) as total from ${matching}`;
      return;
    }
    const grouped = sql`(${groups.rows}) t`;
    this.groups = filtered(grouped, grouped, new ConditionWriter(all, dialect), { filters: grouping.having });
    this.#answers = withCounts(groups, grouping, this.groups.condition);
    const byKeys = all.slice(0, grouping.keys.length).map((field) => ({ field, descending: false }));
    this.#order = groups.firstPlace
      ? [...sortTerms(asked, dialect), groups.firstPlace]
      : sortTerms([...asked, ...byKeys], dialect);
    const total = sql`count(case when ${this.groups.condition} then 1 end)`;
    this.count = sql`select ${total} as total, sum(t.size) as matched, ${blanksIn(groups)} as blanks from (${groups.rows}) t`;
  }

  /** Cells are written only for the rows of the page. Each group comes with what `count` gives. */
  page(fields: readonly Field[], offset: number, limit: number): Sql {
    const selected = [
      ...selectCells(fields, this.#dialect),
      ...(this.groups ? [sql`t.total, t.matched, t.blanks`] : []),
    ];
    const page = sql`${this.#answers} ${this.#orderBy} ${this.#dialect.page(literal(limit), literal(offset))}`;
    return sql`${this.#select} ${list(selected.length > 0 ? selected : [sql`1 as one`])} from (${page}) t ${this.#orderBy}`;
  }

  /** As `page`, with a column `vitrine_copy` that numbers equal rows, also over all that come before the page. */
  numberedPage(fields: readonly Field[], offset: number, limit: number): Sql {
    const dialect = this.#dialect;
    const soFar = sql`${this.#answers} ${this.#orderBy} ${dialect.page(literal(offset + limit), literal(0))}`;
    const copy = sql`row_number() over (partition by ${list(likenessOf(fields, dialect))} ${this.#orderBy})`;
    const numbered = sql`select t.*, ${copy} as vitrine_copy from (${soFar}) t`;
    const orderBy = sql`${this.#orderBy}, t.vitrine_copy`;
    const page = sql`select * from (${numbered}) t ${orderBy} ${dialect.page(literal(limit), literal(offset))}`;
    return sql`${this.#select} ${list(selectCells(fields, dialect))}, t.vitrine_copy from (${page}) t ${orderBy}`;
  }

  /** The answer as an author might have written it, with the table's own cells. */
  statement(offset: number, limit: number): Sql {
    const names = [...new Set(this.fields)].map((field) => {
      const value = this.#stored.find((each) => each === field)?.stored ?? valueIn(field);
      return sql`${value} as ${this.#dialect.quote(field.info.name)}`;
    });
    const most = limit < Infinity ? literal(limit) : undefined;
    const page = offset > 0 || most ? this.#dialect.page(most, literal(offset)) : empty;
    return sql`select ${list(names)} from ${this.rows.from} where ${this.rows.condition} ${this.#orderBy} ${page}`;
  }

  get #orderBy(): Sql {
    return this.#order.length > 0 ? sql`order by ${list(this.#order)}` : empty;
  }
}

/** Each group that passes `having`, with their number and the rows of all groups. A window takes time to plan. */
function withCounts(groups: Groups, { keys, having }: Grouping, condition: Sql): Sql {
  const from = sql`from (${groups.rows}) t`;
  if (keys.length === 0) return sql`select t.*, 1 as total, t.size as matched, 0 as blanks ${from} where ${condition}`;
  const [total, ofAll] = [
    sql`count(*) over () as total`,
    sql`sum(t.size) over () as matched, ${blanksIn(groups)} over () as blanks`,
  ];
  if (having.length === 0) return sql`select t.*, ${total}, ${ofAll} ${from}`;
  return sql`select t.*, ${total} from (select t.*, ${ofAll} ${from}) t where ${condition}`;
}

function blanksIn({ isBlank }: Groups): Sql {
  return sql`count(case when ${isBlank} then 1 end)`;
}

/** The first rows in the table's own order, as far as the last of these places. */
export function rowsUpTo(ids: readonly number[], { rows, order }: Description): Sql {
  return sql`(select * from (${rows}) t order by ${list(order)} limit ${literal((ids.at(-1) ?? -1) + 1)}) t`;
}

/** These rows with a column `vitrine_place`, which numbers them from 1 in the table's own order. */
function withPlaces(from: Sql, { order }: Description): Sql {
  return sql`(select t.*, row_number() over (order by ${list(order)}) as vitrine_place from ${from}) t`;
}

function rowsAt(ids: readonly number[], description: Description): Sql {
  const placed = withPlaces(rowsUpTo(ids, description), description);
  return sql`(select * from ${placed} where t.vitrine_place in (${list(ids.map((id) => literal(id + 1)))})) t`;
}

interface Ordering {
  field: Field;
  descending: boolean;
}

/**
 * The terms that sort as memory does: by each field in turn, with values, then invalid text, then empty cells, whichever
 * the direction.
 */
function sortTerms(orderings: readonly Ordering[], dialect: Dialect): Sql[] {
  const by = (value: Sql, descending: boolean): Sql => dialect.sortBy(value, raw(descending ? 'desc' : 'asc'));
  return orderings.flatMap(({ field, descending }, place) => {
    const { info, plain, present, rank } = field;
    const inOrderOf = (value: Sql): Sql[] => sortValues(field, value, dialect).map((each) => by(each, descending));
    if (rank || info.type !== 'text' || !present) return inOrderOf(valueIn(field));
    // Inside a CASE, text may lose its collation, so it is sorted as it is stored. That tells null from blank text,
    // though the two must tie, so the later fields get to sort those rows first.
    const amongEmpty = orderings
      .slice(place + 1)
      .flatMap((later) =>
        sortValues(later.field, valueIn(later.field), dialect).map((value) =>
          by(sql`case when ${present} then null else ${value} end`, later.descending),
        ),
      );
    return [sql`case when ${present} then 0 else 1 end`, ...amongEmpty, ...inOrderOf(plain)];
  });
}

/** What a field with this value is sorted by. A collation that ignores case leaves ties, which the bytes then break. */
function sortValues({ info, rank, invalid }: Field, value: Sql, dialect: Dialect): Sql[] {
  const exact = !rank && info.type === 'text' ? dialect.exact?.(value) : undefined;
  return [rank ?? value, exact, invalid].filter((each) => each !== undefined);
}
