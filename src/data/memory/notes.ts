import { count, oneLine } from '../../base/text.ts';
import type { Work } from '../../base/work.ts';
import { typeNoun } from '../column-info.ts';
import { quotedName } from '../type-errors.ts';
import type { Column } from './column.ts';
import { byCode, keepRows, type Rows, rowAt } from './rows.ts';

/** What an answer has to say about itself. */
export class Notes {
  readonly #sentences = new Set<string>();

  add(sentence: string): void {
    this.#sentences.add(sentence);
  }

  /** Says how many of these rows have a text that is skipped. By default those are all of the column's words. */
  *countSkipped({ info, words }: Column, rows: Rows, skips: Uint8Array | undefined = words?.isWord): Work {
    if (!words?.rows || !skips) return;
    const skipped = yield* keepRows(rows, byCode(words.codes, skips));
    if (skipped.length === 0) return;
    const example = oneLine(words.texts.at(words.codes[rowAt(skipped, 0)] as number), 30);
    const noun = info.type === 'text' ? 'a plain number' : typeNoun(info.type);
    const [verb, lead] = skipped.length === 1 ? ['is', ''] : ['are', 'such as '];
    this.add(
      `Skipped ${count(skipped.length, 'cell')} of ${quotedName(info)} that ${verb} not ${noun} (${lead}${example}).`,
    );
  }

  list(): string[] {
    return [...this.#sentences];
  }
}
