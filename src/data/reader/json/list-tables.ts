// Makes a table of a list of records, of rows whose columns are described beside them or in a header, or of columns.
import { type Fields, Intake, SLOT_BYTES } from '../../../base/intake.ts';
import { isObject, type Json, type JsonObject } from '../../../base/json.ts';
import { MAX_RESULT_BYTES } from '../../../base/limits.ts';
import { forEachIndex, type Work } from '../../../base/work.ts';
import { CellTable, PackedRows } from '../../cells/cell-table.ts';
import { type Cells, CellsBuilder } from '../../cells/cells.ts';
import { byKeyOrder, MAX_ROWS, RowsReader } from '../../cells/rows-reader.ts';
import { cellText } from '../../values/text.ts';
import { speaksOfRows } from '../partial-rows.ts';
import { type TableShape, withNotes } from '../shape.ts';
import { headsWords } from '../sheet/header.ts';
import { tablesOfRows } from '../sheet/sheet.ts';
import { type List, lastKeyOf, ROWS_KEY } from './json-lists.ts';
import { HeapBudget } from './json-pieces.ts';
import { type Batched, checkTableSize, headersOf, recordColumns, TooLargeTable } from './record-columns.ts';

/** With fewer of their cells filled than this, the objects are not records of one sort. */
const LEAST_FILLED = 0.3;
/** Where a description may have its column's name, the likeliest first. */
const NAME_KEYS = [/^(col(umn)?_?|field_?)?name$/i, /^(column|field|key)$/i, /^(label|title|text|header)$/i, /^id$/i];
/** A short list under such a key is about the request, if another list is its answer. */
const ASIDE_KEY = /error|warning|link|notice|meta|manifest|schema|pagin|stat(istic)?s|sort|filter|param|query/i;
const MAX_ASIDE_LENGTH = 10;
/** Shorter lists may be of one length by chance, and that is likelier if their object has other things too. */
const [LEAST_COLUMN_LENGTH, LEAST_COLUMN_LENGTH_AMONG_OTHERS] = [3, 10];

/** A list that names the columns of another. */
export interface Description {
  list: List;
  names: string[];
  /** What else it says, by key: one value for all columns, or one for each. */
  details: JsonObject;
}

/** A list that can be made a table. */
export interface Candidate {
  list: List;
  description?: Description;
  /** The lists that have its cells, if that is not `list` alone. */
  sources?: List[];
  /** Nothing if an item turns out not to fit. */
  read(): Work<TableShape[] | undefined>;
}

class Misfit extends Error {}

/** With `areTuples`, arrays are known to be rows, and none of them is a header. */
export function candidatesAmong(lists: List[], areTuples: boolean): Candidate[] {
  const descriptions = lists.flatMap((list) => descriptionIn(list) ?? []);
  const candidates = lists.flatMap((list) => candidateFor(list, descriptions, lists, areTuples) ?? []);
  const describing = new Set(candidates.map(({ description }) => description?.list));
  const ofColumns = columnGroupsIn(lists).filter((columns) => !columns.some((list) => describing.has(list)));
  const all = [...candidates.filter(({ list }) => !describing.has(list)), ...ofColumns.map(candidateOfColumns)];
  return withoutAsides(all, descriptions);
}

/** The lists of each object in which all are of plain cells and of one length, as in `{ id: [], amount: [] }`. */
function columnGroupsIn(lists: List[]): List[][] {
  const groups = new Map<Fields, List[]>();
  for (const list of lists) {
    const [object] = list.around;
    if (object && typeof list.path.at(-1) === 'string') groups.set(object, [...(groups.get(object) ?? []), list]);
  }
  return [...groups].flatMap(([object, columns]) => {
    const least = Object.keys(object).length > columns.length ? LEAST_COLUMN_LENGTH_AMONG_OTHERS : LEAST_COLUMN_LENGTH;
    const fits = ({ length, sample }: List): boolean =>
      length >= least && length === columns[0]?.length && sample.every(isScalar);
    return columns.length > 1 && columns.every(fits) ? [columns] : [];
  });
}

function candidateOfColumns(columns: List[]): Candidate {
  const [first] = columns as [List];
  const list = { ...first, path: first.path.slice(0, -1) };
  return { list, sources: columns, read: () => orNothing(columnTable(columns, first.length)) };
}

