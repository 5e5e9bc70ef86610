// Reads what an author declares about a table's columns, and checks it against the cells. Types are worked out later,
// so only a sure mistake is refused.
import { Intake, isRecord } from '../../../base/intake.ts';
import { count, oneLine } from '../../../base/text.ts';
import { TextMap } from '../../../base/text-map.ts';
import type { CellTable } from '../../../data/cells/cell-table.ts';
import { type Cells, cellAt } from '../../../data/cells/cells.ts';
import { MAX_COLUMNS } from '../../../data/cells/rows-reader.ts';
import {
  askedNames,
  COLUMN_TYPES,
  type ColumnType,
  isTemporal,
  keyIndex,
  TONES,
  type Zones,
} from '../../../data/column-info.ts';
import type { Declared } from '../../../data/connector.ts';
import { numericTerms, termsOf, totalFigure } from '../../../data/figures.ts';
import { formatKind, readFormat } from '../../../data/format.ts';
import { AGGREGATE_OPERATORS } from '../../../data/query.ts';
import { FIGURE_KEYS, readFigure } from '../../../data/read-figure.ts';
import { readDate } from '../../../data/values/dates.ts';
import { readLocale } from '../../../data/values/locale.ts';
import { readNumber } from '../../../data/values/numbers.ts';
import { readBoolean } from '../../../data/values/reading.ts';
import { isBlank, isPlaceholder } from '../../../data/values/text.ts';
import { type ColumnDeclaration, type ColumnOption, gridOf, type TablePayload } from '../types.ts';

const KEYS = ['name', 'type', 'locale', 'label', 'format', 'hidden', 'link', 'tones', 'total', 'addsUp'];
const MAX_TONES = 1_000;

export function readColumnOptions(value: unknown, intake: Intake): ColumnOption[] {
  return intake.boundedList(value, MAX_COLUMNS, 'column', (item) =>
    typeof item === 'object' ? readDeclaration(item, intake) : intake.label(item),
  );
}

function readDeclaration(item: unknown, intake: Intake): ColumnDeclaration {
  const readTones = (value: unknown): ColumnDeclaration['tones'] =>
    intake.object(value, (tones) => {
      const keys = Object.keys(tones);
      if (keys.length > MAX_TONES) intake.fail(`it has more than the limit of ${count(MAX_TONES, 'tone')}`);
      return Object.fromEntries(
        keys.map((key) => [intake.string(key), intake.required(tones, key, intake.oneOf(TONES))]),
      );
    });
  const readTotal = (value: unknown): ColumnDeclaration['total'] =>
    isRecord(value)
      ? intake.objectWith(value, FIGURE_KEYS, (fields) => readFigure(fields, intake))
      : intake.oneOf(AGGREGATE_OPERATORS)(value);
  return intake.objectWith(item, KEYS, (fields) => ({
    name: intake.required(fields, 'name', intake.label),
    ...intake.optional(fields, 'type', intake.oneOf(COLUMN_TYPES)),
    ...intake.optional(fields, 'locale', (value) => readLocale(value, intake)),
    ...intake.optional(fields, 'label', intake.label),
    ...intake.optional(fields, 'format', (value) => readFormat(value, intake)),
    ...intake.optional(fields, 'hidden', intake.boolean),
    ...intake.optional(fields, 'link', intake.boolean),
    ...intake.optional(fields, 'tones', readTones),
    ...intake.optional(fields, 'total', readTotal),
    ...intake.optional(fields, 'addsUp', intake.boolean),
  }));
}

export function nameOf(option: ColumnOption): string {
  return typeof option === 'string' ? option : option.name;
}

/** The indexes of the listed columns, and then of the others. A name that is listed again means its next column. */
export function columnOrder(headers: readonly string[], listed: readonly ColumnOption[], intake: Intake): number[] {
  const unlisted = new TextMap<number[]>();
  for (const [index, header] of headers.entries()) {
    if (!unlisted.get(header)?.push(index)) unlisted.set(header, [index]);
  }
  const first = listed.map(nameOf).map((name, place) => {
    const found = unlisted.get(name)?.shift();
    if (found !== undefined) return found;
    const cause = unlisted.has(name) ? 'is listed twice' : `is not among ${oneLine([...headers], 300)}`;
    return intake.within(['columns', place], () => intake.fail(`the column "${oneLine(name, 60)}" ${cause}`));
  });
  return [...new Set([...first, ...headers.keys()])];
}

const READERS = { number: readNumber, date: readDate, boolean: (text: string) => readBoolean(text) };

type Family = keyof typeof READERS;

