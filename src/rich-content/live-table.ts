// Makes a table that has a statement in place of rows, for an author's source and for the model's questions of one.
import { contentOptions } from '../base/options.ts';
import { type HeldStatement, STATEMENT } from '../content/kind.ts';
import { parseContent } from '../content/parse.ts';
import { buildTable, type TableOptions } from '../kinds/table/server/build.ts';
import { builtInKinds } from './built-in-kinds.ts';
import { type RichContent, richContentOf } from './rich-content.ts';

/** The options are checked now, and held against the statement's columns when it first runs. */
export function liveTable(held: HeldStatement, given: Omit<TableOptions, 'locale'> | undefined): RichContent<'table'> {
  // A database types its own cells, so it takes no locale.
  const options = contentOptions('table', given, ['title', 'columns', 'key']);
  const empty = parseContent(builtInKinds, { ...buildTable([[], options]), kind: 'table' });
  const content = { ...empty.content, staysIn: held.source, [STATEMENT]: held };
  return richContentOf({ ...empty, content });
}
