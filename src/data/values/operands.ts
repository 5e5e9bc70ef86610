import { type ColumnInfo, isTemporal } from '../column-info.ts';
import type { Operand } from '../query.ts';
import { clockOfDay, DAY, monthsLater } from './calendar.ts';
import { readDate } from './dates.ts';
import { readNumber } from './numbers.ts';
import { readBoolean } from './reading.ts';
import { zoneNamed } from './zone.ts';

/**
 * The amounts that a filter's value stands for: `from` alone, or with `until` all from there to just before that. An
 * amount is a number, 0 or 1 for a boolean, an instant in a column with a zone, and else a clock.
 */
export interface Span {
  from: number;
  until?: number;
  /** The value named a zone and the column has none, so the clocks were compared as written. */
  zoneIgnored?: boolean;
}

/** Reads a value as the column's cells are read. Nothing if it does not fit the column. */
export function spanOf(column: ColumnInfo, value: Operand): Span | undefined {
  const text = String(value).trim();
  const span = isTemporal(column) ? dateSpan(column, text) : { from: amountOf(column, value, text) };
  return span && !Number.isNaN(span.from) ? span : undefined;
}

function amountOf({ type, unit, convention }: ColumnInfo, value: Operand, text: string): number {
  if (type === 'boolean') return readBoolean(text, true)?.usual ?? NaN;
  if (typeof value === 'number') return value;
  const reading = readNumber(text);
  if (!reading || (unit && reading.unit && reading.unit !== unit)) return NaN;
  const [first, second] = convention ? [reading.other, reading.usual] : [reading.usual, reading.other];
  return Number.isNaN(first) ? second : first;
}

function dateSpan({ type, zone, convention }: ColumnInfo, text: string): Span | undefined {
  const amount = (clock: number): number => (type === 'datetime' && zone ? zoneNamed(zone).instantOf(clock) : clock);
  const between = (from: number, until: number): Span => ({ from: amount(from), until: amount(until) });
  const [, year, quarter] = /^(\d{4})(?:[- ]?Q([1-4]))?$/i.exec(text) ?? [];
  if (year) {
    const start = clockOfDay(Number(year), quarter ? Number(quarter) * 3 - 2 : 1, 1);
    return between(start, monthsLater(start, quarter ? 3 : 12));
  }
  const reading = readDate(text);
  if (!reading || (reading.doubt && !convention)) return undefined;
  const { usual, other, offset, span, dotted } = reading;
  const fitting = [...new Set([usual, other])].filter((clock) => !Number.isNaN(clock));
  if (fitting.length > 1 && !convention && !dotted) return undefined;
  const clock = (convention ? convention === 'day first' : dotted) ? fitting.at(-1) : fitting[0];
  if (clock === undefined) return undefined;
  if (span !== 'moment') return between(clock, span === 'day' ? clock + DAY : monthsLater(clock, 1));
  if (offset === undefined) return { from: amount(clock) };
  if (!zone) return { from: clock, zoneIgnored: true };
  return { from: type === 'date' ? zoneNamed(zone).clockAt(clock - offset) : clock - offset };
}
