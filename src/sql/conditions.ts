import type { Filter, Operand, Query } from '../data/query.ts';
import { misfit, quotedName, typeClause } from '../data/type-errors.ts';
import { readDate } from '../data/values/dates.ts';
import { readNumber } from '../data/values/numbers.ts';
import { spanOf } from '../data/values/operands.ts';
import { isBlank } from '../data/values/text.ts';
import { type Bounds, boundsOf } from './bounds.ts';
import type { Dialect } from './dialects/dialect.ts';
import { type Field, type StoredField, valueIn } from './field.ts';
import { allOf, anyOf, list, type Sql, sql, unless } from './fragment.ts';
import { hasText, searchOf } from './search.ts';

type Order = '<' | '<=' | '>' | '>=';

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
    if (search) this.others.push(searchOf(fields, search, dialect, locale));
    if (search && locale && fields.some(({ info }) => info.format && !info.hidden)) {
      this.notes.add('Numbers and dates are searched without their format, as 1200.5 and 2024-03-15.');
    }
    for (const filter of filters) this.#add(fields[filter.column] as Field, filter);
  }

  get all(): Sql {
    return allOf([...this.others, ...this.skipping.map(({ condition }) => condition)]);
  }

  #add(field: Field, { op, values }: Filter): void {
    const [value = ''] = values;
    if (op === 'contains' || op === 'starts with') {
      if (value !== '') this.others.push(anyOf(hasText(field, String(value), op, this.#dialect, this.#locale)));
    } else if (op === '<' || op === '<=' || op === '>' || op === '>=') this.#compare(field, op, value);
    else
      this.#equal(field, op.endsWith('empty') ? [''] : values, op === '!=' || op.startsWith('not'), op === 'exactly');
  }

  #keep(field: Field, condition: Sql, skips: boolean): void {
    if (skips && field.stray) this.skipping.push({ field, condition });
    else this.others.push(condition);
  }

  #compare(given: Field, op: Order, value: Operand): void {
    if (isBlank(String(value))) throw new TypeError(`"${op}" needs a value. To find empty cells, use the op "empty".`);
    const text = String(value).trim();
    const { readAs, isDeclaredText } = given as Partial<StoredField>;
    if (given.storage === 'interval') throw lacking(given, `"${op}"`);
    // One TBD among numbers must not turn "> 10" into a comparison of text.
    const field =
      given.info.type === 'text' && readAs && !isDeclaredText && readNumber(text) ? readAs('number') : given;
    const { info, plain, present } = field;
    if (info.type === 'text' && readDate(text)) {
      this.notes.add(`${typeClause(info)}, so ${text} was compared as text and not as a date.`);
    }
    const bounds =
      info.type === 'text' ? textBounds(plain, this.#dialect.text(sql`${text}`)) : this.#bounds(field, value);
    if (!bounds) throw misfit(info, value);
    this.#keep(field, allOf([present, bounds[op]]), true);
  }

  #equal(field: Field, values: Operand[], negated: boolean, exactly: boolean): void {
    const { info, plain, present, stray } = field;
    const filled = values.filter((value) => !isBlank(String(value)));
    const bounds = filled.map((value) => (info.type === 'text' ? undefined : this.#bounds(field, value, exactly)));
    const words = filled.filter((_, index) => !bounds[index]);
    const points = bounds.flatMap((each) => each?.point ?? []);
    const spans = bounds.flatMap((each) => (each && !each.point ? allOf([each['>='], each['<=']]) : []));
    const inAmounts = [...(points.length > 0 ? [sql`${plain} in (${list(points)})`] : []), ...spans];
    const ways = inAmounts.length > 0 ? [allOf([present, anyOf(inAmounts)])] : [];
    if (words.length > 0) {
      const cells = info.type === 'text' ? plain : stray;
      if (!cells) throw misfit(info, words[0] as Operand);
      ways.push(this.#isAmong(cells, words, exactly));
      for (const word of info.type === 'text' ? [] : words) {
        this.strangers.push({ condition: this.#isAmong(cells, [word], exactly), error: misfit(info, word) });
      }
    }
    if (filled.length < values.length)
      ways.push(allOf([sql`${valueIn(field)} is null`, stray && sql`${stray} is null`]));
    const skips = inAmounts.length > 0 && words.length === 0 && !negated && !exactly;
    this.#keep(field, negated ? unless(anyOf(ways)) : anyOf(ways), skips);
  }

  #isAmong(text: Sql, values: Operand[], exactly: boolean): Sql {
    const dialect = this.#dialect;
    const texts = values.map((value) => (exactly ? String(value) : String(value).trim()));
    if (!exactly) return dialect.matches(text, texts, 'equals');
    const exact = (value: Sql): Sql => dialect.exact?.(value) ?? value;
    return sql`${exact(text)} in (${list(texts.map((each) => exact(dialect.text(sql`${each}`))))})`;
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

export function lacking({ info }: Field, operation: string): TypeError {
  return new TypeError(`${quotedName(info)} holds lengths of time, which can be sorted but have no ${operation} here.`);
}

function textBounds(cell: Sql, text: Sql): Bounds {
  return {
    '<': sql`${cell} < ${text}`,
    '<=': sql`${cell} <= ${text}`,
    '>': sql`${cell} > ${text}`,
    '>=': sql`${cell} >= ${text}`,
  };
}
