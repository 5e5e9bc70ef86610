import { isSameUnit, readNumber } from '../../../data/values/numbers.ts';
import { ROUNDED_DECIMALS, signsOf } from '../../../data/values/write-number.ts';
import type { Column } from './columns.ts';

/** A number that is typed as the column shows them, so `1.200` is 1200 for a person who sees `1.200,50`. */
export function typedAmount(text: string, column: Column): number | undefined {
  const { unit, convention, isWritten, locale } = column;
  const reading = readNumber(text.replace(/\p{Cf}/gu, ''));
  if (!reading || (unit && reading.unit && !isSameUnit(reading.unit, unit))) return undefined;
  const hasComma = isWritten ? convention === 'decimal comma' : signsOf(locale).point === ',';
  const meanings = hasComma ? [reading.other, reading.usual] : [reading.usual, reading.other];
  const amount = meanings.find((each) => !Number.isNaN(each));
  return amount !== undefined && isPercent(column) ? Number((amount / 100).toPrecision(15)) : amount;
}

/** How far a cell may be from `amount`, and still be shown as it by the column's format. */
export function roundingOf(column: Column, amount: number): number {
  if (!column.format || !column.decimals) return 0;
  const { maximumFractionDigits = Infinity } = new Intl.NumberFormat('en', column.format).resolvedOptions();
  const shown = maximumFractionDigits + (isPercent(column) ? 2 : 0);
  const rounds = shown < (column.decimals === ROUNDED_DECIMALS ? 15 : column.decimals);
  return rounds && Number(amount.toFixed(shown)) === amount ? 10 ** -shown / 2 : 0;
}

function isPercent({ format }: Column): boolean {
  return (format as Intl.NumberFormatOptions | undefined)?.style === 'percent';
}
