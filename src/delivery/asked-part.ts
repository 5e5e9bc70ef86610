import type { Fields } from '../base/intake.ts';
import type { ContentPart } from '../content/parts.ts';
import type { TableSource } from '../data/table-source.ts';

const LISTED_PARTS = 30;

/** The keys of a request that say which rows it is about, and are no part of its question. */
export const PLACE_KEYS: readonly string[] = ['handle', 'part', 'drawn'];

export function partPath({ part = '' }: Fields): string {
  if (part === null || typeof part === 'string' || typeof part === 'number') return String(part ?? '');
  throw new TypeError('part must be text, such as "1.0".');
}

/** A question of a dashboard can only mean its table, if it has just one. */
export function partWithRows(named: ContentPart): ContentPart {
  if (named.content.kind !== 'dashboard') return named;
  const isTable = ({ content }: ContentPart): boolean => content.kind === 'table';
  const [table, ...others] = (named.children.some(isTable) ? named.children : [...named.walk()]).filter(isTable);
  if (table && others.length === 0) return table;
  const listed = named.children.slice(0, LISTED_PARTS).map(({ path, content }) => `${path} (${content.kind})`);
  throw new RangeError(`This is a dashboard, so say which part to read: ${listed.join(', ')}.`);
}

/** A chart's records, or with `drawn` its marks. */
export function rowsOf(part: ContentPart, { drawn }: Fields): Promise<TableSource> {
  if (drawn != null && typeof drawn !== 'boolean') throw new TypeError('drawn must be true or false.');
  return drawn ? part.drawn() : part.table();
}
