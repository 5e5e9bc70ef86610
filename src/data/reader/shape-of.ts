import type { Work } from '../../base/work.ts';
import { csvShape } from './csv-shape.ts';
import { unfenced } from './fences.ts';
import { jsonShape } from './json-shape.ts';
import type { Shape } from './shape.ts';
import { valueShape } from './value-shape.ts';

/** Git may put a colour before each line. */
const DIFF = /^(\p{Cc}\[\d+m)?--- .*\r?\n.{0,6}\+\+\+ .*\r?\n.{0,6}@@ -\d/mu;
const LOG_ENTRY = /^.{0,40}(\d\d:\d\d:\d\d|\b(DEBUG|INFO|WARN(ING)?|ERROR)\b)/;
const SNIFFED_LENGTH = 8_000;

/** What a value is, or what a text holds. */
export function* shapeOf(value: unknown): Work<Shape> {
  return typeof value === 'string' ? ((yield* dataIn(value)) ?? textShape(value)) : yield* valueShape(value, dataIn);
}

/** Nothing for plain text, and code for text that only looks like data. */
export function* dataIn(given: string): Work<Shape | undefined> {
  const text = given.replace(/^\ufeff/, '');
  return (yield* jsonShape(text, dataIn)) ?? csvShape(unfenced(text));
}

export function textShape(text: string): Shape {
  const start = text.slice(0, SNIFFED_LENGTH);
  const entries = start.split('\n').filter((line) => /^\S/.test(line));
  const isLog = entries.length > 2 && entries.filter((line) => LOG_ENTRY.test(line)).length > entries.length / 2;
  return { kind: 'code', text, language: DIFF.test(start) ? 'diff' : isLog ? 'log' : undefined };
}
