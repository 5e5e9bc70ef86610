import type { TablePage } from '../types.ts';

/**
 * Pages of a live table are of different moments. Each names the row after its last, and where the next page starts
 * with another, rows have come or gone before it: the two then overlap, or leave a gap.
 */
export class Seams {
  /** By the place where two pages meet, the id that each says is there. */
  readonly #before = new Map<number, number>();
  readonly #after = new Map<number, number>();

  /** Gives whether the page fits those beside it. */
  add(offset: number, { rows, nextId }: TablePage): boolean {
    const end = offset + rows.length;
    if (rows[0]) this.#after.set(offset, rows[0].id);
    if (nextId !== undefined) this.#before.set(end, nextId);
    return this.holdAt(offset) && this.holdAt(end);
  }

  holdAt(place: number): boolean {
    const [before, after] = [this.#before.get(place), this.#after.get(place)];
    return before === undefined || after === undefined || before === after;
  }
}
