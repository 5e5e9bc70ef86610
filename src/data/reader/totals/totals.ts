// Sets aside the rows that only add up others, which a sum would count twice. Such a row needs both a name and its
// arithmetic, since Total is also a company and any number may be a sum by chance. With only one of the two it stays,
// and the table gets a caution.
import type { JsonObject } from '../../../base/json.ts';
import { count, oneLine } from '../../../base/text.ts';
import { forEachIndex, inBatches, type Work } from '../../../base/work.ts';
import { CellTable, PackedRows } from '../../memory/cell-table.ts';
import { type Cells, CellsBuilder, cellAt } from '../../memory/cells.ts';
import { cellText, foldText, isPlaceholder } from '../../values/text.ts';
import { type TableShape, withCaution } from '../shape.ts';
import { Sums } from './sums.ts';

const TOTAL_WORDS =
  '(sub|sous)?-?tot(a[ai]?l[eist]?|ales|ais|aux)|sum|summ?a|som(a|ma|me)|\\p{L}*summe|gesamt\\p{L}*|insgesamt|(teil)?ergebnis|' +
  'overall|razem|ogółem|celkem|toplam|yhteensä|i alt|összesen|итог[ои]?|всего|σύνολο|المجموع|الإجمالي';
const TOTAL = new RegExp(
  `(?<![\\p{L}\\d])(${TOTAL_WORDS})(?![\\p{L}\\d])|[合总總総小][计計]|[합총소]계|^\\W*(alle?|tous|todos)\\W*$`,
  'iu',
);
const MEAN = /^[^\p{L}\d]*(average|mean|avg|durchschnitt|mittelwert|moyenne|promedio|平均)[^\p{L}\d]*$/iu;
const BALANCE = /^\W*((opening|closing|beginning|ending) balance|(anfangs|end)saldo|(alter|neuer) (saldo|kontostand))/i;
/** A search for all of those would take as long as reading the table, so among many texts it is for the main ones. */
const MAIN_WORDS = /tota|gesa|summ|somm|ergeb|[\u0400-\ud7ff]/i;
const MAX_LABEL_LENGTH = 60;
const MANY_TEXTS = 2_000;
/** Only in a table of up to this many rows is a subtotal's group looked for by its name. */
const MAX_GROUPED_ROWS = 20_000;
const LEAST_ROWS_ABOVE_UNLABELLED = 3;
const LAST_ROWS = 5;
const MAX_LEVEL_STARTS = 30;
/** Of the rows that have one label, this share must add up for any to be set aside. */
const LEAST_AGREEMENT = 0.8;

/** A row that may be a total. */
interface Candidate {
  row: number;
  /** The column that has its name, or -1 if it has no label at all. */
  column: number;
  label: string;
}

export function* withoutTotals(table: TableShape): Work<TableShape> {
  const { cells } = table.rows;
  if (cells.length < 2) return table;
  const sums = new Sums(cells);
  if (sums.columns.length === 0) return table;
  const candidates = yield* candidatesIn(cells, sums);
  const totals = yield* totalsAmong(candidates, cells, sums);
  const left = candidates.filter((candidate) => !totals.has(candidate));
  const caution = nameCaution(left, cells.length) ?? (yield* sumCaution(cells, sums, totals));
  if (totals.size === 0) return withCaution(table, caution);

  const recordAt = ({ row }: Candidate): JsonObject =>
    Object.fromEntries(
      cells.at(row).flatMap((cell, column) => (cellText(cell) ? [[table.headers[column], cell]] : [])),
    );
  const means = [...totals].filter(({ label }) => MEAN.test(label));
  const others = [...totals].filter(({ label }) => !MEAN.test(label));
  const last = others.pop();
  const facts = {
    ...table.facts,
    ...(others.length > 0 && { 'other total rows': others.map(recordAt) }),
    ...(last && { 'total row': recordAt(last) }),
    ...(means.length > 0 && { 'mean rows': means.map(recordAt) }),
  };
  const kept = yield* withoutRows(cells, new Set([...totals].map(({ row }) => row)));
  return withCaution({ ...table, rows: new PackedRows(kept, table.rows.size), facts }, caution);
}

