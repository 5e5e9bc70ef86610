import { parseContent } from '../content/parse.ts';
import { type HeldStatement, STATEMENT } from '../content/statements.ts';
import { buildTable, type TableOptions, tableOptions } from '../kinds/table/server/build.ts';
import { builtInKinds } from './built-in-kinds.ts';
import { type RichContent, richContentOf } from './rich-content.ts';

/** The options are checked now, and held against the statement's columns when it first runs. */
export function liveTable(held: HeldStatement, options: TableOptions | undefined): RichContent<'table'> {
  const empty = parseContent(builtInKinds, { ...buildTable([[], tableOptions(options)]), kind: 'table' });
  const content = { ...empty.content, staysIn: held.source, [STATEMENT]: held };
  return richContentOf({ ...empty, content });
}
