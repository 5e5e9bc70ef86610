import type { CellTable } from '../../cells/cell-table.ts';
import type { Cells } from '../../cells/cells.ts';
import { foldText, isPlaceholder } from '../../values/text.ts';
import { type Candidate, TOTAL, textAt } from './candidates.ts';
import type { Sums } from './sums.ts';

const MAX_LEVEL_STARTS = 30;
const MAX_SECTION_ROWS = 100;
/** Only in a table of up to this many rows is a subtotal's group looked for by its name. */
const MAX_GROUPED_ROWS = 20_000;

/** The sets of rows that a total might cover. */
export class Covers {
  readonly #cells: CellTable;
  readonly #sums: Sums;
  readonly #candidates: Candidate[];
  /** By row: 1 for a candidate, and 2 for one that is known to be a total. */
  readonly #marks: Uint8Array;
  /** Where the totals so far began, but for those that a later total of a higher level covers. */
  readonly #starts: number[] = [];
  #afterLastTotal = 0;

  constructor(cells: CellTable, sums: Sums, candidates: Candidate[]) {
    this.#cells = cells;
    this.#sums = sums;
    this.#candidates = candidates;
    this.#marks = new Uint8Array(cells.length);
    for (const { row } of candidates) this.#marks[row] = 1;
  }

  /** The likeliest come first, each with the row at which it starts. */
  *of(index: number): Generator<[start: number, rows: Uint32Array]> {
    const { row, naming } = this.#candidates[index] as Candidate;
    const isNamed = naming === 'plain' || naming === 'qualified';
    const afterLast = (this.#candidates[index - 1]?.row ?? -1) + 1;
    const starts = new Set([
      this.#afterLastTotal,
      afterLast,
      0,
      this.#afterHeading(row, afterLast),
      ...this.#starts.slice(-MAX_LEVEL_STARTS).reverse(),
    ]);
    const mayCover = (from: number, until: number): boolean =>
      this.#sums.mayAddUp(row, from, until, (other) => this.#marks[other]);
    for (const start of starts) {
      if (!mayCover(start, row)) continue;
      // A row that was only named like a total may be a record, or a subtotal that is wrong.
      const [withNamed, without] = [this.#between(start, row, 1), this.#between(start, row, 0)];
      yield [start, withNamed];
      if (without.length < withNamed.length) yield [start, without];
      if (!isNamed && start === afterLast && index < this.#candidates.length - 1 && this.#starts.length === 0) return;
    }
    if (!isNamed) return;
    const group = this.#groupOf(this.#candidates[index] as Candidate);
    if (group) yield [row, group];
    // Official statistics put a total above its parts.
    const { length } = this.#cells;
    for (const end of new Set([this.#candidates[index + 1]?.row ?? length, index === 0 ? length : row])) {
      if (end > row + 2 && mayCover(row + 1, end)) yield [row, this.#between(row + 1, end, 0)];
    }
  }

  settle({ row }: Candidate, start: number): void {
    this.#marks[row] = 2;
    this.#afterLastTotal = row + 1;
    while ((this.#starts.at(-1) ?? -1) >= start) this.#starts.pop();
    this.#starts.push(start);
  }

  /** Whether the rows are of the group that a label such as `Total North` names. */
  isOfGroup(candidate: Candidate, rows: Uint32Array): boolean {
    const name = groupName(candidate);
    const hasName = (row: number): boolean =>
      this.#cells.columns.some((cells) => foldText(textAt(cells, row)) === name);
    return name !== '' && [rows[0], rows.at(-1)].every((row) => hasName(row as number));
  }

  /** A record fills the other columns of words with values of its own, as `Total, France` does among oil companies. */
  isRecordAmong(candidate: Candidate, rows: Uint32Array): boolean {
    return this.#otherLabels(candidate).some(([cells, own]) => {
      const others = Array.from(rows.subarray(0, 200), (row) => textAt(cells, row));
      return (
        !/\d|^all\b/i.test(own) && others.every(Boolean) && others.some((text) => foldText(text) !== foldText(own))
      );
    });
  }

  /** In a statement, a row with no numbers heads the rows that a total covers. */
  #afterHeading(row: number, earliest: number): number {
    let start = row;
    while (start > earliest && row - start < MAX_SECTION_ROWS && this.#sums.hasNumber(start - 1)) start--;
    return row - start < MAX_SECTION_ROWS ? start : earliest;
  }

  #between(from: number, until: number, mostMarked: number): Uint32Array {
    const rows = new Uint32Array(Math.max(0, until - from));
    let length = 0;
    for (let row = from; row < until; row++) if ((this.#marks[row] as number) <= mostMarked) rows[length++] = row;
    return rows.subarray(0, length);
  }

  /** The rows of the group that a label such as `Total North` names, wherever they stand. */
  #groupOf(candidate: Candidate): Uint32Array | undefined {
    const { columns, length } = this.#cells;
    const name = groupName(candidate);
    const wanted = this.#otherLabels(candidate).map(([cells, own]): [Cells[], string] => [[cells], foldText(own)]);
    if (name) wanted.push([columns.filter((_, column) => !this.#sums.columns.includes(column)).slice(0, 3), name]);
    if (wanted.length === 0 || length > MAX_GROUPED_ROWS) return undefined;
    this.#sums.spend(10 * length);
    return this.#between(0, length, 0).filter((row) =>
      wanted.every(([places, text]) => places.some((cells) => foldText(textAt(cells, row)) === text)),
    );
  }

  #otherLabels({ row, column: named }: Candidate): [Cells, string][] {
    return this.#cells.columns.flatMap((cells, column): [Cells, string][] => {
      const text = column === named || this.#sums.columns.includes(column) ? '' : textAt(cells, row);
      return /\p{L}/u.test(text) && !isPlaceholder(text) && !TOTAL.test(text) ? [[cells, text]] : [];
    });
  }
}

function groupName(candidate: Candidate): string {
  return foldText(candidate.label.replace(TOTAL, '').replace(/^[\s*_:,-]*(for |of )?|[\s*_:,-]+$/g, ''));
}
