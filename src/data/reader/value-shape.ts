import { type Fields, Intake, isRecord } from '../../base/intake.ts';
import type { Json } from '../../base/json.ts';
import { jsonForm } from '../../base/json-form.ts';
import { jsonLength } from '../../base/json-length.ts';
import { runNow, type Work } from '../../base/work.ts';
import { PackedRows } from '../memory/cell-table.ts';
import { RowsReader } from '../memory/rows-reader.ts';
import { MAX_TITLE_LENGTH, type Shape, type TableShape, withFacts } from './shape.ts';
import { tablesOfRows } from './sheet.ts';

const SAMPLE = 200;
const WRAPPER_DEPTH = 3;
const WRAPPER_KEYS = 50;
/** With more characters of arrays and objects than this in the average record, a tree is easier to read. */
const NESTED_LENGTH = 300;
/** With fewer of their cells filled than this, the objects are not records of one sort. */
const LEAST_FILLED = 0.3;

/** Finds the data in a string of the value. */
export type ReadText = (text: string) => Work<Shape | undefined>;

/** A table if the value is rows, alone or under a small wrapper. */
export function* valueShape(value: unknown, _readText: ReadText): Work<Shape> {
  yield;
  const [table, other] = tablesIn(value, []);
  return (!other && table?.()) || { kind: 'json', value };
}

/** For each list of rows, a function that gives it as a table if it suits one. */
function tablesIn(given: unknown, path: string[], root: unknown = given): (() => TableShape | undefined)[] {
  const value = jsonForm(given);
  if (isListOf(value, isRecord)) {
    return [() => (suitsTable(value) ? wrapped(tableOfRecords(value), root, [path]) : undefined)];
  }
  if (!isRecord(value) || path.length === WRAPPER_DEPTH) return [];
  const keys = Object.keys(value);
  if (keys.length > WRAPPER_KEYS) return [];
  const names = keys.find((key) => /^(columns|headers|fields)$/.test(key));
  const headers = names && value[names];
  if (isListOf(headers, (name) => typeof name === 'string')) {
    const cells = keys.find((key) =>
      isListOf(value[key], (row) => Array.isArray(row) && row.length === headers.length),
    );
    const table = (): TableShape =>
      runNow(tablesOfRows([headers, ...(value[cells as string] as Json[][])] as Json[][]))[0] as TableShape;
    if (cells) return [() => wrapped(table(), root, [path.concat(cells), path.concat(names as string)])];
  }
  return keys.flatMap((key) => tablesIn(value[key], [...path, key], root));
}

function tableOfRecords(records: unknown[]): TableShape {
  const intake = new Intake('data');
  const reader = new RowsReader([], records.length, intake);
  for (const record of records) reader.addRecord(record);
  const { headers, rows } = reader.buildFromRecords();
  return { kind: 'table', headers, rows: new PackedRows(rows, intake.size) };
}

function isListOf(value: unknown, fits: (item: unknown) => boolean): value is unknown[] {
  return Array.isArray(value) && value.length > 0 && value.findIndex((item) => !fits(jsonForm(item))) < 0;
}

function suitsTable(records: unknown[]): boolean {
  const size = Math.min(SAMPLE, records.length);
  const keys = new Set<string>();
  let [filled, room] = [0, NESTED_LENGTH * size];
  for (let turn = 0; turn < size && room >= 0; turn++) {
    const index = Math.floor((turn * records.length) / size);
    const intake = new Intake('data');
    for (const [key, cell] of Object.entries(intake.at(index, () => intake.jsonObject(records[index])))) {
      keys.add(key);
      filled++;
      if (typeof cell === 'object' && cell !== null) room -= jsonLength(cell, room);
    }
  }
  return room >= 0 && keys.size > 0 && filled >= LEAST_FILLED * keys.size * size;
}

/** The way to the rows is the title, and whatever is off the `paths` is the facts. */
function wrapped(table: TableShape, root: unknown, paths: string[][]): TableShape | undefined {
  const [way = []] = paths;
  if (way.length === 0) return table;
  const title = way.join('.');
  const facts = new Intake('data').jsonObject(without(root, paths) ?? {});
  return title.length <= MAX_TITLE_LENGTH ? withFacts({ ...table, title }, facts) : undefined;
}

function without(value: unknown, paths: string[][]): unknown {
  if (paths.length === 0) return value;
  if (paths.some((path) => path.length === 0)) return undefined;
  const rest = Object.entries(jsonForm(value) as Fields).flatMap(([key, inner]) => {
    const left = without(
      inner,
      paths.flatMap(([step, ...deeper]) => (step === key ? [deeper] : [])),
    );
    return left === undefined ? [] : [[key, left]];
  });
  return rest.length > 0 ? Object.fromEntries(rest) : undefined;
}
