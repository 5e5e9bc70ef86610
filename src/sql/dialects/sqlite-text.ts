// SQLite knows the case of ASCII alone, and no accents. So a pattern lists every form of each letter.
import { lazy } from '../../base/memo.ts';
import { foldText } from '../../data/values/text.ts';
import { anyOf, list, type Sql, sql } from '../fragment.ts';
import type { Match } from './dialect.ts';

/** Latin, Greek, Cyrillic, Armenian and Vietnamese. */
const ALPHABETS = [
  [0x41, 0x58f],
  [0x1e00, 0x1fff],
] as const;
/** SQLite refuses a pattern of over 50,000 bytes, so past this length a letter matches only in its two cases. */
const FOLDED_LENGTH = 150;

const forms = lazy(formsByLetter);

export function matchesByGlob(cell: Sql, needles: readonly string[], match: Match): Sql {
  const patterns = needles.map(patternOf);
  if (match === 'contains') return sql`${cell} glob ${`*${patterns[0]}*`}`;
  if (match === 'starts with') return sql`ltrim(${cell}) glob ${`${patterns[0]}*`}`;
  const byPattern = anyOf(patterns.map((pattern) => sql`trim(${cell}) glob ${pattern}`));
  return sql`(lower(trim(${cell})) in (${list(needles.map(foldText))}) or ${cell} glob '*[^ -~]*' and ${byPattern})`;
}

function patternOf(needle: string): string {
  const choices = [...needle.normalize('NFC')].map((letter, index) => {
    const cases = [letter.toLowerCase(), letter.toUpperCase()].filter((each) => [...each].length === 1);
    const all = new Set([letter, ...cases, ...((index < FOLDED_LENGTH && forms().get(foldText(letter))) || [])]);
    return all.size > 1 || '*?['.includes(letter) ? `[${[...all].join('')}]` : letter;
  });
  return choices.join('');
}

function formsByLetter(): Map<string, string> {
  const found = new Map<string, string>();
  for (const [first, last] of ALPHABETS) {
    for (let code = first; code <= last; code++) {
      const letter = String.fromCharCode(code);
      if (/\p{L}/u.test(letter)) found.set(foldText(letter), (found.get(foldText(letter)) ?? '') + letter);
    }
  }
  return found;
}
