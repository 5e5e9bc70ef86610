import type { TimeUnit } from '../../data/query.ts';
import type { Sql } from '../fragment.ts';

/** How a database keeps a column, as far as that decides what SQL is written for it. */
export type Storage =
  | 'integer'
  | 'decimal'
  /** A decimal that is written with its currency. */
  | 'money'
  | 'double'
  | 'single'
  | 'boolean'
  | 'date'
  /** A date and a time, with no zone. */
  | 'clock'
  | 'instant'
  | 'text'
  /** Read as text, and sorted in its own way, which is also that of its text. */
  | 'ordered'
  /** Read as text, whose order is not its own. */
  | 'interval'
  | 'json'
  | 'binary';

export interface Typing {
  /** Nothing if no cell tells. */
  storage: Storage | undefined;
  /** Any cell may be of another type. */
  loose?: boolean;
  /** False if a column of doubles seems to have whole numbers alone. */
  fractional?: boolean;
}

export type Match = 'equals' | 'contains' | 'starts with';

export interface Syntax {
  /** What `run` gets. */
  placeholder: '$' | '?';
  /** What an author may write. */
  parameter: RegExp;
  comment: RegExp;
  /** Strings, and then names in quotes. */
  string: RegExp;
  quotedName: RegExp;
}

export interface Dialect {
  syntax: Syntax;
  quote(name: string): Sql;

  /** `typeOf` describes a cell and not its column, so a column is typed from some of its cells. */
  typesByCell: boolean;
  /** Text that `typingOf` reads. Null for a cell that tells nothing. */
  typeOf(column: Sql): Sql;
  typingOf(types: readonly string[]): Typing;

  text(value: Sql): Sql;
  /** Whether text has more than spaces. */
  isFilled(text: Sql): Sql;
  /** Makes text compare byte by byte, if it may not as it is. */
  exact?(text: Sql): Sql;
  /** Ignores case and accents as far as the database can, and for `equals` the spaces around a cell. */
  matches(text: Sql, needles: readonly string[], match: Match): Sql;
  jsonText(value: Sql): Sql;
  /** Such as `0x1f`. */
  hex(bytes: Sql): Sql;
  /** For a loose column. */
  isText?(cell: Sql): Sql;

  double(value: Sql): Sql;
  /** A parameter with every digit of a numeral. */
  number(numeral: string): Sql;
  /** Null unless the cell is a plain decimal with no leading zero. */
  numberIn(cell: Sql): Sql;
  /** A number as no driver can round it. */
  writeNumber(value: Sql): Sql;
  /** The shortest text of a number, to search through. */
  numberText?(value: Sql): Sql;
  /** For doubles, if the database has NaN. */
  isNumber?(value: Sql): Sql;
  /** A sum of doubles that loses the least. */
  sumDoubles(value: Sql): Sql;
  round(value: Sql, digits: Sql): Sql;
  /** Without these two, window functions do the work. */
  quantile?(value: Sql, share: Sql): Sql;
  deviation?(value: Sql): Sql;

  /** A parameter for a clock, or for an instant by its clock in UTC. */
  time(clock: string, isInstant: boolean): Sql;
  /** Null unless the cell is a date with its year first. */
  timeIn(cell: Sql): Sql;
  /** For times, if the database has some that stand for none. */
  isTime?(value: Sql): Sql;
  /** A date or a clock as text, with its year first. */
  writeTime(clock: Sql): Sql;
  clockOf(instant: Sql, zone: string): Sql;
  /** The start of a clock's unit. Weekdays count from 0 for Monday, and hours of the day from 0. */
  unit(clock: Sql, unit: TimeUnit): Sql;

  /** With nulls last. */
  sortBy(value: Sql, direction: Sql): Sql;
  page(limit: Sql, offset: Sql): Sql;
}
