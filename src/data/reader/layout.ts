// Finds where a table starts among some lines, and which of them name its columns. It also tells a table from prose,
// code and logs that happen to have commas.
import type { JsonObject } from '../../base/json.ts';
import { readNumber } from '../values/numbers.ts';
import { headsWords, isUsualName, SHORT_NAME } from './column-names.ts';
import type { Line, Lines } from './lines.ts';

/** Titles and export details may take this many lines above a table. */
export const MAX_LINES_ABOVE = 100;
const MAX_HEADER_LINES = 4;
const SAMPLE = 200;
/** A list of details, such as an account's number and owner, has at most this many lines. */
const MAX_DETAILS = 30;
const PERIOD = /^((19|20)\d\d(\D\d\d?){0,2}|\d\d?[/.]\d\d?[/.]\d\d+|\p{L}+\.?[- ]\d{2,4})\W{0,2}$/u;
const CODE = / = |=>|[;{]$|^[`'<[{]|^\/[/*]|^#!|^(import|from|export) \S+ /;
const LEVEL = /^(DEBUG|INFO|WARN(ING)?|ERROR)$/;
const TIME = /\d\d:\d\d:\d\d/;
const UNIT =
  /^([([].*[)\]]|(in )?(\p{Sc}|%|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|[kMG]?(Wh?|Hz|Pa|B|J|V)|[kmcµn]?[mglstA][²³23]?|h|hPa|mbar|min|deg\w*|ppm|pcs|°\w?|\w{1,4}\/\S{1,5}|units?|number|count|per ?cent|years|days|hours|thousands?|millions?))$/u;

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
  let unheaded: Layout | undefined;
  for (let at = 0; at <= MAX_LINES_ABOVE; at++) {
    const line = lines.peek(at);
    if (!line) break;
    if (!isData && at < 3 && !isComment(line) && line.cells.some((cell) => /^#!|^(import|from) \S+ /.test(cell))) break;
    if (line.extent < 2 || line.isRule) continue;
    if (isData && !unheaded && isHeaderAlone(lines, at)) {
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
    if (headed && unheaded && headed.names.length <= unheaded.names.length && unheaded.sample.length > 3) break;
    const found = headed ?? unheadedAt(lines, at, isData);
    if (!found) continue;
    if (headed && !mayBeDetails(headed)) return headed;
    unheaded ??= found;
    if (found.sample.length > MAX_DETAILS) return found.names.length > unheaded.names.length ? found : unheaded;
    const last = found.sample.at(-1);
    while (lines.peek(at) !== last) at++;
  }
  return unheaded;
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

  const header = [first];
  let [rowsStart, units] = [start + 1, undefined as Line | undefined];
  for (let next = lines.peek(rowsStart); next && next !== below.at(-1); next = lines.peek(++rowsStart)) {
    if (next.isRule || (rowsStart === start + 1 && next.filled > 1 && next.cells.every((cell) => /^-*$/.test(cell))))
      continue;
    if (!units && isUnits(next, figures) && !hasGroups(header)) units = next;
    else if (
      header.length < MAX_HEADER_LINES &&
      !isUnderlined(lines, rowsStart - 2) &&
      goesOn(header, next, below, figures)
    ) {
      header.push(next);
    } else break;
  }
  const sample = rowsStart === start + 1 ? below : rowsFrom(lines, rowsStart);
  const { names, groups } = namesOf(header, sample);
  const layout: Layout = { start, rowsStart, header, names, figures: figureColumns(sample, names.length), sample };
  if (groups) layout.facts = { 'column groups': groups };
  if (units) {
    const named = units.cells.flatMap((unit, column) => (unit ? [[nameAt(names, column), unit]] : []));
    layout.facts = { ...layout.facts, units: Object.fromEntries(named) };
  }
  if (usualExtent(withoutRunOns(sample, header)) > Math.max(...header.map(({ row }) => row.length))) {
    if (layout.figures.filter(Boolean).length < (hasEvenRows(sample, 0.95) ? 1 : 2)) return undefined;
    layout.caution = 'The header has fewer names than the rows have cells, so a name may stand over the wrong column.';
  }
  return isTable(layout, isData || isUnderlined(lines, rowsStart - 2)) ? layout : undefined;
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

export function nameAt(names: string[], column: number): string {
  return names[column] || `column ${column + 1}`;
}

/** A line that a program adds to its rows. */
export function isComment({ start, filled, cells }: Line): boolean {
  return (
    (filled === 1 && /^(#(?!\d|N\/A)|\(?\d+ rows?\b.{0,30}$)/.test(start)) ||
    (/^# /.test(start) && !cells.some((cell) => /^[-\d.]+$/.test(cell)))
  );
}

/** Words that were split at their commas, as in `Showing 600 of 9,000 rows`. */
export function isSentence(line: Line): boolean {
  const start = line.start.slice(0, 200);
  const isWorded = /^(\.\.\.|…)/.test(start) || (/ .* /.test(start) && /\p{L}.* \d|\d \p{L}|: /u.test(start));
  return isWorded && !line.hasFigure && (line.filled === 1 || line.isSpaced || line.filled === 2);
}

/** The first rows from this place on, up to a gap after which the lines are of another sort. */
function rowsFrom(lines: Lines, from: number): Line[] {
  const rows: Line[] = [];
  let [isAfterGap, alone] = [false, [] as Line[]];
  for (let at = from; rows.length < SAMPLE && at < from + 3 * SAMPLE; at++) {
    const line = lines.peek(at);
    if (!line) break;
    if (line.isRule || isComment(line)) continue;
    const last = rows.at(-1);
    if (line.extent < 2 && !(line.row.length > 1 && line.hasFigure)) {
      isAfterGap = true;
      if (line.filled > 0 && line.row.length === 1) alone.push(line);
      continue;
    }
    if (last) {
      const [isOtherWidth, isOtherSort] = [line.row.length !== last.row.length, line.hasFigure !== last.hasFigure];
      const isWider = line.extent > 2 && rows.every(({ extent }) => extent <= 2);
      if (isAfterGap && (isOtherWidth || isOtherSort || isWider)) break;
      if (!line.hasFigure && (isWider || (isOtherWidth && isOtherSort)) && last.hasFigure) break;
    }
    rows.push(...alone, line);
    [isAfterGap, alone] = [false, []];
  }
  return rows;
}

function shareOf(rows: Line[], holds: (row: Line) => unknown): number {
  return rows.filter(holds).length / rows.length;
}

/** How far at least half of the rows reach. */
function usualExtent(rows: Line[]): number {
  return rows.map(({ extent }) => extent).sort((one, other) => one - other)[rows.length >> 1] ?? 0;
}

/** Without the rows that are too long only because their last cell has commas, each with a space after it. */
function withoutRunOns(rows: Line[], header: Line[]): Line[] {
  const { row: names, isSpaced } = header.at(-1) as Line;
  const runsOn = ({ row }: Line): boolean =>
    row.length > names.length && row.slice(names.length).every((cell) => /^ \D/.test(String(cell)));
  return isSpaced ? rows : rows.filter((row) => !runsOn(row));
}

function hasEvenRows(rows: Line[], share: number): boolean {
  const lengths = rows.map(({ row }) => row.length).sort((one, other) => one - other);
  return shareOf(rows, ({ row }) => row.length === lengths[rows.length >> 1]) >= share;
}

function figureColumns(rows: Line[], width: number): boolean[] {
  return Array.from({ length: width }, (_, column) => {
    const having = (kind: string): number => shareOf(rows, ({ kinds }) => kinds[column] === kind);
    return having('figure') > 0 && having('figure') >= having('word');
  });
}

function isUnderlined(lines: Lines, at: number): boolean {
  const [line, next] = at < 0 ? [] : [lines.peek(at), lines.peek(at + 1)];
  return Boolean(line && !line.isRule && line.filled > 0 && next?.isRule && lines.delimiter === '|');
}

/** Years, dates or counting numbers head the columns of a cross table. */
export function isSeries({ cells, kinds }: Line, under?: Line): boolean {
  const columns = [...kinds.keys()].filter((column) => kinds[column] === 'figure');
  const names = columns.map((column) => cells[column] as string);
  const steps = new Set(names.slice(1).map((name, at) => Number(name) - Number(names[at])));
  const counts = (list: string[]): boolean => list.length > 2 && list.every((name) => /^\d+$/.test(name));
  if (counts(names) && steps.size === 1 && !steps.has(0) && kinds[0] !== 'figure' && names.length > 3) return true;
  const isPeriod = (column: number): boolean =>
    PERIOD.test(cells[column] as string) && !PERIOD.test(under?.cells[column] ?? '');
  return columns.length > 0 && columns.every(isPeriod);
}

/** Whether the line could name these columns. It has no figures over figures, and is not one more of the rows. */
function mayName(line: Line, rows: Line[], figures: boolean[]): boolean {
  const { cells, kinds } = line;
  const others = rows.filter((row) => row.cells.join() !== cells.join());
  const isBalanced = (cell: string): boolean => cell.split(/[([{]/).length === cell.split(/[)\]}]/).length;
  if (cells.some((cell) => TIME.test(cell)) || (!cells.every(isBalanced) && (line.filled < 4 || line.isSpaced)))
    return false;
  const over = (kind: string): number => figures.filter((isFigure, at) => isFigure && kinds[at] === kind).length;
  const repeats = (cell: string, column: number): boolean =>
    cell !== '' && others.filter((row) => row.cells[column] === cell).length > Math.max(1, others.length / 3);
  if (cells.some(repeats)) return false;
  if (
    isSeries(
      line,
      rows.find((row) => row.hasFigure),
    )
  )
    return true;
  // An index column has no name, and may be the only one with figures.
  return figures.includes(true, kinds[0] === 'empty' && line.filled === figures.length - 1 ? 1 : 0)
    ? over('word') > 2 * over('figure') && over('word') >= over('placeholder')
    : !line.hasFigure;
}

/** A title or a detail that has commas, with a better header below it. */
function isAboveHeader(line: Line, below: Line[], figures: boolean[]): boolean {
  const next = below[0] as Line;
  const width = usualExtent(below);
  const hasFigures = figures.includes(true);
  const isHeaderLike = (each: Line, at: number): boolean =>
    each.extent >= width && each.filled > 1 && (!hasFigures || mayName(each, below.slice(at + 1), figures));
  if (isHeaderLike(next, 0) && below.length > 1 && !isUnits(next, figures)) {
    const isOtherWidth = line.row.length !== next.row.length && next.row.length === below[1]?.row.length;
    if ((line.isSpaced && !next.isSpaced) || (isOtherWidth && (hasFigures || isUsualName(next.start)))) return true;
    if (isSentence(line) || isComment(line) || line.filled === 1) return true;
    return line.extent === 2 && width > 2;
  }
  const fuller = below.slice(0, MAX_DETAILS).findIndex(({ filled }) => filled > line.filled && filled > width / 2);
  return line.extent < width && fuller > 0 && isHeaderLike(below[fuller] as Line, fuller);
}

/** It has only units, and only over the figures. */
function isUnits({ cells, kinds, hasFigure }: Line, figures: boolean[]): boolean {
  const written = cells.filter((cell, column) => kinds[column] === 'word' && figures[column] && cell.length < 30);
  const others = cells.filter((cell, column) => kinds[column] === 'word' && !figures[column] && !UNIT.test(cell));
  return !hasFigure && others.length === 0 && written.filter((cell) => UNIT.test(cell)).length > written.length / 3;
}

/** The last line names groups of columns, and leaves gaps or repeats itself for that. */
function hasGroups(header: Line[]): boolean {
  const { cells, extent } = header.at(-1) as Line;
  return cells.slice(1, extent).some((cell, before) => (cell === '' ? cells[before] : cell === cells[before]));
}

/** Whether the line is one more of the header, and no row that has words in place of its figures. */
function goesOn(header: Line[], line: Line, rows: Line[], figures: boolean[]): boolean {
  const later = rows.slice(rows.indexOf(line) + 1);
  if (!figures.includes(true) || line.extent < 2 || !mayName(line, later, figures)) return false;
  const above = header.at(-1) as Line;
  const words = line.cells.filter((_, column) => figures[column] && line.kinds[column] === 'word');
  const fillsGap = line.cells.some((cell, column) => cell && column > 0 && !above.cells[column]);
  const lacksLabel = !line.cells[0] && later.every(({ cells }) => cells[0]);
  return hasGroups(header) || fillsGap || lacksLabel || new Set(words).size > 2 || words.some(isUsualName);
}

/** A group's name goes before that of each column in it, as in `2024 Q1`, unless the columns' own say enough. */
function namesOf(header: Line[], rows: Line[]): { names: string[]; groups?: JsonObject } {
  const length = Math.max(...header.map(({ row }) => row.length));
  const reach = rows.map(({ extent }) => (extent <= length ? extent : 0));
  const width = Math.max(...header.map(({ extent }) => extent), ...reach, usualExtent(withoutRunOns(rows, header)));
  const isNamedBelow = (level: number, column: number): boolean =>
    header.slice(level + 1).some(({ cells }) => cells[column]);
  const levels = header.map(({ cells }, level) => {
    let group = '';
    return Array.from({ length: width }, (_, column) => {
      const own = (cells[column] ?? '').replace(/\s+/g, (space) => (/[\r\n]/.test(space) ? ' ' : space));
      if (!own) return isNamedBelow(level, column) ? group : '';
      group = isNamedBelow(level, column) && (column > 0 || rows.every(({ kinds }) => kinds[0] !== 'word')) ? own : '';
      return own;
    });
  });
  const joined = (some: string[][], column: number): string =>
    [...new Set(some.map((level) => level[column]).filter(Boolean))].join(' ');
  const own = levels.at(-1) as string[];
  const isGrouped = header.slice(0, -1).some((line) => hasGroups([line]));
  if (!isGrouped || own.includes('') || new Set(own).size < width || own.filter(isUsualName).length <= width / 2) {
    return { names: own.map((_, column) => joined(levels, column)) };
  }
  const groups = new Map<string, string[]>();
  for (const [column, name] of own.entries()) {
    const group = joined(levels.slice(0, -1), column);
    if (group && group !== name) groups.set(group, [...(groups.get(group) ?? []), name]);
  }
  return { names: own, groups: Object.fromEntries(groups) };
}

function isTable({ header, names, figures, sample }: Layout, isData: boolean): boolean {
  const used = names.filter((name, column) => name || shareOf(sample, ({ cells }) => cells[column]) > 0.5);
  const named = names.filter(Boolean).length;
  // An index column may have no name.
  if (sample.length === 0 || used.length < 2 || named + Number(!names[0]) <= used.length / 2) return false;
  // Some programs leave out the empty cells at the end of a row.
  const isEven = shareOf(sample, ({ row }) => row.length >= Math.max(2, named / 2)) >= 0.75;
  const first = header[0] as Line;
  if (!isData && first.isSpaced && !names.every((name) => SHORT_NAME.test(name))) return false;
  if (figures.includes(true)) return isEven || isData;
  const cells = sample.map((line) => line.cells);
  if (isData) return headsWords(names, cells) || sample.length < 3;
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
  if (!fits || !isAlike || first.filled < usualExtent(sample) / 2) return undefined;
  if (!isData) {
    const isCode = ({ cells }: Line): boolean =>
      cells.some((cell) => CODE.test(cell) || LEVEL.test(cell) || cell.split('(').length !== cell.split(')').length);
    const isSpaced = shareOf(sample, (line) => line.isSpaced) > 0.5;
    const least = hasFigures ? (isSpaced ? 3 : 2) : 4;
    if (sample.length < least || shareOf(sample, isCode) > 0.2 || (isSpaced && !hasFigures)) return undefined;
    if (shareOf(sample, ({ filled }) => filled > 1) < 0.9) return undefined;
  }
  const names = figures.map(() => '');
  const recurs = first.cells.some(
    (cell, column) => cell && sample.some((row) => row !== first && row.cells[column] === cell),
  );
  const doubt = !hasFigures && !recurs && { caution: 'No line is clearly a header, so the first is counted as a row.' };
  return { start, rowsStart: start, header: [], names, figures, sample, ...doubt };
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
