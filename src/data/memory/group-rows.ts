// Makes the columns of a grouped answer: one for each key, and one for each figure. They are columns like any other, so
// `having` and `sort` need nothing of their own.
import type { Json } from '../../base/json.ts';
import { type Kept, memo } from '../../base/kept.ts';
import { forEachIndex, inBatches, shared, type Work } from '../../base/work.ts';
import { ARRAY_BYTES, CellsBuilder, type Dictionary } from '../cells/cells.ts';
import { type ColumnInfo, valuesInfo } from '../column-info.ts';
import { mayBeInRowCurrency } from '../currencies.ts';
import { isCount, termsOf, unitsOf } from '../figures.ts';
import { binNotes, quotedName, repeatedHourNotes } from '../messages.ts';
import { parentNotes } from '../parent-fields.ts';
import { type Aggregate, type Grouping, SHARES } from '../query.ts';
import { type Column, hasNumberAt, isTextAt, numbersColumn, valueAt } from '../typing/column.ts';
import { WEEKDAY_ORDER } from '../values/calendar.ts';
import { withoutNoise } from '../values/numbers.ts';
import { type Bins, binsOf } from './bins.ts';
import { type Codes, codesOf } from './codes.ts';
import { asCodes, type Groups, splitByCodes } from './groups.ts';
import { type Notes, ownSpelling } from './notes.ts';
import { type Rows, rowAt } from './rows.ts';
import {
  countRows,
  deviationsOf,
  eachGroup,
  extremePlaces,
  hasInfinity,
  meansOf,
  quantilesOf,
  type Rounding,
  type Sums,
  sumsOf,
  type Values,
} from './statistics.ts';
import { textRanks } from './text-order.ts';

/** Where a table's bins are kept for later queries. Only its first `lasting` columns are the same in all of them. */
export interface Keeping {
  kept: Kept;
  lasting: number;
}

/** A row for each group, in the order of their first rows. */
export function* groupRows(
  columns: readonly Column[],
  rows: Rows,
  { keys, aggregates }: Grouping,
  notes: Notes,
  { kept, lasting }: Keeping,
): Work<{ columns: Column[]; length: number }> {
  const keyed = keys.map((key) => {
    const column = columns[key.column] as Column;
    for (const note of binNotes(key, column.info)) notes.add(note);
    return { key, column, bins: binsOf(key, column.info) };
  });
  const codes: Codes[] = [];
  for (const { key, column, bins } of keyed) {
    const keeping = key.column < lasting ? { kept, key: `bins ${key.column} ${key.step || key.unit}` } : undefined;
    codes.push(...(yield* codesOf(column, rows, bins && { bins, keeping })));
  }
  const groups = yield* splitByCodes(rows, codes);

  const made: Column[] = [];
  for (const { key, column, bins } of keyed) {
    let values = yield* valuesColumn(key.name, column, groups.firsts);
    if (column.mayBeNames && !bins) values = yield* namedAsWritten(values, column, rows, groups, notes);
    yield* notes.findLookalikes(values);
    if (column.info.type !== 'text') notes.addDoubt(column.info);
    const binned = bins ? yield* binsColumn(values, bins) : values;
    for (const note of repeatedHourNotes(key, column.info, binned.numbers ?? [])) notes.add(note);
    made.push(key.unit === 'weekday' ? yield* withLabelsAsText(binned, groups.count) : binned);
  }
  const sumsFor = memo((numbers: Float64Array) => shared(sumsOf({ numbers, at: rows.ids }, groups)));
  const among = { columns, infos: columns.map(({ info }) => info), rows, groups, notes, sumsFor };
  for (const each of aggregates) made.push(yield* each.per ? ratio(each, among) : aggregate(each, among, withoutNoise));
  const measured = aggregates
    .flatMap(termsOf)
    .flatMap(({ op, column = -1 }) => (isCount(op) ? [] : (among.infos[column] ?? [])));
  if (measured.some(mayBeInRowCurrency))
    for (const column of columns) yield* notes.findMixedCurrencies(column, rows, groups);
  return { columns: made, length: groups.count };
}