/** Checks each declaration against the cells that it is about. `columns` must describe the first headers, in order. */
export function checkDeclarations(
  { headers, rows, columns = [], locale }: TablePayload<CellTable>,
  intake: Intake,
): void {
  const names = askedNames(headers);
  // With no records, the headers are only those that were listed.
  if (rows.length > 0) checkTotalNames(columns, names, intake);
  const declarations = columns.map(
    (option): ColumnDeclaration => (typeof option === 'string' ? { name: option } : option),
  );
  const need = (place: number, option: string, wanted: Family[], what: string): void => {
    const cells = rows.columns[place];
    const { type, locale: own = locale } = declarations[place] ?? {};
    if (!cells || wanted.some((family) => (type ? familyOf(type) === family : mayHold(cells, family, own)))) return;
    const example = oneLine(JSON.stringify(firstValue(cells)), 40);
    const cause = type ? `has the type ${type}` : `declares no type, and has only cells such as ${example}`;
    intake.at(option, () =>
      intake.fail(`this ${option} is for ${what}, but "${oneLine(headers[place] as string, 60)}" ${cause}`),
    );
  };
  const check = ({ format, total }: ColumnDeclaration, place: number): void => {
    if (format) {
      const kind = formatKind(format);
      need(place, 'format', kind ? [kind] : ['number', 'date'], kind ? `${kind}s` : 'numbers or dates');
    }
    const figure = totalFigure({ name: names[place] as string, total });
    for (const { column } of figure ? numericTerms(figure) : []) {
      need(column === names[place] ? place : names.indexOf(column), 'total', ['number', 'boolean'], 'numbers');
    }
  };
  for (const [place, declared] of declarations.entries())
    intake.within(['columns', place], () => check(declared, place));
}

/** Refuses a total that is of a column which is not among `names`. */
function checkTotalNames(columns: readonly ColumnOption[], names: string[], intake: Intake): void {
  for (const [place, option] of columns.entries()) {
    const total = typeof option === 'string' ? undefined : option.total;
    for (const { column } of typeof total === 'object' ? termsOf(total) : []) {
      if (column === undefined || names.includes(column)) continue;
      const cause = `the column "${oneLine(column, 60)}" is not among ${oneLine(names, 300)}`;
      intake.within(['columns', place, 'total'], () => intake.fail(cause));
    }
  }
}

function familyOf(type: ColumnType): string {
  return isTemporal({ type }) ? 'date' : type;
}

/** A column with no values may hold anything. */
function mayHold({ held, shape, dictionary }: Cells, family: Family, locale: string | undefined): boolean {
  if (held > 0 && family === (shape ? 'date' : 'number')) return true;
  let isEmpty = held === 0;
  for (let code = 1; dictionary && code < dictionary.texts.length; code++) {
    const text = dictionary.texts.at(code);
    if (READERS[family](text, locale)) return true;
    isEmpty &&= isBlank(text) || isPlaceholder(text);
  }
  return isEmpty;
}

function firstValue(cells: Cells): unknown {
  for (let row = 0; row < cells.length; row++) if (!isMissing(cells, row)) return cellAt(cells, row);
  return null;
}

function isMissing({ numbers, dictionary }: Cells, row: number): boolean {
  const code = dictionary?.codes[row];
  return code ? isBlank(dictionary.texts.at(code)) : Number.isNaN(numbers?.[row] ?? NaN);
}

export function refuseUnknownKey(name: string, headers: string[], intake: Intake): never {
  return intake.fail(`the key "${oneLine(name, 60)}" is not among ${oneLine(askedNames(headers), 300)}`);
}

/** A key must tell every row from every other. */
export function checkKey(cells: Cells, name: string, intake: Intake): void {
  const refuse = (cause: string): never => intake.fail(`the key "${oneLine(name, 60)}" ${cause}`);
  const { length, numbers, dictionary } = cells;
  const seen = new Uint8Array(dictionary?.texts.length ?? 0);
  let repeated = -1;
  for (let row = 0; row < length && repeated < 0; row++) {
    if (isMissing(cells, row)) refuse(`is empty in row ${row + 1}`);
    const code = dictionary?.codes[row];
    if (code && (seen[code] as number)++ > 0) repeated = row;
  }
  if (repeated < 0 && numbers) {
    const twice = numbers.toSorted().find((number, index, sorted) => number === sorted[index + 1]);
    if (twice !== undefined) repeated = numbers.indexOf(twice, numbers.indexOf(twice) + 1);
  }
  if (repeated >= 0) refuse(`repeats ${oneLine(JSON.stringify(cellAt(cells, repeated)), 60)} in row ${repeated + 1}`);
}

/** The options of a table whose columns only its database knows. */
export function declaredBy({ columns = [], key, facts }: TablePayload, zones: Zones): Declared {
  const { types, locales, displays, notes } = gridOf({ headers: [], rows: [], columns, facts });
  const arrange = (given: string[]): number[] => {
    const intake = new Intake('table');
    if (locales?.some(Boolean))
      intake.at('columns', () => intake.fail('a database reads its own cells, so a column takes no locale'));
    const order = columnOrder(given, columns, intake);
    const headers = order.map((index) => given[index] as string);
    if (key !== undefined && keyIndex(headers, key) < 0) intake.at('key', () => refuseUnknownKey(key, headers, intake));
    checkTotalNames(columns, askedNames(headers), intake);
    return order;
  };
  return { types, displays, key, cautions: notes, zones, arrange };
}
