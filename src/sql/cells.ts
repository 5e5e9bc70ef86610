// Selects and reads the cells of an answer. The database writes each value as text, so no driver's idea of a date or a
// number matters.
import type { Fields } from '../base/intake.ts';
import type { Json } from '../base/json.ts';
import { count } from '../base/text.ts';
import type { AnswerRow } from '../data/table-source.ts';
import { clockText, dayText, zonedText, zoneNamed } from '../data/values/calendar.ts';
import { readDate } from '../data/values/dates.ts';
import { losesDigits, numberCell } from '../data/values/numbers.ts';
import { isBlank } from '../data/values/text.ts';
import type { Dialect } from './dialects/dialect.ts';
import { clockIn, type Field, valueIn } from './field.ts';
import { literal, raw, type Sql, sql } from './fragment.ts';

/** Longer binary cells are given by their start and their size. */
const MAX_BYTES = 1_024;
const SHOWN_BYTES = 16;

interface Cell {
  cell: Json;
  shown: Json;
  value: Json;
  number: number;
}

/** The select list for these fields. */
export function selectCells(fields: readonly Field[], dialect: Dialect): Sql[] {
  return fields.flatMap((field, index) => {
    const second = field.storage === 'binary' ? dialect.text(sql`length(${field.plain})`) : field.given;
    const first = sql`${writtenBy(field, dialect)} as ${raw(`v${index}`)}`;
    return second ? [first, sql`${second} as ${raw(`w${index}`)}`] : first;
  });
}

/**
 * Reads one record that `selectCells` asked for. A group has no cell as the author gave it, so its instants are given
 * in the result's zone.
 */
export function readRow(
  record: Fields,
  fields: readonly Field[],
  isGroup: boolean,
  withValues = false,
): Omit<AnswerRow, 'id'> {
  const read = fields.map((field, index) => readCell(field, record[`v${index}`], record[`w${index}`], isGroup));
  const shown = read.map((each) => each.shown);
  return {
    cells: isGroup || read.every((each) => each.cell === each.shown) ? shown : read.map(({ cell }) => cell),
    shown,
    ...(fields.some(({ info }) => info.format) && { numbers: read.map(({ number }) => number) }),
    ...(withValues && { values: read.map(({ value }) => value) }),
  };
}

function writtenBy(field: Field, dialect: Dialect): Sql {
  const { info, storage, plain } = field;
  if (storage === 'binary') return sql`substr(${plain}, 1, ${literal(2 + 2 * MAX_BYTES)})`;
  if (info.type === 'text') return plain;
  if (info.type === 'number' || info.type === 'boolean') return dialect.writeNumber(valueIn(field));
  return dialect.writeTime(clockIn(field, dialect, 'UTC'));
}

function readCell(field: Field, written: unknown, second: unknown, isGroup: boolean): Cell {
  const { info, storage } = field;
  const given = second == null ? null : String(second);
  if (written == null) return { ...plainly(given), value: null };
  const text = String(written);
  if (storage === 'binary') return plainly(bytesCell(text, Number(given) / 2 - 1));
  // A group is opened by its value, which must be the database's own text.
  if (info.type === 'text') {
    return { ...plainly(storage === 'json' && !isGroup ? jsonCell(text) : text), value: isBlank(text) ? null : text };
  }
  if (info.type === 'boolean') return plainly(Number(text) === 1, Number(text));
  const read = info.type === 'number' ? numberFrom(text, field) : timeFrom(text, field);
  return given === null ? read : { ...read, cell: given, shown: info.zone ? read.shown : given };
}

function plainly(cell: Json, number = NaN): Cell {
  return { cell, shown: cell, value: cell, number };
}

function bytesCell(hex: string, bytes: number): string {
  return bytes > MAX_BYTES ? `${hex.slice(0, 2 + 2 * SHOWN_BYTES)}… (${count(bytes, 'byte')})` : hex;
}

/** Parses a cell of JSON. It stays text if it is not JSON after all, or has a number that would lose digits. */
function jsonCell(text: string): Json {
  try {
    return /\d{16}/.test(text) ? text : JSON.parse(text);
  } catch {
    return text;
  }
}

/** Digits that a double would lose stay text. */
function numberFrom(text: string, { storage, label = numberCell }: Field): Cell {
  const number = Number(text.replace(/inf$/, 'Infinity'));
  const exact = storage === 'double' ? text : withoutLastZeros(text);
  const isLong = /^-?\d+$/.test(exact)
    ? !Number.isSafeInteger(number)
    : storage !== 'double' && exact.length > 15 && /\d/.test(exact) && losesDigits(exact, number);
  const cell = isLong ? exact : label(number);
  return plainly(cell, typeof cell === 'number' ? cell : number);
}

/** A time outside the years 1 to 9999, such as `infinity`, stays as the database wrote it. */
function timeFrom(written: string, { info, storage, label }: Field): Cell {
  const text = withoutLastZeros(written);
  const number = /^\d{4}-[\d-]+([T ][\d:.]+)?$/.test(text) ? readDate(text)?.american : undefined;
  if (number === undefined) return { ...plainly(written), value: null };
  if (label) return plainly(label(number), number);
  if (storage !== 'instant') return plainly(info.type === 'date' ? dayText(number) : clockText(number, text), number);
  const clock = clockText(number, text);
  const cell = `${clock}${clock.includes('.') ? '' : '.000'}Z`;
  const offset = zoneNamed(info.zone as string).offsetAt(number);
  const shown = offset === 0 ? cell : zonedText(number, offset, text);
  return { cell, shown, value: shown, number };
}

/** Databases pad a fraction to its column's scale. */
function withoutLastZeros(text: string): string {
  return text.replace(/(\.\d*?)0+$/, '$1').replace(/\.$/, '');
}