/** A group of `3.10` keeps that name. One that has `3.1` too is named by its value, and the answer says so. */
function* namedAsWritten(values: Column, column: Column, rows: Rows, groups: Groups, notes: Notes): Work<Column> {
  const isMerged = yield* notes.findMergedSpellings(column, rows, groups);
  const { firsts } = groups;
  const cell = (group: number): Json =>
    (isMerged[group] ? undefined : ownSpelling(column, firsts[group] as number)) ?? values.cell(group);
  return { ...values, cell, mayBeNames: true, bytes: values.bytes + isMerged.length };
}

/** Weekdays are filtered by name, so they become text. */
function* withLabelsAsText(column: Column, length: number): Work<Column> {
  const builder = new CellsBuilder(length);
  yield* forEachIndex(length, (row) => builder.setEntry(row, String(column.cell(row) ?? '')));
  const packed: Dictionary | undefined = builder.build(length).dictionary;
  const isText = Uint8Array.from({ length: packed?.texts.length ?? 0 }, (_, code) =>
    Number(packed?.texts.at(code) !== ''),
  );
  const dictionary = packed && { ...packed, isText, textRows: length, placeholderCodes: [] };
  return { ...column, numbers: undefined, dictionary, labelOrder: WEEKDAY_ORDER };
}

/** The rows that figures are worked out from, and where their notes go. */
interface Grouped {
  columns: readonly Column[];
  infos: readonly ColumnInfo[];
  rows: Rows;
  groups: Groups;
  notes: Notes;
  /** One pass over a column gives its sum, its count and its mean, however many of them are asked for. */
  sumsFor(numbers: Float64Array): () => Work<Sums>;
}

/** One figure divided by another, for each group. Only the result is rounded, or 1/3 per 2/3 would not be 0.5. */
function* ratio(figure: Aggregate, among: Grouped): Work<Column> {
  const { name } = figure;
  const sides: Column['numbers'][] = [];
  for (const term of termsOf(figure))
    sides.push((yield* aggregate({ ...term, name }, among, (exact) => exact)).numbers);
  const [divided, divisor] = sides;
  const ratios = yield* eachGroup(among.groups, (group) =>
    withoutNoise((divided?.[group] ?? NaN) / (divisor?.[group] || NaN)),
  );
  return numbersColumn({ name, ...unitsOf(figure, among.infos) }, ratios);
}

/** One figure for each group. */
function* aggregate(
  { op, name, column: index, share, takesAny }: Aggregate,
  { columns, infos, rows, groups, notes, sumsFor }: Grouped,
  round: Rounding,
): Work<Column> {
  const column = columns[index ?? -1];
  if (!column) return numbersColumn({ name }, yield* countRows(groups));
  const { info, numbers } = column;
  if (numbers) yield* notes.countTexts(column, rows);
  if (op === 'count') {
    return numbersColumn(
      { name },
      numbers ? (yield* sumsFor(numbers)()).counts : yield* countValues(column, rows, groups),
    );
  }
  if (op === 'distinct') {
    const split = yield* splitByCodes(rows, [asCodes(groups), ...(yield* codesOf(column, rows))]);
    if (column.mayBeNames) yield* notes.findMergedSpellings(column, rows, split);
    return numbersColumn({ name }, yield* countValues(column, rows, groups, split));
  }
  notes.addDoubt(info);
  for (const note of parentNotes(op, info)) notes.add(note);
  if (takesAny) return yield* valuesColumn(name, column, groups.firsts);
  const values: Values = numbers ? { numbers, at: rows.ids } : { numbers: yield* textRanks(column, rows) };
  if (op === 'min' || op === 'max') {
    const places = yield* extremePlaces(values, groups, op === 'max' ? 1 : -1);
    return yield* valuesColumn(
      name,
      column,
      places.map((place) => (place < 0 ? place : rowAt(rows, place))),
    );
  }
  const sums = numbers ? sumsFor(numbers) : () => sumsOf(values, groups);
  let figures: Float64Array;
  if (op === 'sum') figures = (yield* sums()).sums;
  else if (op === 'mean') figures = yield* meansOf(yield* sums(), groups, round);
  else if (op === 'stdev') figures = yield* deviationsOf(values, yield* sums(), groups, round);
  else figures = yield* quantilesOf(values, groups, share ?? SHARES[op]);

  const { hasGaps, largest } = yield* sizesOf(figures);
  if (hasGaps && (yield* hasInfinity(values, rows.length))) {
    notes.add(`${quotedName(info)} has infinite cells, so a figure may be infinite, or be empty for having no value.`);
  }
  if (op === 'sum' && largest > Number.MAX_SAFE_INTEGER) notes.add('A sum this large is exact only to 15 digits.');
  return numbersColumn({ name, ...unitsOf({ op, column: index }, infos) }, figures);
}

