// Tells the rows that only add up others from those that are figures of their own.
import type { JsonObject } from '../../../base/json.ts';
import { oneLine } from '../../../base/text.ts';
import { distinct, TextMap } from '../../../base/text-map.ts';
import type { ColumnInfo } from '../../../data/column-info.ts';
import { TOTAL } from '../../../data/reader/totals/candidates.ts';
import { withoutNoise } from '../../../data/values/numbers.ts';
import { cellText } from '../../../data/values/text.ts';
import { keyOf, numberIn } from './drawn-answer.ts';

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

/** The doubt about a record that has both a total's name and its arithmetic, and is drawn like the others. */
export function totalDoubts(records: JsonObject[], places: ColumnInfo[], figures: ColumnInfo[]): string[] {
  for (const names of places.filter(({ type }) => type === 'text')) {
    const labelOf = (record: JsonObject): string => cellText(record[names.name]);
    const named = new Set(distinct(records.map(labelOf)).filter((label) => TOTAL.test(label)));
    if (named.size === 0) continue;
    const others = places.filter((place) => place !== names);
    // Sorting may have put a total anywhere, so each is also tried after all the other records.
    const tried = [...records, ...records.filter((record) => named.has(labelOf(record)))];
    for (const figure of figures) {
      const sums = new TextMap<RunningSum>();
      for (const record of tried) {
        const [key, label, number] = [keyOf(record, others), labelOf(record), numberIn(record, figure)];
        const sum = sums.get(key) ?? new RunningSum();
        sums.set(key, sum);
        if (!named.has(label)) sum.add(number);
        else if (number !== 0 && sum.roleOf(label, number))
          return [`"${oneLine(label, 40)}" is the sum of other rows and is drawn as one of them, so they count twice.`];
        else sum.closeSection();
      }
    }
  }
  return [];
}
