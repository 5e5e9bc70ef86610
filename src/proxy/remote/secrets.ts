// Many services put a key in a server's path, query or headers, and error pages quote those. Only the origin is safe to
// show.
import { unescape as decoded } from 'node:querystring';

type HeaderValues = Record<string, string>;

const USUAL_PART = /^(|mcp|api|v\d{1,2}|http|stream|rpc|server)$/i;
/** Parameters and headers whose values are ordinary words, which an error may need. Any other may hold a key. */
const SETTING =
  /^(x-mcp-)?(mode|format|transport|features|tool(set)?s|read[-_]?only|.*version|region|lang|accept|content-type)$/i;
const SCHEME = /^(Bearer|Basic|Token) +/i;
/** A shorter word is in too many texts by chance, and tells little of a key. */
const WORD = /[\p{L}\p{N}]{4,}/gu;

/** Whether a path, with any query, is made only of the words that many servers have, as `/api/v1/mcp` is. */
export function isUsualPath(path: string): boolean {
  return path.split('/').every((part) => USUAL_PART.test(part));
}

/** The text with `…` for what it quotes of the headers and the address. JSON keeps its keys, and stays JSON. */
export function withoutSecrets(text: string, { url, headers }: { url: URL; headers: HeaderValues }): string {
  const secrets = secretsIn(url, headers);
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
function secretsIn({ pathname, search, username, password }: URL, headers: HeaderValues): string[] {
  const pairs = search.split(/[?&]/).map((pair) => [pair.split('=')[0], pair.slice(pair.indexOf('=') + 1)]);
  const values = [...pairs, ...Object.entries(headers)].flatMap(([name = '', value = '']) =>
    SETTING.test(name) ? [] : value.replace(SCHEME, ''),
  );
  const parts = [...pathname.split('/'), ...values, username, password];
  const words = parts.flatMap((part) => decoded(part).match(WORD) ?? []);
  return [pathname + search, pathname, ...parts.filter((part) => part.length >= 4), ...words]
    .filter((secret) => !isUsualPath(secret))
    .sort((a, b) => b.length - a.length);
}
