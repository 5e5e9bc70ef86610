import type { Variable } from './syntax.ts';

/** The part of a canonical URI that one mention of a variable took. An exploded one keeps its names and separators. */
export interface Capture {
  variable: Variable;
  text: string;
}

/** Splits a canonical URI, or part of one, among the variables. */
export type Matcher = (text: string) => Capture[] | undefined;

/** `key=value` as a pair; without `=` the value is empty. */
export function splitPair(text: string): [key: string, value: string] {
  const equals = text.indexOf('=');
  return equals < 0 ? [text, ''] : [text.slice(0, equals), text.slice(equals + 1)];
}
