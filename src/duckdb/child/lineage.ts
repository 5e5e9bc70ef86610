// Follows the columns of the named tables through a statement. It finds which of them the statement reads, so that the
// answer can carry their notes, and which come out again, so that they keep their labels and formats. Where it cannot
// follow a column, it counts that column as read, and gives the answer's column no origin.
import { nameKey } from '../names.ts';
import { type Node, nodesIn, type Statement } from './syntax.ts';

/** A column of one of the named tables, by their indexes. */
export interface Place {
  table: number;
  column: number;
}

/** Where a column of the answer comes from. */
export interface Descent {
  /** The column whose values, or whose unit, it has. */
  origin?: Place | undefined;
  /** `star` and `name` say how the origin itself was selected. A `figure` is in its unit, as its mean is. */
  by?: 'star' | 'name' | 'figure' | undefined;
  /** For a figure: a sum or a count adds up, and a mean or a ratio does not. */
  addsUp?: boolean | undefined;
  /** The answer is grouped by it. */
  isKey?: boolean;
}

export interface Lineage {
  /** `isNamed` is false for a column that only a `*` has read. */
  read: (Place & { isNamed: boolean })[];
  columns: Descent[];
  isSorted: boolean;
}

/** A column on its way through the statement. */
interface Field extends Descent {
  /** As `nameKey` gives it. Empty if DuckDB makes the name up. */
  name: string;
  /** The name of its table in the FROM clause. */
  table?: string;
  /** A join by USING has merged it into the other table's column of that name. */
  isMerged?: boolean;
  /** It stands for any number of columns that are not known. */
  isUnknown?: boolean;
}

interface Scope {
  /** The named tables, and the queries of `WITH` clauses. */
  tables: ReadonlyMap<string, Field[]>;
  /** The columns that a name may mean, the nearest first. */
  levels: Field[][];
}

const UNKNOWN: Field = { name: '', isUnknown: true };
const SUM = /^(sum|fsum|sumkahan|kahan_sum)$/;
const COUNT = /^(count|count_star|count_if|countif)$/;
/** These give a value like that of their first argument, though not one that adds up. */
const LIKE_A_VALUE =
  /^(avg|mean|median|mode|min|max|first|last|any_value|arg_?m(in|ax)|m(in|ax)_by|quantile.*|stddev.*|lag|lead|(first|last)_value)$/;
/** These only tidy their first argument. */
const TIDYING = /^(round|ifnull|nullif)$/;

/** Whether the column has the very cells of its origin. */
export function isPassedOn({ by }: Descent): boolean {
  return by === 'star' || by === 'name';
}

export function lineageOf(
  { node, isStandIn }: Statement,
  tables: readonly { name: string; columns: readonly { name: string }[] }[],
  answerNames: readonly string[],
): Lineage {
  const named = tables.map(({ name, columns }, table): [string, Field[]] => [
    nameKey(name),
    columns.map((each, column) => ({ name: nameKey(each.name), origin: { table, column }, by: 'star' })),
  ]);
  const tracer = new Tracer();
  const traced = tracer.query(node, { tables: new Map(named), levels: [] });
  // A pivot keeps the columns that it groups by, under their own names.
  const fields = isStandIn ? named.flatMap(([, each]) => each) : traced;
  const isComplete = !isStandIn && fields.length === answerNames.length && !fields.some(({ isUnknown }) => isUnknown);
  const byName = new Map<string, Field>();
  for (const field of fields) byName.set(field.name, byName.has(field.name) ? UNKNOWN : field);
  const columns = isComplete ? fields : answerNames.map((name) => byName.get(nameKey(name)) ?? UNKNOWN);
  tracer.markRead(isStandIn ? columns : fields);
  return {
    read: [...tracer.read].map(([place, isNamed]) => ({ ...place, isNamed })),
    columns: columns.map(({ origin, by, addsUp, isKey }) => ({ origin, by, addsUp, isKey })),
    isSorted: hasModifier(node, 'ORDER_MODIFIER'),
  };
}

class Tracer {
  readonly read = new Map<Place, boolean>();

  markRead(fields: readonly Field[], isNamed = false): void {
    for (const { origin } of fields) if (origin && !this.read.get(origin)) this.read.set(origin, isNamed);
  }

