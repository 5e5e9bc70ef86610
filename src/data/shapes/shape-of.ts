import { csvShape } from './csv-shape.ts';
import { readJson } from './read-json.ts';
import { MAX_TITLE_LENGTH, type Shape } from './shape.ts';
import { valueShape } from './value-shape.ts';

const FENCED = /^```(json[lc]?|ndjson|[ct]sv|text)?[ \t]*[\r\n]+([\s\S]*)[\r\n]```$/i;
/** A line of words, such as `Found 20 orders:`. */
const LEAD = new RegExp(`^(\\p{L}[^\\r\\n={[(]{0,${MAX_TITLE_LENGTH - 1}})[\\r\\n]\\s*(?=[{[\`])`, 'u');
/** Git may put a colour before each line. */
const DIFF = /^(\p{Cc}\[\d+m)?--- .*\r?\n.{0,6}\+\+\+ .*\r?\n.{0,6}@@ -\d/mu;
const LOG_ENTRY = /^.{0,40}(\d\d:\d\d:\d\d|\b(DEBUG|INFO|WARN(ING)?|ERROR)\b)/;
const SNIFFED_LENGTH = 8_000;

/** What a value is, or what a text holds. */
export function shapeOf(value: unknown): Shape {
  return typeof value === 'string' ? (dataIn(value) ?? textShape(value)) : valueShape(value);
}

/** Nothing for text that is neither JSON nor a table. */
export function dataIn(given: string): Shape | undefined {
  const text = given.replace(/^\ufeff/, '');
  const [lead = '', said] = LEAD.exec(text) ?? [];
  const value = readJson(unfenced(text.slice(lead.length)));
  if (value === undefined) return /^\s*(\{\s*"|\[\s*[{[])/.test(text) ? undefined : csvShape(unfenced(text));
  const shape = valueShape(value);
  const title = [said?.trim(), shape.title].filter(Boolean).join(' ');
  return title.length > MAX_TITLE_LENGTH
    ? { kind: 'json', value, title: said }
    : { ...shape, title: title || undefined };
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
