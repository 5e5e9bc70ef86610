// Finds the delimiter of a text, and reads the tables in it.
import { Intake } from '../../../base/intake.ts';
import type { Work } from '../../../base/work.ts';
import type { Cells } from '../../cells/cells.ts';
import type { Delimiter } from '../../values/locale.ts';
import { readNumber } from '../../values/numbers.ts';
import { type Shape, together } from '../shape.ts';
import { isUsualName } from '../sheet/header.ts';
import { columnLayoutOf, type Layout, layoutOf, MAX_LINES_ABOVE } from '../sheet/layout.ts';
import { type Line, Lines } from '../sheet/lines.ts';
import { type FoundTable, tablesIn, withWordsAround } from '../sheet/sheet.ts';
import { CsvRows, type TextRows } from './csv-rows.ts';
import { DrawnRows, drawnColumn, isDrawn } from './drawn-rows.ts';
import { DELIMITERS, isMostlyWords, isSourceCode, LOG_TIME, lookalike, SNIFFED_LENGTH } from './other-text.ts';

/** A header of the most columns that a table may have is shorter than this. */
const MAX_FIRST_LINE_LENGTH = 1_000_000;
const MAX_DELIMITER_CHANGES = 20;
const READS_TWO_WAYS = /^\D*[1-9]\d{0,2}[.,]\d{3}\D*$/;

/** One way to cut a text into cells, with the first table that it gives. */
interface Reading {
  source: TextRows;
  lines: Lines;
  layout: Layout;
}

/**
 * Nothing for plain text, and code with a remark for text that only looks like a table. With `isData`, the text is known
 * to be no prose or source code.
 */