  query(node: Node, outer: Scope): Field[] {
    let scope = outer;
    for (const { key, value } of node.cte_map?.map ?? []) {
      const fields = renamed(this.query(value.query_node, scope), value.aliases);
      scope = withTable(scope, key, fields);
    }
    return node.type === 'SELECT_NODE' ? this.#select(node, scope) : this.#combination(node, scope);
  }

  #select(node: Node, outer: Scope): Field[] {
    const { select_list: items = [], from_table: from = {}, ...clauses } = node;
    const available = this.#from(from, outer);
    const scope = { ...outer, levels: [available, ...outer.levels] };
    const fields = items.flatMap((item) => {
      if (item.type === 'STAR' && !item.columns && !item.expr) return this.#star(item, available, scope);
      this.#visit(item, scope);
      const name = nameKey(item.alias ?? item.column_names?.at(-1) ?? '');
      return hasStar(item) ? UNKNOWN : { ...descentOf(item, scope), name, isKey: false };
    });
    this.#visit(clauses, { ...outer, levels: [[...available, ...fields], ...outer.levels] });
    const groupsByAll = node.aggregate_handling === 'FORCE_AGGREGATES';
    if (groupsByAll || hasModifier(node, 'DISTINCT_MODIFIER')) this.markRead(fields);
    if (!groupsByAll && !node.group_expressions) return fields;
    // A grouped query selects only its keys and its figures.
    return fields.map((field) => ({ ...field, isKey: field.addsUp === undefined && isKeyOf(node, field, fields) }));
  }

  /** UNION and the like, and a recursive query. A column has an origin only if it has the same one on every side. */
  #combination(node: Node, scope: Scope): Field[] {
    const [start = {}, ...rest] = node.children ?? [node.left, node.right];
    const first = this.query(start, scope);
    const inner = node.cte_name ? withTable(scope, node.cte_name, first) : scope;
    const others = rest.map((side = {}) => this.query(side, inner));
    this.markRead([first, ...others].flat());
    if (node.setop_type === 'UNION_BY_NAME' || others.flat().some(({ isUnknown }) => isUnknown)) return [UNKNOWN];
    return first.map((field, index) => {
      const agrees = (side: Field[]): boolean =>
        side[index]?.origin === field.origin && side[index]?.addsUp === field.addsUp;
      return others.every(agrees) ? { ...field, isKey: false } : { name: field.name, isUnknown: field.isUnknown };
    });
  }

  #from(node: Node, scope: Scope): Field[] {
    if (node.type === 'EMPTY') return [];
    if (node.type === 'JOIN') return this.#join(node, scope);
    const table = nameKey(node.alias ?? node.table_name ?? '');
    const fields = renamed(this.#table(node, scope), node.column_name_alias);
    return fields.map((field) => ({ ...field, table, isMerged: false }));
  }

  #table(node: Node, scope: Scope): Field[] {
    if (node.type === 'BASE_TABLE') return scope.tables.get(nameKey(node.table_name ?? '')) ?? [UNKNOWN];
    if (node.subquery) return this.query(node.subquery.node, scope);
    // A pivot, a description or a function may use every column that it is given.
    const { source, query, ...rest } = node;
    const given = source ? this.#from(source, scope) : query ? this.query(query, scope) : [];
    this.markRead(given);
    this.#visit(rest, { ...scope, levels: [given, ...scope.levels] });
    return [UNKNOWN];
  }

  #join({ left: one = {}, right: other = {}, ...node }: Node, scope: Scope): Field[] {
    const left = this.#from(one, scope);
    const right = this.#from(other, { ...scope, levels: [left, ...scope.levels] });
    const both = [...left, ...right];
    this.#visit(node, { ...scope, levels: [both, ...scope.levels] });
    const natural = left.map(({ name }) => name).filter((name) => right.some((field) => field.name === name));
    const shared = node.ref_type === 'NATURAL' ? natural : (node.using_columns ?? []).map(nameKey);
    const isShared = ({ name }: Field): boolean => shared.includes(name);
    this.markRead(both.filter(isShared), true);
    if (node.join_type === 'SEMI' || node.join_type === 'ANTI') return left;
    return [...left, ...right.map((field) => (isShared(field) ? { ...field, isMerged: true } : field))];
  }

  #star(star: Node, available: Field[], scope: Scope): Field[] {
    const excluded = (star.exclude_list ?? []).map(nameKey);
    const table = star.relation_name && nameKey(star.relation_name);
    const fields = available.filter((field) => (table ? field.table === table : !field.isMerged));
    return fields
      .filter(({ name }) => !excluded.includes(name))
      .map((field) => {
        const replacement = star.replace_list?.find(({ key }) => nameKey(key) === field.name)?.value;
        const newName = star.rename_list?.find(({ key }) => nameKey(key.column) === field.name)?.value;
        if (replacement) this.#visit(replacement, scope);
        const name = nameKey(newName ?? field.name);
        return replacement ? { ...descentOf(replacement, scope), name } : { ...field, name };
      });
  }

  /** Marks all that an expression or a clause reads. */
  #visit(node: Node, scope: Scope): void {
    if (node.column_names) this.markRead(meantBy(node.column_names, scope), true);
    else if (node.subquery) this.markRead(this.query(node.subquery.node, scope));
    else if (node.type === 'POSITIONAL_REFERENCE' || node.columns || node.type === 'STAR') {
      this.markRead(scope.levels[0] ?? []);
    }
    for (const inner of nodesIn(node)) if (inner !== node.subquery) this.#visit(inner, scope);
  }
}

