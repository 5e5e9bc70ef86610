// Tells a column that names each row's currency, and the columns whose numbers may be in it.
import type { ColumnInfo } from './column-info.ts';
import { isPercent } from './format.ts';
import { isSameUnit, readNumber } from './values/numbers.ts';

/** A column with more values than this is no list of currencies. */
export const MAX_CURRENCIES = 200;

const NO_MONEY =
  /(^|[\W_])(qty|quantity|count|units|orders|visits|views|clicks|downloads|bytes|rating|score|age|id)($|[\W_])/i;

/** The currency that a text names by its ISO code, in any case, or by its sign. */
export function currencyIn(text: string): string | undefined {
  const name = text.trim();
  if (!/^[^\d%]{1,4}$/.test(name)) return undefined;
  return readNumber(`1 ${name}`)?.unit ?? readNumber(`1 ${name.toUpperCase()}`)?.unit;
}

/** `texts` are a column's distinct values. A few may be something else, such as `unknown`. */
export function namesCurrencies(texts: readonly string[]): boolean {
  const named = texts.flatMap((text) => currencyIn(text) ?? []);
  return named.length >= (2 / 3) * texts.length && named.some((each) => !isSameUnit(each, named[0] as string));
}

/** Names in other languages tell nothing, so any number may be money unless its unit or its name says otherwise. */
export function mayBeInRowCurrency(info: ColumnInfo): boolean {
  const { currency, unit = info.unit } = (info.format ?? {}) as Intl.NumberFormatOptions;
  const words = info.name.replace(/([a-z])([A-Z])/g, '$1 $2');
  return info.type === 'number' && !currency && !unit && !isPercent(info) && !NO_MONEY.test(words);
}
