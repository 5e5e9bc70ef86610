// An answer as the model's charts get it: its records, and what the question shows about them.
import type { JsonObject } from '../../../base/json.ts';
import { distinct } from '../../../base/text-map.ts';
import { type ColumnInfo, isTemporal } from '../../../data/column-info.ts';
import { readDate, readDateDigits } from '../../../data/values/dates.ts';
import { readNumber } from '../../../data/values/numbers.ts';
import { cellText } from '../../../data/values/text.ts';
import { categoryAxis, type Numbers } from '../../../kinds/chart/category-axis.ts';

export interface DrawnColumn extends ColumnInfo {
  /** The `step` or the `unit` by which the question grouped it. */
  groupedBy?: number | string | undefined;
  /** The zone of the instants that were grouped. */
  groupedIn?: string | undefined;
}

export interface DrawnAnswer {
  /** Its rows are groups. */
  isGrouped: boolean;
  /** The first key by which the question sorted its rows. That may have no `name`, since it need not be in the answer. */
  sort?: { name?: string | undefined; descending: boolean } | undefined;
  /** Its order is not that of any column that names the marks, so the chart keeps it. */
  isRanked?: boolean;
  /** The question may have left out groups that have rows. */
  dropsGroups?: boolean;
  columns: DrawnColumn[];
  /** The names of the columns that tell its rows apart: what it is grouped by, or its table's key. */
  keys: string[];
  /** With the chart's columns, and those that the answer is grouped by. */
  records: JsonObject[];
}

export interface Drawing {
  /** Vega-Lite with no data. */
  view: JsonObject;
  /** The records that it draws, if they are not the answer's own. */
  records?: JsonObject[];
  /** What those records are, for every answer about them. */
  rowsNote?: string;
  /** Sentences for the model on where the chart is not the one that it asked for, and why. */
  changes: string[];
  /** Sentences that must stay with its figures. */
  doubts?: string[];
}

type Columns = readonly (ColumnInfo | undefined)[];

/** NaN for a cell that has no number. */
export function numberIn(record: JsonObject, { name }: ColumnInfo): number {
  const cell = record[name];
  return typeof cell === 'number' ? cell : (readNumber(String(cell))?.american ?? NaN);
}

/** A cell's place along its axis, or NaN. */
export function positionIn(record: JsonObject, column: ColumnInfo): number {
  if (!isTemporal(column)) return numberIn(record, column);
  const text = String(record[column.name]);
  const date = readDate(text) ?? readDateDigits(text);
  return date ? date.american - (date.offset ?? 0) : NaN;
}

export function holdsMonths({ name, type }: ColumnInfo, records: JsonObject[]): boolean {
  return type === 'date' && records.every(({ [name]: cell }) => /^(\d{4}-\d\d|null)$/.test(String(cell)));
}

/** Empty cells are one group, however they are written. */
export function keyOf(record: JsonObject, columns: Columns): string {
  return JSON.stringify(columns.map((column) => column && cellText(record[column.name])));
}

export function countDistinct(records: JsonObject[], columns: Columns): number {
  return distinct(records.map((record) => keyOf(record, columns))).length;
}

export function repeats(records: JsonObject[], columns: Columns): boolean {
  return countDistinct(records, columns) < records.length;
}

/** A name for something that a chart works out, which none of these columns has. */
export function freeName(name: string, columns: Columns): string {
  return columns.some((column) => column?.name === name) ? freeName(`${name} (drawn)`, columns) : name;
}

/** Whether x has the figure, and y the category. Where nothing else tells, `mayGuess` lets names and values decide. */
export function isSideways(
  x: ColumnInfo,
  y: ColumnInfo,
  { keys, records }: Pick<DrawnAnswer, 'keys' | 'records'>,
  mayGuess = true,
): boolean {
  if (x.type !== 'number') return x.blank === true && y.type !== 'number' && !y.blank;
  if (y.type !== 'number') return true;
  const isFigure = (column: ColumnInfo, other: ColumnInfo): boolean =>
    !keys.includes(column.name) && (keys.includes(other.name) || column.addsUp !== undefined);
  if (isFigure(x, y) !== isFigure(y, x)) return isFigure(x, y);
  const numbersOf = (column: ColumnInfo): Numbers => ({
    name: column.name,
    unit: column.unit,
    values: Float64Array.from(records, (record) => numberIn(record, column)),
  });
  return mayGuess && categoryAxis(numbersOf(x), numbersOf(y)) === 'y';
}
