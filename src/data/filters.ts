// Says what a query's search and filters mean. Each is resolved here to ranges, sets and text matches, along with its
// errors and notes. A table source only executes the result, so a filter cannot mean two things in two sources.
import { NOISE, noiseAround } from '../base/noise.ts';
import { oneLine } from '../base/text.ts';
import { type ColumnInfo, isTemporal, type LabelOrder } from './column-info.ts';
import {
  comparedAsTextNote,
  comparedByStartNote,
  doubtNotes,
  notALabel,
  notEmptyNote,
  skippedNote,
  sortedLastNote,
  valueDoesNotFit,
  valueMissing,
  wrongType,
} from './messages.ts';
import {
  type ComputedColumn,
  type Condition,
  canAggregate,
  type Expression,
  type Filter,
  type Operand,
  type Query,
  type RepeatingUnit,
} from './query.ts';
import { UNITS } from './values/calendar.ts';
import { readDate } from './values/dates.ts';
import { losesDigits, readNumber, VERSION_DOUBT } from './values/numbers.ts';
import { type Interval, intervalOf, plainCell } from './values/operands.ts';
import { isBlank, matchKey, numeralKey } from './values/text.ts';
import { shownNumber } from './values/write.ts';

/** From this size on, what would be noise in a double may be the difference between two whole numbers. */
const LONG_IDS = 1e15;
const HOUR_NAME = /^\d{4}-\d\d-\d\d \d\d:00$/;
const PLAIN_NUMERAL = /^-?(0|[1-9]\d*)(\.\d+)?$/;

/** The least and the greatest key that each unit can have. */
const KEYS_OF_UNIT: Record<RepeatingUnit, [number, number]> = {
  weekday: [0, 6],
  hourOfDay: [0, 23],
  dayOfMonth: [1, 31],
  dayOfYear: [1, 366],
  weekOfYear: [0, 53],
  monthOfYear: [1, 12],
  quarterOfYear: [1, 4],
};

/** What a filter needs to know about a column. */
export interface FilterColumn {
  info: ColumnInfo;
  /** It is text in which a point is no decimal point, so `1.10` comes after `1.9`. */
  hasNaturalOrder?: boolean | undefined;
  labelOrder?: LabelOrder | undefined;
  /** It is text only because its dates are in doubt. */
  hasDates?: boolean | undefined;
  /** Its numbers are doubles, so even one that is drawn as whole may have noise. */
  hasDoubles?: boolean | undefined;
  /** Its numbers may stand for booleans, as in a database that has no such type. */
  takesBooleans?: boolean | undefined;
}

/** One end of a range. `written` is the filter's value as it was given, which may have more digits than a double. */
export interface Bound {
  value: number;
  isIncluded: boolean;
  written: string;
}

/** Numbers, as operands.ts describes them. An end that is missing is open. */
export interface Range {
  from?: Bound;
  to?: Bound;
}

export type Comparator = '<' | '<=' | '>' | '>=';
export type TextMatch = 'contains' | 'starts with';

/**
 * A test of one column's cell. A cell has a number, or is text, or is empty. In a column of any type but text, the
 * cells that are text are those that do not fit the type.
 */
export type CellTest = { column: number } & (
  | { kind: 'empty' }
  | { kind: 'text' }
  /** Text that is a plain decimal of any length. */
  | { kind: 'numeral' }
  /** Text such as `N/A` or `[]`, in a column of text. */
  | { kind: 'placeholder' }
  /** Its number lies in one of these. `isEquality` says that each stands for one value that was asked for. */
  | { kind: 'ranges'; ranges: Range[]; isEquality: boolean }
  /** It is a date, and this part of it has one of these keys. See `UNITS` in values/calendar.ts. */
  | { kind: 'in unit'; unit: RepeatingUnit; keys: number[] }
  /** Its number has many digits, and is drawn as one of these, as two thirds is drawn as 0.6667. */
  | { kind: 'drawn as'; numbers: number[] }
  /**
   * It is text, and one of these. Unless `isExact`, case, accents and the spaces around it do not count, and an empty
   * cell that was written as `N/A` is found by that too.
   */
  | { kind: 'one of'; texts: string[]; isExact: boolean }
  /** As it is drawn, it has this text, whatever the case and the accents. */
  | { kind: 'match'; match: TextMatch; text: string }
  /**
   * It is text that compares so with `text`: as a plain decimal, which no other cell passes; with each run of digits as
   * a whole number; or as the source sorts the column.
   */
  | { kind: 'order'; op: Comparator; text: string; order: 'numerals' | 'natural' | 'sorted' }
);

