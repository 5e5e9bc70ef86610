import type { Work } from '../../base/work.ts';
import { unfenced } from './fences.ts';
import { readJson } from './read-json.ts';
import { MAX_TITLE_LENGTH, type Shape, withFacts } from './shape.ts';
import { type ReadText, valueShape } from './value-shape.ts';

/** Words before JSON, such as `Found 20 orders:`, and lines of them after it. Neither has what code would. */
const LEAD = /^\p{L}(?:[^={[`;]|; \p{L})*(:[ \t]|[\r\n])\s*(?=[{[`])/u;
const TAIL = /[}\]`][ \t]*[\r\n]([^={}[\]`;]+)$/;
const WORDS_LENGTH = 600;

/** Nothing for text that is not JSON, and code for text that only looks like it, which no other reader should try. */
export function* jsonShape(text: string, readText: ReadText): Work<Shape | undefined> {
  const [lead = ''] = LEAD.exec(text.slice(0, WORDS_LENGTH)) ?? [];
  const [, tail = ''] = TAIL.exec(text.slice(-WORDS_LENGTH)) ?? [];
  const value = readJson(unfenced(text.slice(lead.length, text.length - tail.length)));
  if (value === undefined) return /^\s*(\{\s*"|\[\s*[{[])/.test(text) ? { kind: 'code', text } : undefined;
  const shape = yield* valueShape(value, readText);
  const notes = `${lead}\n${tail}`.split(/[\r\n]/).flatMap((line) => line.trim() || []);
  if (notes.length === 0) return shape;
  const title = [...notes, shape.title].filter(Boolean).join(' ');
  if (title.length <= MAX_TITLE_LENGTH) return { ...shape, title };
  return shape.kind === 'table' && !shape.facts?.notes ? withFacts(shape, { notes, ...shape.facts }) : undefined;
}
