// What is known about a table's column: its type, how it is drawn, and the name by which it is asked for.
import { oneLine } from '../base/text.ts';
import { TextMap } from '../base/text-map.ts';
import type { AggregateOperator, Figure, GroupUnit } from './query.ts';

export const COLUMN_TYPES = ['number', 'text', 'date', 'datetime', 'boolean'] as const;

export type ColumnType = (typeof COLUMN_TYPES)[number];

export const TONES = ['good', 'warn', 'bad'] as const;

export type Tone = (typeof TONES)[number];

export type Format = Intl.NumberFormatOptions | Intl.DateTimeFormatOptions;

/** What an author says about how a column is drawn. None of it changes a cell. */
export interface ColumnDisplay {
  /** Drawn in place of the name. */
  label?: string | undefined;
  /** The options of `Intl.NumberFormat` or `Intl.DateTimeFormat`, applied in the person's locale. */
  format?: Format | undefined;
  /** Not drawn, but in selections and open to the model. */
  hidden?: boolean | undefined;
  /** Its web and mail addresses open through the host. */
  link?: boolean | undefined;
  /** Colours the cells that have these values, in any case. */
  tones?: Readonly<Record<string, Tone>> | undefined;
  /**
   * A figure under the column, over all the rows that pass the search and the filters. An operator alone is of
   * the column itself. A column of margins needs a ratio, since their mean is not the margin of all the rows.
   */
  total?: AggregateOperator | Figure | undefined;
  /** Whether a sum of its values means something, as of sales and not of temperatures. Only then are they stacked. */
  addsUp?: boolean | undefined;
}

/** How the numbers of a column with fractions are written where no format is declared. */
export interface Digits {
  /** Each number is padded with zeros to this many decimals. */
  decimals?: number | undefined;
  grouped?: boolean | undefined;
}

/** What is known of a column, declared or worked out once. Every question about it goes by this. */
export interface ColumnInfo extends ColumnDisplay, Digits {
  /** What it is asked for by. */
  name: string;
  /** Its header, where other columns have the same one, and `name` therefore has its place too. */
  sharedName?: string;
  type: ColumnType;
  /** The currency or `%` that its numbers are written with. */
  unit?: string;
  /** Its numbers are written with these units, which differ, and are read as if they had one. */
  mixedUnits?: string[];
  /** It writes `1.200,50`, or the day before the month. */
  convention?: 'decimal comma' | 'day first' | 'month first';
  /** Its numbers carry a bank's DR or CR, and those that carry this one are negative. */
  negativeEntry?: 'DR' | 'CR';
  /** The locale of its dates, which may name their months in that language. */
  writtenIn?: string;
  /** Its cells are instants, which are read in this time zone. Absent for dates and times that name no zone. */
  zone?: string;
  /** Why cells that look like numbers or dates were not taken for them, or may have been misread. */
  doubt?: string;
  /** It has no cells to tell a type by, so no question is refused for its type. */
  blank?: true;
}

/** The order of a text column whose cells name places on a scale, such as `Monday`, `2024-Q1` or `0 to 500`. */
export interface LabelOrder {
  /** Where each label starts. It may also have labels that no cell has. */
  starts: ReadonlyMap<string, number>;
  /** What the starts are, if a filter may give such a value in place of a label. A time is a clock. */
  type?: 'number' | 'datetime' | undefined;
}

/** The time zones that a result was made under. */
export interface Zones {
  /** Instants are shown, filtered and grouped in this. */
  timeZone: string;
  /** The process's, if that is another. A driver makes a plain day as midnight there. */
  processTimeZone?: string;
}

export function isTemporal({ type }: Pick<ColumnInfo, 'type'>): boolean {
  return type === 'date' || type === 'datetime';
}

/** Describes a column of an answer, such as a group's key, whose values come from this column of the table. */
export function valuesInfo(
  { sharedName: _shared, label: _label, hidden: _hidden, total: _total, addsUp: _addsUp, ...info }: ColumnInfo,
  name: string,
): ColumnInfo {
  return { ...info, name };
}

const UNIT_TYPES: Partial<Record<GroupUnit, ColumnType>> = {
  hour: 'datetime',
  weekday: 'text',
  hourOfDay: 'number',
  dayOfMonth: 'number',
  dayOfYear: 'number',
  weekOfYear: 'number',
  monthOfYear: 'number',
  quarterOfYear: 'number',
};

/** The type of the column that names groups of this unit. */
export function typeOfUnit(unit: GroupUnit): ColumnType {
  return UNIT_TYPES[unit] ?? 'date';
}

/** Such as `a number` or `text`, to follow "is". */
export function typeNoun(type: ColumnType): string {
  return { number: 'a number', text: 'text', date: 'a date', datetime: 'a date', boolean: 'true or false' }[type];
}

const PLACE = / ?\(column \d+\)$/;

/** Such as `Amount (column 3)`, for the column at this index. */
export function nameWithPlace(name: string, index: number): string {
  return `${name && `${name} `}(column ${index + 1})`;
}

/**
 * The name by which each column is asked for. Columns that share a header get their places added to it, and none keeps
 * the bare header, since choosing one for it would be a guess.
 */
export function askedNames(headers: readonly string[]): string[] {
  const counts = new TextMap<number>();
  for (const header of headers) counts.set(header, (counts.get(header) ?? 0) + 1);
  return headers.map((header, index) => {
    if (counts.get(header) === 1) return header;
    let name = nameWithPlace(header, index);
    while (counts.has(name)) name = nameWithPlace(name, index);
    return name;
  });
}

/** The index of a table's key, or -1. The key is a header, of which the first counts, or a name with its place. */
export function keyIndex(headers: readonly string[], key: string | undefined): number {
  if (key === undefined) return -1;
  return headers.includes(key) ? headers.indexOf(key) : askedNames(headers).indexOf(key);
}

export function headersOf(columns: readonly ColumnInfo[]): string[] {
  return columns.map(({ name, sharedName }) => sharedName ?? name);
}

/** The header that such a name was made from, or nothing if it has no place. */
export function withoutPlace(name: string): string | undefined {
  return PLACE.test(name) ? name.replace(PLACE, '') : undefined;
}

/** On one line of at most `room` characters. A long name is cut before its place, which tells it from the others. */
export function shownName(name: string, room: number): string {
  const [place = ''] = PLACE.exec(name) ?? [];
  return oneLine(name.slice(0, name.length - place.length), Math.max(1, room - place.length)) + place;
}

/** A locale in which a copy of the column is read the same: the cells that were skipped still are, and no others. */
export function localeOf({ type, convention }: ColumnInfo): string | undefined {
  if (convention) return { 'decimal comma': 'de', 'day first': 'en-GB', 'month first': 'en-US' }[convention];
  return type === 'number' ? 'en-US' : undefined;
}