/** A test that each row passes or fails. Nothing is ever unknown, so `not` keeps just the rows that fail. */
export type RowPredicate =
  | CellTest
  | { kind: 'search'; columns: number[]; text: string }
  | { kind: 'and' | 'or'; parts: RowPredicate[] }
  | { kind: 'not'; part: RowPredicate };

/** The question is refused if no row of the table passes `needs`, and some row passes `given`. */
export interface Requirement {
  needs: RowPredicate;
  given?: RowPredicate | undefined;
  error: Error;
}

/** Text cells of one column that an answer has passed over, and must tell of if there are any. */
export interface SkippedCells {
  column: number;
  cells: RowPredicate;
  note(count: number, example: string): string;
}

export interface ResolvedFilters {
  /** To be checked before anything else. */
  requirements: Requirement[];
  /** The rows that are kept. */
  passing: RowPredicate;
  /** The rows that might have been kept, had no cell been skipped. The `skipped` cells are counted among these. */
  possible: RowPredicate;
  skipped: SkippedCells[];
  /** Sentences on how the values were read. */
  notes: string[];
}

type Findings = Pick<ResolvedFilters, 'requirements' | 'skipped' | 'notes'>;

/** `columns` ends with the query's computed ones. Throws if a value cannot be used on its column. */
export function resolveFilters(
  columns: readonly FilterColumn[],
  { search, locale, computed = [], filters = [], where }: Omit<Query, 'offset' | 'limit'>,
): ResolvedFilters {
  const findings: Findings = { requirements: [], skipped: [], notes: [] };
  const isPerson = locale !== undefined;
  const resolve = (condition: Condition, isNegated: boolean): RowPredicate => {
    if ('not' in condition) return not(resolve(condition.not, !isNegated));
    if ('and' in condition) return and(condition.and.map((part) => resolve(part, isNegated)));
    if ('or' in condition) return or(condition.or.map((part) => resolve(part, isNegated)));
    // Under a `not`, the cells that a comparison passes over are kept, so nothing is skipped.
    const into = isNegated ? { ...findings, skipped: [] } : findings;
    return new FilterResolver(columns, condition.column, isPerson, into).resolve(condition);
  };
  const passing: RowPredicate[] = [];
  const possible: RowPredicate[] = [];
  for (const condition of [...filters, ...partsOf(where)]) {
    const before = findings.skipped.length;
    const predicate = resolve(condition, false);
    passing.push(predicate);
    possible.push(or([predicate, ...findings.skipped.slice(before).map(({ cells }) => cells)]));
  }
  // A search costs the most for each row, so it comes last.
  for (const text of [search || []].flat()) {
    const own = [...columns.keys()].slice(0, columns.length - computed.length);
    const searched = own.filter((column) => !(isPerson && columns[column]?.info.hidden));
    for (const parts of [passing, possible]) parts.push({ kind: 'search', columns: searched, text });
  }
  return { ...findings, passing: and(passing), possible: and(possible) };
}

/** The cells that a sort of rows puts last because they do not fit the type of its first column. */
export function sortedLast({ sort, grouping }: Query, infos: readonly ColumnInfo[]): SkippedCells | undefined {
  const column = grouping ? undefined : sort?.[0]?.column;
  const info = infos[column ?? -1];
  if (column === undefined || !info || info.type === 'text') return undefined;
  return { ...invalidCells(column, info), note: (count, example) => sortedLastNote(info, count, example) };
}

/** The cells of a column that do not fit its type, which figures and arithmetic pass over. */
export function invalidCells(column: number, info: ColumnInfo): SkippedCells {
  return { column, cells: { kind: 'text', column }, note: (count, example) => skippedNote(info, count, example) };
}

/**
 * Checks a query's computed columns, and gives the table's own columns that they read. An answer rests on the numbers
 * of those, and so tells of their doubts and their invalid cells.
 */
