// Finds where a table starts among some lines, and which of them name its columns. It also tells a table from prose,
// code and logs that happen to have commas.
import type { JsonObject } from '../../../base/json.ts';
import { readDate } from '../../values/dates.ts';
import { readNumber } from '../../values/numbers.ts';
import {
  goesOn,
  hasGroups,
  headsWords,
  isAboveHeader,
  isUnderlined,
  isUnits,
  isUsualName,
  MAX_DETAILS,
  MAX_HEADER_LINES,
  mayName,
  namesOf,
  SHORT_NAME,
  withoutRunOns,
} from './header.ts';
import {
  figureColumns,
  hasEvenRows,
  isComment,
  type Line,
  type Lines,
  rowsFrom,
  SAMPLE,
  shareOf,
  usualExtent,
} from './lines.ts';

/** Titles and export details may take this many lines above a table. */
export const MAX_LINES_ABOVE = 100;
const CODE = / = |=>|[;{]$|^[`'<[{]|^\/[/*]|^#!|^(import|from|export) \S+ /;
const LEVEL = /^(DEBUG|INFO|WARN(ING)?|ERROR)$/;

export interface Layout {
  /** The places of the table's first line and of its first row, counted from where the search began. */
  start: number;
  rowsStart: number;
  /** The lines that name the columns, which may be none. */
  header: Line[];
  /** By column, and empty for one that has no name. */
  names: string[];
  /** By column, whether most of its cells are figures. */
  figures: boolean[];
  /** Its first rows. */
  sample: Line[];
  /** What the header says besides the names. */
  facts?: JsonObject;
  caution?: string;
}

/** The first table that starts in the lines ahead. With `isData`, they are known to be no prose or code. */
export function layoutOf(lines: Lines, isData: boolean): Layout | undefined {
  // The first rows that have no header or may only be details, which hold unless a better table follows.
  let doubtful: Layout | undefined;
  for (let at = 0; at <= MAX_LINES_ABOVE; at++) {
    const line = lines.peek(at);
    if (!line) break;
    if (!isData && at < 3 && !isComment(line) && line.cells.some((cell) => /^#!|^(import|from) \S+ /.test(cell))) break;
    if (line.extent < 2 || line.isRule) continue;
    if (isData && !doubtful && isHeaderAlone(lines, at)) {
      return {
        start: at,
        rowsStart: at + 1,
        header: [line],
        names: line.cells.slice(0, line.extent),
        figures: [],
        sample: [],
      };
    }
    const headed = headedAt(lines, at, isData);
    // Rows that come before a header are a table of their own, unless they are a few details above a wider one.
    if (headed && doubtful && headed.names.length <= doubtful.names.length && doubtful.sample.length > 3) break;
    const found = headed ?? unheadedAt(lines, at, isData);
    if (!found) continue;
    if (headed && !mayBeDetails(headed)) return headed;
    doubtful ??= found;
    if (found.sample.length > MAX_DETAILS) return found.names.length > doubtful.names.length ? found : doubtful;
    const last = found.sample.at(-1);
    while (lines.peek(at) !== last) at++;
  }
  return doubtful;
}

/** The table whose header starts at this line, if there is one. */
export function headedAt(lines: Lines, start: number, isData: boolean): Layout | undefined {
  const first = lines.peek(start) as Line;
  const below = rowsFrom(lines, start + 1);
  if (below.length === 0 || (!isData && first.cells.some((cell) => CODE.test(cell)) && !isUnderlined(lines, start))) {
    return undefined;
  }
  const figures = figureColumns(below, Math.max(first.extent, usualExtent(below)));
  if (!isUnderlined(lines, start) && (isAboveHeader(first, below, figures) || !mayName(first, below, figures))) {
    return undefined;
  }
  // Of two lines of names with a break between them, the nearer heads the rows.
  const [firstRow, ...later] = below as [Line, ...Line[]];
  const isApart = lines.peek(start + 1)?.filled === 0 && firstRow.filled >= first.filled;
  if (isApart && figures.includes(true) && !firstRow.hasFigure && mayName(firstRow, later, figures)) return undefined;

  const header = [first];
  let [rowsStart, units] = [start + 1, undefined as Line | undefined];
  for (let next = lines.peek(rowsStart); next && next !== below.at(-1); next = lines.peek(++rowsStart)) {
    // Markdown's rule may have a single dash, which elsewhere stands for no value.
    const isShortRule =
      lines.delimiter === '|' && rowsStart === start + 1 && next.cells.every((cell) => /^-+$/.test(cell));
    if (next.isRule || isShortRule) continue;
    if (!units && isUnits(next, figures) && !hasGroups(header)) units = next;
    else if (
      header.length < MAX_HEADER_LINES &&
      !isUnderlined(lines, rowsStart - 2) &&
      goesOn(header, next, below, figures)
    ) {
      header.push(next);
    } else break;
  }
  const details = detailsAt(lines, rowsStart, figures);
  rowsStart += details.length;
  const sample = rowsStart === start + 1 ? below : rowsFrom(lines, rowsStart);
  const { names, groups } = namesOf(header, sample);
  const layout: Layout = { start, rowsStart, header, names, figures: figureColumns(sample, names.length), sample };
  if (details.length > 0) layout.facts = { notes: details.map(({ text }) => text) };
  if (groups) layout.facts = { ...layout.facts, 'column groups': groups };
  if (units) {
    const named = units.cells.flatMap((unit, column) => (unit ? [[nameAt(names, column), unit]] : []));
    layout.facts = { ...layout.facts, units: Object.fromEntries(named) };
  }
  if (usualExtent(withoutRunOns(sample, header)) > Math.max(...header.map(({ row }) => row.length))) {
    if (layout.figures.filter(Boolean).length < (hasEvenRows(sample, 0.95) ? 1 : 2)) return undefined;
    layout.caution = 'The header has fewer names than the rows have cells, so a name may stand over the wrong column.';
  }
  return isTable(layout, isData, isUnderlined(lines, rowsStart - 2)) ? layout : undefined;
}

/** A series may have labels such as `Unit:` and `Currency:` over its dates, each with a value for every column. */
function detailsAt(lines: Lines, from: number, figures: boolean[]): Line[] {
  const details: Line[] = [];
  if (!figures[0]) return details;
  for (let line = lines.peek(from); line?.kinds[0] === 'word'; line = lines.peek(from + details.length)) {
    if (details.push(line) > MAX_DETAILS) return [];
  }
  const areLabels = details.length > 1 && new Set(details.map(({ start }) => start)).size === details.length;
  if (!areLabels && !details[0]?.start.endsWith(':')) return [];
  const rows = rowsFrom(lines, from + details.length);
  const areDates =
    rows.length > details.length &&
    rows.every(({ cells }) => readDate(cells[0] ?? '') || /^(19|20)\d\d$/.test(cells[0] ?? ''));
  return areDates && details.some(({ kinds }) => kinds[1] !== 'figure') ? details : [];
}

/** An export with no rows has only its names. */
function isHeaderAlone(lines: Lines, at: number): boolean {
  const { hasFigure, cells } = lines.peek(at) as Line;
  return (
    !hasFigure &&
    cells.some(isUsualName) &&
    [1, 2, 3].every((ahead) => !lines.peek(at + ahead)?.filled) &&
    !lines.peek(at + 4)
  );
}

/** The cells that a row has by right, counting the empty ones at the end of the header. */
export function fullLength({ names, header, sample }: Layout): number {
  return Math.max(names.length, (header.at(-1) ?? sample[0])?.row.length ?? 0);
}

export function nameAt(names: string[], column: number): string {
  return names[column] || `column ${column + 1}`;
}

function isTable({ header, names, figures, sample }: Layout, isData: boolean, hasRule: boolean): boolean {
  const used = names.filter((name, column) => name || shareOf(sample, ({ cells }) => cells[column]) > 0.5);
  const named = names.filter(Boolean).length;
  // An index column may have no name.
  if (sample.length === 0 || used.length < 2 || named + Number(!names[0]) <= used.length / 2) return false;
  if (hasRule) return true;
  // Some programs leave out the empty cells at the end of a row.
  const isEven = shareOf(sample, ({ row }) => row.length >= Math.max(2, named / 2)) >= 0.75;
  const first = header[0] as Line;
  if (!isData && first.isSpaced && !(hasEvenRows(sample, 0.75) && names.every((name) => SHORT_NAME.test(name))))
    return false;
  if (figures.includes(true)) return isEven || isData;
  const cells = sample.map((line) => line.cells);
  if (isData)
    return (
      headsWords(names, cells) ||
      (sample.length < 3 && !cells.some((row) => row.some((cell, column) => cell === names[column])))
    );
  const isStrict = shareOf(sample, ({ row }) => row.length === first.row.length) >= (sample.length > 3 ? 0.75 : 1);
  const areShort = names.filter((name) => SHORT_NAME.test(name)).length >= 0.75 * names.length;
  return isStrict && areShort && sample.length > (first.isSpaced ? 2 : 0) && headsWords(names, cells);
}

/** Labels with their values, such as `Account:` and `Period:`, which are no table if a wider one follows. */
function mayBeDetails({ names, sample }: Layout): boolean {
  if (sample.length > MAX_DETAILS) return false;
  const hasLabels = sample.some(({ start }) => start.endsWith(':'));
  const isOneSort =
    shareOf(sample, ({ cells, kinds }) => kinds[1] === 'placeholder' || readNumber(cells[1] ?? '')) >= 0.8;
  return hasLabels || (names.length === 2 && (sample.length < 2 || !isOneSort) && !names.every(isUsualName));
}

/** Rows with no header have to be very even, since nothing else tells them from a log or from code. */
function unheadedAt(lines: Lines, start: number, isData: boolean): Layout | undefined {
  const first = lines.peek(start) as Line;
  const sample = rowsFrom(lines, start);
  if (sample[0] !== first) return undefined;
  const width = Math.max(first.extent, ...sample.map(({ extent }) => (extent <= first.row.length ? extent : 0)));
  const figures = figureColumns(sample, width);
  const hasFigures = figures.includes(true);
  const over = (kind: string): number => first.kinds.filter((each, column) => figures[column] && each === kind).length;
  // Rows with several figures in their places may differ in length.
  const fits =
    shareOf(sample, ({ row }) => row.length === first.row.length) >= (isData ? 0.5 : 0.9) ||
    (over('figure') > 1 &&
      shareOf(sample, ({ kinds }) => kinds[figures.indexOf(true)] === 'figure') > 0.9 &&
      usualExtent(sample) > 3);
  const isAlike = over('word') <= over('figure');
  if (sample.length > 2 && hasFigures && isAboveHeader(first, sample.slice(1), figures)) return undefined;
  if (hasHeaderBelow(sample, figures)) return undefined;
  if (!fits || !isAlike || first.filled < usualExtent(sample) / 2) return undefined;
  if (!isData) {
    const isCode = ({ cells }: Line): boolean =>
      cells.some((cell) => CODE.test(cell) || LEVEL.test(cell) || cell.split('(').length !== cell.split(')').length);
    const isSpaced = shareOf(sample, (line) => line.isSpaced) > 0.5;
    const least = hasFigures ? (isSpaced ? 3 : 2) : 4;
    if (sample.length < least || shareOf(sample, isCode) > 0.2 || (isSpaced && !hasFigures)) return undefined;
    if (shareOf(sample, ({ filled }) => filled > 1) < (hasFigures ? 0.6 : 0.9)) return undefined;
  }
  const names = figures.map(() => '');
  const recurs = first.cells.some(
    (cell, column) => cell && sample.some((row) => row !== first && row.cells[column] === cell),
  );
  const doubt = !hasFigures && !recurs && { caution: 'No line is clearly a header, so the first is counted as a row.' };
  return { start, rowsStart: start, header: [], names, figures, sample, ...doubt };
}

/** The first lines are only details, such as an opening balance, if a fuller line of names follows them. */
function hasHeaderBelow(sample: Line[], figures: boolean[]): boolean {
  const at = sample.slice(0, MAX_DETAILS).findIndex(({ filled }) => filled > (sample[0] as Line).filled);
  const line = sample[at];
  return (
    line !== undefined &&
    figures.includes(true) &&
    !line.hasFigure &&
    line.cells.some(isUsualName) &&
    mayName(line, sample.slice(at + 1), figures)
  );
}

/** A table of one column has no delimiters to go by, so it needs figures, or a name over short cells. */
export function columnLayoutOf(lines: Lines, isData: boolean): Layout | undefined {
  let start = 0;
  while (start < MAX_LINES_ABOVE && lines.peek(start) && isComment(lines.peek(start) as Line)) start++;
  const ahead = Array.from({ length: SAMPLE }, (_, at) => lines.peek(start + at));
  const [first, ...sample] = ahead.filter((line): line is Line => line !== undefined && line.filled > 0);
  if (!first || sample.length < (isData ? 1 : 2) || [first, ...sample].some(({ extent }) => extent > 1))
    return undefined;
  start += ahead.indexOf(first);
  const hasFigures =
    shareOf(sample, ({ kinds }) => kinds[0] !== 'word') >= 0.75 && sample.some((line) => line.hasFigure);
  const column = { start, figures: [hasFigures], sample };
  const isNamed = first.kinds[0] === 'word' && SHORT_NAME.test(first.start) && !CODE.test(first.start);
  const headed = { ...column, rowsStart: start + 1, header: [first], names: [first.start] };
  if (hasFigures && first.kinds[0] !== 'word') return { ...column, rowsStart: start, header: [], names: [''] };
  if (hasFigures) return isNamed || isData ? headed : undefined;
  if (isData) return isNamed ? headed : undefined;
  const isCell = ({ start: cell, row }: Line): boolean =>
    cell.length <= 80 && cell.split(' ').length <= 6 && !CODE.test(cell) && !/^[\s#*-]|:\s*$/.test(String(row[0]));
  return isNamed && isUsualName(first.start) && first.start.split(' ').length < 3 && sample.every(isCell)
    ? headed
    : undefined;
}
