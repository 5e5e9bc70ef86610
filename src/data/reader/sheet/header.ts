// Judges whether a line names the columns below it. Over figures a header stands out, and over words it has to be known
// by its names.
import type { Json, JsonObject } from '../../../base/json.ts';
import { foldText } from '../../values/text.ts';
import { isComment, isPageLine, isSentence, type Line, type Lines, usualExtent } from './lines.ts';

export const MAX_HEADER_LINES = 4;
/** A list of details, such as an account's number and owner, has at most this many lines. */
export const MAX_DETAILS = 30;
const PERIOD =
  /^((19|20)\d\d(\D\d\d?){0,2}|\d\d?[/.]\d\d?[/.]\d\d+|\p{L}+\.?[- ]\d{2,4}|\d{1,3} ?[-–] ?\d{1,3}|[<>]=? ?\d+|\d+\+)\W{0,2}$/u;
const TIME = /\d\d:\d\d:\d\d/;
const ADDRESS = /^https?:\/\/\S+$|^[\w.+-]+@[\w-]+\.[\w.-]+$/;
const UNIT =
  /^([([].*[)\]]|(in )?(\p{Sc}|%|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|[kMG]?(Wh?|Hz|Pa|B|J|V)|[kmcµn]?[mglstA][²³23]?|h|hPa|mbar|min|deg\w*|ppm|pcs|°\w?|\w{1,4}\/\S{1,5}|units?|number|count|per ?cent|years|days|hours|thousands?|millions?))$/u;
