// Makes a table that has a statement in place of rows, for an author's source and for the model's questions of one.
import { type HeldStatement, STATEMENT } from '../content/kind.ts';
import { parseContent } from '../content/parse.ts';
import { buildTable, type TableOptions } from '../kinds/table/server/build.ts';
import { nameOf } from '../kinds/table/server/columns.ts';
import { builtInKinds } from './built-in-kinds.ts';
import { type RichContent, richContentOf } from './rich-content.ts';

/** The options are checked now, and held against the statement's columns when it first runs. */
export function liveTable(
  held: HeldStatement,
  options: Omit<TableOptions, 'locale'>,
  caution: string[],
): RichContent<'table'> {
  const facts = caution.length > 0 ? { caution } : undefined;
  const payload = buildTable([[], options]);
  // Unlike records, a statement may have a name twice, so it may be listed twice.
  const headers = options.columns?.map(nameOf) ?? [];
  const empty = parseContent(builtInKinds, { ...payload, headers, facts, kind: 'table' });
  const content = { ...empty.content, staysIn: held.source, [STATEMENT]: held };
  return richContentOf({ ...empty, content });
}
