import type { Json } from '../../base/json.ts';
import { changeTokens } from '../../base/json-tokens.ts';
import { MAX_NESTING } from '../../base/limits.ts';

/** The colon after a key, or a number that a double may not hold. */
const TOKEN = /:|NaN|-?Infinity|(?<![\d.eE+-])-?\d(?:[\d.]{15,}(?:[eE][+-]?\d+)?|[\d.]*[eE][+-]?\d{3,})/;
/** One value never has this inside it, since a comma is missing and strings have no line breaks. */
const BETWEEN_VALUES = /(?<=[}\]])[ \t]*[\r\n]\s*(?=[{[])/g;
/** Programs print doubles with up to this many digits. */
const DOUBLE_DIGITS = 17;

/**
 * An object or an array, or a list of those that each start a line. A number that a double would change becomes its
 * text, as do Python's NaN and Infinity. Nothing if the text is not JSON, or if a repeated key would lose a value.
 */
export function readJson(text: string): Json | undefined {
  if (!/^\s*[{[]/.test(text)) return undefined;
  try {
    let keys = 0;
    const one = changeTokens(text, TOKEN, (token) => {
      if (token === ':') keys++;
      return token === ':' || survives(token) ? token : `"${token}"`;
    }).trim();
    const many = one.replace(BETWEEN_VALUES, ',');
    const value: Json = JSON.parse(many === one ? one : `[${many}]`);
    return keysIn(value, 0) === keys ? value : undefined;
  } catch {
    return undefined;
  }
}

function survives(token: string): boolean {
  const amount = Number(token);
  if (!/[.eE]/.test(token)) return Number.isSafeInteger(amount);
  const digits = token.replace(/[eE].*|\D/g, '').replace(/^0+|(?<!0)0+$/g, '');
  return Number.isFinite(amount) && digits.length <= DOUBLE_DIGITS && (amount !== 0 || digits === '');
}

/** Not a number if the value nests too deep to be held. Half the limit leaves room for a result around it. */
function keysIn(value: Json, depth: number): number {
  if (typeof value !== 'object' || value === null) return 0;
  if (depth > MAX_NESTING / 2) return Number.NaN;
  const inner = Array.isArray(value) ? value : Object.values(value);
  return inner.reduce((sum: number, each) => sum + keysIn(each, depth + 1), inner === value ? 0 : inner.length);
}