/** The columns that a name may mean: `t.a`, `a`, a field inside `a`, or the whole row of `t`. */
function meantBy(path: string[], { levels }: Scope): Field[] {
  const [first, second] = path.map(nameKey);
  for (const fields of levels) {
    const qualified = fields.filter(({ table, name }) => table === first && name === second);
    if (qualified.length > 0) return qualified;
    const plain = fields.filter(({ name }) => name === first);
    if (plain.length > 0) return plain;
    const row = fields.filter(({ table }) => table === first);
    if (row.length > 0) return row;
  }
  return [];
}

function descentOf(expression: Node, scope: Scope): Descent {
  const { type, column_names: path, function_name: called = '' } = expression;
  if (path) {
    const field = meantBy(path, scope).find(({ name }) => name === nameKey(path.at(-1) as string));
    return { origin: field?.origin, addsUp: field?.addsUp, by: field?.by === 'star' ? 'name' : field?.by };
  }
  // In `percentile_cont(0.5) WITHIN GROUP (ORDER BY a)`, the argument is what the order goes by.
  const ordered = called.startsWith('quantile') ? expression.order_bys?.orders?.[0]?.expression : undefined;
  const argument = ordered ?? expression.arguments?.[0]?.expression ?? expression.children?.[0] ?? expression.child;
  const { origin, addsUp } = argument ? descentOf(argument, scope) : ({} as Descent);
  const by = origin && 'figure';
  const name = nameKey(called);
  // A running total holds all those before it.
  const isTotal = type === 'FUNCTION' && !expression.distinct;
  if (SUM.test(name)) return { origin, by, addsUp: isTotal && addsUp !== false };
  if (COUNT.test(name)) return { addsUp: isTotal };
  if (LIKE_A_VALUE.test(name)) return { origin, by, addsUp: false };
  if (TIDYING.test(name) || type === 'OPERATOR_COALESCE' || type === 'OPERATOR_CAST') return { origin, by, addsUp };
  return {};
}

/** Whether a GROUP BY names this column of the answer, by its name or its number. `ALL` names every plain column. */
function isKeyOf({ group_expressions: keys }: Node, field: Field, fields: Field[]): boolean {
  if (!keys) return isPassedOn(field);
  return keys.some(
    ({ column_names: path, literal }) =>
      (path && nameKey(path.at(-1) as string) === field.name) || fields[Number(literal?.text) - 1] === field,
  );
}

/** Whether an expression stands for several columns, as `max(COLUMNS(*))` does. */
function hasStar(node: Node): boolean {
  return node.type === 'STAR' || nodesIn(node).some((inner) => inner !== node.subquery && hasStar(inner));
}

function hasModifier({ modifiers = [] }: Node, type: string): boolean {
  return modifiers.some((modifier) => modifier.type === type);
}

function withTable(scope: Scope, name: string, fields: Field[]): Scope {
  return { ...scope, tables: new Map(scope.tables).set(nameKey(name), fields) };
}

/** With the names that a list such as `t(a, b)` gives to the first columns. */
function renamed(fields: Field[], names: string[] = []): Field[] {
  return fields.map((field, index) => ({ ...field, name: nameKey(names[index] ?? field.name) }));
}
