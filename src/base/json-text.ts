// Helpers for code that goes through JSON as text or bytes, without parsing it.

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

/**
 * JSON text with what `change` gives for each match of `tokens` outside its strings. It reads any text in one pass. One
 * pattern for a whole string would run out of stack on a long one. `change` is also told where the token is, and where the last string before it starts.
 */
export function changeTokens(
  text: string,
  tokens: RegExp,
  change: (token: string, index: number, lastString: number) => string,
): string {
  const pattern = new RegExp(`"|${tokens.source}`, 'g');
  let [changed, copied, lastString] = ['', 0, -1];
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const { 0: token, index } = match;
    if (token === '"') {
      lastString = index;
      pattern.lastIndex = endOfString(text, index);
      continue;
    }
    const replacement = change(token, index, lastString);
    if (replacement === token) continue;
    changed += text.slice(copied, index) + replacement;
    copied = index + token.length;
  }
  return changed + text.slice(copied);
}

function endOfString(text: string, start: number): number {
  for (let quote = text.indexOf('"', start + 1); quote >= 0; quote = text.indexOf('"', quote + 1)) {
    let escapes = 0;
    while (text.charCodeAt(quote - 1 - escapes) === BACKSLASH) escapes++;
    if (escapes % 2 === 0) return quote + 1;
  }
  return text.length;
}
