// Lets a statement through only if it reads the named tables and does nothing else. It goes by the statement's tree, so
// it sees every table and function that DuckDB will, however the text is written.
import { nameKey } from '../names.ts';
import { type Node, nodesIn } from './syntax.ts';

/** A `WITH` clause may also hold INSERT, UPDATE, DELETE or COPY. */
const QUERIES = ['SELECT_NODE', 'SET_OPERATION_NODE', 'RECURSIVE_CTE_NODE'];
/** These only make rows of their arguments. Others open files, change settings, or run SQL from a string. */
const TABLE_FUNCTIONS = ['range', 'generate_series', 'unnest', 'json_each', 'json_tree'];
/** These tell of the machine, the settings or the catalog, write a log, or bind SQL from a string. */
const REFUSED_FUNCTION =
  /^(current_setting|getenv|getvariable|get_block_size|format_type|pg_get_.*|write_log|json_serialize_plan)$/;
/** On a DECIMAL, these cut their result to the column's own decimals. */
const INTERPOLATING_FUNCTION = /median|quantile|percentile|(^|_)mad$|aggr(egate)?$/;

export interface Checked {
  /** Those of the named tables that it reads. */
  tables: string[];
  /** It may look for a value between two cells, as a median does. */
  interpolates: boolean;
  /** The names that its `WITH` clauses define, as `nameKey` gives them. */
  defines: string[];
}

export function checkStatement(statement: Node, names: readonly string[]): Checked {
  const read = new Set<string>();
  const defines = new Set<string>();
  let interpolates = false;

  function checkTable({ qualified_name }: Node, defined: ReadonlySet<string>): void {
    const path = qualified_name?.path ?? [];
    const key = path.length === 1 ? nameKey(path[0] as string) : undefined;
    if (key !== undefined && defined.has(key)) return;
    const name = names.find((each) => nameKey(each) === key);
    if (name === undefined) throw new Error(`Catalog Error: Table with name ${path.join('.')} does not exist!`);
    read.add(name);
  }

  /** `outer` has the names that `WITH` clauses have defined so far. Any other could be one of DuckDB's own views. */
  function visit(node: Node, outer: ReadonlySet<string>): void {
    const type = typeof node.type === 'string' ? node.type : '';
    let defined = outer;
    for (const { key, value } of node.cte_map?.map ?? []) {
      visit(value.query_node, defined);
      defined = new Set(defined).add(nameKey(key));
      defines.add(nameKey(key));
    }
    if (type.endsWith('_NODE') && !QUERIES.includes(type)) throw new Error('The SQL may only read, also inside WITH.');
    if (type === 'SHOW_REF' && !node.query) throw new Error('SHOW is not allowed. For columns, use DESCRIBE.');
    if (type === 'BASE_TABLE') checkTable(node, defined);
    if (type === 'TABLE_FUNCTION') checkTableFunction(nameKey(node.function?.function_name ?? ''));
    const called = nameKey(node.function_name ?? '');
    if (REFUSED_FUNCTION.test(called)) throw new Error(`${called}() is not allowed.`);
    interpolates ||= node.show_type === 'SUMMARY' || INTERPOLATING_FUNCTION.test(called);
    for (const inner of nodesIn(node)) {
      // Only the second half of a recursive query sees that query's own name.
      const isRecursion = type === 'RECURSIVE_CTE_NODE' && inner === node.right;
      visit(inner, isRecursion ? new Set(defined).add(nameKey(node.cte_name ?? '')) : defined);
    }
  }

  visit(statement, new Set());
  return { tables: [...read], interpolates, defines: [...defines] };
}

function checkTableFunction(name: string): void {
  if (TABLE_FUNCTIONS.includes(name)) return;
  throw new Error(`${name}() is not allowed. Select from the named tables, or from ${TABLE_FUNCTIONS.join(', ')}.`);
}