/** Leaves out the lists, such as of errors or of columns, that only stand beside longer or described rows. */
function withoutAsides(candidates: Candidate[], descriptions: Description[]): Candidate[] {
  const mayBeAside = ({ list, description }: Candidate): boolean => {
    if (description || ROWS_KEY.test(lastKeyOf(list))) return false;
    const isShort = list.length <= MAX_ASIDE_LENGTH && list.path.some((step) => ASIDE_KEY.test(String(step)));
    return isShort || descriptions.some((each) => each.list === list);
  };
  const lengths = candidates.flatMap((each) =>
    mayBeAside(each) ? [] : each.description ? Infinity : each.list.length,
  );
  return candidates.filter((each) => !mayBeAside(each) || each.list.length > Math.max(0, ...lengths));
}

function candidateFor(
  list: List,
  descriptions: Description[],
  lists: List[],
  areTuples: boolean,
): Candidate | undefined {
  const { sample, length } = list;
  if (list.around[0]?.majorDimension === 'COLUMNS' && length > 0 && sample.every(Array.isArray))
    return { list, read: () => orNothing(tablesOfColumns(list)) };
  const nearest = descriptions
    .filter((description) => description.list !== list)
    .sort((one, other) => distance(one.list, list) - distance(other.list, list));
  const rows = sample.map(cellsOf);
  const isRowsKey = ROWS_KEY.test(lastKeyOf(list));
  // An empty list fits any description, so it must be rows by its key.
  const fitsRows = ({ names }: Description): boolean =>
    length > 0 ? rows.every((row) => row?.length === names.length) : isRowsKey;
  // Spreadsheets leave out the empty cells at the end of a row. Rows that are all equally short may lack any column.
  const widths = new Set(rows.map((row) => row?.length ?? Infinity));
  const widest = Math.max(...widths);
  const fitsUneven = ({ names }: Description): boolean =>
    widths.size > 1 && (widest === names.length || (widest < names.length && isRowsKey));
  const isDescription = descriptions.some((each) => each.list === list) && !isRowsKey;
  const named = isDescription ? undefined : (nearest.find(fitsRows) ?? nearest.find(fitsUneven));
  if (named) {
    const isIndex = (other: List): boolean =>
      other.path.at(-1) === 'index' && other.around[0] === list.around[0] && other.length === length;
    const index = lists.find(isIndex);
    return {
      list,
      description: named,
      ...(index && { sources: [list, index] }),
      read: () => orNothing(namedTable(list, named.names, index)),
    };
  }
  if (length === 0) return undefined;
  const remarks = remarksIn(list);
  const records = sample.filter((_, index) => !remarks.has(index));
  if (records.every(isObject)) {
    const keys = new Set(records.flatMap(Object.keys));
    const filled = records.reduce((sum, record) => sum + Object.keys(record).length, 0);
    if (keys.size === 0 || filled < LEAST_FILLED * keys.size * records.length) return undefined;
    if (records.some(isBranch)) return undefined;
    const description = nearest.find(
      ({ names }) => names.length === keys.size && names.every((name) => keys.has(name)),
    );
    return { list, ...(description && { description }), read: () => orNothing(recordTable(list, remarks)) };
  }
  if (!sample.every((row) => Array.isArray(row))) return undefined;
  const [first = []] = sample;
  if (areTuples && first.length > 0 && sample.every((row) => row.length === first.length)) {
    const names = first.map((_, column) => `column ${column + 1}`);
    return { list, read: () => orNothing(namedTable(list, names, undefined)) };
  }
  return isSheet(list, sample) ? { list, read: () => orNothing(tablesOfRows(sheetRows(list))) } : undefined;
}

/** By their index, the items at the ends of a list of records that are unlike those and speak of them, as `{ truncated }` does. */
function remarksIn({ sample, length, last }: List): Map<number, Json> {
  const inner = sample.slice(1, length - 1);
  if (inner.length === 0 || !inner.every(isObject)) return new Map();
  const known = new Set(inner.flatMap(Object.keys));
  const isRemark = (item: Json): boolean => {
    const keys = isObject(item) ? Object.keys(item) : [];
    const shared = keys.filter((key) => known.has(key)).length;
    return shared <= keys.length / 2 && shared < known.size / 2 && speaksOfRows(item);
  };
  const ends: [number, Json][] = [
    [0, sample[0] ?? null],
    [length - 1, last() ?? null],
  ];
  return new Map(ends.filter(([, item]) => isRemark(item)));
}

