// Lets a column of numbers that were written as text be packed as numbers.
import { POWERS_OF_TEN, SURE_DIGITS } from '../values/numbers.ts';

const [COMMA, MINUS, POINT, ZERO] = [44, 45, 46, 48];
/** JavaScript writes a smaller number with an exponent. */
const LEAST_PLAIN = 1e-6;

/** How many cells are of some kind, and the number in the first of them. */
interface Seen {
  cells: number;
  first: number;
}

/** What a shape has learnt from a whole column, as plain data, which is how a store keeps it. */
export interface NumeralSpelling {
  /** The code of the decimal mark, or 0 if no cell has one. */
  mark: number;
  padding: number;
  decimal?: Seen | undefined;
  ambiguous?: Seen | undefined;
}

/**
 * The way in which one column writes plain numerals such as `12`, `-3.5` or `12,50`: with one decimal mark, and padded
 * with zeros to some count of decimals. Such text can be held as a number and written back exactly. The first cells that
 * show the mark and the padding fix them, so each number has one spelling, and any other is refused.
 */
export class NumeralShape {
  /** The cells whose mark can only be a decimal mark, as in `12.5`. */
  readonly decimal: Seen = { cells: 0, first: NaN };
  /** The cells whose mark could also separate thousands, as in `1.250`. */
  readonly ambiguous: Seen = { cells: 0, first: NaN };
  /** The code of the decimal mark, or 0 until a cell has one. */
  #mark = 0;
  #padding = 0;
  #fewestDecimals = SURE_DIGITS;

  /** The shape that `spelling` gave this for. It is for writing the column's cells, not for reading more. */
  static of({ mark, padding, decimal, ambiguous }: NumeralSpelling): NumeralShape {
    const shape = new NumeralShape();
    shape.#mark = mark;
    shape.#padding = padding;
    Object.assign(shape.decimal, decimal);
    Object.assign(shape.ambiguous, ambiguous);
    return shape;
  }

  spelling(): NumeralSpelling {
    // With no cells, `first` is NaN, which JSON cannot hold.
    const [decimal, ambiguous] = [this.decimal, this.ambiguous].map((seen) => (seen.cells > 0 ? seen : undefined));
    return { mark: this.#mark, padding: this.#padding, decimal, ambiguous };
  }

  get hasComma(): boolean {
    return this.#mark === COMMA;
  }

  /** Each cell has at least this many decimals. */
  get padding(): number {
    return this.#padding;
  }

  /** The number, or NaN for any text that `write` would not give back. This runs for millions of cells. */
  read(text: string): number {
    const { length } = text;
    if (length > SURE_DIGITS + 2) return NaN;
    const start = text.charCodeAt(0) === MINUS ? 1 : 0;
    let digits = 0;
    let markAt = length;
    for (let at = start; at < length; at++) {
      const character = text.charCodeAt(at);
      if (character >= ZERO && character <= ZERO + 9) digits = digits * 10 + (character - ZERO);
      else if (markAt === length && (character === POINT || character === COMMA)) markAt = at;
      else return NaN;
    }
    const wholeDigits = markAt - start;
    const hasLeadingZero = wholeDigits > 1 && text.charCodeAt(start) === ZERO;
    if (wholeDigits === 0 || hasLeadingZero || (start === 1 && digits === 0)) return NaN;
    if (markAt < length) return this.#readFraction(text, start, markAt, digits);
    if (wholeDigits > SURE_DIGITS || this.#padding > 0) return NaN;
    this.#fewestDecimals = 0;
    return start === 1 ? -digits : digits;
  }

  write(number: number): string {
    const plain = String(number);
    if (this.#mark === 0) return plain;
    const point = plain.indexOf('.');
    const decimals = point < 0 ? 0 : plain.length - point - 1;
    const padded =
      decimals < this.#padding ? plain + (point < 0 ? '.' : '') + '0'.repeat(this.#padding - decimals) : plain;
    return this.hasComma ? padded.replace('.', ',') : padded;
  }

  #readFraction(text: string, start: number, markAt: number, digits: number): number {
    const decimals = text.length - markAt - 1;
    const wholeDigits = markAt - start;
    if (decimals === 0 || decimals < this.#padding || wholeDigits + decimals > SURE_DIGITS) return NaN;
    // Both numbers are exact, so their quotient is the double that is nearest to the text.
    const size = digits / (POWERS_OF_TEN[decimals] as number);
    if (size < LEAST_PLAIN && size > 0) return NaN;

    const mark = text.charCodeAt(markAt);
    const isAmbiguous = decimals === 3 && wholeDigits <= 3 && size >= 1;
    // A comma in 1,250 most often separates thousands, so it does not fix the mark.
    if (mark !== this.#mark && (this.#mark !== 0 || (isAmbiguous && mark === COMMA))) return NaN;
    if (decimals !== this.#padding && text.charCodeAt(text.length - 1) === ZERO) {
      if (this.#padding > 0 || decimals > this.#fewestDecimals) return NaN;
      this.#padding = decimals;
    }
    this.#mark = mark;
    if (decimals < this.#fewestDecimals) this.#fewestDecimals = decimals;
    const number = start === 1 ? -size : size;
    const seen = isAmbiguous ? this.ambiguous : this.decimal;
    if (seen.cells++ === 0) seen.first = number;
    return number;
  }
}
