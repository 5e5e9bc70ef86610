// Many services put a key in a server's path or query, and error pages quote those. Only the origin is safe to show.
import { unescape as decoded } from 'node:querystring';

const USUAL_PART = /^(|mcp|api|v\d{1,2}|http|stream|rpc|server)$/i;
/** A shorter word is in too many texts by chance, and tells little of a key. */
const WORD = /[\p{L}\p{N}]{4,}/gu;

/** Whether a path, with any query, is made only of the words that many servers have, as `/api/v1/mcp` is. */
export function isUsualPath(path: string): boolean {
  return path.split('/').every((part) => USUAL_PART.test(part));
}

/** The text with `…` for all that it quotes of the address but the origin. JSON keeps its keys, and stays JSON. */
export function withoutSecrets(text: string, url: URL): string {
  const secrets = secretsIn(url);
  const hide = (words: string): string =>
    words
      .split(url.origin)
      .map((piece) => secrets.reduce((rest, secret) => rest.replaceAll(secret, '…'), piece))
      .join(url.origin);
  if (hide(text) === text) return text;
  try {
    return JSON.stringify(JSON.parse(text), (_, value) => (typeof value === 'string' ? hide(value) : value));
  } catch {
    return hide(text);
  }
}

/** Longest first. Each word counts by itself, since a page may escape what is between them in any way. */
function secretsIn({ pathname, search, username, password }: URL): string[] {
  const values = search.split(/[?&]/).map((pair) => pair.slice(pair.indexOf('=') + 1));
  const parts = [...pathname.split('/'), ...values, username, password];
  const words = parts.flatMap((part) => decoded(part).match(WORD) ?? []);
  return [pathname + search, pathname, ...parts.filter((part) => part.length >= 4), ...words]
    .filter((secret) => !isUsualPath(secret))
    .sort((a, b) => b.length - a.length);
}
