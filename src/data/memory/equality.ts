import type { Work } from '../../base/work.ts';
import type { Operand } from '../query.ts';
import { notEmptyRemark } from '../remarks.ts';
import { misfit } from '../type-errors.ts';
import { isBlank, isPlaceholder, matchKey } from '../values/text.ts';
import { shownAmount } from '../values/write-number.ts';
import { type Column, hasAmountAt, isWordAt } from './column.ts';
import { type Comparison, notedSpan, rangeOf } from './comparison.ts';
import type { Notes } from './notes.ts';
import { byCode, byRange, type RowTest, rowByRow } from './rows.ts';
import { codesWhere } from './search.ts';

/** Tests for any of `values`. Its negation passes empty cells, unless one of the values is empty too. */
export function* equalTo(
  column: Column,
  values: Operand[],
  negated: boolean,
  notes: Notes,
  asShown: boolean,
): Work<Comparison> {
  const { info, amounts, words } = column;
  const filled = values.filter((value) => !isBlank(String(value)));
  const orEmpty = filled.length < values.length;
  const spans = filled.map((value) => (info.type === 'text' ? undefined : notedSpan(column, value, notes)));
  const asText = filled.filter((_, index) => !spans[index]);
  const unseen = new Set(asText.map((value) => matchKey(String(value))));
  const wanted = new Set(unseen);
  const isWanted = (text: string): boolean => {
    const key = matchKey(text);
    return unseen.delete(key) || wanted.has(key);
  };
  const codes = words && wanted.size > 0 ? yield* codesWhere(words, isWanted) : undefined;
  // A value of another type, such as TBD among numbers or true among words, can be asked for only if some cell has it.
  const strangers = asText.filter((value) => info.type !== 'text' || (typeof value === 'boolean' && !info.blank));
  const stranger = strangers.find((value) => unseen.has(matchKey(String(value))));
  if (stranger !== undefined) throw misfit(info, stranger);

  if (info.type === 'text') {
    if (!words) return { column, test: rowByRow(() => orEmpty !== negated) };
    const passes = (_: string, code: number): boolean =>
      (words.isWord[code] ? codes?.[code] === 1 : orEmpty) !== negated;
    const test = byCode(words.codes, yield* codesWhere(words, passes));
    if (filled.length > 0 || !orEmpty) return { column, test };
    const skips = yield* codesWhere(words, (text, code) => words.isWord[code] === 1 && standsForNothing(text));
    return skips.includes(1) ? { column, test, skips, remark: notEmptyRemark } : { column, test };
  }
  const ranges = spans.flatMap((span) => (span ? [rangeOf(span)] : []));
  const isExact = rangesTest(ranges);
  const inRanges = asShown ? (amount: number) => isExact(amount) || isExact(shownAmount(amount)) : isExact;
  const passes = (row: number): boolean => {
    if (hasAmountAt(column, row)) return inRanges(amounts?.[row] as number) !== negated;
    return (codes?.[words?.codes[row] as number] === 1 || (orEmpty && !isWordAt(column, row))) !== negated;
  };
  const test =
    amounts && ranges[0] && values.length === 1 && !negated && !asShown
      ? byRange(amounts, ...ranges[0])
      : rowByRow(passes);
  const skipsWords = words?.rows && ranges.length > 0 && !codes && !negated;
  return { column, test, skips: skipsWords ? words.isWord : undefined };
}

function standsForNothing(text: string): boolean {
  return text === '[]' || text === '{}' || isPlaceholder(text);
}

/** The rows of the groups that have these values. Unlike `=`, it tells `José` from `jose`. */
export function* exactlyOneOf(column: Column, values: Operand[], notes: Notes): Work<RowTest> {
  const { info, amounts, words } = column;
  const filled = values.filter((value) => !isBlank(String(value)));
  const [texts, unseen] = [new Set(filled.map(String)), new Set(filled.map(String))];
  const isWanted = (text: string, code: number): boolean =>
    words?.isWord[code] === 1 && (unseen.delete(text) || texts.has(text));
  const codes = words && (yield* codesWhere(words, isWanted));
  const wanted = new Set<number>();
  for (const value of amounts ? filled.filter((each) => unseen.has(String(each))) : []) {
    const span = notedSpan(column, value, notes);
    if (!span) throw misfit(info, value);
    wanted.add(span.from);
  }
  return rowByRow((row) => {
    if (hasAmountAt(column, row)) return wanted.has(amounts?.[row] as number);
    return isWordAt(column, row) ? codes?.[words?.codes[row] as number] === 1 : filled.length < values.length;
  });
}

function rangesTest(ranges: [number, number][]): (amount: number) => boolean {
  const sorted = ranges.toSorted(([one], [other]) => one - other);
  const starts = Float64Array.from(sorted, ([least]) => least);
  // How far each range or any before it reaches, since a month may lie inside a year.
  let reach = -Infinity;
  const reaches = Float64Array.from(sorted, ([, most]) => {
    reach = Math.max(reach, most);
    return reach;
  });
  return (amount) => {
    let [low, high] = [0, starts.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((starts[middle] as number) <= amount) low = middle + 1;
      else high = middle;
    }
    return low > 0 && amount <= (reaches[low - 1] as number);
  };
}
