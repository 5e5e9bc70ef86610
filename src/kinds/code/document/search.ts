// The one search, for the model and the view. As in a table, it ignores case, accents and how wide a gap is.
import { literalPattern } from '../../../base/text.ts';
import type { Work } from '../../../base/work.ts';
import { foldText } from '../../../data/values/text.ts';
import type { TextRange } from '../types.ts';
import type { CodeDocument } from './document.ts';

const LETTER_WITH_MARKS = /.\p{M}*/suy;

/** The pattern for a search. It is matched against text that has been through `foldText`. */
export function patternOf(search: string): RegExp {
  const source = literalPattern(foldText(search))
    // A gap is tried from its start only, so that a long one is not scanned again from each of its spaces.
    .replace(/\s+/g, '(?<!\\s)\\s+')
    .replace(/['‘’]/g, "['‘’]")
    .replace(/["“”]/g, '["“”]');
  return new RegExp(source || '(?!)', 'g');
}

/** Gives a byte for each line, which is 1 if the line has the text. */
export function* linesWith({ lines, lastSearch }: CodeDocument, search: string): Work<Uint8Array> {
  if (lastSearch.text === search) return lastSearch.hits.slice();
  const pattern = patternOf(search);
  const hits = new Uint8Array(lines.count);
  yield* lines.each((index) => {
    if (foldText(lines.at(index)).search(pattern) >= 0) hits[index] = 1;
  });
  lastSearch.text = search;
  lastSearch.hits.set(hits);
  return hits;
}

/** Where a line has the pattern. */
export function* rangesIn(line: string, pattern: RegExp): Generator<TextRange> {
  // Folding may change a letter's length, so the line is walked in step with its folded form.
  let [place, foldedPlace] = [0, 0];
  const advanceTo = (target: number): number => {
    while (foldedPlace < target && place < line.length) {
      LETTER_WITH_MARKS.lastIndex = place;
      const isPlain = line.charCodeAt(place) < 128 && !(line.charCodeAt(place + 1) >= 128);
      const letter = isPlain ? undefined : LETTER_WITH_MARKS.exec(line)?.[0];
      place += letter?.length ?? 1;
      foldedPlace += letter ? foldText(letter).length : 1;
    }
    return place;
  };
  for (const match of foldText(line).matchAll(pattern)) {
    yield [advanceTo(match.index), advanceTo(match.index + match[0].length)];
  }
}
