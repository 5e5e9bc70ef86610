// Reads the forms of path that models write: `a.b[0]`, `$.a.b`, `.a[].b`, `a.b.0`, `["odd key"]`, `$..c` and `/a/b/0`.
import { oneLine } from '../../../base/text.ts';

export interface Selector {
  /** A key or an index, as text. Nothing stands for every member. */
  name: string | undefined;
  /** It looks at any depth. */
  isDeep?: boolean;
}

const QUOTED = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/.source;
const SELECTOR = new RegExp(`(\\.{0,2})(?:\\[\\s*(${QUOTED}|[^\\]"']*)\\s*\\]|(${QUOTED}|[^.[\\]]+))`, 'y');

export function readPathText(path: unknown): string {
  if (path == null || typeof path === 'string' || typeof path === 'number') return String(path ?? '');
  throw new TypeError('path must be text, such as "items[0].name".');
}

export function parsePath(given: string): Selector[] {
  if (/^#?\//.test(given)) return parsePointer(given);
  const path = given.trim().replace(/^\$(?=$|[.[])/, '');
  const selectors: Selector[] = [];
  for (let at = 0; at < path.length && path !== '.'; at = SELECTOR.lastIndex) {
    SELECTOR.lastIndex = at;
    const [, dots, bracketed, bare] = SELECTOR.exec(path) ?? [];
    const text = bracketed?.trim() ?? bare;
    if (text === undefined || /^(\?|-?\d*:[-\d:]*$)/.test(bracketed ?? '')) throw unreadable(given);
    selectors.push({ name: text === '*' || text === '' ? undefined : unquoted(text, given), isDeep: dots === '..' });
  }
  return selectors;
}

function parsePointer(pointer: string): Selector[] {
  const names = pointer.split('/').slice(1);
  return names.map((name) => ({ name: name.replaceAll('~1', '/').replaceAll('~0', '~') }));
}

function unquoted(text: string, path: string): string {
  if (/^'.*'$/s.test(text)) return text.slice(1, -1).replace(/\\(.)/g, '$1');
  try {
    return text.startsWith('"') ? JSON.parse(text) : text;
  } catch {
    throw unreadable(path);
  }
}

function unreadable(path: string): TypeError {
  return new TypeError(
    `The path ${oneLine(path, 200)} cannot be read. Write it as items[0].name, items[*].name or ["odd key"]. ` +
      'For a range pass offset and limit, and for a condition filters.',
  );
}
