// Makes the table that SQL sees of one or more typed tables. It stacks them by the names of their columns, and gives each
// column a type of DuckDB's in which its cells mean what they mean in the view.
import type { Json } from '../base/json.ts';
import { noiseAround } from '../base/noise.ts';
import { distinct } from '../base/text-map.ts';
import { forEachIndex, inBatches, type Work } from '../base/work.ts';
import { CellTable } from '../data/cells/cell-table.ts';
import { CellsBuilder } from '../data/cells/cells.ts';
import { type ColumnInfo, localeOf, nameWithPlace, type Zones } from '../data/column-info.ts';
import { differingUnits } from '../data/format.ts';
import { MemorySource } from '../data/memory/memory-source.ts';
import { type Column, shownAt } from '../data/typing/column.ts';
import { plainCell } from '../data/values/operands.ts';
import { isPlaceholder } from '../data/values/text.ts';
import { SPARE_DECIMALS } from './decimals.ts';
import { nameKey } from './names.ts';

/** Numbers with more decimals than money has are measurements, and so DOUBLE. */
const MOST_DECIMALS = 4;
/** DuckDB is quickest with up to 18 digits. So few also leave a double's noise far below the last of them. */
const SHORT_DIGITS = 18 - SPARE_DECIMALS;
/** From here on, a double is written with an exponent. */
const LONGEST = 1e21;
const FEW_PLACEHOLDERS = 8;
const CELL_BYTES = 16;

/** The rows that one of the stacked tables gives to a column: those of this typed column, from this row on. */
export interface Stretch {
  /** Absent if that table has no such column, or nothing in it. */
  column: Column | undefined;
  from: number;
}

export interface StackedColumn {
  name: string;
  /** As `DESCRIBE` gives it. A column with no cells has the type of NULL, which fits any use. */
  type: string;
  /** The type that DuckDB keeps it in. */
  storedAs: string;
  /** It has numbers that a double may not hold, so their digits are sent. */
  hasLongNumbers: boolean;
  /** One for each of the stacked tables. */
  stretches: Stretch[];
  /** As the first table that has it describes it, but for what stacking has changed. */
  info: ColumnInfo;
  /** How many of the stacked tables lack it. */
  missingIn: number;
}

export interface StackedTable {
  name: string;
  /** The same for the same rows, under any name. */
  key: string;
  columns: StackedColumn[];
  /** The number of rows in each of the stacked tables. */
  lengths: number[];
  /** About what it takes in DuckDB. */
  bytes: number;
  /** Some of its rows were copied for one question, and will not be asked for again. */
  isCopy: boolean;
}

const sourceIds = new WeakMap<MemorySource, number>();
let nextSourceId = 0;

export function* stackedTableOf(
  name: string,
  sources: MemorySource[],
  zones: Zones,
  isCopy: boolean,
): Work<StackedTable> {
  const lengths = sources.map(({ length }) => length);
  const byName = new Map<string, { name: string; parts: (Column | undefined)[] }>();
  for (const [index, source] of sources.entries()) {
    if (!sourceIds.has(source)) sourceIds.set(source, nextSourceId++);
    const names = sqlNames(source.columns);
    yield* forEachIndex(names.length, (at) => {
      const name = names[at] as string;
      const stack = byName.get(nameKey(name)) ?? { name, parts: sources.map(() => undefined) };
      stack.parts[index] = source.typedColumns[at];
      byName.set(nameKey(name), stack);
    });
  }
  if (byName.size === 0) throw new RangeError(`The table ${name} has no rows and no columns, so SQL cannot read it.`);
  const columns: StackedColumn[] = [];
  for (const each of byName.values()) {
    columns.push(yield* stackedColumn(each.name, each.parts, lengths, zones));
    yield;
  }
  const bytes = sources.reduce((sum, source) => sum + bytesOf(source), 0);
  return { name, key: sources.map((source) => sourceIds.get(source)).join(), columns, lengths, bytes, isCopy };
}

