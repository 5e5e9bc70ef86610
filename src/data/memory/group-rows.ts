import type { Json } from '../../base/json.ts';
import { forEachIndex, inBatches, type Work } from '../../base/work.ts';
import { type ColumnInfo, typeOfUnit } from '../column-info.ts';
import { type Aggregate, type Grouping, type GroupKey, SHARES } from '../query.ts';
import { binRemarks } from '../remarks.ts';
import { quotedName } from '../type-errors.ts';
import { UNITS } from '../values/calendar.ts';
import { numberCell, withoutNoise } from '../values/numbers.ts';
import { zoneNamed } from '../values/zone.ts';
import { type Bins, binsColumn, figuresColumn, valuesColumn } from './answer-columns.ts';
import { CellsBuilder, type Dictionary } from './cells.ts';
import { type Column, hasAmountAt, isWordAt } from './column.ts';
import { type Groups, oneGroup, splitByColumn } from './groups.ts';
import type { Notes } from './notes.ts';
import { gather, type Rows, rowAt } from './rows.ts';
import { mergedSpellings, ownSpelling } from './spellings.ts';
import { countRows, deviationsOf, extremePlaces, meansOf, quantilesOf, sumsOf } from './statistics.ts';
import { wordRanks } from './word-order.ts';

/** A row for each group, in the order of their first rows. */
export function* groupRows(
  columns: readonly Column[],
  rows: Rows,
  { keys, aggregates }: Grouping,
  notes: Notes,
): Work<{ columns: Column[]; length: number }> {
  const keyed = keys.map((key) => {
    const column = columns[key.column] as Column;
    for (const remark of binRemarks(key, column.info)) notes.add(remark);
    return { key, column, bins: binsOf(key, column.info) };
  });
  let split: Groups | undefined;
  for (const { column, bins } of keyed) split = yield* splitByColumn(split, rows, column, bins?.keyOf);
  const groups = split ?? oneGroup(rows);

  const made: Column[] = [];
  for (const { key, column, bins } of keyed) {
    let values = yield* valuesColumn(key.name, column, groups.firsts);
    if (column.mayBeNames && !bins) values = yield* namedAsWritten(values, column, rows, groups, notes);
    yield* notes.findLookalikes(values);
    if (column.info.type !== 'text') notes.addDoubt(column.info);
    const binned = bins ? yield* binsColumn(values, bins) : values;
    made.push(key.unit === 'weekday' ? yield* withLabelsAsWords(binned, groups.count) : binned);
  }
  for (const each of aggregates) made.push(yield* aggregate(each, columns[each.column ?? -1], rows, groups, notes));
  return { columns: made, length: groups.count };
}

/** A group of `3.10` keeps that name. One that has `3.1` too is named by its value, and the answer says so. */
function* namedAsWritten(values: Column, column: Column, rows: Rows, groups: Groups, notes: Notes): Work<Column> {
  const { isMerged, pair } = yield* mergedSpellings(column, rows, groups);
  notes.addSpellings(column.info, pair);
  const { firsts } = groups;
  const cell = (group: number): Json =>
    (isMerged[group] ? undefined : ownSpelling(column, firsts[group] as number)) ?? values.cell(group);
  return { ...values, cell, mayBeNames: true, bytes: values.bytes + isMerged.length };
}

function binsOf({ name, unit, step }: GroupKey, info: ColumnInfo): Bins | undefined {
  if (step) {
    // 0.3 / 0.1 is just under 3, and still belongs to the step that starts at 0.3.
    const stepsTo = (amount: number): number =>
      Math.floor((amount / step) * (1 + Math.sign(amount) * 2 * Number.EPSILON));
    return {
      keyOf: stepsTo,
      amountOf: (steps) => withoutNoise(steps * step),
      label: numberCell,
    };
  }
  if (!unit) return undefined;
  const { keyOf, label } = UNITS[unit];
  const zone = info.type === 'datetime' && info.zone ? zoneNamed(info.zone) : undefined;
  return {
    info: { name, type: typeOfUnit(unit) },
    keyOf: zone ? (instant) => keyOf(zone.clockAt(instant)) : keyOf,
    label,
  };
}

/** Weekdays are asked for by name, and keep their amounts for their order. */
function* withLabelsAsWords(column: Column, length: number): Work<Column> {
  const builder = new CellsBuilder(length);
  yield* forEachIndex(length, (row) => builder.setEntry(row, String(column.cell(row) ?? '')));
  const dictionary: Dictionary | undefined = builder.build(length).dictionary;
  const isWord = Uint8Array.from({ length: dictionary?.texts.length ?? 0 }, (_, code) =>
    Number(dictionary?.texts.at(code) !== ''),
  );
  return { ...column, words: dictionary && { ...dictionary, isWord, rows: length } };
}

/** One figure for each group. */
export function* aggregate(
  { op, name }: Aggregate,
  column: Column | undefined,
  rows: Rows,
  groups: Groups,
  notes: Notes,
): Work<Column> {
  if (!column) return figuresColumn({ name }, yield* countRows(groups));
  const { info, amounts, words } = column;
  if (amounts) yield* notes.countSkipped(column, rows);
  if (op === 'count' || op === 'distinct') {
    const split = op === 'distinct' ? yield* splitByColumn(groups, rows, column) : undefined;
    if (split && column.mayBeNames) notes.addSpellings(info, (yield* mergedSpellings(column, rows, split)).pair);
    return figuresColumn({ name }, yield* countValues(column, rows, groups, split));
  }
  notes.addDoubt(info);
  const values = amounts
    ? yield* gather(amounts, rows)
    : words
      ? yield* wordRanks(words, rows)
      : new Float64Array(rows.length).fill(NaN);
  if (op === 'min' || op === 'max') {
    const places = yield* extremePlaces(values, groups, op === 'max' ? 1 : -1);
    return yield* valuesColumn(
      name,
      column,
      places.map((place) => (place < 0 ? place : rowAt(rows, place))),
    );
  }
  if (values.includes(Infinity) || values.includes(-Infinity)) {
    notes.add(`${quotedName(info)} has infinite cells, so a figure may be infinite, or be empty for having no value.`);
  }
  const named = { name, ...(info.unit && { unit: info.unit }), ...(info.format && { format: info.format }) };
  if (op === 'mean') return figuresColumn(named, yield* meansOf(values, groups));
  if (op === 'stdev') return figuresColumn(named, yield* deviationsOf(values, groups));
  if (op !== 'sum') return figuresColumn(named, yield* quantilesOf(values, groups, SHARES[op]));
  const { sums } = yield* sumsOf(values, groups);
  if (sums.some((sum) => Math.abs(sum) > Number.MAX_SAFE_INTEGER && Number.isFinite(sum))) {
    notes.add('A sum this large is exact only to 15 digits.');
  }
  return figuresColumn(named, sums);
}

/** How many cells of each group are of the column's type, or with a `split` by value, how many distinct ones. */
function* countValues(column: Column, rows: Rows, groups: Groups, split?: Groups): Work<Float64Array> {
  const counts = new Float64Array(groups.count);
  const hasValueAt = column.amounts ? hasAmountAt : isWordAt;
  yield* inBatches(rows.length, (from, to) => {
    for (let place = from; place < to; place++) {
      const row = rowAt(rows, place);
      if (split && split.firsts[split.ids[place] as number] !== row) continue;
      if (hasValueAt(column, row)) (counts[groups.ids[place] as number] as number)++;
    }
  });
  return counts;
}