export function* csvShape(text: string, isData: boolean): Work<Shape | undefined> {
  if (!isData && isSourceCode(text)) return undefined;
  if (text.length > MAX_FIRST_LINE_LENGTH && !/[\r\n]/.test(text.slice(0, MAX_FIRST_LINE_LENGTH))) return undefined;
  const intake = new Intake('table');
  const found: FoundTable[] = [];
  let [rest, delimiter] = [text, ''];
  for (let round = 0; round < MAX_DELIMITER_CHANGES && /\S/.test(rest); round++) {
    const reading = yield* readingOf(rest, isData && round === 0);
    // What is left after a table is its notes, unless that has a header and another delimiter.
    if (!reading || (round > 0 && !startsAnew(reading, delimiter))) break;
    const { source, lines, layout } = reading;
    delimiter = source.delimiter;
    for (const each of yield* tablesIn(lines, layout, intake)) {
      const matters = each.table.rows.cells.columns.some(mayReadTwoWays) && layout.names.length > 1;
      found.push(matters ? { ...each, table: { ...each.table, delimiter: source.delimiter } } : each);
    }
    rest = lines.row() ? source.after(lines.passed) : '';
  }
  if (found.length === 0) return lookalike(text);

  // Rows under a line such as `TABLE = (` are a program's constant.
  if (!isData && found[0]?.above.some((line) => /= ?[([{]$/.test(line))) return undefined;
  if (isMostlyWords(found, text, rest, isData)) {
    const remark = 'It has rows of cells, but is not read as a table, since most of it is other text.';
    return { kind: 'code', text, remark };
  }
  return together(withWordsAround(found, yield* notesIn(rest, delimiter)));
}

function* readingOf(given: string, isData: boolean): Work<Reading | undefined> {
  const [line = '', declared] = /^"?sep=([,;|\t])"?[,;]*[\r\n]/i.exec(given) ?? [];
  const text = given.slice(line.length);
  const start = text.slice(0, SNIFFED_LENGTH);
  const column = drawnColumn(text);
  if (column) return column;
  const readings: Reading[] = [];
  for (const delimiter of (declared ? [declared] : Object.keys(DELIMITERS)) as Delimiter[]) {
    const hasRules = delimiter === '|' && isDrawn(start);
    if (!hasRules && (!start.includes(delimiter) || (delimiter === ',' && !isData && LOG_TIME.test(start)))) continue;
    const source = hasRules ? new DrawnRows(text) : new CsvRows(text, delimiter, usualWidth(start, delimiter));
    const lines = new Lines(source);
    const layout = layoutOf(lines, isData || declared !== undefined);
    if (layout) readings.push({ source, lines, layout });
    yield;
  }
  const best = likeliest(readings);
  const hasCommasInCells = best !== undefined && mayBeOneColumn(best.layout);
  if (best?.layout.header.length && !hasCommasInCells) return best;

  // In a single column, `1,5` is one number and `Lee, Ann` one name.
  const source = new CsvRows(text, '\t');
  const lines = new Lines(source);
  const layout = columnLayoutOf(lines, isData && (!best || hasCommasInCells));
  if (!layout) return best;
  const isNumber = ({ start: cell }: Line): boolean => !cell.includes(',') || readNumber(cell) !== undefined;
  const isNamedNumbers = layout.header.length > 0 && layout.figures[0] && layout.sample.every(isNumber);
  const isNamedWords =
    hasCommasInCells && isUsualName(layout.names[0] ?? '') && layout.names[0]?.split(' ').length === 1;
  return best && !isNamedNumbers && !isNamedWords ? best : { source, lines, layout };
}

/** Its first delimiter has a space after it, and is right under one line, or further down in a text with no figures. */
function mayBeOneColumn({ start, header, sample, figures }: Layout): boolean {
  if (start === 1 && header[0]?.isSpaced) return true;
  return start > 0 && Boolean((header[0] ?? sample[0])?.isSpaced) && !figures.some(Boolean);
}

/** Of those that make rows of the most lines, the first that has a header which fits, or else any header. */
function likeliest(readings: Reading[]): Reading | undefined {
  // A table that starts after another's first rows is the second of the text.
  const isLater = ({ layout }: Reading): boolean =>
    readings.some(
      ({ layout: { header, rowsStart, sample } }) => header.length > 0 && rowsStart + sample.length <= layout.start,
    );
  const firsts = readings.filter((reading) => !isLater(reading));
  const mostLines = Math.max(...firsts.map(wholeLines));
  const fitting = firsts.filter((reading) => wholeLines(reading) >= 0.8 * mostLines);
  const headed = fitting.filter(({ layout }) => layout.header.length > 0);
  return headed.find(({ layout }) => !layout.caution) ?? headed[0] ?? fitting[0];
}

function wholeLines({ layout: { header, sample, names } }: Reading): number {
  return header.length + sample.filter(({ row }) => row.length >= Math.max(2, names.length / 2)).length;
}

function startsAnew({ source, layout }: Reading, delimiter: string): boolean {
  return source.delimiter !== delimiter && layout.header.length > 0 && layout.names.length > 1;
}

/** The commonest number of cells among the first rows that have several. */
function usualWidth(start: string, delimiter: Delimiter): number {
  const tallies = new Map<number, number>();
  for (const { length } of new CsvRows(start, delimiter).read()?.slice(0, 2 * MAX_LINES_ABOVE) ?? []) {
    if (length > 1) tallies.set(length, (tallies.get(length) ?? 0) + 1);
  }
  return [...tallies].sort((one, other) => other[1] - one[1])[0]?.[0] ?? 0;
}

/** A column whose first distinct texts have no such cell is words, or settles its convention by itself. */
function mayReadTwoWays({ numerals, dictionary }: Cells): boolean {
  const first = Array.from(
    { length: Math.min(200, dictionary?.texts.length ?? 0) },
    (_, code) => dictionary?.texts.at(code) ?? '',
  );
  return Boolean(numerals?.ambiguous.cells) || first.some((text) => text.length < 40 && READS_TWO_WAYS.test(text));
}

function* notesIn(rest: string, delimiter: string): Work<string[]> {
  const lines = new Lines(new CsvRows(rest, delimiter as Delimiter));
  return yield* lines.textsToEnd();
}
