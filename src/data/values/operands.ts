// Reads a filter's value, or a single cell, by the conventions of its column. Every value of a column that is not text
// is worked with as a *number*: itself, 0 or 1 for a boolean, an instant for a time in a column with a zone, and a
// clock for any other date or time (see calendar.ts).
import type { Json } from '../../base/json.ts';
import { type ColumnInfo, isTemporal } from '../column-info.ts';
import { quotedName } from '../messages.ts';
import type { Operand } from '../query.ts';
import { clockOfDay, clockText, DAY, dayText, monthsLater, zoneNamed } from './calendar.ts';
import { readDate } from './dates.ts';
import { isSameUnit, numberCell, readNumber } from './numbers.ts';
import { type Reading, readBoolean } from './reading.ts';

/**
 * The numbers that a filter's value stands for: `from` alone, or for a period all from there to just before `until`.
 */
export interface Interval {
  from: number;
  until?: number;
}

/** Takes a sentence on how a value was read, where it could have meant something else. */
type Note = (sentence: string) => void;

/** Reads a value as the column's cells are read. Nothing if it does not fit the column. */
export function intervalOf(column: ColumnInfo, value: Operand, note: Note): Interval | undefined {
  const text = String(value).trim();
  const span = isTemporal(column) ? dateInterval(column, text, note) : { from: numberOf(column, value, text, note) };
  return span && !Number.isNaN(span.from) ? span : undefined;
}

function numberOf(column: ColumnInfo, value: Operand, text: string, note: Note): number {
  const { type, unit, convention } = column;
  if (type === 'boolean') return readBoolean(text, true)?.american ?? NaN;
  if (typeof value === 'number') return value;
  const reading = readSignedNumber(column, text);
  if (!reading || (unit && reading.unit && !isSameUnit(reading.unit, unit))) return NaN;
  const meanings = meaningsOf(reading);
  const number = (convention ? meanings.at(-1) : meanings[0]) ?? NaN;
  if (convention && meanings.length > 1) note(`Read "${text}" as ${number}, with the column's decimal comma.`);
  return number;
}

/** Reads a number, with the sign that its column gives to a bank's DR or CR. */
export function readSignedNumber(
  { negativeEntry }: Pick<ColumnInfo, 'negativeEntry'>,
  text: string,
): Reading | undefined {
  const reading = readNumber(text);
  if (!reading?.entry || negativeEntry !== 'CR') return reading;
  return { ...reading, american: -reading.american, european: -reading.european };
}

function dateInterval(column: ColumnInfo, text: string, note: Note): Interval | undefined {
  const { type, convention } = column;
  const zone = column.zone === undefined ? undefined : zoneNamed(column.zone);
  const number = (clock: number): number => (type === 'datetime' && zone ? zone.instantOf(clock) : clock);
  const between = (from: number, until: number): Interval => ({ from: number(from), until: number(until) });
  const period = periodNamed(text);
  if (period) return between(...period);
  const reading = readDate(text, column.writtenIn);
  if (!reading) return undefined;
  const meanings = meaningsOf(reading);
  const clock = convention === 'day first' ? meanings.at(-1) : meanings[0];
  if (clock === undefined || (meanings.length > 1 && !convention)) return undefined;
  if (meanings.length > 1 || reading.doubt) note(`Read the date in "${text}" as ${dayText(clock)}.`);

  const { offset, span } = reading;
  if (span !== 'moment') return between(clock, span === 'day' ? clock + DAY : monthsLater(clock, 1));
  if (offset === undefined) {
    if (type === 'datetime' && zone?.comesTwice(clock)) {
      note(`${text} comes twice in ${column.zone}, and was read as the first. For the second, add its offset.`);
    }
    return { from: number(clock) };
  }
  if (zone) return { from: type === 'date' ? zone.clockAt(clock - offset) : clock - offset };
  if (type === 'datetime') note(`The times in ${quotedName(column)} name no zone, so the value's zone was ignored.`);
  return { from: clock };
}

/**
 * The start and the end of a year, quarter, month or day that is named as its group is. Any year will do, even the one
 * that the last hours of 9999 may fall in, which databases use for "no end".
 */
function periodNamed(text: string): [from: number, until: number] | undefined {
  const [, year, quarter, month, day] = /^(\d{4}|10000)(?:[- ]?Q([1-4])|-(\d\d)(?:-(\d\d))?)?$/i.exec(text) ?? [];
  const start = clockOfDay(Number(year), quarter ? 3 * Number(quarter) - 2 : Number(month ?? 1), Number(day ?? 1));
  if (Number.isNaN(start)) return undefined;
  if (day) return [start, start + DAY];
  if (month) return [start, monthsLater(start, 1)];
  return [start, monthsLater(start, quarter ? 3 : 12)];
}

/** The numbers that a reading may stand for, with the American one first. */
function meaningsOf({ american, european }: Reading): number[] {
  return [...new Set([american, european])].filter((number) => !Number.isNaN(number));
}

/**
 * A cell in a form that reads the same without the rest of its table: a number, or a date with its year first. Nothing
 * for a cell that its column skips because it follows another convention. Any other cell stays as it is.
 */
export function plainCell(column: ColumnInfo, cell: Json): Json | undefined {
  const { type, convention, doubt, writtenIn, zone } = column;
  if (typeof cell !== 'string') return cell;
  if (type === 'number') {
    const reading = readSignedNumber(column, cell);
    const number = convention ? reading?.european : reading?.american;
    return number === undefined ? cell : Number.isNaN(number) ? undefined : numberCell(number);
  }
  // A month such as 2024-03 would otherwise become its first day.
  const isPlain = !isTemporal(column) || !(convention || doubt || writtenIn) || /^\d{4}-/.test(cell);
  const reading = isPlain ? undefined : readDate(cell, writtenIn);
  if (!reading) return cell;
  if (convention && Number.isNaN(convention === 'day first' ? reading.european : reading.american)) return undefined;
  const number = dateInterval(column, cell.trim(), () => {})?.from;
  if (number === undefined) return cell;
  return type === 'date' ? dayText(number) : zone ? new Date(number).toISOString() : clockText(number);
}
