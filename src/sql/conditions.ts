import { isTemporal } from '../data/column-info.ts';
import { comparedAsTextRemark, misfit, quotedName, valueMissing } from '../data/messages.ts';
import type { Filter, Operand, Query } from '../data/query.ts';
import { clockOfDay, clockText } from '../data/values/calendar.ts';
import { readDate } from '../data/values/dates.ts';
import { readNumber, VERSION_DOUBT } from '../data/values/numbers.ts';
import { type Span, spanOf } from '../data/values/operands.ts';
import { isBlank, numeralKey } from '../data/values/text.ts';
import { NOISE, numberWriter, shownAmount } from '../data/values/write.ts';
import type { Dialect, Storage } from './dialects/dialect.ts';
import { naturalOrder, numeralOrder } from './digit-order.ts';
import { type Field, numbersIn, valueIn } from './field.ts';
import { allOf, anyOf, FALSE, list, literal, type Sql, sql, unless } from './fragment.ts';
import { NumberText } from './number-text.ts';
import { hasText, matchesJson, type Searching, searchOf } from './search.ts';

type Order = '<' | '<=' | '>' | '>=';

const PLAIN = /^(-?(0|[1-9]\d*)(\.\d+)?|\d{4}-\d\d)$/;
/** A number, a version or an IP address. */
const DOTTED = /^-?\d+(\.\d+){0,3}$/;
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** A query's search and filters as SQL, with what has to be said or checked besides. */
export class Conditions {
  readonly notes: Set<string> = new Set();
  /** The comparisons that pass over their column's stray words. */
  readonly skipping: { field: Field; condition: Sql }[] = [];
  readonly others: Sql[] = [];
  /** A value of another type, such as TBD among numbers, can be asked for only if some cell has it. */
  readonly strangers: { condition: Sql; error: Error }[] = [];
  readonly #dialect: Dialect;
  readonly #locale: string | undefined;

  constructor(
    fields: readonly Field[],
    { search, filters = [], locale }: Pick<Query, 'search' | 'filters' | 'locale'>,
    dialect: Dialect,
  ) {
    this.#dialect = dialect;
    this.#locale = locale;
    if (search) this.others.push(searchOf(fields, search, this.#searching));
    for (const filter of filters) this.#add(fields[filter.column] as Field, filter);
  }

  get all(): Sql {
    return allOf([...this.others, ...this.skipping.map(({ condition }) => condition)]);
  }

  get #searching(): Searching {
    return { dialect: this.#dialect, locale: this.#locale, notes: this.notes };
  }

  #add(field: Field, { op, values }: Filter): void {
    const [value = ''] = values;
    if (op === 'contains' || op === 'starts with') {
      if (value !== '') this.others.push(hasText([field], String(value), op, this.#searching));
    } else if (op === '<' || op === '<=' || op === '>' || op === '>=') this.#compare(field, op, value);
    else
      this.#equal(field, op.endsWith('empty') ? [''] : values, op === '!=' || op.startsWith('not'), op === 'exactly');
  }

  #keep(field: Field, condition: Sql, skips: boolean): void {
    if (skips && field.stray) this.skipping.push({ field, condition });
    else this.others.push(condition);
  }

  #compare(field: Field, op: Order, value: Operand): void {
    if (isBlank(String(value))) throw valueMissing(op);
    if (field.storage === 'interval') throw notForIntervals(field, `"${op}"`);
    if (field.info.type === 'text') this.#compareText(field, op, value);
    else this.#compareAmounts(field, op, value);
  }

  #compareAmounts(field: Field, op: Order, value: Operand): void {
    const bounds = this.#bounds(field, value);
    if (!bounds) throw misfit(field.info, value);
    this.#keep(field, allOf([field.present, bounds[op]]), true);
  }

