// A body is the shape of one variable's text. Each is scanned once, from the end, to find its best end for every start.
import { ESCAPED_RESERVED, RESERVED, splitsCharacter } from './canonical.ts';
import type { Variable } from './syntax.ts';

/**
 * `after[i]` scores the rest of the template from index `i`, and is negative where it cannot match. The result gives,
 * for each start, the end with the best score, or -1. A lenient scan also takes characters that should be escaped.
 */
export type Body = (text: string, after: readonly number[], lenient: boolean) => number[];

/** The characters that end a variable's value, in a strict scan and in a lenient one. `allowed` never do. */
export function stopsOf({ operator, maxLength }: Variable, allowed: string): { strict: string; lenient: string } {
  // Reserved expansion counts an escape in its value as three characters, so a prefix would cut it.
  if (operator.reserved) return { strict: maxLength === Infinity ? '' : ESCAPED_RESERVED, lenient: '' };
  const withoutAllowed = (stops: string): string => [...stops].filter((stop) => !allowed.includes(stop)).join('');
  const inPath = operator.named ? '/?#;' : '/?#';
  return { strict: withoutAllowed(RESERVED), lenient: withoutAllowed(operator.separator === '&' ? '&#' : inPath) };
}

/** One run of characters, with `allowed` delimiters among them. Of equally good ends it takes the last, or the first. */
export function run(variable: Variable, allowed: string, prefer: 'longest' | 'shortest'): Body {
  const stops = stopsOf(variable, allowed);
  const margin = prefer === 'shortest' ? 1 : 0;
  return (text, after, lenient) => {
    const stop = lenient ? stops.lenient : stops.strict;
    const ends = new Array<number>(text.length + 1).fill(-1);
    // A sliding maximum: ends still in reach, best first, each with the number of characters that follow it.
    const queue: { end: number; score: number; following: number }[] = [];
    let head = 0;
    let following = -1;
    for (let start = text.length; start >= 0; start--) {
      if (splitsCharacter(text, start)) continue;
      following++;
      if (stop.includes(text[start] ?? '/')) head = queue.length;
      const score = after[start] as number;
      if (score >= 0) {
        while (queue.length > head && (queue.at(-1)?.score as number) < score + margin) queue.pop();
        queue.push({ end: start, score, following });
      }
      if (following - (queue[head]?.following ?? following) > variable.maxLength) head++;
      ends[start] = queue[head]?.end ?? -1;
    }
    return ends;
  };
}

/**
 * `key=value` pairs between separators; after `;` a key may stand alone. Every key is `among` the given names, or, in a
 * strict scan, `outside` them.
 */
export function pairs(variable: Variable, keys: 'among' | 'outside', names: readonly string[]): Body {
  const { separator } = variable.operator;
  const stops = stopsOf(variable, '');
  return (text, after, lenient) => {
    const stop = lenient ? stops.lenient : stops.strict;
    const better = (end: number, other: number): number => ((after[other] ?? -1) > (after[end] ?? -1) ? other : end);
    const ends = new Array<number>(text.length + 1).fill(-1);
    let inKey = -1;
    let inValue = -1;
    for (let start = text.length; start >= 0; start--) {
      const character = text[start] ?? '';
      const plain = !stop.includes(character);
      const closed = better(character === separator ? (ends[start + 1] as number) : -1, start);
      const keyGoesOn = character === '=' ? inValue : plain ? inKey : -1;
      inValue = better(plain ? inValue : -1, closed);
      inKey = separator === ';' ? better(keyGoesOn, closed) : keyGoesOn;
      const named = names.some(
        (name) => text.startsWith(name, start) && stop.concat('=').includes(text[start + name.length] ?? ''),
      );
      ends[start] = (keys === 'among' ? named : lenient || !named) ? inKey : -1;
    }
    return ends;
  };
}
