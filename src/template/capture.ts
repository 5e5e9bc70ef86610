// A capture is the text that one variable took from a URI. A URI does not say whether that text is a string, a list or
// a map, so this file has a way to read it as each.
import { decoded, decodedForReserved } from './canonical.ts';
import type { Variable } from './syntax.ts';

/** The part of a canonical URI that one mention of a variable took. An exploded one keeps its names and separators. */
export interface Capture {
  variable: Variable;
  text: string;
}

/** Shares out a canonical URI, or part of one, among the variables. It gives nothing if the text does not match. */
export type Matcher = (text: string) => Capture[] | undefined;

/** `key=value` as a pair; without `=` the value is empty. */
export function splitPair(text: string): [key: string, value: string] {
  const equals = text.indexOf('=');
  return equals < 0 ? [text, ''] : [text.slice(0, equals), text.slice(equals + 1)];
}

/** A variable's value as RFC 6570 has it. */
export type VarValue = string | string[] | Record<string, string>;

type Pair = [key: string, value: string];

export function asString({ variable, text }: Capture): string {
  return variable.exploded ? '' : decoded(text);
}

export function asList(capture: Capture): string[] {
  return itemsOf(capture).map(decoded);
}

/** Nothing if the text is not pairs. */
export function asMap(capture: Capture): Record<string, string> | undefined {
  const pairs = pairsOf(capture);
  return pairs && toRecord(pairs, decoded);
}

/** What a schema gets: a string, unless the variable is exploded. */
export function asInput(capture: Capture): VarValue {
  return capture.variable.exploded ? exploded(capture, decoded) : asString(capture);
}

/** The value that expands to the same text. */
export function asValue(capture: Capture): VarValue {
  const { variable, text } = capture;
  const decode = variable.operator.reserved ? decodedForReserved : decoded;
  if (variable.exploded) return exploded(capture, decode);
  const isList = text.includes(',') && !variable.operator.reserved && variable.maxLength === Infinity;
  return isList ? asList(capture) : decode(text);
}

function exploded(capture: Capture, decode: (text: string) => string): VarValue {
  const { named, reserved } = capture.variable.operator;
  const items = itemsOf(capture);
  const pairs = named && items.length > 0 ? undefined : pairsOf(capture);
  if (!pairs) return items.map(decode);
  const map = toRecord(pairs, decode);
  // Reserved expansion leaves `=` alone, so there a list can keep the repeated keys that a map would lose.
  return reserved && Object.keys(map).length < pairs.length ? items.map(decode) : map;
}

function itemsOf({ variable: { operator, exploded, key }, text }: Capture): string[] {
  const items = text.split(exploded ? operator.separator : ',');
  if (!exploded || !operator.named) return items;
  return items.map(splitPair).flatMap((pair) => (pair[0] === key ? pair[1] : []));
}

function pairsOf({ variable: { operator, exploded }, text }: Capture): Pair[] | undefined {
  const items = text.split(exploded ? operator.separator : ',');
  if (!exploded) {
    if (text === '') return [];
    if (items.length % 2 === 1) return undefined;
    return Array.from({ length: items.length / 2 }, (_, index) => items.slice(2 * index, 2 * index + 2) as Pair);
  }
  if (operator.named || items.every((item) => item.includes('='))) return items.map(splitPair);
  if (operator.separator !== '.' || !text.includes('=')) return undefined;
  // A dot is never escaped, so it may also stand inside a key or a value.
  const firstPair = items.findIndex((item) => item.includes('='));
  const pairs: string[][] = [[]];
  for (const [index, item] of items.entries()) {
    if (index > firstPair && item.includes('=')) pairs.push([]);
    pairs.at(-1)?.push(item);
  }
  return pairs.map((parts) => splitPair(parts.join('.')));
}

function toRecord(pairs: Pair[], decode: (text: string) => string): Record<string, string> {
  return Object.fromEntries(pairs.map(([key, value]) => [decode(key), decode(value)]));
}
