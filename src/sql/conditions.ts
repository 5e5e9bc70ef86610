// Writes resolved filters as SQL. What a filter means is decided in data/filters.ts.
import { isTemporal } from '../data/column-info.ts';
import type { Bound, CellTest, Range, RowPredicate } from '../data/filters.ts';
import { quotedName } from '../data/messages.ts';
import { clockOfDay, clockText } from '../data/values/calendar.ts';
import { readDate } from '../data/values/dates.ts';
import { EMPTY_JSON, matchKey, NOT_A_NUMBER } from '../data/values/text.ts';
import { numberWriter } from '../data/values/write.ts';
import type { Dialect, Storage } from './dialects/dialect.ts';
import { isNumeral, naturalOrder, numeralOrder } from './digit-order.ts';
import { clockIn, type Field, isPlaceholder, valueIn } from './field.ts';
import { allOf, anyOf, FALSE, list, ownText, raw, type Sql, sql, unless } from './fragment.ts';
import { NumberText } from './number-text.ts';
import { hasText, matchesJson, type Searching } from './search.ts';

/** A number, a version or an IP address. */
const DOTTED = /^-?\d+(\.\d+){0,3}$/;
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
/** Not every database has times outside these. */
const [FIRST_TIME, END_OF_TIME] = [clockOfDay(1, 1, 1), clockOfDay(10_000, 1, 1)];

type TestOf<Kind> = Extract<CellTest, { kind: Kind }>;

/**
 * Writes predicates on the rows of a table or of its groups. A condition that is unknown counts as false. One that
 * cannot hold, whatever the rows, is `FALSE` itself, so that the database need not be asked.
 */
export class ConditionWriter implements Searching {
  readonly fields: readonly Field[];
  readonly dialect: Dialect;
  readonly locale: string | undefined;
  /** Sentences on where the database could not do just what was asked. */
  readonly notes: Set<string> = new Set();

  constructor(fields: readonly Field[], dialect: Dialect, locale?: string) {
    this.fields = fields;
    this.dialect = dialect;
    this.locale = locale;
  }

  write(predicate: RowPredicate): Sql {
    switch (predicate.kind) {
      case 'and':
        return allOf(predicate.parts.map((part) => this.write(part)));
      case 'or':
        return anyOf(predicate.parts.map((part) => this.write(part)));
      case 'not':
        return unless(this.write(predicate.part));
      case 'search': {
        const fields = predicate.columns.map((column) => this.fields[column] as Field);
        const searched = fields.filter(({ storage }) => storage !== 'binary');
        return hasText(searched, predicate.text, 'contains', this);
      }
      default:
        return this.#writeTest(predicate, this.fields[predicate.column] as Field);
    }
  }

