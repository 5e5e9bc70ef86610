// Finds the part of a result, and the rows in it, that a question is about.
import type { Fields } from '../../base/intake.ts';
import { beforeHeavyWork } from '../../base/turns.ts';
import type { ContentPart } from '../../content/parts.ts';
import type { TableSource } from '../../data/table-source.ts';
import { readPathText } from '../../kinds/json/paths.ts';
import { answering, isTitledBy, takesPath } from '../../kinds/json/server/table-records.ts';

const LISTED_PARTS = 30;

/** The keys of a request that say which rows it is about, and are no part of its question. */
export const PLACE_KEYS: readonly string[] = ['handle', 'part', 'path', 'drawn'];

export function partPath({ part = '' }: Fields): string {
  if (part === null || typeof part === 'string' || typeof part === 'number') return String(part ?? '');
  throw new TypeError('part must be text, such as "1.0".');
}

/**
 * A question of a dashboard can only mean its one table, and with no table its one JSON. With a `path` it means the table
 * that has the start of that as its title, else the one JSON, else the one table with nested cells.
 */
export function partWithRows(named: ContentPart, request: Fields): ContentPart {
  const { kind } = named.content;
  const path = readPathText(request.path);
  const hasPath = path !== '';
  if (kind !== 'dashboard') {
    if (hasPath && !named.hasPaths && !takesPath(named, path))
      throw new TypeError(`path is only for JSON, and this is of kind ${kind}. Leave it out.`);
    return named;
  }
  const tables = nearest(named, (part) => (hasPath ? isTitledBy(part, path) : part.content.kind === 'table'));
  const fitting = tables.length > 0 ? tables : nearest(named, ({ hasPaths }) => hasPaths);
  const [part, ...others] = fitting.length > 0 || !hasPath ? fitting : nearest(named, (each) => takesPath(each, path));
  if (part && others.length === 0) return part;
  if (hasPath && !part) throw new TypeError('path is only for JSON, and this dashboard has none. Did you mean part?');
  const listed = named.children.slice(0, LISTED_PARTS).map(({ path, content }) => `${path} (${content.kind})`);
  throw new RangeError(`This is a dashboard, so say which part to read: ${listed.join(', ')}.`);
}

/** Its own parts that fit, or failing those the ones further in. */
function nearest(dashboard: ContentPart, fits: (part: ContentPart) => boolean): ContentPart[] {
  return (dashboard.children.some(fits) ? dashboard.children : [...dashboard.walk()]).filter(fits);
}

/** A chart's records, or with `drawn` its marks. Of JSON, the records at `path`. */
export async function rowsOf(
  named: ContentPart,
  request: Fields,
  signal: AbortSignal | undefined,
): Promise<TableSource> {
  const { drawn, path } = request;
  if (drawn != null && typeof drawn !== 'boolean') throw new TypeError('drawn must be true or false.');
  const part = await answering(named, request, signal);
  // Each path has a table of its own, which is made anew.
  if (part.hasPaths) await beforeHeavyWork(signal);
  return drawn && !part.hasPaths ? part.drawn() : part.tableAt(readPathText(path));
}