/** The rows that have a number, and either a name like a total's or no label at all. */
function* candidatesIn({ columns, length }: CellTable, sums: Sums): Work<Candidate[]> {
  const found = new Map<number, Candidate>();
  for (const [column, { dictionary }] of columns.entries()) {
    if (!dictionary) continue;
    const { codes, texts } = dictionary;
    const named = new Map<number, string>();
    const test = (code: number): void => {
      if (texts.lengthAt(code) > MAX_LABEL_LENGTH) return;
      const label = texts.at(code);
      if (TOTAL.test(label) || MEAN.test(label) || BALANCE.test(label)) named.set(code, label.trim());
    };
    if (texts.length <= MANY_TEXTS) yield* forEachIndex(texts.length, test);
    else if (texts.heapBytes < MAX_LABEL_LENGTH * texts.length) {
      yield* texts.visitNear(MAIN_WORDS, (code) => MAIN_WORDS.test(texts.at(code)) && test(code));
    }
    for (const code of codes.subarray(-LAST_ROWS)) test(code);
    // A name that every row has, such as `Population, total`, says what the table measures.
    const isOnlyText = named.size === 1 && texts.length === 2 && columns[column]?.held === 0 && !codes.includes(0);
    if (named.size === 0 || isOnlyText) continue;
    yield* inBatches(length, (from, to) => {
      for (let row = from; row < to; row++) {
        const label = named.get(codes[row] as number);
        if (label !== undefined && !found.has(row)) found.set(row, { row, column, label });
      }
    });
  }

  const [first] = columns as [Cells];
  const labels = columns.filter((_, column) => column === 0 || !sums.columns.includes(column));
  if (first.held < length) {
    yield* inBatches(length, (from, to) => {
      for (let row = from; row < to; row++) {
        const code = first.dictionary?.codes[row];
        if (code ? first.dictionary?.texts.lengthAt(code) : !Number.isNaN(first.numbers?.[row] ?? NaN)) continue;
        if (labels.every((cells) => textAt(cells, row) === '')) found.set(row, { row, column: -1, label: '' });
      }
    });
  }
  const candidates: Candidate[] = [];
  const all = [...found.values()].sort((one, other) => one.row - other.row);
  yield* forEachIndex(all.length, (index) => {
    if (sums.hasNumber((all[index] as Candidate).row)) candidates.push(all[index] as Candidate);
  });
  return candidates;
}

/** Those whose arithmetic holds, in the order of their rows. */
function* totalsAmong(candidates: Candidate[], cells: CellTable, sums: Sums): Work<Set<Candidate>> {
  const totals = new Set<Candidate>();
  if (candidates.length === 0) return totals;
  const covers = new Covers(cells, sums, candidates);
  for (const [index, candidate] of candidates.entries()) {
    // The search is bounded, but a grand total at the end is always tried.
    if (sums.isExhausted && index < candidates.length - 3) continue;
    yield;
    for (const [start, rows] of covers.of(index)) {
      if (rows.length < (candidate.label ? 1 : LEAST_ROWS_ABOVE_UNLABELLED)) continue;
      if (covers.isRecordAmong(candidate, rows)) continue;
      if (!(yield* sums.addsUp(candidate.row, rows, MEAN.test(candidate.label)))) continue;
      totals.add(candidate);
      covers.settle(candidate, start);
      break;
    }
  }

  // A label that many rows have is a category unless nearly all add up, and half a category would mislead.
  const tallies = new Map<string, { rows: number; totals: number }>();
  for (const candidate of candidates) {
    const tally = tallies.get(candidate.label) ?? { rows: 0, totals: 0 };
    tallies.set(candidate.label, { rows: tally.rows + 1, totals: tally.totals + Number(totals.has(candidate)) });
  }
  const agrees = ({ label, row }: Candidate): boolean => {
    const tally = tallies.get(label) as { rows: number; totals: number };
    return (
      tally.totals >= LEAST_AGREEMENT * tally.rows || tally.rows < 5 || (row === cells.length - 1 && tally.totals === 1)
    );
  };
  return new Set([...totals].filter(agrees));
}

