import type { Work } from '../../base/work.ts';
import { csvShape } from './csv-shape.ts';
import { readJson } from './read-json.ts';
import { MAX_TITLE_LENGTH, type Shape, withFacts } from './shape.ts';
import { valueShape } from './value-shape.ts';

const FENCED = /^```(json[lc]?|ndjson|[ct]sv|text)?[ \t]*[\r\n]+([\s\S]*)[\r\n]```$/i;
/** Words before JSON, such as `Found 20 orders:`, and lines of them after it. Neither has what code would. */
const LEAD = /^\p{L}(?:[^={[`;]|; \p{L})*(:[ \t]|[\r\n])\s*(?=[{[`])/u;
const TAIL = /[}\]`][ \t]*[\r\n]([^={}[\]`;]+)$/;
const WORDS_LENGTH = 600;
/** Git may put a colour before each line. */
const DIFF = /^(\p{Cc}\[\d+m)?--- .*\r?\n.{0,6}\+\+\+ .*\r?\n.{0,6}@@ -\d/mu;
const LOG_ENTRY = /^.{0,40}(\d\d:\d\d:\d\d|\b(DEBUG|INFO|WARN(ING)?|ERROR)\b)/;
const SNIFFED_LENGTH = 8_000;

/** What a value is, or what a text holds. */
export function* shapeOf(value: unknown): Work<Shape> {
  return typeof value === 'string' ? ((yield* dataIn(value)) ?? textShape(value)) : valueShape(value);
}

/** Nothing for text that is neither JSON nor a table. */
export function* dataIn(given: string): Work<Shape | undefined> {
  yield;
  const text = given.replace(/^\ufeff/, '');
  const [lead = ''] = LEAD.exec(text.slice(0, WORDS_LENGTH)) ?? [];
  const [, tail = ''] = TAIL.exec(text.slice(-WORDS_LENGTH)) ?? [];
  const value = readJson(unfenced(text.slice(lead.length, text.length - tail.length)));
  if (value === undefined) return /^\s*(\{\s*"|\[\s*[{[])/.test(text) ? undefined : csvShape(unfenced(text));
  const shape = valueShape(value);
  const notes = `${lead}\n${tail}`.split(/[\r\n]/).flatMap((line) => line.trim() || []);
  if (notes.length === 0) return shape;
  const title = [...notes, shape.title].filter(Boolean).join(' ');
  if (title.length <= MAX_TITLE_LENGTH) return { ...shape, title };
  return shape.kind === 'table' && !shape.facts?.notes ? withFacts(shape, { notes, ...shape.facts }) : undefined;
}

function unfenced(text: string): string {
  return FENCED.exec(text.trim())?.[2] ?? text;
}

export function textShape(text: string): Shape {
  const start = text.slice(0, SNIFFED_LENGTH);
  const entries = start.split('\n').filter((line) => /^\S/.test(line));
  const isLog = entries.length > 2 && entries.filter((line) => LOG_ENTRY.test(line)).length > entries.length / 2;
  return { kind: 'code', text, language: DIFF.test(start) ? 'diff' : isLog ? 'log' : undefined };
}
