// A server in another language may have numbers that JavaScript would write otherwise, such as 64-bit ids and `1.0`.
// While a message is parsed, each of those is a marked string.
import { randomBytes } from 'node:crypto';
import { changeTokens } from '../base/json-text.ts';

const MARK = randomBytes(9).toString('base64url');
const NUMBER = /-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/;
const MARKED = new RegExp(`"${MARK}([^"]*)"`, 'g');

export function markNumbers(json: string): string {
  return changeTokens(json, NUMBER, (token) => (String(Number(token)) === token ? token : `"${MARK}${token}"`));
}

export function restoreNumbers(json: string): string {
  return json.replace(MARKED, '$1');
}
