// Writes a number in SQL as data/values/write.ts and Intl write it, so that a search finds what is drawn. All texts
// here have ASCII digits, a decimal point, and nothing between the thousands.
import { NOISE } from '../base/noise.ts';
import { ROUNDED_DECIMALS, TYPED_DIGITS } from '../data/values/write.ts';
import type { Dialect } from './dialects/dialect.ts';
import type { Field } from './field.ts';
import { literal, raw, type Sql, sql } from './fragment.ts';

/** JavaScript writes a number outside these sizes with an exponent. */
const [LEAST_PLAIN, END_OF_PLAIN] = [raw('1e-6'), raw('1e21')];
/** Enough for every digit of the smallest plain number, and as many as a decimal of 38 digits leaves the largest. */
const [SMALL_PLACES, LARGE_PLACES] = [22, 16];
/** A mantissa is found by division, which leaves this many of its decimals sure. */
const MANTISSA_PLACES = 14;

/** Between `least` and `most` decimals. */
export interface Places {
  least: number;
  most: number;
}

/** The texts of one column's numbers, which must not be NaN. */
export class NumberText {
  readonly #field: Field;
  readonly #dialect: Dialect;
  readonly #number: Sql;
  readonly #size: Sql;

  constructor(field: Field, dialect: Dialect) {
    this.#field = field;
    this.#dialect = dialect;
    this.#number = dialect.double(field.plain);
    this.#size = sql`abs(${this.#number})`;
  }

  /** With every digit, as the model reads it. */
  get exact(): Sql {
    const { storage, plain } = this.#field;
    if (storage === 'integer') return this.#dialect.fixed(plain, 0);
    return sql`case when ${this.#hasExponent} then ${this.#withExponent(false)}
      when ${this.#size} < 1 then ${this.#inFull(plain, SMALL_PLACES)}
      else ${this.#inFull(plain, LARGE_PLACES)} end`;
  }

  /** The number as a column with no format draws it. The cases are those of `shownNumber`, with the commonest first. */
  get drawn(): Sql {
    const { storage, plain, info } = this.#field;
    if (storage === 'integer') return this.exact;
    const [dialect, number, size] = [this.#dialect, this.#number, this.#size];
    const least = info.decimals ?? 0;
    const toDigits = (digits: number): Sql =>
      this.#inFull(dialect.round(number, sql`${literal(digits - 1)} - ${exponentOf(size)}`), SMALL_PLACES);
    const fraction = sql`abs(${number} - round(${number}))`;
    const pastZeros = dialect.round(number, sql`ceil(-log10(2 * ${fraction}))`);
    return sql`case
      when ${this.#hasExponent} then ${this.#withExponent(true)}
      when ${isNearlyWhole(sql`${size} * ${literal(10 ** least)}`)} then ${dialect.fixed(plain, least)}
      when ${size} < 1e8 and ${isTyped(size)} then ${toDigits(TYPED_DIGITS)}
      when ${size} < 1e-2 then ${toDigits(ROUNDED_DECIMALS)}
      when ${size} < 1e7 and ${fraction} < 5e-5 then ${this.#shortest(pastZeros, TYPED_DIGITS - 1)}
      else ${this.#padded(plain, { least, most: ROUNDED_DECIMALS })} end`;
  }

  /** A decimal's own digits, without the zeros that pad it. */
  get asStored(): Sql {
    const text = this.#dialect.text(this.#field.plain);
    return sql`case when ${text} like '%.%' then ${this.#withoutLastZeros(text)} else ${text} end`;
  }

  /** Whether a decimal has more digits than a double can hold, and so is drawn as it is stored. */
  get isLong(): Sql {
    const dialect = this.#dialect;
    const text = dialect.text(this.#field.plain);
    const digits = dialect.trimmed(sql`replace(${text}, '.', '')`, 'trailing', '0');
    return sql`(length(${text}) > 17 and length(${dialect.trimmed(digits, 'leading', '-0')}) > 17)`;
  }

  /** The digits that a format draws, with no sign. */
  formatted(places: Places, isPercent: boolean): Sql {
    const dialect = this.#dialect;
    // It is rounded before it is scaled, since 0.285 × 100 is just under 28.5.
    const scaled = isPercent ? sql`${dialect.double(dialect.fixed(this.#size, places.most + 2))} * 100` : this.#size;
    return sql`case when ${this.#size} < ${END_OF_PLAIN} then ${this.#padded(scaled, places)} end`;
  }

  get #hasExponent(): Sql {
    return sql`(${this.#size} >= ${END_OF_PLAIN} or ${this.#size} < ${LEAST_PLAIN} and ${this.#size} > 0)`;
  }

  /** Null for infinities and the very smallest sizes, on which a database's arithmetic may fail. */
  #withExponent(isRounded: boolean): Sql {
    const [dialect, size] = [this.#dialect, this.#size];
    const exponent = exponentOf(size);
    const mantissa = sql`(${this.#number} / power(1e1, ${exponent}))`;
    const isShort = isNearlyWhole(sql`abs(${mantissa}) * ${literal(10 ** (TYPED_DIGITS - 1))}`, 2 * NOISE);
    const write = (digits: Sql, power = exponent): Sql =>
      dialect.joined([digits, sql`case when ${size} > 1 then 'e+' else 'e' end`, dialect.fixed(power, 0)]);
    const inFull = write(this.#shortest(mantissa, MANTISSA_PLACES));
    const written = isRounded
      ? sql`case when ${size} > 1 or ${isShort} then ${inFull}
        when abs(${mantissa}) < 9.9995 then ${write(this.#shortest(mantissa, ROUNDED_DECIMALS - 1))}
        else ${write(dialect.fixed(sql`sign(${this.#number})`, 0), sql`(${exponent} + 1)`)} end`
      : inFull;
    return sql`case when ${size} between 1e-307 and ${literal(Number.MAX_VALUE)} then ${written} end`;
  }

  /** `places` are enough for all its digits. */
  #inFull(value: Sql, places: number): Sql {
    return this.#withoutLastZeros(this.#dialect.inFull?.(value, places) ?? this.#dialect.fixed(value, places));
  }

  #shortest(value: Sql, places: number): Sql {
    return this.#withoutLastZeros(this.#dialect.fixed(value, places));
  }

  #withoutLastZeros(text: Sql): Sql {
    return this.#dialect.trimmed(this.#dialect.trimmed(text, 'trailing', '0'), 'trailing', '.');
  }

  #padded(value: Sql, { least, most }: Places): Sql {
    const longest = this.#dialect.fixed(value, most);
    if (least === most) return longest;
    return sql`case when ${longest} like '%${raw('0'.repeat(most - least))}' then ${this.#dialect.fixed(value, least)}
      else ${this.#shortest(value, most)} end`;
  }
}

function exponentOf(size: Sql): Sql {
  return sql`floor(log10(${size}))`;
}

function isNearlyWhole(size: Sql, noise: number = NOISE): Sql {
  return sql`abs(round(${size}) - ${size}) <= ${size} * ${literal(noise)}`;
}

/** Whether it has no more digits than a keyboard or an instrument gives. */
function isTyped(size: Sql): Sql {
  return isNearlyWhole(sql`(${size} * power(1e1, ${literal(TYPED_DIGITS - 1)} - ${exponentOf(size)}))`);
}
