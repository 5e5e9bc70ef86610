// Lets through one SELECT that only reads, as DuckDB's own parser sees it.
import type { Run } from 'mcp-vitrine/sql';

/** Some others, such as enable_logging, change settings despite lock_configuration. `query` runs SQL from a string. */
const TABLE_FUNCTIONS = ['range', 'generate_series', 'unnest', 'json_each', 'json_tree'];
const STRING_OR_INFINITY = /("[^"\\]*(?:\\.[^"\\]*)*")|-?Infinity|NaN/gs;

export function selectOnly(run: Run): Run {
  return async (sql, params, context) => {
    // This parses and does no more. Preparing would already bind the statement, which opens files.
    const parsed = await run('select json_serialize_sql(cast($1 as varchar))', [sql], context);
    // DuckDB writes a literal such as 1e999 as a bare Infinity, which is not JSON.
    const json = (parsed as { rows: [[string]] }).rows[0][0].replace(STRING_OR_INFINITY, (_, text) => text ?? 'null');
    const tree = JSON.parse(json, (_key, node) => {
      const name = node?.type === 'TABLE_FUNCTION' ? String(node.function.function_name) : undefined;
      if (name !== undefined && !TABLE_FUNCTIONS.includes(name.toLowerCase())) {
        throw new Error(`${name}() is not allowed. Select from the listed tables, or ${TABLE_FUNCTIONS.join(', ')}.`);
      }
      // It binds the SQL in its argument.
      if (/^json_serialize_plan$/i.test(node?.function_name)) throw new Error('json_serialize_plan() is not allowed.');
      return node;
    });
    if (tree.error_type === 'parser') throw new Error(`Parser Error: ${tree.error_message}`);
    // DuckDB serializes nothing but SELECT. A PIVOT with no IN list first creates a type.
    if (tree.error || tree.statements.length !== 1) {
      throw new Error('Only one SELECT is allowed. A PIVOT must list its values with IN.');
    }
    return run(sql, params, context);
  };
}
