import type { Json } from '../../../base/json.ts';
import { runNow, type Work } from '../../../base/work.ts';
import { BrokenJson, HeapBudget, LongValue } from './json-pieces.ts';
import { afterBlanks, scanJson } from './json-scanner.ts';

export interface JsonInText {
  /** If it is long, it is yet to be parsed. */
  value: Json | LongValue;
  end: number;
  /** It is the list of several values that follow one another. */
  isSeveral: boolean;
}

/**
 * The array or object at `start`, or the list of those that follow one another there. A number that a double would change
 * becomes its text, as do Python's NaN and Infinity. Throws `BrokenJson`, also if a repeated key would lose a value.
 */
export function* jsonAt(text: string, start: number): Work<JsonInText> {
  const top = yield* scanJson(text, start);
  const isSeveral = top.length > 1;
  if (top.parts.length > 1) return { value: top, end: top.end, isSeveral };
  const values = (yield* top.open()) as (Json | LongValue)[];
  return { value: (isSeveral ? values : values[0]) as Json | LongValue, end: top.end, isSeveral };
}

/** The same for a whole text, parsed. Nothing if it is not JSON. */
export function* wholeJsonIn(text: string): Work<Json | undefined> {
  const start = afterBlanks(text, 0);
  if (text[start] !== '{' && text[start] !== '[') return undefined;
  try {
    const { value, end } = yield* jsonAt(text, start);
    if (afterBlanks(text, end) < text.length) return undefined;
    return value instanceof LongValue ? yield* value.whole(new HeapBudget()) : value;
  } catch (error) {
    if (error instanceof BrokenJson) return undefined;
    throw error;
  }
}

export function readJson(text: string): Json | undefined {
  return runNow(wholeJsonIn(text));
}
