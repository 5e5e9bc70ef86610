// Sets aside the rows that only add up others, which a sum would count twice. Such a row needs both a name and its
// arithmetic, since Total is also a company and any number may be a sum by chance. With only one of the two it stays,
// and the table gets a caution.
import type { JsonObject } from '../../../base/json.ts';
import { count, oneLine } from '../../../base/text.ts';
import { forEachIndex, type Work } from '../../../base/work.ts';
import { type CellTable, PackedRows } from '../../cells/cell-table.ts';
import type { Cells } from '../../cells/cells.ts';
import { cellText, foldText, isPlaceholder } from '../../values/text.ts';
import { type TableShape, withCaution } from '../shape.ts';
import { type Candidate, candidatesIn, MAX_CANDIDATES, TOTAL, textAt } from './candidates.ts';
import { Sums } from './sums.ts';

const COUNTED_TWICE = 'A total may be counted twice';
const LEAST_ROWS_ABOVE_UNLABELLED = 3;
/** Rows are a pattern of subtotals if at least this share of those that are named alike add up. */
const LEAST_AGREEMENT = 0.75;
/** In a longer table, some full record is bound to have the word total in a title or a name. */
const FEW_ROWS = 50;

/** A candidate whose arithmetic holds. */
interface Match extends Candidate {
  /** How many rows it adds up, and in how many columns. */
  covered: number;
  sums: number;
  /** Its label names the group that those rows are of. */
  namesGroup: boolean;
}

export function* withoutTotals(table: TableShape): Work<TableShape> {
  const { cells } = table.rows;
  if (cells.length < 2) return table;
  const sums = new Sums(cells);
  if (sums.columns.length === 0) return table;
  const candidates = yield* candidatesIn(cells, sums);
  if (candidates.filter(({ label }) => /\p{L}/u.test(label)).length > MAX_CANDIDATES) {
    return withCaution(table, `${COUNTED_TWICE}: over ${count(MAX_CANDIDATES, 'row is', 'rows are')} named like one.`);
  }
  const matches = yield* matchesAmong(candidates, cells, sums);
  const ending = statisticsAtEnd(candidates, cells.length);
  const lastRow = cells.length - 1 - ending.length;
  const patterns = patternsAmong(candidates, matches);
  const totals = matches.filter((match) => isSure(match, lastRow, patterns));
  const statistics = totals.at(-1)?.row === lastRow ? ending : [];
  const aside = new Uint8Array(cells.length);
  for (const { row } of [totals, statistics].flat()) aside[row] = 1;

  const isLeft = ({ row }: Candidate): boolean => aside[row] === 0;
  const named = candidates.filter((each) => isLeft(each) && isWorthCaution(each, cells, sums, lastRow));
  const summing = matches.filter(
    (match) =>
      isLeft(match) &&
      match.covered > 1 &&
      (patterns.has(match.naming) || cells.length <= FEW_ROWS || match.row === lastRow),
  );
  const doubt =
    nameDoubt(named) ??
    sumDoubt(summing.length) ??
    sumDoubt((yield* sums.hasUnnamedSum(aside)) ? 1 : 0) ??
    labelDoubt(candidates.filter(isLeft), lastRow);
  const caution = doubt && `${COUNTED_TWICE}: ${doubt}.`;
  if (totals.length === 0) return withCaution(table, caution);

  const facts = { ...table.facts, ...(yield* factsOf(totals, statistics, lastRow + 1 - matches.length, table)) };
  const kept = yield* cells.only((row) => aside[row] === 0);
  return withCaution({ ...table, rows: new PackedRows(kept, table.rows.size), facts }, caution);
}

function* matchesAmong(all: Candidate[], cells: CellTable, sums: Sums): Work<Match[]> {
  const candidates = all.filter(({ naming }) => naming !== 'statistic');
  const matches: Match[] = [];
  if (candidates.length === 0) return matches;
  const covers = new Covers(cells, sums, candidates);
  for (const [index, candidate] of candidates.entries()) {
    // The search is bounded, but a grand total at the end is always tried.
    if (sums.isExhausted && index < candidates.length - 3) continue;
    // Records that lack a label are common, and the first of them show whether they are subtotals.
    if (candidate.naming === 'partial' && index > 2 * matches.length + FEW_ROWS) continue;
    yield;
    for (const [start, rows] of covers.of(index)) {
      if (rows.length === 0 || covers.isRecordAmong(candidate, rows)) continue;
      const summed = yield* sums.summedColumns(candidate.row, rows);
      if (summed === 0) continue;
      const namesGroup = candidate.naming === 'qualified' && covers.isOfGroup(candidate, rows);
      matches.push({ ...candidate, covered: rows.length, sums: summed, namesGroup });
      covers.settle(candidate, start);
      break;
    }
  }
  return matches;
}