/** Rows of plain cells that start with a title or a header. Among nothing but words, a header must show that it is one. */
function isSheet(list: List, rows: Json[][]): boolean {
  const [first = [], ...others] = rows;
  const startsWithWords = first.some(isWord) && first.every((cell) => typeof cell === 'string');
  if (!startsWithWords || !others.some((row) => row.length > 1) || !rows.flat().every(isScalar)) return false;
  return lastKeyOf(list) === 'values' || !others.flat().every(isWord) || headsWords(first, others as string[][]);
}

function descriptionIn(list: List): Description | undefined {
  const { length, mayDescribe, sample: items } = list;
  if (!mayDescribe) return undefined;
  // A cursor in Python describes each column by a tuple that starts with its name.
  const records = items.map((item) => (typeof item === 'object' ? { ...item } : { name: String(item) }) as JsonObject);
  const keys = [...new Set(records.flatMap(Object.keys))];
  const nameKey = [...NAME_KEYS, /^0$/]
    .flatMap((pattern) => keys.filter((key) => pattern.test(key)))
    .find((key) => records.every((record) => typeof record[key] === 'string'));
  if (nameKey === undefined) return undefined;
  const details = keys.flatMap((key) => {
    const values = records.map((record) => record[key] ?? null);
    const isConstant = length > 1 && new Set(values.map((value) => JSON.stringify(value))).size === 1;
    return key === nameKey || values.every((value) => value === null) ? [] : [[key, isConstant ? values[0] : values]];
  });
  return { list, names: records.map((record) => record[nameKey] as string), details: Object.fromEntries(details) };
}

/** The steps from one list to the other, where those that leave the second count the most. */
function distance({ path }: List, { path: other }: List): number {
  let shared = 0;
  while (shared < path.length && path[shared] === other[shared]) shared++;
  return 100 * (other.length - shared) + path.length - shared;
}

/** Typed APIs put a row in an object, as `{ f: [] }`, and each of its cells, as `{ v: 1 }` or `{ type, value }`. */
function cellsOf(item: Json): Json[] | undefined {
  const [inner, other] = isObject(item) ? Object.values(item) : [item];
  if (!Array.isArray(inner) || other !== undefined) return undefined;
  return inner.every(isBoxed) ? inner.map(unboxed) : inner;
}

function isBoxed(cell: Json): cell is JsonObject {
  return isObject(cell) && Object.keys(cell).every((key) => /^(v|type|isNull)$|value$/i.test(key));
}

function unboxed({ type: _type, isNull, ...boxed }: JsonObject): Json {
  const values = Object.values(boxed);
  return isNull ? null : values.length > 1 ? boxed : (values[0] ?? null);
}

function* namedTable(list: List, names: string[], index: List | undefined): Work<TableShape[]> {
  const labels: Json[] = [];
  for (const batch of index?.batches() ?? []) {
    for (const label of batch) labels.push(label);
    yield;
  }
  const hasLabels = labels.some((label, row) => label !== row);
  const intake = new Intake('data');
  const reader = new RowsReader(hasLabels ? ['index', ...names] : names, list.length, intake);
  let isFirst = true;
  for (const batch of list.batches()) {
    for (const item of batch) {
      const given = cellsOf(item);
      if (!given || given.length > names.length) throw new Misfit();
      const cells = given.length < names.length ? names.map((_, column) => given[column] ?? null) : given;
      // Athena repeats the names as its first row.
      const isHeader = isFirst && !index && names.length > 1 && cells.every((cell, column) => cell === names[column]);
      if (!isHeader) reader.addRow(hasLabels ? [labels[reader.length], ...cells] : cells);
      isFirst = false;
    }
    yield;
  }
  return [{ kind: 'table', headers: reader.headers, rows: new PackedRows(reader.build(), intake.size) }];
}

