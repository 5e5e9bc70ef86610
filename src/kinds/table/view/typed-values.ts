// Reads a number or a date as the person means it: written as their column shows them, and as precise as that.
import { clockText, dayText, MINUTE } from '../../../data/values/calendar.ts';
import { readDate } from '../../../data/values/dates.ts';
import { isSameUnit } from '../../../data/values/numbers.ts';
import { readAmount, spanOf } from '../../../data/values/operands.ts';
import type { Reading } from '../../../data/values/reading.ts';
import { ROUNDED_DECIMALS, signsOf } from '../../../data/values/write.ts';
import type { Column } from './columns.ts';

export interface TypedValue {
  /** In a form that has one reading. */
  value: number | string;
  /** The cells that are shown as it, from the first up to just before the second, if those are more than one value. */
  edges?: [from: number | string, until: number | string] | undefined;
  /** How it was read, where the person may have meant something else. */
  note?: string | undefined;
}

export function typedValue(given: string, column: Column): TypedValue | undefined {
  const text = given.replace(/\p{Cf}/gu, '').trim();
  if (column.type === 'number') return typedAmount(text, column);
  const reading = column.type === 'boolean' ? undefined : readDate(text, column.writtenIn);
  if (!reading || reading.offset !== undefined) return spanOf(column, text, () => {}) && { value: text };

  const { format, convention, locale, type } = column;
  const [clock, isUnsure] = meaningOf(reading, convention && !format ? convention === 'day first' : isDayFirst(locale));
  if (clock === undefined) return undefined;
  const day = dayText(clock);
  const note = isUnsure || reading.doubt ? `Read the date in "${text}" as ${day}.` : undefined;
  if (reading.span !== 'moment' || type === 'date')
    return { value: reading.span === 'month' ? day.slice(0, -3) : day, note };
  const length = /:\d\d[.,]\d/.test(text) ? 0 : /:\d\d:/.test(text) ? 1_000 : MINUTE;
  const value = clockText(clock, text);
  return { value, note, edges: length ? [value, clockText(clock + length)] : undefined };
}

function typedAmount(text: string, column: Column): TypedValue | undefined {
  const { unit, convention, isWritten, locale } = column;
  const reading = readAmount(column, text);
  if (!reading || (unit && reading.unit && !isSameUnit(reading.unit, unit))) return undefined;
  const ownComma = signsOf(locale).point === ',';
  const hasComma = isWritten ? convention === 'decimal comma' : ownComma;
  const [typed, isUnsure] = meaningOf(reading, hasComma);
  if (typed === undefined) return undefined;
  const numeral = text.replace(typed === reading.usual ? /[^\d.]/g : /[^\d,]/g, '').replace(',', '.');
  // A database compares digits that a double would lose.
  const isLong = numeral.length > 15 && Number(numeral) === Math.abs(typed) && numeral !== String(Math.abs(typed));
  if (isLong && !isPercent(column)) return { value: (typed < 0 ? '-' : '') + numeral };
  const amount = isPercent(column) ? exact(typed / 100) : typed;
  const decimals = roundedTo(column);
  const half = decimals !== undefined && Number(amount.toFixed(decimals)) === amount ? 10 ** -decimals / 2 : 0;
  return {
    // A filter refuses a JSON number that may have lost digits.
    value: Math.abs(amount) > Number.MAX_SAFE_INTEGER ? String(amount) : amount,
    edges: half ? [exact(amount - half), exact(amount + half)] : undefined,
    note: isUnsure && hasComma !== ownComma ? `Read "${text}" as ${typed}, as the column writes numbers.` : undefined,
  };
}

/** The preferred reading if there is one, and whether the other would have fitted too. */
function meaningOf({ usual, other }: Reading, prefersOther: boolean): [meaning: number | undefined, isUnsure: boolean] {
  const meanings = [...new Set(prefersOther ? [other, usual] : [usual, other])].filter((each) => !Number.isNaN(each));
  return [meanings[0], meanings.length > 1];
}

function isDayFirst(locale: string): boolean {
  const parts = new Intl.DateTimeFormat(locale).formatToParts(0).map(({ type }) => type);
  return parts.indexOf('day') < parts.indexOf('month');
}

/** The decimals of an amount that the column's format shows. Nothing if no cell has more. */
export function roundedTo(column: Column): number | undefined {
  if (column.type !== 'number' || !column.format || !column.decimals) return undefined;
  const { maximumFractionDigits = Infinity } = new Intl.NumberFormat('en', column.format).resolvedOptions();
  const shown = maximumFractionDigits + (isPercent(column) ? 2 : 0);
  return shown < (column.decimals === ROUNDED_DECIMALS ? 15 : column.decimals) ? shown : undefined;
}

function isPercent({ format }: Column): boolean {
  return (format as Intl.NumberFormatOptions | undefined)?.style === 'percent';
}

function exact(amount: number): number {
  return Number(amount.toPrecision(15));
}
