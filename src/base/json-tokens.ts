const BACKSLASH = 92;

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
