// File names, as the headers of a diff write them.

const ESCAPED: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };
const QUOTED_PAIR = /^("(?:[^"\\]|\\.)*"|[^"]+) ("(?:[^"\\]|\\.)*"|[^"]+)$/;
/** `a/` and `b/`, or the letters of git's `diff.mnemonicPrefix`. */
const SIDE = /^[abciow12]\//;
const MAX_LENGTH = 8_192;

export const NO_FILE = '/dev/null';

/** Without the time that may follow it, and without git's quoting. */
export function readPath(written: string): string {
  const [name = ''] = written.slice(0, MAX_LENGTH).split('\t');
  if (!/^".*"$/.test(name)) return name;
  return name
    .slice(1, -1)
    .replace(/(?:\\[0-7]{3})+|\\(.)/g, (octets, letter?: string) =>
      letter ? (ESCAPED[letter] ?? letter) : decodeOctets(octets),
    );
}

/** The name of the file that two sides of a comparison stand for. */
export function comparedPath(before: string, after: string): string {
  if (after === NO_FILE) return before.replace(/^a\//, '');
  if (before === NO_FILE) return after.replace(/^b\//, '');
  return SIDE.test(before) && SIDE.test(after) && before[0] !== after[0] ? after.slice(2) : after;
}

/** From what follows `diff --git`. Names may hold spaces, but are equally long unless a later header gives them. */
export function gitPath(written: string): string {
  const pair = written.slice(0, MAX_LENGTH);
  const quoted = pair.includes('"') ? QUOTED_PAIR.exec(pair) : null;
  const middle = pair.length >> 1;
  const before = quoted?.[1] ?? pair.slice(0, pair[middle] === ' ' ? middle : pair.lastIndexOf(' '));
  return comparedPath(readPath(before), readPath(pair.slice(before.length + 1)));
}

function decodeOctets(octets: string): string {
  const digits = octets.split('\\').slice(1);
  return new TextDecoder().decode(Uint8Array.from(digits, (octet) => Number.parseInt(octet, 8)));
}