  /** Digits are compared as in memory. Other text is compared in the order by which the database sorts it. */
  #compareText(field: Field, op: Order, value: Operand): void {
    const dialect = this.#dialect;
    const { info, storage, plain, present, isDeclaredText } = field;
    const text = asStored(String(value).trim(), storage);
    const holds = (order: Sql): Sql => between(order, literal(0))[op];
    const reading = readNumber(text);
    if (DOTTED.test(text) && (isDeclaredText || reading?.doubt === VERSION_DOUBT)) {
      this.others.push(allOf([present ?? sql`${plain} is not null`, holds(naturalOrder(plain, text, dialect))]));
    } else if (reading && !isDeclaredText) {
      // One TBD among numbers must not turn "> 10" into a comparison of text.
      const numbers = numbersIn(field, dialect);
      if (numeralKey(text) === undefined) this.#compareAmounts(numbers, op, value);
      else this.#keep(numbers, holds(numeralOrder(plain, text, dialect)), true);
    } else {
      if (readDate(text)) this.notes.add(comparedAsTextRemark(info, text));
      else if (storage === 'text') this.notes.add(collationRemark(field));
      this.#keep(field, allOf([present, between(plain, dialect.text(sql`${text}`))[op]]), true);
    }
  }

  #equal(field: Field, values: Operand[], negated: boolean, exactly: boolean): void {
    const { info, plain, present, stray } = field;
    const filled = values.filter((value) => !isBlank(String(value)));
    const bounds = filled.map((value) => (info.type === 'text' ? undefined : this.#bounds(field, value, exactly)));
    const words = filled.filter((_, index) => !bounds[index]);
    const points = bounds.flatMap((each) => each?.point ?? []);
    const spans = bounds.flatMap((each) => (each && !each.point ? allOf([each['>='], each['<=']]) : []));
    const inAmounts = [...(points.length > 0 ? [sql`${plain} in (${list(points)})`] : []), ...spans];
    if (this.#locale !== undefined && !exactly) inAmounts.push(...drawnAs(field, filled, this.#dialect));
    const ways = inAmounts.length > 0 ? [allOf([present, anyOf(inAmounts)])] : [];
    const cells = info.type === 'text' ? plain : stray;
    // 02134 reads as a number, and is still a stray word.
    const texts = filled.filter((value, index) => !bounds[index] || (typeof value === 'string' && !PLAIN.test(value)));
    if (cells && texts.length > 0) ways.push(this.#isAmong(field, cells, texts, exactly));
    for (const word of words.filter((each) => info.type !== 'text' || (typeof each === 'boolean' && !info.blank))) {
      if (!cells) throw misfit(info, word);
      this.strangers.push({ condition: this.#isAmong(field, cells, [word], exactly), error: misfit(info, word) });
    }
    if (filled.length < values.length)
      ways.push(allOf([sql`${valueIn(field)} is null`, stray && sql`${stray} is null`]));
    const skips = inAmounts.length > 0 && words.length === 0 && !negated && !exactly;
    this.#keep(field, negated ? unless(anyOf(ways)) : anyOf(ways), skips);
  }

  #isAmong({ storage, rank }: Field, cell: Sql, values: Operand[], exactly: boolean): Sql {
    const dialect = this.#dialect;
    const texts = values.map((value) => (exactly ? String(value) : asStored(String(value).trim(), storage)));
    // Compared as it is stored, a key is found by its index.
    if (storage === 'uuid' && rank && texts.every((text) => UUID.test(text))) {
      return sql`${rank} in (${list(texts.map((text) => sql`cast(${text} as uuid)`))})`;
    }
    if (!exactly && storage === 'json') return matchesJson(cell, texts, 'equals', dialect);
    if (!exactly) return dialect.matches(cell, texts, 'equals');
    const among = (write = (text: Sql): Sql => text): Sql =>
      sql`${write(cell)} in (${list(texts.map((text) => write(dialect.text(sql`${text}`))))})`;
    return allOf([dialect.typesByCell ? undefined : among(), dialect.exact && among(dialect.exact)]);
  }

  /** Nothing if the value does not fit the column. */
  #bounds(field: Field, given: Operand, exactly = false): Bounds | undefined {
    // SQLite and MySQL keep booleans as numbers.
    const isFlag = typeof given === 'boolean' && field.info.type === 'number' && this.#dialect.typesByCell;
    const value = isFlag ? Number(given) : given;
    const span = spanOf(field.info, value, (sentence) => this.notes.add(sentence));
    const asShown = this.#locale !== undefined && !exactly;
    return span && boundsOf(field, value, exactly ? { from: span.from } : span, this.#dialect, asShown);
  }
}

export function notForIntervals({ info }: Field, operation: string): TypeError {
  return new TypeError(`${quotedName(info)} holds lengths of time, which can be sorted but have no ${operation} here.`);
}

function collationRemark({ info }: Field): string {
  return `${quotedName(info)} was compared in the database's order of text, in which case may count and a10 is before a2.`;
}

/** A time of day is compared as text, so 9:45 must be 09:45:00. */
function asStored(text: string, storage: Storage): string {
  const [, hours, rest] = (storage === 'time' && /^(\d\d?)(:\d\d.*)$/.exec(text)) || [];
  return hours && rest ? hours.padStart(2, '0') + rest + (rest.length === 3 ? ':00' : '') : text;
}

// A filter's value as SQL.

/** Not every database has times outside these. */
const [FIRST_TIME, END_OF_TIME] = [clockOfDay(1, 1, 1), clockOfDay(10_000, 1, 1)];
/** From this size on, what would be noise in a double may be the difference between two whole numbers. */
const LONG_IDS = 1e15;

/** The conditions under which a cell is below the value, above it, and so on. */
export interface Bounds extends Record<'<' | '<=' | '>' | '>=', Sql> {
  /** The value itself, unless it is a span. */
  point?: Sql;
}

/** For a value that runs from `least` to `most`, with both ends. */
export function between(cell: Sql, least: Sql, most: Sql = least): Bounds {
  return {
    '<': sql`${cell} < ${least}`,
    '>=': sql`${cell} >= ${least}`,
    '<=': sql`${cell} <= ${most}`,
    '>': sql`${cell} > ${most}`,
  };
}

/** With `asShown`, a double that arithmetic left a little off counts as the number that the person sees. */
export function boundsOf(
  field: Field,
  value: Operand,
  { from, until }: Span,
  dialect: Dialect,
  asShown: boolean,
): Bounds {
  const { info, storage, plain } = field;
  const at = (point: Sql): Bounds => ({ ...between(plain, point), point });
  if (isTemporal(info)) {
    const time = (amount: number): Sql =>
      dialect.time(clockText(Math.max(FIRST_TIME, amount), String(value)), storage === 'instant');
    if (until === undefined) return at(time(from));
    const isOpen = until >= END_OF_TIME;
    return {
      ...between(plain, time(from)),
      '<=': isOpen ? sql`${plain} is not null` : sql`${plain} < ${time(until)}`,
      '>': isOpen ? FALSE : sql`${plain} >= ${time(until)}`,
    };
  }
  const hasNoise = asShown && storage === 'double' && info.decimals && Math.abs(from) < LONG_IDS;
  const noise = hasNoise ? NOISE * Math.abs(from) : 0;
  if (noise) return between(plain, dialect.number(String(from - noise)), dialect.number(String(from + noise)));
  // Text may have more digits than its amount.
  const text = String(value).replace(/[\s,'’+]/g, '');
  return at(dialect.number(/^-?\d+(\.\d+)?$/.test(text) && Number(text) === from ? text : String(from)));
}

/** The condition, if any can hold, under which a number of many digits is drawn as one of these: two thirds as 0.6667. */
export function drawnAs(field: Field, values: readonly Operand[], dialect: Dialect): Sql[] {
  const { info, plain } = field;
  if (info.type !== 'number' || !info.decimals) return [];
  const amounts = values
    .flatMap((value) => spanOf(info, value, () => {})?.from ?? [])
    .filter((amount) => !Number.isInteger(amount) && Number.isFinite(amount) && shownAmount(amount) === amount);
  if (amounts.length === 0) return [];
  // Rounding moves a number by less than this, and the range spares writing out most rows.
  const margin = (amount: number): number => Math.min(1e-4, Math.abs(amount) / 1_000);
  const [least, most] = [Math.min(...amounts), Math.max(...amounts)];
  const range = between(
    plain,
    dialect.number(String(least - margin(least))),
    dialect.number(String(most + margin(most))),
  );
  const texts = amounts.map(numberWriter(info, 'en'));
  const isDrawnSo = (value: Sql): Sql =>
    sql`${new NumberText({ ...field, plain: value }, dialect).drawn} in (${list(texts)})`;
  return [allOf([range['>='], range['<='], dialect.anyValue([field], isDrawnSo)])];
}
