// Tells the rows that only add up others from those that are figures of their own.
import { TOTAL } from '../../../data/reader/totals/candidates.ts';
import { withoutNoise } from '../../../data/values/numbers.ts';

/** Accounts call their totals by these words too. */
const BALANCE = /\b(net|gross|clos(e|ing)|end(ing)?|final|balance|profit|income|margin|earnings|ebit(da)?|result)\b/i;
/** A total of rounded figures may miss their sum by this part of it. */
const ROUNDING = 0.001;
/** Binary arithmetic may miss by this part of the sizes that it has added. */
const NOISE = 1e-12;

/** Adds up rows in their order, and tells whether the next one repeats what they make. */
export class RunningSum {
  sum = 0;
  steps = 0;
  #size = 0;
  /** The sum before each step since the last total. */
  #starts: number[] = [];

  add(figure: number): void {
    this.#starts.push(this.sum);
    this.#size += Math.abs(figure) || 0;
    this.sum = withoutNoise(this.sum + (figure || 0), this.#size);
    this.steps++;
  }

  /** No subtotal reaches back past a total. */
  closeSection(): void {
    this.#starts = [];
  }

  /** Whether a row has the name of a total of so many steps. */
  isNamed(label: string, steps: number = this.steps): boolean {
    return (steps > 0 && TOTAL.test(label)) || (steps > 1 && BALANCE.test(label));
  }

  /** A total is the sum of all steps, which needs no name if they are two or more. A subtotal is a named sum of the last ones. */
  roleOf(label: string, figure: number): 'total' | 'subtotal' | undefined {
    const isNear = (sum: number, share: number): boolean =>
      Math.abs(figure - sum) <= share * Math.abs(sum) + NOISE * this.#size;
    if (this.isNamed(label) ? isNear(this.sum, ROUNDING) : this.steps > 1 && figure !== 0 && isNear(this.sum, 0))
      return 'total';
    const { length } = this.#starts;
    const covers = (start: number, at: number): boolean =>
      isNear(this.sum - start, ROUNDING) && this.isNamed(label, length - at);
    return this.#starts.some(covers) ? 'subtotal' : undefined;
  }
}