/** Up to five words and no sentence, or a survey's question. */
export const SHORT_NAME: RegExp = /^(?!.*[":])(\S+( \S+){0,4})?(?<!\.)$|\?$/;

/** The last words of common names of columns, without accents, in English and the main languages of Europe. */
const USUAL_WORDS = new Set(
  `id key name names title type status description category code city country email mail url value label state region
  address phone role team company department customer product item sku user username author owner language group notes
  comment price amount cost quantity qty date number rate count tag word term text subject host hostname domain file
  supplier vendor contact manager employee location project task priority subcategory question answer source brand
  vorname nachname kunde stadt ort land firma artikel bezeichnung beschreibung abteilung typ betrag preis menge datum
  nom prenom ville pays libelle prix montant nombre apellido ciudad pais descripcion precio nome cognome citta cidade
  naam stad plaats namn navn`.split(/\s+/),
);

export function isUsualName(name: string): boolean {
  if (name.length > 60) return false;
  const words = foldText(name.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')).split(/[ _-]+/);
  const last = words.at(-1) as string;
  return USUAL_WORDS.has(last) || USUAL_WORDS.has(last.replace(/s$/, ''));
}

/** Whether a name is usual or unlike the cells below it, and none of the names is one of those cells. */
export function headsWords(names: string[], rows: string[][]): boolean {
  const columns = names.map((_, column) => rows.flatMap((row) => row[column] || []));
  const isRepeated = (name: string, column: number): boolean =>
    rows.some((row) => row[column] === name && row.join() !== names.join());
  const standsOut = (name: string, column: number): boolean => {
    const cells = columns[column] as string[];
    if (name.endsWith('?') && !cells.some((cell) => cell.endsWith('?'))) return true;
    if (isUsualName(name) && cells.filter(isUsualName).length <= cells.length / 2) return true;
    if (!/^\p{L}{2}[\p{L}_ -]*$/u.test(name) || cells.length < 3) return false;
    const isCategory = cells.length >= 3 * new Set(cells).size;
    const isOneLength =
      cells.length > 4 && cells.every(({ length }) => length === cells[0]?.length && length !== name.length);
    return isCategory || isOneLength || !cells.some((cell) => styleOf(cell) === styleOf(name));
  };
  const repeated = names.filter((name, column) => name && isRepeated(name, column)).length;
  return names.filter((name, column) => !isRepeated(name, column) && standsOut(name, column)).length > repeated;
}

function styleOf(cell: string): string {
  return [/^\p{Lu}/u, /\p{Ll}/u, /[@./]/, /\d/].map((mark) => mark.test(cell)).join();
}

export function isUnderlined(lines: Lines, at: number): boolean {
  const [line, next] = at < 0 ? [] : [lines.peek(at), lines.peek(at + 1)];
  return Boolean(line?.hasText && next?.isRule && lines.delimiter === '|');
}

/** Years, dates or counting numbers head the columns of a cross table. */
export function isSeries({ cells, kinds }: Line, under?: Line): boolean {
  const columns = [...kinds.keys()].filter((column) => kinds[column] === 'figure');
  const names = columns.map((column) => cells[column] as string);
  const stepOf = (list: (string | undefined)[]): number | undefined => {
    const [step, other] = new Set(list.slice(1).map((name, at) => Number(name) - Number(list[at])));
    return other === undefined && list.every((name) => /^\d+$/.test(name ?? '')) ? step : undefined;
  };
  const step = kinds[0] === 'figure' ? undefined : stepOf(names);
  const isClear = names.length > 3 || (names.every((name) => PERIOD.test(name)) && Math.abs(step ?? 0) === 1);
  if (step && isClear && step !== stepOf(columns.map((column) => under?.cells[column]))) return true;
  const isPeriod = (column: number): boolean =>
    PERIOD.test(cells[column] as string) && !PERIOD.test(under?.cells[column] ?? '');
  return columns.length > 0 && columns.every(isPeriod);
}

/** Whether the line could name these columns. It has no figures over figures, and is not one more of the rows. */
export function mayName(line: Line, rows: Line[], figures: boolean[]): boolean {
  const { cells, kinds } = line;
  const others = rows.filter((row) => row.cells.some((cell, column) => cell !== cells[column]));
  const isBalanced = (cell: string): boolean => cell.split(/[([{]/).length === cell.split(/[)\]}]/).length;
  if (cells.some((cell) => TIME.test(cell)) || (!cells.every(isBalanced) && (line.filled < 4 || line.isSpaced)))
    return false;
  const over = (kind: string): number => figures.filter((isFigure, at) => isFigure && kinds[at] === kind).length;
  const repeats = (cell: string, column: number): boolean =>
    cell !== '' && others.filter((row) => row.cells[column] === cell).length > Math.max(1, others.length / 3);
  const isOneMoreAddress = (cell: string, column: number): boolean =>
    ADDRESS.test(cell) && others.some((row) => ADDRESS.test(row.cells[column] ?? ''));
  if (cells.some(repeats) || cells.some(isOneMoreAddress)) return false;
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
export function isAboveHeader(line: Line, below: Line[], figures: boolean[]): boolean {
  const next = below[0] as Line;
  const width = usualExtent(below);
  const hasFigures = figures.includes(true);
  const isHeaderLike = (each: Line, at: number): boolean =>
    each.extent >= width && each.filled > 1 && (!hasFigures || mayName(each, below.slice(at + 1), figures));
  if (isHeaderLike(next, 0) && below.length > 1 && !isUnits(next, figures)) {
    const isOtherWidth = line.row.length !== next.row.length && next.row.length === below[1]?.row.length;
    if ((line.isSpaced && !next.isSpaced) || (isOtherWidth && (hasFigures || isUsualName(next.start)))) return true;
    if (isSentence(line) || isComment(line) || isPageLine(line) || line.filled === 1) return true;
    return line.extent === 2 && width > 2;
  }
  const fuller = below.slice(0, MAX_DETAILS).findIndex(({ filled }) => filled > line.filled && filled > width / 2);
  return line.extent < width && fuller > 0 && isHeaderLike(below[fuller] as Line, fuller);
}

/** It has only units, and only over the figures. */
export function isUnits({ cells, kinds, hasFigure }: Line, figures: boolean[]): boolean {
  const written = cells.filter((cell, column) => kinds[column] === 'word' && figures[column] && cell.length < 30);
  const others = cells.filter((cell, column) => kinds[column] === 'word' && !figures[column] && !UNIT.test(cell));
  return !hasFigure && others.length === 0 && written.filter((cell) => UNIT.test(cell)).length > written.length / 3;
}

/** The last line names groups of columns, and leaves gaps or repeats itself for that. */
export function hasGroups(header: Line[]): boolean {
  const { cells, extent } = header.at(-1) as Line;
  return cells.slice(1, extent).some((cell, before) => (cell === '' ? cells[before] : cell === cells[before]));
}

/** Whether the line is one more of the header, and no row that has words in place of its figures. */
export function goesOn(header: Line[], line: Line, rows: Line[], figures: boolean[]): boolean {
  const later = rows.slice(rows.indexOf(line) + 1);
  if (!figures.includes(true) || line.extent < 2) return false;
  const lacksLabel = !line.cells[0] && later.every(({ cells }) => cells[0]);
  // A survey's export names only the choices of its questions on the second line.
  if (lacksLabel && figures[0] && !line.hasFigure && later.length > 1) return true;
  if (!mayName(line, later, figures)) return false;
  const above = header.at(-1) as Line;
  const words = line.cells.filter((_, column) => figures[column] && line.kinds[column] === 'word');
  const fillsGap = line.cells.some((cell, column) => cell && column > 0 && !above.cells[column]);
  return hasGroups(header) || fillsGap || lacksLabel || new Set(words).size > 2 || words.some(isUsualName);
}

/** A group's name goes before that of each column in it, as in `2024 Q1`, unless the columns' own say enough. */
export function namesOf(header: Line[], rows: Line[]): { names: string[]; groups?: JsonObject } {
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

/** Without the rows that are too long only because their last cell has commas, before words or between thousands. */
export function withoutRunOns(rows: Line[], header: Line[]): Line[] {
  const { row: names, isSpaced } = header.at(-1) as Line;
  const hasWholeRows = rows.some(({ row }) => row.length === names.length);
  const goesOnFrom = (cell: Json): boolean =>
    /^ \D/.test(String(cell)) || (hasWholeRows && /^\d{3}(\.\d\d)?$/.test(String(cell)));
  const runsOn = ({ row }: Line): boolean => row.length > names.length && row.slice(names.length).every(goesOnFrom);
  return isSpaced ? rows : rows.filter((row) => !runsOn(row));
}
