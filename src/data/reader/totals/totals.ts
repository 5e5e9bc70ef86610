// Sets aside the rows that only add up others, which a sum would count twice. Such a row needs both a name and its
// arithmetic, since Total is also a company and any number may be a sum by chance. With only one of the two it stays,
// and the table gets a caution.
import type { JsonObject } from '../../../base/json.ts';
import { count, oneLine } from '../../../base/text.ts';
import { forEachIndex, type Work } from '../../../base/work.ts';
import { type CellTable, PackedRows } from '../../cells/cell-table.ts';
import { cellText } from '../../values/text.ts';
import { type TableShape, withCaution } from '../shape.ts';
import { type Candidate, candidatesIn, MAX_CANDIDATES, textAt } from './candidates.ts';
import { Covers } from './covers.ts';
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
