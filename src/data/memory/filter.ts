import type { Work } from '../../base/work.ts';
import {
  comparedAsTextRemark,
  misfit,
  notEmptyRemark,
  type skippedRemark,
  valueMissing,
  wrongType,
} from '../messages.ts';
import type { Filter, Operand } from '../query.ts';
import { type Column, hasAmountAt, isWordAt, type Words, wordKey } from '../typing/column.ts';
import { otherSpelling } from '../typing/spellings.ts';
import { readDate } from '../values/dates.ts';
import { readNumber } from '../values/numbers.ts';
import { type Span, spanOf } from '../values/operands.ts';
import { isBlank, isPlaceholder, matchKey, numeralKey } from '../values/text.ts';
import { shownAmount } from '../values/write.ts';
import type { Notes } from './notes.ts';
import { byCode, byRange, keepRows, type Rows, type RowTest, rowByRow } from './rows.ts';
import { codesWhere, rowsWithText } from './search.ts';

type Order = '<' | '<=' | '>' | '>=';

const EQUALITIES = ['=', '!=', 'in', 'not in', 'exactly'];
const SAMPLED_TEXTS = 20;
const NO_ROW = rowByRow(() => false);

/** The rows that pass every filter. */
export function* filterRows(
  columns: readonly Column[],
  given: Rows,
  filters: readonly Filter[],
  notes: Notes,
  locale?: string,
): Work<Rows> {
  let rows = given;
  // These come last, so that the cells that they skip are counted among the rows that could have passed.
  const skipping: Comparison[] = [];
  for (const { column: index, op, values } of filters) {
    const column = columns[index] as Column;
    const [value = ''] = values;
    if (op === 'starts with' || EQUALITIES.includes(op)) noteDatesAsText(column, values, notes);
    if (op === 'contains' || op === 'starts with') {
      rows = yield* rowsWithText(column, rows, String(value), op === 'contains' ? 'includes' : 'startsWith', locale);
      continue;
    }
    if (column.mayBeNames && EQUALITIES.includes(op)) {
      notes.addSpellings(column.info, yield* otherSpelling(column, rows, values));
    }
    if (op === 'exactly') {
      rows = yield* keepRows(rows, yield* exactlyOneOf(column, values, notes));
      continue;
    }
    const asShown = locale !== undefined && column.info.decimals !== undefined;
    const negated = op === '!=' || op.startsWith('not');
    const comparison =
      op === '<' || op === '<=' || op === '>' || op === '>='
        ? yield* compare(column, op, value, notes, asShown)
        : yield* equalTo(column, op.endsWith('empty') ? [''] : values, negated, notes, asShown);
    if (comparison.skips) skipping.push(comparison);
    else rows = yield* keepRows(rows, comparison.test);
  }
  for (const { column, skips, remark } of skipping) yield* notes.countSkipped(column, rows, skips, remark);
  for (const { test } of skipping) rows = yield* keepRows(rows, test);
  return rows;
}

/** In a column that is text only for a doubt, a date finds no more than the cells that are written just as it is. */
function noteDatesAsText({ info, words }: Column, values: Operand[], notes: Notes): void {
  if (info.type !== 'text' || !info.doubt || !words || words.natural) return;
  const isDate = (value: Operand): boolean =>
    spanOf({ ...info, type: 'date', convention: 'day first' }, value, () => {}) !== undefined;
  const date = values.find(isDate);
  if (date !== undefined && hasDates(words)) notes.add(comparedAsTextRemark(info, String(date)));
}

/** Goes by the first few texts. Codes such as `1037-02` read as months, so those do not count. */
function hasDates({ texts }: Words): boolean {
  const first = Array.from({ length: Math.min(texts.length, SAMPLED_TEXTS) }, (_, code) => readDate(texts.at(code)));
  return first.some((reading) => reading && reading.span !== 'month');
}

function* compare(column: Column, op: Order, value: Operand, notes: Notes, asShown: boolean): Work<Comparison> {
  const { info, amounts, words } = column;
  if (isBlank(String(value))) throw valueMissing(op);
  if (info.type === 'text')
    return words?.rows ? yield* compareText(column, words, op, value, notes) : { column, test: NO_ROW };
  const span = notedSpan(column, value, notes);
  if (!span || !amounts) throw misfit(info, value);
  // The person sees 3 × 19.99 as 59.97, though it is a little more.
  const noise = asShown && Number.isFinite(span.from) ? 2 * Number.EPSILON * Math.abs(span.from) : 0;
  const [least, most] = noise ? [span.from - noise, span.from + noise] : rangeOf(span);
  const ranges = {
    '<': [-Infinity, nextTo(least, -1)],
    '<=': [-Infinity, most],
    '>': [nextTo(most, 1), Infinity],
    '>=': [least, Infinity],
  } satisfies Record<Order, [number, number]>;
  return { column, test: byRange(amounts, ...ranges[op]), skips: words?.rows ? words.isWord : undefined };
}

/** In the order that sorting uses. A number is compared only with the cells that are plain numbers, such as long ids. */
function* compareText(column: Column, words: Words, op: Order, value: Operand, notes: Notes): Work<Comparison> {
  const text = String(value).trim();
  const holds = (key: string, bound: string): boolean =>
    key === bound ? op.endsWith('=') : key < bound === (op[0] === '<');
  const where = (test: (each: string) => boolean): Work<Uint8Array> =>
    codesWhere(words, (each, code) => words.isWord[code] === 1 && test(each));
  const [bound, numeral] = [wordKey(words, text), numeralKey(text)];
  const asNumber = !words.natural && readNumber(text);
  const asDate = !words.natural && readDate(text);
  if (!asNumber && !(asDate && column.info.doubt)) {
    if (asDate) notes.add(comparedAsTextRemark(column.info, text));
    return { column, test: byCode(words.codes, yield* where((each) => holds(wordKey(words, each), bound))) };
  }
  const numerals = yield* where((each) => numeralKey(each.trim()) !== undefined);
  if (numeral === undefined || !numerals.includes(1)) {
    throw wrongType(column.info, `"${op}" cannot compare it with ${text}`);
  }
  const passes = yield* codesWhere(
    words,
    (each, code) => numerals[code] === 1 && holds(numeralKey(each.trim()) as string, numeral),
  );
  const skips = yield* codesWhere(words, (_, code) => words.isWord[code] !== numerals[code]);
  return { column, test: byCode(words.codes, passes), skips };
}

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

/** A comparison, and by code the texts that it cannot compare. */
export interface Comparison {
  column: Column;
  test: RowTest;
  skips?: Uint8Array | undefined;
  /** What is said of those, if not that they were skipped. */
  remark?: typeof skippedRemark;
}

export function notedSpan({ info }: Column, value: Operand, notes: Notes): Span | undefined {
  notes.addDoubt(info);
  return spanOf(info, value, (sentence) => notes.add(sentence));
}

/** With both ends included. */
export function rangeOf({ from, until }: Span): [least: number, most: number] {
  return [from, until === undefined ? from : nextTo(until, -1)];
}

/** The nearest double above or below, or NaN if there is none. */
export function nextTo(amount: number, direction: 1 | -1): number {
  if (amount === 0) return direction * Number.MIN_VALUE;
  const bits = new BigInt64Array(Float64Array.of(amount).buffer);
  bits[0] = (bits[0] as bigint) + BigInt(direction * Math.sign(amount));
  return new Float64Array(bits.buffer)[0] as number;
}