/** The sets of rows that a total might cover. */
class Covers {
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
    const { row, label } = this.#candidates[index] as Candidate;
    const afterLast = (this.#candidates[index - 1]?.row ?? -1) + 1;
    const starts = new Set([this.#afterLastTotal, afterLast, 0, ...this.#starts.slice(-MAX_LEVEL_STARTS).reverse()]);
    const mayCover = (from: number, until: number): boolean =>
      MEAN.test(label) || this.#sums.mayAddUp(row, from, until, (other) => this.#marks[other]);
    for (const start of starts) {
      if (!mayCover(start, row)) continue;
      // A row that was only named like a total may be a record, or a subtotal that is wrong.
      const [withNamed, without] = [this.#between(start, row, 1), this.#between(start, row, 0)];
      yield [start, withNamed];
      if (without.length < withNamed.length) yield [start, without];
      if (!label && start === afterLast && index < this.#candidates.length - 1) return;
    }
    if (!label) return;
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

  /** A record fills the other columns of words with values of its own, as `Total, France` does among oil companies. */
  isRecordAmong(candidate: Candidate, rows: Uint32Array): boolean {
    return this.#otherLabels(candidate).some(([cells, own]) => {
      const others = Array.from(rows.subarray(0, 200), (row) => textAt(cells, row));
      return (
        !/\d|^all\b/i.test(own) && others.every(Boolean) && others.some((text) => foldText(text) !== foldText(own))
      );
    });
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
    const name = foldText(candidate.label.replace(TOTAL, '').replace(/^[\s*_:,-]*(for |of )?|[\s*_:,-]+$/g, ''));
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

/** For the rows that have a total's name without its arithmetic. One with no label counts only if it stands alone, last. */
function nameCaution(left: Candidate[], length: number): string | undefined {
  const named = left.filter(({ label }) => label);
  const [first] = named;
  if (first) {
    const rows = `${count(named.length, 'row is', 'rows are')} named like one ("${oneLine(first.label, 40)}")`;
    return `A total may be counted twice: ${rows}, and ${named.length === 1 ? 'is' : 'are'} kept as data.`;
  }
  const isLast = left.length === 1 && left[0]?.row === length - 1 && length > LEAST_ROWS_ABOVE_UNLABELLED;
  return isLast ? 'A total may be counted twice: the last row has no label, and is kept as data.' : undefined;
}

/** For a last row that has a total's arithmetic without its name. */
function* sumCaution(cells: CellTable, sums: Sums, totals: Set<Candidate>): Work<string | undefined> {
  const last = cells.length - 1;
  const aside = new Set([...totals].map(({ row }) => row));
  const isAside = (row: number): boolean => aside.has(row);
  const isUnlabelled = textAt(cells.columns[0] as Cells, last) === '';
  if (
    aside.has(last) ||
    last < (isUnlabelled ? 2 : 3) ||
    !sums.standsOut(last, isAside) ||
    !sums.mayAddUp(last, 0, last, isAside)
  )
    return undefined;
  const above = new Uint32Array(last).map((_, row) => row);
  const addsUp = yield* sums.addsUp(last, aside.size > 0 ? above.filter((row) => !aside.has(row)) : above, false);
  return addsUp
    ? 'A total may be counted twice: the last row is the sum of the others, and is kept as data.'
    : undefined;
}

function textAt(cells: Cells, row: number): string {
  return cellText(cellAt(cells, row)).trim();
}

/** Each column is packed anew, so that it is typed as if the rows had never been there. */
function* withoutRows({ columns, length }: CellTable, dropped: Set<number>): Work<CellTable> {
  const kept: Cells[] = [];
  for (const cells of columns) {
    const builder = new CellsBuilder(length - dropped.size);
    let place = 0;
    yield* forEachIndex(length, (row) => dropped.has(row) || builder.set(place++, cellAt(cells, row)), 1_024);
    kept.push(builder.build(place));
  }
  return new CellTable(kept, length - dropped.size);
}
