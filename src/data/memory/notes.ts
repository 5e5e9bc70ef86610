import { TextMap } from '../../base/text-map.ts';
import { forEachIndex, type Work } from '../../base/work.ts';
import { textsPerStep } from '../cells/cells.ts';
import type { ColumnInfo } from '../column-info.ts';
import { doubtRemarks, lookalikeRemark, sameNumberRemark, skippedRemark } from '../messages.ts';
import type { Column } from '../typing/column.ts';
import { matchKey } from '../values/text.ts';
import { byCode, keepRows, type Rows, rowAt } from './rows.ts';

/** Among more groups than this, none are searched for that look alike. */
const MAX_COMPARED_GROUPS = 10_000;

/** What an answer has to say about itself. */
export class Notes {
  readonly #sentences = new Set<string>();

  add(sentence: string): void {
    this.#sentences.add(sentence);
  }

  /** For a column whose amounts or order the answer rests on. */
  addDoubt(info: ColumnInfo): void {
    for (const remark of doubtRemarks(info)) this.add(remark);
  }

  /** For two spellings of a number that the answer does not tell apart, if there are any. */
  addSpellings(info: ColumnInfo, pair: string[] | undefined): void {
    if (pair) this.add(sameNumberRemark(info, pair));
  }

  /** Says if two groups have keys that a filter would take for the same. */
  *findLookalikes({ info, words }: Column): Work {
    if (!words || words.codes.length > MAX_COMPARED_GROUPS) return;
    const codes = [...new Set(words.codes)].filter((code) => words.isWord[code]);
    const seen = new TextMap<string>();
    let pair: string[] | undefined;
    const visit = (index: number): void => {
      const text = words.texts.at(codes[index] as number);
      const key = matchKey(text);
      if (seen.has(key)) pair ??= [seen.get(key) as string, text];
      else seen.set(key, text);
    };
    yield* forEachIndex(codes.length, visit, textsPerStep(words));
    if (pair) this.add(lookalikeRemark(info, pair));
  }

  /** Says how many of these rows have a text that is skipped. By default those are all of the column's words. */
  *countSkipped(
    { info, words }: Column,
    rows: Rows,
    skips: Uint8Array | undefined = words?.isWord,
    remark: typeof skippedRemark = skippedRemark,
  ): Work {
    if (!words?.rows || !skips) return;
    const skipped = yield* keepRows(rows, byCode(words.codes, skips));
    if (skipped.length === 0) return;
    this.add(remark(info, skipped.length, words.texts.at(words.codes[rowAt(skipped, 0)] as number)));
  }

  list(): string[] {
    return [...this.#sentences];
  }
}
