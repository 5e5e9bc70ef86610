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
  /** Read as text, and sorted in its own way. */
  | 'ordered'
  /** As `ordered`, but a filter's value is first put in their form. */
  | 'uuid'
  | 'time'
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
  /** The last words of a query that the database would ignore in a subquery. */
  ignoredEnding?: RegExp;
}

export interface Dialect {
  syntax: Syntax;
  quote(name: string): Sql;

  /** `typeOf` describes a cell and not its column, so a column is typed from some of its cells. */
  typesByCell: boolean;
  /** Text that `typingOf` reads. Null for a cell that tells nothing. */
  typeOf(column: Sql): Sql;
  /** Conditions for cells that would change their column's type, and are sought beyond its first cells. */
  telling?(column: Sql): Sql[];
  /** What `typingOf` reads besides, for a column that has shown to be numbers. It gets a null of that column. */
  numberTypeOf?(column: Sql): Sql;
  typingOf(types: readonly string[]): Typing;

  text(value: Sql): Sql;
  /** Whether text has more than spaces. */
  isFilled(text: Sql): Sql;
  /** For a type that is sorted in its own way, if `text` adds to what the database shows. */
  shownText?(value: Sql): Sql;
  /** The same for equal bytes alone, if the collation may take more for equal. */
  exact?(text: Sql): Sql;
  /** Ignores case and accents as far as the database can, and for `equals` the spaces around a cell. */
  matches(text: Sql, needles: readonly string[], match: Match): Sql;
  jsonText(value: Sql): Sql;
  /** Such as `0x1f`. */
  hex(bytes: Sql): Sql;
  /** For a loose column. */
  isText?(cell: Sql): Sql;

  double(value: Sql): Sql;
  /** The double that a single is written as, if that is not what its `text` says. */
  single?(value: Sql): Sql;
  /** A parameter with every digit of a numeral. */
  number(numeral: string): Sql;
  /** Null unless the cell is a plain decimal with no leading zero. */
  numberIn(cell: Sql): Sql;
  /** A number as no driver can round it. */
  writeNumber(value: Sql): Sql;
  /** The shortest text of a number, to search through. */
  numberText?(value: Sql): Sql;
  /** If this storage has NaN. */
  isNumber?(value: Sql, storage: Storage): Sql | undefined;
  /** A sum of doubles that loses the least. */
  sumDoubles(value: Sql): Sql;
  round(value: Sql, digits: Sql): Sql;
  /** Without these two, window functions do the work. */
  quantile?(value: Sql, share: Sql): Sql;
  deviation?(value: Sql): Sql;

  /** A parameter for a clock, or for an instant by its clock in UTC. */
  time(clock: string, isInstant: boolean): Sql;
  /** Null unless the cell is a date in ISO form. It may have hours or a zone only if `most` does. */
  timeIn(cell: Sql, most: 'date' | 'clock' | 'instant'): Sql;
  /** For times, if the database has some that stand for none. */
  isTime?(value: Sql): Sql;
  /** A date or a clock as text, with its year first. */
  writeTime(clock: Sql): Sql;
  clockOf(instant: Sql, zone: string): Sql;
  /** The start of a clock's unit. Weekdays count from 0 for Monday, and hours of the day from 0. */
  unit(clock: Sql, unit: TimeUnit): Sql;

  /** With nulls last. */
  sortBy(value: Sql, direction: Sql): Sql;
  page(limit: Sql | undefined, offset: Sql): Sql;
}