  #writeTest(test: CellTest, field: Field): Sql {
    const { dialect } = this;
    const { plain, present, invalid } = field;
    switch (test.kind) {
      case 'empty':
        return allOf([sql`${valueIn(field)} is null`, invalid && sql`${invalid} is null`]);
      case 'text':
        return isText(field);
      case 'numeral':
        return isNumeral(plain, dialect);
      case 'placeholder': {
        const isEmptyJson = sql`${plain} in (${list(EMPTY_JSON.map(ownText))})`;
        return allOf([isText(field), anyOf([isEmptyJson, isPlaceholder(plain, dialect)])]);
      }
      case 'ranges':
        return allOf([present, this.#inRanges(field, test.ranges)]);
      case 'in unit': {
        const keys = list(test.keys.map((key) => raw(String(key))));
        return test.keys.length > 0 ? sql`${dialect.unit(clockIn(field, dialect), test.unit)} in (${keys})` : FALSE;
      }
      case 'drawn as':
        return allOf([present, this.#isDrawnAs(field, test.numbers)]);
      case 'one of':
        return this.#isOneOf(field, test);
      case 'match':
        return hasText([field], test.text, test.match, this);
      case 'order':
        return this.#isInOrder(field, test);
    }
  }

  #inRanges(field: Field, ranges: readonly Range[]): Sql {
    const { info, plain } = field;
    const isPastEnd = (bound: Bound | undefined): boolean => isTemporal(info) && Number(bound?.value) >= END_OF_TIME;
    const points: Sql[] = [];
    const spans: Sql[] = [];
    for (const { from, to } of ranges) {
      if (isPastEnd(from)) continue;
      if (from && from.value === to?.value) {
        points.push(this.#valueOf(field, from));
        continue;
      }
      const isAbove = from && sql`${plain} ${raw(from.isIncluded ? '>=' : '>')} ${this.#valueOf(field, from)}`;
      const isBelow =
        to &&
        (isPastEnd(to)
          ? sql`${plain} is not null`
          : sql`${plain} ${raw(to.isIncluded ? '<=' : '<')} ${this.#valueOf(field, to)}`);
      spans.push(allOf([isAbove, isBelow]));
    }
    return anyOf([points.length > 0 ? sql`${plain} in (${list(points)})` : FALSE, ...spans]);
  }

  /** A database may keep more digits than a double, so they are taken from the value as it was written. */
  #valueOf({ info, storage }: Field, { value, written }: Bound): Sql {
    if (isTemporal(info)) {
      return this.dialect.time(clockText(Math.max(FIRST_TIME, value), written), storage === 'instant');
    }
    const digits = written.replace(/[\s,'’+]/g, '');
    return this.dialect.number(/^-?\d+(\.\d+)?$/.test(digits) && Number(digits) === value ? digits : String(value));
  }

  #isDrawnAs(field: Field, numbers: readonly number[]): Sql {
    const { dialect } = this;
    // Rounding moves a number by less than this margin, so most rows need not be written out.
    const beside = (number: number, side: number): Sql =>
      dialect.number(String(number + side * Math.min(1e-4, Math.abs(number) / 1_000)));
    const isNear = sql`${field.plain} between ${beside(Math.min(...numbers), -1)} and ${beside(Math.max(...numbers), 1)}`;
    const texts = numbers.map(numberWriter(field.info, 'en'));
    const isDrawnSo = (value: Sql): Sql =>
      sql`${new NumberText({ ...field, plain: value }, dialect).drawn} in (${list(texts)})`;
    return allOf([isNear, dialect.anyValue([field], isDrawnSo)]);
  }

  #isOneOf(field: Field, { texts: asked, isExact }: TestOf<'one of'>): Sql {
    const { dialect } = this;
    const { info, storage, plain, rank, given } = field;
    const cell =
      isExact || info.type === 'text' || !given ? textIn(field) : sql`case when ${plain} is null then ${given} end`;
    if (!cell || asked.length === 0) return FALSE;
    const texts = isExact ? asked : asked.map((text) => asStored(text.trim(), storage));
    // Compared as it is stored, a key is found by its index.
    if (storage === 'uuid' && rank && texts.every((text) => UUID.test(text))) {
      return sql`${rank} in (${list(texts.map((text) => sql`cast(${text} as uuid)`))})`;
    }
    if (!isExact && storage === 'json') return matchesJson(cell, texts, 'equals', dialect);
    if (!isExact) return allOf([dialect.matches(cell, texts, 'equals'), mayBeBlank(texts) ? field.present : undefined]);
    const among = (write = (text: Sql): Sql => text): Sql =>
      sql`${write(cell)} in (${list(texts.map((text) => write(dialect.text(sql`${text}`))))})`;
    return allOf([dialect.typesByCell ? undefined : among(), dialect.exact && among(dialect.exact)]);
  }

  /** Digits are compared as in memory. Other text is compared in the order by which the database sorts it. */
  #isInOrder(field: Field, { op, order, text: asked }: TestOf<'order'>): Sql {
    const { dialect } = this;
    const { info, storage, plain } = field;
    if (storage === 'interval') throw notForIntervals(field, `"${op}"`);
    const text = asStored(asked, storage);
    const holds = (left: Sql, right: Sql = raw('0')): Sql => allOf([isText(field), sql`${left} ${raw(op)} ${right}`]);
    if (order === 'numerals') return holds(numeralOrder(plain, text, dialect));
    if (order === 'natural' && DOTTED.test(text)) return holds(naturalOrder(plain, text, dialect));
    if (storage === 'text' && !readDate(text)) {
      const order = "the database's order of text, in which case may count and a10 is before a2";
      this.notes.add(`${quotedName(info)} was compared in ${order}.`);
    }
    return holds(plain, dialect.text(sql`${text}`));
  }
}

/** A cell's text, if it is text. Nothing for a column that can have no such cells. */
export function textIn({ info, plain, invalid }: Field): Sql | undefined {
  return info.type === 'text' ? plain : invalid;
}

function isText(field: Field): Sql {
  const text = textIn(field);
  if (!text) return FALSE;
  return (field.info.type === 'text' && field.present) || sql`${text} is not null`;
}

/** Without its case, the name Nan is the empty cell `NaN`. */
function mayBeBlank(texts: readonly string[]): boolean {
  return texts.some((text) => matchKey(text) === matchKey(NOT_A_NUMBER));
}

export function notForIntervals({ info }: Field, operation: string): TypeError {
  return new TypeError(`${quotedName(info)} holds lengths of time, which can be sorted but have no ${operation} here.`);
}

/** A time of day is compared as text, so 9:45 must be 09:45:00. */
function asStored(text: string, storage: Storage): string {
  const [, hours, rest] = (storage === 'time' && /^(\d\d?)(:\d\d.*)$/.exec(text)) || [];
  return hours && rest ? hours.padStart(2, '0') + rest + (rest.length === 3 ? ':00' : '') : text;
}
