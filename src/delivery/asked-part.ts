import type { Fields } from '../base/intake.ts';
import type { ContentPart } from '../content/parts.ts';

const LISTED_PARTS = 30;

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
