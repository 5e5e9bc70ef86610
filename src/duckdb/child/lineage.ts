// Follows the columns of the named tables through a statement. It finds which of them the statement reads, so that the
// answer can carry their notes, which of them meet, and which come out again, so that they keep their labels and formats.
// Where it cannot follow a column, it counts that column as read, and gives the answer's column no origin.
import { nameKey } from '../names.ts';
import {
  type Descent,
  descentOf,
  type Find,
  isPassedOn,
  type Meeting,
  meetingIn,
  meetingOf,
  type Place,
} from './descent.ts';
import { type Node, nodesIn, type Statement } from './syntax.ts';

/** How a statement reads a column. */
export interface Use extends Place {
  /** False if only a `*` has read it. */
  isNamed: boolean;
  /** It is sorted, or compared by size. */
  isOrdered: boolean;
}

export interface Lineage {
  read: Use[];
  meetings: Meeting[];
  /** The functions that it calls, each with the number of its arguments, as in `round/2`. */
  calls: string[];
  columns: Descent[];
  isSorted: boolean;
  hasLimit: boolean;
  /** Some of the answer's rows sum up others, as with ROLLUP. */
  hasSubtotals: boolean;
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

const UNKNOWN: Field = { name: '', origins: [], isUnknown: true };
const ORDERING = /^(ORDER_MODIFIER|ASCENDING|DESCENDING|ORDER_DEFAULT|COMPARE_(LESS|GREATER|BETWEEN|NOT_BETWEEN).*)$/;

export function lineageOf(
  { node, isStandIn }: Statement,
  tables: readonly { name: string; columns: readonly { name: string }[] }[],
  answerNames: readonly string[],
): Lineage {
  const named = tables.map(({ name, columns }, table): [string, Field[]] => [
    nameKey(name),
    columns.map((each, column) => ({ name: nameKey(each.name), origins: [{ table, column }], by: 'star' })),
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
    read: [...tracer.read.values()],
    meetings: [...new Map(tracer.meetings.map((meeting) => [JSON.stringify(meeting), meeting])).values()],
    columns: columns.map(({ origins, by, addsUp, isKey, isRepeated }) => ({ origins, by, addsUp, isKey, isRepeated })),
    calls: [...tracer.calls],
    isSorted: hasModifier(node, 'ORDER_MODIFIER'),
    hasLimit: hasModifier(node, 'LIMIT_MODIFIER'),
    hasSubtotals: fields.some(({ hasSubtotals }) => hasSubtotals),
  };
}

class Tracer {
  readonly read = new Map<Place, Use>();
  readonly meetings: Meeting[] = [];
  readonly calls = new Set<string>();
  /** The first column of each subquery in an expression. */
  readonly #selected = new Map<Node | undefined, Field | undefined>();

  markRead(fields: readonly Field[], isNamed = false, isOrdered = false): void {
    for (const place of fields.flatMap(({ origins }) => origins)) {
      const use = this.read.get(place) ?? { ...place, isNamed, isOrdered };
      this.read.set(place, { ...use, isNamed: use.isNamed || isNamed, isOrdered: use.isOrdered || isOrdered });
    }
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
      return hasStar(item) ? UNKNOWN : { ...descentOf(item, this.#finder(scope)), name };
    });
    this.#visit(clauses, { ...outer, levels: [[...available, ...fields], ...outer.levels] });
    const groupsByAll = node.aggregate_handling === 'FORCE_AGGREGATES';
    if (groupsByAll || hasModifier(node, 'DISTINCT_MODIFIER')) this.markRead(fields);
    this.#markOrderedByPlace(node, fields);
    if (!groupsByAll && !node.group_expressions) return fields;
    const hasSubtotals = (node.group_sets?.length ?? 0) > 1;
    return fields.map((field) => {
      const isKey = isKeyOf(node, field, fields);
      return hasSubtotals && !isKey ? { ...field, isKey, addsUp: false, hasSubtotals } : { ...field, isKey };
    });
  }

  /** `ORDER BY 2` and `ORDER BY ALL` name no column. */
  #markOrderedByPlace({ modifiers = [] }: Node, fields: Field[]): void {
    for (const { expression } of modifiers.flatMap(({ orders = [] }) => orders)) {
      const place = Number(expression.literal?.text);
      const ordered = fields.filter((_, index) => expression.type === 'STAR' || index === place - 1);
      this.markRead(ordered, true, true);
    }
  }

  /** UNION and the like, and a recursive query. */
  #combination(node: Node, scope: Scope): Field[] {
    const [start = {}, ...rest] = node.children ?? [node.left, node.right];
    const first = this.query(start, scope);
    const inner = node.cte_name ? withTable(scope, node.cte_name, first) : scope;
    const sides = [first, ...rest.map((side = {}) => this.query(side, inner))];
    const all = sides.flat();
    this.markRead(all);
    if (all.some(({ isUnknown }) => isUnknown)) return [UNKNOWN];
    const columns = new Map<string | number, Field[]>();
    for (const [index, field] of sides.flatMap((side) => [...side.entries()])) {
      const key = node.setop_type === 'UNION_BY_NAME' ? field.name : index;
      columns.set(key, [...(columns.get(key) ?? []), field]);
    }
    // One side sums by more keys than another, as when a row for the total is added.
    const hasLevels = new Set(sides.map((side) => side.filter(({ isKey }) => isKey).length)).size > 1;
    const fields = [...columns.values()].map((each): Field => {
      this.#meet(meetingOf(each));
      const isOneSum = each.every(({ addsUp, origins }) => addsUp && origins[0] === each[0]?.origins[0]);
      if (hasLevels && isOneSum) return { ...(each[0] as Field), addsUp: false, hasSubtotals: true };
      // A side with a constant or a total in this place makes it a column of another sort.
      const isAlike = each.every(({ origins }) => origins.length > 0);
      const by = each.every(isPassedOn) ? each[0]?.by : 'figure';
      const origins = [...new Set(each.flatMap((field) => field.origins))];
      const name = (each[0] as Field).name;
      return isAlike ? { name, origins, by, isRepeated: true } : { name, origins: [] };
    });
    this.#markOrderedByPlace(node, fields);
    for (const modifier of node.modifiers ?? []) this.#visit(modifier, { ...scope, levels: [fields] });
    return fields;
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
    for (const name of shared) {
      const pair = both.filter((field) => field.name === name);
      this.#meet(meetingOf(pair, 'equal'));
    }
    if (node.join_type === 'SEMI' || node.join_type === 'ANTI') return left;
    const joined = [...left, ...right.map((field) => (isShared(field) ? { ...field, isMerged: true } : field))];
    return joined.map((field) => ({ ...field, isRepeated: true, isKey: false }));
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
        return replacement ? { ...descentOf(replacement, this.#finder(scope)), name } : { ...field, name };
      });
  }