export function operandColumns(columns: readonly FilterColumn[], computed: readonly ComputedColumn[]): number[] {
  const columnsIn = (expression: Expression): number[] => {
    if ('op' in expression) return [...columnsIn(expression.left), ...columnsIn(expression.right)];
    return 'column' in expression ? [expression.column] : [];
  };
  const read = computed.flatMap(({ name, expression }, index) => {
    const used = columnsIn(expression);
    if (used.every((column) => column < columns.length + index)) return used;
    throw new RangeError(`The computed column "${name}" can use only the columns before it.`);
  });
  const own = [...new Set(read)].filter((column) => column < columns.length);
  for (const { info } of own.map((column) => columns[column] as FilterColumn)) {
    if (!canAggregate('sum', info)) throw wrongType(info, 'it cannot be used in arithmetic');
  }
  return own;
}

/** The conditions that must all hold for this one to hold. */
function partsOf(condition: Condition | undefined): Condition[] {
  if (!condition) return [];
  return 'and' in condition ? condition.and.flatMap(partsOf) : [condition];
}

export function and(parts: RowPredicate[]): RowPredicate {
  return parts.length === 1 ? (parts[0] as RowPredicate) : { kind: 'and', parts };
}

function or(parts: RowPredicate[]): RowPredicate {
  return parts.length === 1 ? (parts[0] as RowPredicate) : { kind: 'or', parts };
}

function not(part: RowPredicate): RowPredicate {
  return { kind: 'not', part };
}

/** Resolves a filter on one column, and adds to `into` all that comes with it. */
class FilterResolver {
  readonly #column: number;
  readonly #traits: FilterColumn;
  readonly #info: ColumnInfo;
  readonly #isPerson: boolean;
  readonly #into: Findings;

  constructor(columns: readonly FilterColumn[], column: number, isPerson: boolean, into: Findings) {
    this.#column = column;
    this.#traits = columns[column] as FilterColumn;
    this.#info = this.#traits.info;
    this.#isPerson = isPerson;
    this.#into = into;
  }