/** The ways of naming for which several rows add up, and most of those that are so named. */
function patternsAmong(candidates: Candidate[], matches: Match[]): Set<string> {
  const groups = [['plain', 'qualified'], ['unlabelled'], ['partial']];
  const isPattern = (namings: string[]): boolean => {
    const isOfGroup = ({ naming }: Candidate): boolean => namings.includes(naming);
    const own = matches.filter(isOfGroup);
    return (
      own.length > 1 &&
      own.some(({ covered }) => covered > 1) &&
      own.length >= LEAST_AGREEMENT * candidates.filter(isOfGroup).length
    );
  };
  return new Set(groups.filter(isPattern).flat());
}

/** A single sum of a few rows may be chance. It takes its group's name, a second column, a pattern, or a place at an end. */
function isSure({ row, naming, covered, sums, namesGroup }: Match, lastRow: number, patterns: Set<string>): boolean {
  if (naming === 'partial' || (naming === 'unlabelled' && covered < LEAST_ROWS_ABOVE_UNLABELLED)) return false;
  if (patterns.has(naming) || (namesGroup && covered > 1)) return true;
  if (sums > 1 && covered > 1 && (naming === 'plain' || lastRow < FEW_ROWS)) return true;
  if (row === lastRow && naming === 'plain') return true;
  return (row === lastRow || row === 0) && covered > 1 && covered >= LEAST_AGREEMENT * lastRow;
}

/** The rows such as `Average` and `Max` with which the table ends. */
function statisticsAtEnd(candidates: Candidate[], length: number): Candidate[] {
  const isAtEnd = ({ row, naming }: Candidate, index: number): boolean =>
    naming === 'statistic' && length - row === candidates.length - index;
  return candidates.slice(candidates.findLastIndex((each, index) => !isAtEnd(each, index)) + 1);
}

function isWorthCaution(
  { row, naming, label, column }: Candidate,
  cells: CellTable,
  sums: Sums,
  lastRow: number,
): boolean {
  // Max is also a person.
  if (naming === 'statistic') return row > lastRow && !/^max$/i.test(label);
  if (naming !== 'qualified') return naming === 'plain';
  if (cells.length <= FEW_ROWS || row === lastRow) return true;
  const others = cells.columns.filter((_, each) => each !== column && !sums.columns.includes(each));
  return (
    others.length === 0 ||
    (others.some((other) => !textAt(other, row) && textAt(other, Math.abs(row - 1))) &&
      others.filter((other) => textAt(other, row)).length < 2)
  );
}

function nameDoubt(named: Candidate[]): string | undefined {
  const [first] = named;
  return (
    first &&
    `${count(named.length, 'row is', 'rows are')} named like one ("${oneLine(first.label, 40)}"), and kept as data`
  );
}

function sumDoubt(rows: number): string | undefined {
  if (rows === 0) return undefined;
  return rows === 1
    ? 'one row is the sum of others, and kept as data'
    : `${count(rows, 'row')} are sums of others, and kept as data`;
}

/** Rows with no label are common, so one is in doubt only if it is the last, and the only one. */
function labelDoubt(left: Candidate[], lastRow: number): string | undefined {
  const unlabelled = left.filter(({ naming }) => naming === 'unlabelled');
  const isLast = unlabelled[0]?.row === lastRow && lastRow >= LEAST_ROWS_ABOVE_UNLABELLED;
  return isLast ? 'the last row has no label, and is kept as data' : undefined;
}

function* factsOf(
  totals: Match[],
  statistics: Candidate[],
  dataRows: number,
  { headers, rows: { cells } }: TableShape,
): Work<JsonObject> {
  const recordAt = ({ row }: Candidate): JsonObject =>
    Object.fromEntries(cells.at(row).flatMap((cell, column) => (cellText(cell) ? [[headers[column], cell]] : [])));
  const grand = totals.findLast(({ covered }) => covered >= dataRows);
  const subtotals: JsonObject[] = [];
  yield* forEachIndex(
    totals.length,
    (index) => totals[index] !== grand && subtotals.push(recordAt(totals[index] as Match)),
  );
  return {
    ...(subtotals.length > 0 && { 'subtotal rows': subtotals }),
    ...(grand && { 'total row': recordAt(grand) }),
    ...(statistics.length > 0 && { 'rows below the total': statistics.map(recordAt) }),
  };
}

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
