import { type ColumnInfo, isTemporal } from '../data/column-info.ts';
import { foldText } from '../data/values/text.ts';
import { signsOf } from '../data/values/write-number.ts';
import type { Dialect, Match } from './dialects/dialect.ts';
import { clockIn, type Field, valueIn } from './field.ts';
import { anyOf, literal, type Sql, sql } from './fragment.ts';

type Within = Exclude<Match, 'equals'>;

/** The conditions under which a cell has this text. There are none if no cell of its type can. */
export function hasText(field: Field, text: string, match: Within, dialect: Dialect, locale = 'en-US'): Sql[] {
  const { info, plain, stray, given } = field;
  const has = (cell: Sql, sought = text): Sql => dialect.matches(cell, [sought], match);
  // An instant is not shown as it is stored.
  const words = info.zone ? stray : (given ?? stray);
  const inWords = words ? [has(words)] : [];
  if (info.type === 'text') return [has(plain), ...inWords];

  const value = valueIn(field);
  if (info.type === 'boolean') {
    const fits = (word: string): boolean => word[match === 'contains' ? 'includes' : 'startsWith'](foldText(text));
    const meant = ['false', 'true'].flatMap((word, amount) => (fits(word) ? sql`${value} = ${literal(amount)}` : []));
    return [...meant, ...inWords];
  }
  if (isTemporal(info)) {
    if (!/^[-\d:. T]*\d[-\d:. T]*$/i.test(text)) return inWords;
    const written = dialect.writeTime(clockIn(field, dialect));
    const shown = info.type === 'date' ? sql`substr(${written}, 1, 10)` : sql`replace(${written}, 'T', ' ')`;
    return [has(shown, text.replace(/t/i, ' ')), ...inWords];
  }
  const digits = plainDigits(text, info, locale);
  if (digits === undefined) return inWords;
  // 791.9 is drawn as 791.90, and 12 as 12.00.
  const padded = /\d\.\d*0$/.test(digits) ? [sql`${value} = ${dialect.number(String(Number(digits)))}`] : [];
  return [has((dialect.numberText ?? dialect.text)(value), digits), ...padded, ...inWords];
}

/** The person searches what is drawn, and the model all that it can read. Bytes are not searched. */
export function searchOf(fields: readonly Field[], text: string, dialect: Dialect, locale: string | undefined): Sql {
  const searched = fields.filter(({ info, storage }) => storage !== 'binary' && !(locale && info.hidden));
  return anyOf(searched.flatMap((field) => hasText(field, text, 'contains', dialect, locale)));
}

/** A part of a number as a locale writes it, without its separators and with a decimal point. */
function plainDigits(text: string, { format }: ColumnInfo, locale: string): string | undefined {
  const { point, group } = signsOf(locale);
  const typed = (format ? text.replace(/\p{Sc}/gu, '').trim() : text).replaceAll('−', '-');
  const separator = new RegExp(`(?<=\\d)[${/\s/.test(group) ? '\\s' : group.replace('’', "'’")}](?=\\d{3})`, 'g');
  const digits = typed.replace(separator, '').replace(point, '.');
  return /^-?\d*\.?\d*$/.test(digits) && /\d/.test(digits) ? digits : undefined;
}