/** The columns' own names, but DuckDB takes no empty one, and no two that differ only in case. */
export function sqlNames(columns: readonly ColumnInfo[]): string[] {
  const taken = new Set<string>();
  return columns.map((column, index) => {
    let name = column.name.replace(/[\0\p{Cs}]/gu, '\ufffd');
    while (name === '' || taken.has(nameKey(name))) name = nameWithPlace(name, index);
    taken.add(nameKey(name));
    return name;
  });
}

/** For numbers, this is the type that any of them fits in. */
export function sqlTypeOf({ type, zone, blank }: ColumnInfo): string {
  if (blank) return 'NULL';
  if (type === 'datetime') return zone ? 'TIMESTAMPTZ' : 'TIMESTAMP';
  return { number: 'DOUBLE', text: 'VARCHAR', date: 'DATE', boolean: 'BOOLEAN' }[type];
}

function bytesOf({ typedColumns, length }: MemorySource): number {
  return typedColumns.reduce((sum, column) => sum + length * cellBytes(column), 0);
}

/** About what one of its cells takes when it is written out. */
export function cellBytes({ dictionary }: Column): number {
  return CELL_BYTES + (dictionary ? dictionary.texts.heapBytes / dictionary.texts.length : 0);
}

function* stackedColumn(
  name: string,
  given: (Column | undefined)[],
  lengths: number[],
  zones: Zones,
): Work<StackedColumn> {
  const present = given.filter((part) => part !== undefined);
  // A page on which the column has only N/A is text by itself, but beside numbers or dates it is empty.
  const hasValues = present.some(({ numbers }) => numbers);
  const parts = given.map((part) => (part?.info.blank || (hasValues && onlyPlaceholders(part)) ? undefined : part));
  const types = distinct(parts.flatMap((part) => (part ? sqlTypeOf(part.info) : [])));
  const merged = types.length > 1 ? yield* typedTogether(name, parts, lengths, zones) : undefined;
  let end = 0;
  const stretches = lengths.map((length, index): Stretch => {
    end += length;
    return merged ? { column: merged, from: end - length } : { column: parts[index], from: 0 };
  });
  const columns = columnsOf({ stretches });
  const first = (present.find(({ info }) => !info.blank) ?? (present[0] as Column)).info;
  const { label, format, hidden, link, tones, addsUp } = first;
  const own = { label, format, hidden, link, tones, addsUp, ...(columns[0]?.info ?? first), name };
  const mixedUnits = own.type === 'number' && differingUnits(columns.map((column) => column.info));
  const info = mixedUnits ? { ...own, unit: undefined, format: undefined, mixedUnits } : own;
  const numbers = info.type === 'number' ? yield* numberTypeOf(columns) : undefined;
  const type = numbers?.type ?? sqlTypeOf(info);
  return {
    name,
    type,
    storedAs: type === 'NULL' ? 'BOOLEAN' : type,
    hasLongNumbers: numbers?.isLong ?? false,
    stretches,
    info,
    missingIn: given.length - present.length,
  };
}

/** The typed columns that its cells come from, each once. */
export function columnsOf({ stretches }: Pick<StackedColumn, 'stretches'>): Column[] {
  return [...new Set(stretches.flatMap(({ column }) => column ?? []))];
}

function onlyPlaceholders(column: Column | undefined): boolean {
  const dictionary = column?.numbers ? undefined : column?.dictionary;
  if (!dictionary || dictionary.texts.length > FEW_PLACEHOLDERS) return false;
  return dictionary.isText.every((isText, code) => !isText || isPlaceholder(dictionary.texts.at(code)));
}

/**
 * For a column whose type differs from table to table, as when one page has only dates such as 03/04/2024. Its cells are
 * typed again as one column. If that gives no type, each keeps its text.
 */
