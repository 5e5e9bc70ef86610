import { beforeHeavyWork } from '../base/heavy-work.ts';
import type { Fields } from '../base/intake.ts';
import type { ContentPart } from '../content/parts.ts';
import type { TableSource } from '../data/table-source.ts';
import { readPathText } from '../kinds/json/server/parse-path.ts';

const LISTED_PARTS = 30;

/** The keys of a request that say which rows it is about, and are no part of its question. */
export const PLACE_KEYS: readonly string[] = ['handle', 'part', 'path', 'drawn'];

export function partPath({ part = '' }: Fields): string {
  if (part === null || typeof part === 'string' || typeof part === 'number') return String(part ?? '');
  throw new TypeError('part must be text, such as "1.0".');
}

/** A question of a dashboard can only mean its one table. With a `path`, or with no table, it means its one JSON. */
export function partWithRows(named: ContentPart, request: Fields): ContentPart {
  const { kind } = named.content;
  const hasPath = readPathText(request.path) !== '';
  if (kind !== 'dashboard') {
    if (hasPath && !named.hasPaths)
      throw new TypeError(`path is only for JSON, and this is of kind ${kind}. Leave it out.`);
    return named;
  }
  const tables = hasPath ? [] : nearest(named, ({ content }) => content.kind === 'table');
  const [part, ...others] = tables.length > 0 ? tables : nearest(named, ({ hasPaths }) => hasPaths);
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
  part: ContentPart,
  { drawn, path }: Fields,
  signal: AbortSignal | undefined,
): Promise<TableSource> {
  if (drawn != null && typeof drawn !== 'boolean') throw new TypeError('drawn must be true or false.');
  // Each path has a table of its own, which is made anew.
  if (part.hasPaths) await beforeHeavyWork(signal);
  return drawn && !part.hasPaths ? part.drawn() : part.tableAt(readPathText(path));
}
