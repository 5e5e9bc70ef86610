// All that differs between databases. The rest of sql/ writes its SQL through this interface.
import type { GroupUnit } from '../../data/query.ts';
import type { Sql } from '../fragment.ts';

/** How a database keeps a column, as far as that decides what SQL is written for it. */
export type Storage =
  | 'integer'
  /** A whole number that is written as its bytes. */
  | 'bits'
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

/** A value that counts only where `present` holds. */
export interface Guarded {
  plain: Sql;
  present?: Sql | undefined;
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
  /** What a subquery does with a second column of one name. A pattern fits the name that it gives that column. */
  repeatedNames: 'kept' | 'refused' | RegExp;
  /** A query with a row for each column of `rows`, in order, that has its own `name`. `nulls` is a row of them. */
  namesOf?(rows: Sql, nulls: Sql): Sql;

  /** `typeOf` describes a cell and not its column, so a column is typed from some of its cells. */
  typesByCell: boolean;
  /** Text that `typingOf` reads. Null for a cell that tells nothing. */
  typeOf(column: Sql): Sql;
  /** Conditions for cells that would change their column's type, and are sought beyond its first cells. */
  telling?(column: Sql): Sql[];
  /**
   * A query for what `typingOf` reads besides, about columns that have shown to be numbers, as `v0`, `v1` and so on.
   * `nulls` is a row in which each of them is null.
   */
  numberTypes?(columns: readonly Sql[], nulls: Sql): Sql;
  typingOf(types: readonly string[]): Typing;

  text(value: Sql): Sql;
  /** Without the spaces, tabs and line breaks at its ends. */
  trim(text: Sql): Sql;
  /** Whether `trim` leaves anything of a text. It is asked of every row of a column, so it has to be quick. */
  isVisible(text: Sql): Sql;
  /** The text that the database shows for a value, where a cast to text would add to it. */
  shownText?(value: Sql): Sql;
  /**
   * Wraps a text so that it equals only the same bytes. It is needed where a collation may take other texts for equal.
   */
  exact?(text: Sql): Sql;
  /** Ignores case and accents as far as the database can, and for `equals` the spaces around a cell. */
  matches(text: Sql, needles: readonly string[], match: Match): Sql;
  /** Tests text against a LIKE pattern that has only digits, the signs of a number, `%` and `_`. */
  isLike(text: Sql, pattern: string): Sql;
  /** Converts text to Unicode, where a column's character set may lack some signs. */
  inUnicode?(text: Sql): Sql;
  joined(texts: readonly Sql[]): Sql;
  /** Without any of these signs at one end. They are our own, and are written into the query. */
  trimmed(text: Sql, end: 'leading' | 'trailing', signs: string): Sql;
  jsonText(value: Sql): Sql;
  /** Such as `0x1f`. */
  hex(bytes: Sql): Sql;
  /** Whether a cell is stored as text, in a column whose cells may be of any type. */
  isText?(cell: Sql): Sql;

  double(value: Sql): Sql;
  /** The double that a single is written as, if that is not what its `text` says. */
  single?(value: Sql): Sql;
  /** A parameter with every digit of a numeral. */
  number(numeral: string): Sql;
  /**
   * Null unless the cell is a plain decimal. `isKnown` is false in a loose column that only seems to have numbers, where
   * a leading zero marks a code.
   */
  numberIn(cell: Sql, isKnown: boolean): Sql;
  /** A number as no driver can round it. */
  writeNumber(value: Sql): Sql;
  /** A finite number with this many decimals and no exponent. As in Intl, its shortest digits are rounded half up. */
  fixed(value: Sql, places: number): Sql;
  /** As `fixed` with places enough for all its digits, and any zeros after them, if there is a better way to that. */
  inFull?(value: Sql, places: number): Sql;
  /** Holds unless a value is NaN. Gives nothing for a storage that has no NaN. */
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
  /** Holds unless a time stands for none, as MySQL's zero dates do. */
  isTime?(value: Sql): Sql;
  /** A date or a clock as text, with its year first. */
  writeTime(clock: Sql): Sql;
  clockOf(instant: Sql, zone: string): Sql;
  /** The start of a clock's unit, or its number. Weekdays count from 0 for Monday. See `UNITS` in calendar.ts. */
  unit(clock: Sql, unit: GroupUnit): Sql;

  /**
   * Whether any of these values of one type passes a test that is long and names its value many times. Written out for
   * each of a hundred columns, such a test is more than some databases can plan.
   */
  anyValue(values: readonly Guarded[], test: (value: Sql) => Sql): Sql;
  /** A term of ORDER BY that puts nulls last. */
  sortBy(value: Sql, direction: Sql): Sql;
  /** Follows the first `select` of a query that sorts rows which have JSON or bytes. */
  roomToSort?: Sql;
  page(limit: Sql | undefined, offset: Sql): Sql;
}
