import { type ColumnInfo, isTemporal } from '../column-info.ts';
import { type AmountWriter, numberWriter } from './write-number.ts';

/** The model's search is answered as if numbers and dates were drawn in this locale. */
export const MODELS_LOCALE = 'en-US';
/** The start of a date as summaries and groups give it. A search for one finds it under any format. */
export const YEAR_FIRST: RegExp = /^\d{4}-\d/;

export type Written = Pick<ColumnInfo, 'type' | 'format' | 'zone' | 'decimals' | 'grouped'>;

/** Writes a column's amounts as the person sees them. A column of dates needs a `format`. */
export function amountWriter(column: Written, locale: string): AmountWriter {
  const { format } = column;
  if (!format) return numberWriter(column, locale);
  if (!isTemporal(column)) return new Intl.NumberFormat(locale, format as Intl.NumberFormatOptions).format;
  return timeFormat(column, locale).format;
}

export function timeFormat({ format = {}, type, zone }: Written, locale: string): Intl.DateTimeFormat {
  if (type === 'datetime' && zone) return new Intl.DateTimeFormat(locale, { ...format, timeZone: zone });
  // The amounts are clocks, which name no zone, so none may be written.
  return new Intl.DateTimeFormat(locale, { ...withoutZoneName(format), timeZone: 'UTC' });
}

function withoutZoneName({ timeZoneName: _, ...rest }: Intl.DateTimeFormatOptions): Intl.DateTimeFormatOptions {
  return rest.timeStyle === 'long' || rest.timeStyle === 'full' ? { ...rest, timeStyle: 'medium' } : rest;
}