function* recordTable(list: List, remarks: Map<number, Json>): Work<TableShape[]> {
  const length = list.length - remarks.size;
  if (length > MAX_ROWS) throw new Misfit();
  const records: Batched = {
    length,
    *batches() {
      let start = 0;
      for (const items of list.batches()) {
        const batch = remarks.size > 0 ? items.filter((_, index) => !remarks.has(start + index)) : items;
        if (!batch.every(isObject)) throw new Misfit();
        start += items.length;
        yield batch;
      }
    },
  };
  const { columns, characters } = yield* recordColumns(records);
  const size = characters + SLOT_BYTES * columns.length * length;
  const table = new CellTable(
    columns.map(({ cells }) => cells),
    length,
  );
  const headers = headersOf(columns);
  if (size > MAX_RESULT_BYTES || (yield* mayHoldForm(headers, table))) throw new Misfit();
  return [
    withNotes({ kind: 'table', headers, rows: new PackedRows(table, size) }, [...remarks.values()].map(cellText)),
  ];
}

function* columnTable(columns: List[], length: number): Work<TableShape[]> {
  const built: Cells[] = [];
  let size = SLOT_BYTES * columns.length * length;
  checkTableSize(length, columns.length);
  if (length > MAX_ROWS) throw new Misfit();
  const ordered = columns.toSorted((one, other) => byKeyOrder(lastKeyOf(one), lastKeyOf(other)));
  for (const list of ordered) {
    const builder = new CellsBuilder(length);
    let row = 0;
    for (const batch of list.batches()) {
      for (const cell of batch) {
        if (!isScalar(cell)) throw new Misfit();
        if (typeof cell === 'string') size += cell.length;
        builder.set(row++, cell);
      }
      yield;
    }
    built.push(builder.build(length));
  }
  if (size > MAX_RESULT_BYTES) throw new Misfit();
  return [{ kind: 'table', headers: ordered.map(lastKeyOf), rows: new PackedRows(new CellTable(built, length), size) }];
}

/** The passwords in a form's dict are withheld from a JSON result, and could not be found among a table's cells. */
function* mayHoldForm(headers: string[], { columns }: CellTable): Work<boolean> {
  let found = false;
  for (const [index, { dictionary }] of columns.entries()) {
    const [, way] = /^(.*\.|)kind$/.exec(headers[index] as string) ?? [];
    const isKind = way !== undefined && headers.some((header) => header.startsWith(`${way}schema`));
    if (!dictionary || (!isKind && !dictionary.jsonCodes.includes(1))) continue;
    const { texts } = dictionary;
    yield* forEachIndex(texts.length, (code) => {
      found ||= isKind ? texts.at(code) === 'form' : texts.at(code).includes('"kind":"form"');
    });
  }
  return found;
}

/** A sheet that is given a column at a time, each without the empty cells at its end. */
function* tablesOfColumns(list: List): Work<TableShape[]> {
  const [columns, budget]: [Json[][], HeapBudget] = [[], new HeapBudget()];
  for (const batch of list.batches()) {
    for (const column of batch) {
      columns.push(plainCells(column));
      budget.spendOn(column);
    }
    yield;
  }
  const length = columns.reduce((most, column) => Math.max(most, column.length), 0);
  checkTableSize(length, columns.length);
  function* rows(): Generator<Json[]> {
    for (let row = 0; row < length; row++) yield columns.map((column) => column[row] ?? null);
  }
  return yield* tablesOfRows(rows());
}

function* sheetRows(list: List): Generator<Json[]> {
  for (const batch of list.batches()) yield* batch.map(plainCells);
}

function plainCells(item: Json): Json[] {
  if (!Array.isArray(item) || !item.every(isScalar)) throw new Misfit();
  return item;
}

function* orNothing(reading: Work<TableShape[]>): Work<TableShape[] | undefined> {
  try {
    return yield* reading;
  } catch (error) {
    if (error instanceof Misfit || error instanceof TooLargeTable) return undefined;
    throw error;
  }
}

function isScalar(value: Json): boolean {
  return typeof value !== 'object' || value === null;
}

function isWord(cell: Json): boolean {
  return typeof cell === 'string' && /^\P{N}*\p{L}/u.test(cell);
}

/** Its children have children under the same key, as folders do. A table of the top level would hide most of a tree. */
function isBranch(record: JsonObject): boolean {
  const childrenOf = (parent: JsonObject, key: string): JsonObject[] => {
    const children = parent[key];
    return Array.isArray(children) ? children.filter(isObject) : [];
  };
  return Object.keys(record).some((key) => childrenOf(record, key).some((child) => childrenOf(child, key).length > 0));
}