  /** Marks all that an expression or a clause reads. */
  #visit(node: Node, scope: Scope, isInOrder = false): void {
    const isOrdered = isInOrder || ORDERING.test(String(node.type)) || /^m(in|ax)$/i.test(node.function_name ?? '');
    const selected = node.subquery && this.query(node.subquery.node, scope);
    if (node.column_names) this.markRead(meantBy(node.column_names, scope), true, isOrdered);
    else if (selected) this.markRead(selected);
    else if (node.type === 'POSITIONAL_REFERENCE' || node.type === 'STAR') this.markRead(scope.levels[0] ?? []);
    // Each row of the answer has the one value of such a subquery.
    if (selected?.[0]) this.#selected.set(node.subquery?.node, { ...selected[0], isRepeated: true, isKey: false });
    if (node.function_name) this.calls.add(`${nameKey(node.function_name)}/${node.arguments?.length ?? 0}`);
    if (node.show_type === 'SUMMARY') this.calls.add('summarize');
    for (const inner of nodesIn(node)) if (inner !== node.subquery) this.#visit(inner, scope, isOrdered);
    this.#meet(meetingIn(node, this.#finder(scope)));
  }

  /** For expressions that have been visited. */
  #finder(scope: Scope): Find {
    return ({ column_names: path, subquery }) => {
      if (!path) return this.#selected.get(subquery?.node);
      return meantBy(path, scope).find(({ name }) => name === nameKey(path.at(-1) as string));
    };
  }

  #meet(meeting: Meeting | undefined): void {
    if (meeting) this.meetings.push(meeting);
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
