// A table that stays in a database has a statement in place of rows.
import type { JsonObject } from '../base/json.ts';
import type { ToolCall } from '../protocol/part.ts';
import type { AnyContent } from './kind.ts';

export interface HeldStatement {
  /** The name given to `vitrine.source`. */
  source: string;
  /** The SQL and its parameters. */
  statement: JsonObject;
  /** The call that gave the table, whose scope each later request needs too. */
  call?: ToolCall | undefined;
}

/** Content keeps its statement under a symbol, so no dict, view or other JSON of it can have the SQL, or give any. */
export const STATEMENT: unique symbol = Symbol('statement');

export function statementOf(content: AnyContent): HeldStatement | undefined {
  return (content as { [STATEMENT]?: HeldStatement })[STATEMENT];
}
