// The columns of grouped rows. They are columns like any other, so `having` and `sort` need nothing of their own.
import type { Json } from '../../base/json.ts';
import { inBatches, type Work } from '../../base/work.ts';
import { type ColumnInfo, valuesInfo } from '../column-info.ts';
import { numberCell } from '../values/numbers.ts';
import { ARRAY_BYTES } from './cells.ts';
import { type Column, hasAmountAt, valueAt } from './column.ts';

/** A way to put amounts together: by month, say, or in steps of 30. */
export interface Bins {
  /** If it is not that of the values. */
  info?: ColumnInfo;
  keyOf(amount: number): number;
  /** What a bin is compared and sorted by, if not its key. */
  amountOf?(key: number): number;
  label(amount: number): Json;
}

export function figuresColumn(info: Pick<ColumnInfo, 'name' | 'unit' | 'format'>, amounts: Float64Array): Column {
  const cell = (row: number): Json => numberCell(amounts[row] as number);
  return {
    info: { ...info, type: 'number' },
    amounts,
    words: undefined,
    cell,
    bytes: ARRAY_BYTES + amounts.byteLength,
  };
}

/** The values that a column has at some rows. A row of -1 gives an empty cell. */
export function* valuesColumn(name: string, column: Column, rows: Int32Array | Uint32Array): Work<Column> {
  const amounts = column.amounts && new Float64Array(rows.length);
  const words = column.words && { ...column.words, codes: new Uint32Array(rows.length) };
  yield* inBatches(rows.length, (from, to) => {
    for (let index = from; index < to; index++) {
      const row = rows[index] as number;
      if (amounts) amounts[index] = column.amounts?.[row] ?? NaN;
      if (words && row >= 0) words.codes[index] = column.words?.codes[row] as number;
    }
  });
  const cell = (index: number): Json => (rows[index] === -1 ? null : valueAt(column, rows[index] as number));
  return { info: valuesInfo(column.info, name), amounts, words, cell, bytes: 3 * ARRAY_BYTES + 16 * rows.length };
}

/** A column of values with each amount replaced by its bin. Words and empty cells stay as they are. */
export function* binsColumn(
  values: Column,
  { info = values.info, keyOf, amountOf = (key) => key, label }: Bins,
): Work<Column> {
  const before = values.amounts ?? new Float64Array();
  const amounts = values.amounts && new Float64Array(before.length);
  const fill = (from: number, to: number): void =>
    amounts?.set(
      before.subarray(from, to).map((amount) => (Number.isNaN(amount) ? NaN : amountOf(keyOf(amount)))),
      from,
    );
  yield* inBatches(before.length, fill, 1_024);
  const cell = (row: number): Json => (hasAmountAt(values, row) ? label(amounts?.[row] as number) : values.cell(row));
  return { ...values, info, amounts, cell, bytes: values.bytes + before.byteLength };
}