  resolve({ unit, op, values }: Filter): RowPredicate {
    if (unit && !op.endsWith('empty')) return this.#inUnit(unit, op, values);
    const [value = ''] = values;
    switch (op) {
      case 'contains':
      case 'starts with':
        if (op === 'starts with') this.#noteDates(values);
        if (value === '') return and([]);
        return { kind: 'match', column: this.#column, match: op, text: String(value) };
      case '<':
      case '<=':
      case '>':
      case '>=':
        if (isBlank(String(value))) throw valueMissing(op);
        if (this.#traits.labelOrder) return this.#compareLabels(op, value, this.#traits.labelOrder);
        return this.#info.type === 'text' ? this.#compareText(op, value) : this.#compareNumbers(op, value);
      case 'empty':
        return this.#oneOf([''], op);
      case 'not empty':
        return not(this.#oneOf([''], op));
      case '!=':
      case 'not in':
        return not(this.#oneOf(values, op));
      default:
        return this.#oneOf(values, op);
    }
  }

  /** A unit has so few keys that any comparison becomes a list of those that pass. */
  #inUnit(unit: RepeatingUnit, op: Filter['op'], values: Operand[]): RowPredicate {
    const [column, info] = [this.#column, this.#info];
    if (info.blank) return or([]);
    if (!isTemporal(info) || (info.type === 'date' && unit === 'hourOfDay')) throw wrongType(info, `it has no ${unit}`);
    if (op === 'contains' || op === 'starts with') throw new TypeError(`"${op}" is for text, and takes no unit.`);
    const [least, most] = KEYS_OF_UNIT[unit];
    const all = Array.from({ length: most - least + 1 }, (_, index) => least + index);
    const { label } = UNITS[unit];
    const named = values.map((value) => {
      const key = all.find((each) => matchKey(String(label(each))) === matchKey(String(value)));
      if (key !== undefined) return key;
      throw new RangeError(
        `${unit} runs from ${label(least)} to ${label(most)}, so it cannot be "${oneLine(value, 60)}".`,
      );
    });
    this.#into.notes.push(...doubtNotes(info));
    this.#into.skipped.push(invalidCells(column, info));
    const [bound = NaN] = named;
    const passes = (key: number): boolean => {
      if (op === '!=' || op === 'not in') return !named.includes(key);
      if (op === '<' || op === '<=') return key < bound || (op === '<=' && key === bound);
      if (op === '>' || op === '>=') return key > bound || (op === '>=' && key === bound);
      return named.includes(key);
    };
    return { kind: 'in unit', column, unit, keys: all.filter(passes) };
  }

  #compareNumbers(op: Comparator, value: Operand): RowPredicate {
    // From an hour's name on means from the start of its group, so there is no doubt even if that hour came twice.
    const startsGroup = (op === '>=' || op === '<') && HOUR_NAME.test(String(value));
    const interval = this.#read(value, startsGroup);
    if (!interval) throw valueDoesNotFit(this.#info, value);
    this.#into.skipped.push(invalidCells(this.#column, this.#info));
    const { from, to } = this.#rangeOf(interval, value);
    const ranges = {
      '<': { to: { ...from, isIncluded: false } },
      '<=': { to },
      '>': { from: { ...to, isIncluded: !to.isIncluded } },
      '>=': { from },
    };
    return { kind: 'ranges', column: this.#column, ranges: [ranges[op]], isEquality: false };
  }

  #compareLabels(op: Comparator, value: Operand, order: LabelOrder): RowPredicate {
    const texts = this.#labelsWhere(op, value, order);
    if (!texts) throw notALabel(this.#info, value, order);
    return { kind: 'one of', column: this.#column, texts, isExact: true };
  }

  /** The labels that compare so with a value. Nothing if that is neither a label nor of the type of their starts. */
  #labelsWhere(op: Comparator | '=', value: Operand, { starts, type }: LabelOrder): string[] | undefined {
    const { notes } = this.#into;
    const key = matchKey(String(value));
    const named = [...starts].find(([label]) => matchKey(label) === key);
    const interval: Interval | undefined = named
      ? { from: named[1] }
      : type && intervalOf({ name: this.#info.name, type }, value, (sentence) => notes.push(sentence));
    if (!interval) return undefined;
    if (!named) notes.push(comparedByStartNote(this.#info));
    const { from, until } = interval;
    const sideOf = (start: number): string => {
      if (start < from) return '<';
      return start === from || start < (until ?? from) ? '=' : '>';
    };
    return [...starts].filter(([, start]) => op.includes(sideOf(start))).map(([label]) => label);
  }

  /** A number is compared only with the cells that are numbers, so one TBD does not turn `> 10` into a test of text. */
  #compareText(op: Comparator, value: Operand): RowPredicate {
    const [column, info] = [this.#column, this.#info];
    const text = String(value).trim();
    const inOrder = (order: 'natural' | 'sorted'): RowPredicate => ({ kind: 'order', column, op, text, order });
    if (this.#traits.hasNaturalOrder) return inOrder('natural');
    const refusal = wrongType(info, `"${op}" cannot compare it with ${text}`);
    if (readDate(text)) {
      if (info.doubt) throw refusal;
      this.#into.notes.push(comparedAsTextNote(info, text));
      return inOrder('sorted');
    }
    const reading = readNumber(text);
    if (!reading) {
      this.#into.notes.push(...doubtNotes(info));
      return inOrder('sorted');
    }
    if (reading.doubt === VERSION_DOUBT) return inOrder('natural');
    const numeral = [text, reading.unit ? '' : String(reading.american)].find((each) => numeralKey(each) !== undefined);
    if (numeral === undefined) throw refusal;
    const isNumeral: RowPredicate = { kind: 'numeral', column };
    this.#require(isNumeral, refusal);
    this.#skipAllBut(isNumeral);
    return { kind: 'order', column, op, text: numeral, order: 'numerals' };
  }

  /** `exactly` names groups, so unlike the others it tells `José` from `jose`, and a date is only its first moment. */
  #oneOf(values: Operand[], op: Filter['op']): RowPredicate {
    const [column, info] = [this.#column, this.#info];
    const { labelOrder } = this.#traits;
    const isExact = op === 'exactly';
    const isOneOf = (texts: string[]): RowPredicate => ({ kind: 'one of', column, texts, isExact });
    const filled = values.filter((value) => !isBlank(String(value)));
    this.#noteDates(filled);

    const [ranges, drawn, texts]: [Range[], number[], string[]] = [[], [], []];
    for (const value of filled) {
      const labels = labelOrder && !isExact ? this.#labelsWhere('=', value, labelOrder) : undefined;
      texts.push(...(labels ?? []));
      // A group such as `1,5` among decimal points is text, and does not have the rows of 1.5.
      const isTextGroup = isExact && !PLAIN_NUMERAL.test(String(value)) && plainCell(info, value) === undefined;
      const interval = info.type === 'text' || isTextGroup ? undefined : this.#read(value);
      if (interval) ranges.push(isExact ? pointAt(interval.from, value) : this.#rangeOf(interval, value));
      if (interval && !isExact && this.#mayBeRounded(interval.from)) drawn.push(interval.from);
      // A value such as 02134 reads as a number, and may still be the text of a cell that was not read as one.
      if (!interval || (typeof value === 'string' && (isExact || !PLAIN_NUMERAL.test(value))))
        texts.push(String(value));
      // A value of another type, such as TBD among numbers or true among names, is a mistake unless a cell has it.
      const isOfOtherType = info.type === 'text' ? typeof value === 'boolean' && !isExact : !interval;
      if (isOfOtherType) this.#require(isOneOf([String(value)]), valueDoesNotFit(info, value));
    }

    const keepsMatches = op === '=' || op === 'in' || op === 'empty';
    if (keepsMatches && ranges.length > 0 && ranges.length === filled.length) this.#skipAllBut(isOneOf(texts));
    const parts: RowPredicate[] = [];
    if (ranges.length > 0) parts.push({ kind: 'ranges', column, ranges, isEquality: true });
    if (drawn.length > 0) parts.push({ kind: 'drawn as', column, numbers: drawn });
    if (texts.length > 0) parts.push(isOneOf(texts));
    if (filled.length < values.length) parts.push({ kind: 'empty', column });
    if (info.type === 'text' && !isExact && filled.length === 0 && values.length > 0) {
      const note = (count: number, example: string): string => notEmptyNote(info, count, example);
      this.#into.skipped.push({ column, cells: { kind: 'placeholder', column }, note });
    }
    return or(parts);
  }

  /** Reads a value as the column's cells are read. Nothing if it does not fit the column. One that `isPlain` needs no note. */
  #read(value: Operand, isPlain = false): Interval | undefined {
    const { notes } = this.#into;
    notes.push(...doubtNotes(this.#info));
    const isFlag = typeof value === 'boolean' && this.#info.type === 'number' && this.#traits.takesBooleans;
    return intervalOf(this.#info, isFlag ? Number(value) : value, (sentence) => isPlain || notes.push(sentence));
  }

  #rangeOf({ from, until }: Interval, value: Operand): Required<Range> {
    const written = String(value);
    if (until !== undefined) {
      return { from: { value: from, isIncluded: true, written }, to: { value: until, isIncluded: false, written } };
    }
    const noise = this.#noiseAround(from, written);
    return { from: pointAt(from - noise, value).from, to: pointAt(from + noise, value).to };
  }

  /** The person and the model read 3 × 19.99 as 59.97, though it is a little more, so 59.97 must find it. */
  #noiseAround(number: number, written: string): number {
    const { decimals } = this.#info;
    if (!decimals && !this.#traits.hasDoubles) return 0;
    // A database may keep more digits than a double, and a value that gives them all means just those.
    const forModel = PLAIN_NUMERAL.test(written) && losesDigits(written, number) ? 0 : noiseAround(number);
    const forPerson = this.#isPerson && decimals && Math.abs(number) < LONG_IDS ? NOISE * Math.abs(number) : 0;
    return Math.max(forModel, forPerson);
  }

  /** Whether the person may be seeing this in place of a number that has more digits. */
  #mayBeRounded(number: number): boolean {
    const { decimals } = this.#info;
    if (!this.#isPerson || !decimals) return false;
    return Number.isFinite(number) && !Number.isInteger(number) && shownNumber(number) === number;
  }

  /** A column of text that has no text has no cells to tell its type by, so it refuses nothing. */
  #require(needs: RowPredicate, error: Error): void {
    const given = this.#info.type === 'text' ? ({ kind: 'text', column: this.#column } as const) : undefined;
    this.#into.requirements.push({ needs, given, error });
  }

  #skipAllBut(compared: RowPredicate): void {
    const invalid = invalidCells(this.#column, this.#info);
    this.#into.skipped.push({ ...invalid, cells: and([invalid.cells, not(compared)]) });
  }

  /** Among dates that stayed text, a date finds only the cells that are written just as it is. */
  #noteDates(values: Operand[]): void {
    if (!this.#traits.hasDates) return;
    const asDates: ColumnInfo = { ...this.#info, type: 'date', convention: 'day first' };
    const date = values.find((value) => intervalOf(asDates, value, () => {}) !== undefined);
    if (date !== undefined) this.#into.notes.push(comparedAsTextNote(this.#info, String(date)));
  }
}

function pointAt(number: number, value: Operand): Required<Range> {
  const bound = { value: number, isIncluded: true, written: String(value) };
  return { from: bound, to: bound };
}