/** Whether some figure is empty or infinite, and the size of the largest of the others. */
function* sizesOf(figures: Float64Array): Work<{ hasGaps: boolean; largest: number }> {
  const sizes = { hasGaps: false, largest: 0 };
  yield* inBatches(figures.length, (from, to) => {
    for (const figure of figures.subarray(from, to)) {
      if (Number.isFinite(figure)) sizes.largest = Math.max(sizes.largest, Math.abs(figure));
      else sizes.hasGaps = true;
    }
  });
  return sizes;
}

/** How many cells of each group are of the column's type, or with a `split` by value, how many distinct ones. */
function* countValues(column: Column, rows: Rows, groups: Groups, split?: Groups): Work<Float64Array> {
  const counts = new Float64Array(groups.count);
  const hasValueAt = column.numbers ? hasNumberAt : isTextAt;
  yield* inBatches(rows.length, (from, to) => {
    for (let place = from; place < to; place++) {
      const row = rowAt(rows, place);
      if (split && split.firsts[split.ids[place] as number] !== row) continue;
      if (hasValueAt(column, row)) (counts[groups.ids[place] as number] as number)++;
    }
  });
  return counts;
}

/** The values that a column has at some rows. A row of -1 gives an empty cell. */
function* valuesColumn(name: string, column: Column, rows: Int32Array | Uint32Array): Work<Column> {
  const numbers = column.numbers && new Float64Array(rows.length);
  const dictionary = column.dictionary && {
    ...column.dictionary,
    codes: new Uint32Array(rows.length),
    placeholderCodes: [],
  };
  yield* inBatches(rows.length, (from, to) => {
    for (let index = from; index < to; index++) {
      const row = rows[index] as number;
      if (numbers) numbers[index] = column.numbers?.[row] ?? NaN;
      if (dictionary && row >= 0) dictionary.codes[index] = column.dictionary?.codes[row] as number;
    }
  });
  const cell = (index: number): Json => (rows[index] === -1 ? null : valueAt(column, rows[index] as number));
  const { info, hasNaturalOrder, labelOrder, hasDates } = column;
  const bytes = 3 * ARRAY_BYTES + 16 * rows.length;
  return { info: valuesInfo(info, name), numbers, dictionary, hasNaturalOrder, labelOrder, hasDates, cell, bytes };
}

/** Replaces each number of a column by its bin. Text and empty cells stay as they are. */
function* binsColumn(
  values: Column,
  { info = values.info, toTicks, keyOf, numberOf = (key) => key, label }: Bins,
): Work<Column> {
  const before = values.numbers ?? new Float64Array();
  const numbers = values.numbers && new Float64Array(before.length);
  const fill = (from: number, to: number): void => {
    const ticks = before.slice(from, to);
    toTicks(ticks);
    numbers?.set(
      ticks.map((tick) => (Number.isNaN(tick) ? NaN : numberOf(keyOf(tick)))),
      from,
    );
  };
  yield* inBatches(before.length, fill, 1_024);
  const cell = (row: number): Json => (hasNumberAt(values, row) ? label(numbers?.[row] as number) : values.cell(row));
  return { ...values, info, numbers, cell, bytes: values.bytes + before.byteLength };
}