function* typedTogether(name: string, parts: (Column | undefined)[], lengths: number[], zones: Zones): Work<Column> {
  const length = lengths.reduce((sum, each) => sum + each, 0);
  const present = parts.filter((part) => part !== undefined);
  const typed = (present.find(({ numbers }) => numbers) as Column).info;
  function* typedAs(type: 'text' | null, cellAt: (part: Column, row: number) => Json): Work<Column> {
    const builder = new CellsBuilder(length);
    let row = 0;
    for (const [index, part] of parts.entries()) {
      yield* forEachIndex(lengths[index] as number, (at) => builder.set(row++, part ? cellAt(part, at) : null));
    }
    const rows = new CellTable([builder.build(length)], length);
    const grid = { headers: [name], rows, types: [type], locale: typed.convention && localeOf(typed) };
    return (yield* MemorySource.of(grid, { zones })).typedColumns[0] as Column;
  }
  // Digits that were kept as text, such as 02134, would count as a few mistakes among many numbers.
  const isCode = ({ info, hasNaturalOrder }: Column): boolean =>
    info.type === 'text' && Boolean(hasNaturalOrder || (info.doubt && typed.type === 'number'));
  if (!present.some(isCode)) {
    const column = yield* typedAs(null, (part, row) => plainCell(part.info, shownAt(part, row)) ?? part.cell(row));
    if (column.numbers) return column;
  }
  const text = yield* typedAs('text', shownAt);
  const doubt = present.find(({ info }) => info.type === 'text' && info.doubt)?.info.doubt;
  return { ...text, info: { ...text.info, doubt: doubt ?? 'its type differs between the stacked tables' } };
}

interface Digits {
  /** More than `MOST_DECIMALS` stands for any number of them. */
  decimals: number;
  largest: number;
}

const knownDigits = new WeakMap<Column, Digits>();

/** Money is DECIMAL, in which 0.1 + 0.2 = 0.3 is true, and a sum of any length is exact. */
function* numberTypeOf(columns: Column[]): Work<{ type: string; isLong: boolean }> {
  let [decimals, largest] = [0, 0];
  for (const column of columns) {
    const digits = knownDigits.get(column) ?? (yield* digitsIn(column));
    knownDigits.set(column, digits);
    [decimals, largest] = [Math.max(decimals, digits.decimals), Math.max(largest, digits.largest)];
  }
  if (decimals > MOST_DECIMALS || largest >= LONGEST) return { type: 'DOUBLE', isLong: false };
  if (decimals === 0) return { type: largest < 9e18 ? 'BIGINT' : 'HUGEINT', isLong: largest > Number.MAX_SAFE_INTEGER };
  const isLong = largest >= 10 ** (SHORT_DIGITS - decimals);
  return { type: `DECIMAL(${isLong ? 30 : SHORT_DIGITS},${decimals})`, isLong };
}

function* digitsIn({ numbers = new Float64Array(), dictionary }: Column): Work<Digits> {
  const digits = { decimals: 0, largest: 0 };
  yield* inBatches(numbers.length, (from, to) => {
    let { decimals, largest } = digits;
    let scale = 10 ** decimals;
    for (let row = from; row < to; row++) {
      const size = Math.abs(numbers[row] as number);
      if (size > largest) largest = size;
      if (Number.isInteger(size) || Number.isNaN(size)) continue;
      while (decimals <= MOST_DECIMALS && !isWholeSteps(size, scale)) scale = 10 ** ++decimals;
    }
    Object.assign(digits, { decimals, largest });
  });
  if (!dictionary || digits.largest < 10 ** (SHORT_DIGITS - MOST_DECIMALS)) return digits;
  // A database gives a long number as text, whose decimals the double has lost.
  yield* forEachIndex(dictionary.texts.length, (code) => {
    const [, fraction = ''] = /^-?\d{10,}\.(\d*[1-9])0*$/.exec(dictionary.texts.at(code)) ?? [];
    digits.decimals = Math.max(digits.decimals, fraction.length);
  });
  return digits;
}

/** Whether the model reads this number as a whole number of steps, of which `scale` make 1. */
function isWholeSteps(size: number, scale: number): boolean {
  const rounded = Math.round(size * scale) / scale;
  return rounded === size || Math.abs(rounded - size) <= noiseAround(rounded);
}
