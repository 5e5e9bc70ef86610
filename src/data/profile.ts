import type { Json } from '../base/json.ts';
import { numberText, oneLine, withSeparators } from '../base/text.ts';
import { isEmpty, timeOf } from './cells.ts';

const MAX_LISTED_VALUES = 8;

/** What one column holds, gathered cell by cell. */
export class Profile {
  #empty = 0;
  #numbers = 0;
  #others = 0;
  #least = Infinity;
  #most = -Infinity;
  /** Dropped once there are too many to list. */
  #values: Set<Json> | undefined = new Set();
  /** Kept only while the column may be ISO dates, which sort as text. */
  #dates: [first: string, last: string] | undefined;

  add(cell: Json | undefined): void {
    if (typeof cell === 'number') {
      this.#numbers++;
      if (cell < this.#least) this.#least = cell;
      if (cell > this.#most) this.#most = cell;
    } else if (isEmpty(cell)) this.#empty++;
    else this.#addOther(cell as Json);
  }

  #addOther(cell: Json): void {
    if (this.#others++ === 0 && isIsoDate(cell)) this.#dates = [cell, cell];
    if (this.#values && this.#values.add(cell).size > MAX_LISTED_VALUES) this.#values = undefined;
    if (!this.#dates || typeof cell !== 'string') return;
    const end = cell < this.#dates[0] ? 0 : cell > this.#dates[1] ? 1 : undefined;
    if (end !== undefined) this.#dates[end] = cell;
  }

  /** Such as `-4 to 35.6, 2 empty` or `rain, sun, fog`. */
  toString(): string {
    const range = (first: string, last: string): string => (first === last ? first : `${first} to ${last}`);
    const dates = this.#dates?.every(isIsoDate) && range(...this.#dates);
    const values = this.#values && [...this.#values].map((value) => oneLine(value, 24)).join(', ');
    const facts = [
      this.#numbers > 0 && range(numberText(this.#least), numberText(this.#most)),
      this.#others > 0 && (dates || values || 'text'),
      this.#empty > 0 && `${withSeparators(this.#empty)} empty`,
    ];
    return facts.filter(Boolean).join('; ');
  }
}

function isIsoDate(cell: Json): cell is string {
  return typeof cell === 'string' && /^\d{4}-/.test(cell) && !Number.isNaN(timeOf(cell));
}
