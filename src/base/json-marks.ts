// JSON's marks have the same codes in UTF-8 and in a string. They are literals so that a bundler puts them in place.

/** All of JSON's white space is at or below this. */
export const SPACE = 32;
export const QUOTE = 34;
export const COMMA = 44;
export const COLON = 58;
export const OPEN_ARRAY = 91;
export const BACKSLASH = 92;
export const CLOSE_ARRAY = 93;
export const OPEN_OBJECT = 123;
export const CLOSE_OBJECT = 125;

/** `to`, or a little less where that would split an escape in a JSON string. `from` must be outside any escape. */
export function outsideEscape(codeAt: (at: number) => number | undefined, from: number, to: number): number {
  let last = to - 1;
  while (last > to - '\\u000'.length && codeAt(last) !== BACKSLASH) last--;
  if (codeAt(last) !== BACKSLASH) return to;
  // In a run of backslashes, every other one starts an escape.
  let first = last;
  while (first > from && codeAt(first - 1) === BACKSLASH) first--;
  return last - ((last - first) % 2);
}
