import { type ColumnInfo, isTemporal } from '../column-info.ts';
import { type AmountWriter, numberWriter } from './write-number.ts';

export type Written = Pick<ColumnInfo, 'type' | 'format' | 'zone' | 'decimals' | 'grouped'>;

/** Writes a column's amounts as the person sees them. A column of dates needs a `format`. */
export function amountWriter(column: Written, locale: string): AmountWriter {
  const { format, type, zone } = column;
  if (!format) return numberWriter(column, locale);
  if (!isTemporal(column)) return new Intl.NumberFormat(locale, format as Intl.NumberFormatOptions).format;
  if (type === 'datetime' && zone) return new Intl.DateTimeFormat(locale, { ...format, timeZone: zone }).format;
  // The amounts are clocks, which name no zone, so none may be written.
  const clocks = new Intl.DateTimeFormat(locale, { ...withoutZoneName(format), timeZone: 'UTC' });
  return clocks.format;
}

function withoutZoneName({ timeZoneName: _, ...rest }: Intl.DateTimeFormatOptions): Intl.DateTimeFormatOptions {
  return rest.timeStyle === 'long' || rest.timeStyle === 'full' ? { ...rest, timeStyle: 'medium' } : rest;
}
