import type { Work } from '../../base/work.ts';
import type { Filter, Operand } from '../query.ts';
import { comparedAsTextRemark } from '../remarks.ts';
import { misfit, valueMissing, wrongType } from '../type-errors.ts';
import { readDate } from '../values/dates.ts';
import { readNumber } from '../values/numbers.ts';
import { spanOf } from '../values/operands.ts';
import { numeralKey } from '../values/sort-keys.ts';
import { isBlank } from '../values/text.ts';
import { type Column, type Words, wordKey } from './column.ts';
import { type Comparison, nextTo, notedSpan, rangeOf } from './comparison.ts';
import { equalTo, exactlyOneOf } from './equality.ts';
import type { Notes } from './notes.ts';
import { byCode, byRange, keepRows, type Rows, rowByRow } from './rows.ts';
import { codesWhere, rowsWithText } from './search.ts';
import { otherSpelling } from './spellings.ts';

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
