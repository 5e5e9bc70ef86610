import { type Fields, HEADER_BYTES, type Intake, isRecord, SLOT_BYTES } from '../../../base/intake.ts';
import type { Json } from '../../../base/json.ts';
import { jsonForm } from '../../../base/json-form.ts';
import { MAX_RESULT_BYTES } from '../../../base/limits.ts';
import { count } from '../../../base/text.ts';
import type { TablePayload } from '../types.ts';

const MAX_ROWS = 5_000_000;
const MAX_COLUMNS = 16_384;

export function checkTableSize(rows: number, columns: number, intake: Intake): void {
  if (rows > MAX_ROWS) intake.fail(`it has more than the limit of ${count(MAX_ROWS, 'row')}`);
  if (columns > MAX_COLUMNS) intake.fail(`it has more than the limit of ${count(MAX_COLUMNS, 'column')}`);
  if (rows * columns * SLOT_BYTES > MAX_RESULT_BYTES) intake.spend(Infinity);
}

export function parseTable(fields: Fields, intake: Intake): TablePayload {
  const headers = intake.required(fields, 'headers', (value) =>
    intake.boundedList(value, MAX_COLUMNS, 'column', intake.label),
  );
  return {
    headers,
    rows: intake.required(fields, 'rows', (value) => readRows(jsonForm(value, 'rows'), headers, intake)),
    ...intake.optional(fields, 'title', intake.string),
  };
}

/** This runs for millions of cells, so plain ones are sized here and only the others go through the intake. */
function readRows(given: unknown, headers: string[], intake: Intake): Json[][] {
  if (!Array.isArray(given)) return intake.expected('an array', given);
  const width = headers.length;
  checkTableSize(given.length, width, intake);
  const rows = new Array<Json[]>(given.length);
  for (let index = 0; index < given.length; index++) {
    const row = jsonForm(given[index], index);
    const cells = Array.isArray(row) && row.length === width ? row.slice() : otherRow(row, index, headers, intake);
    let bytes = 3 * HEADER_BYTES + SLOT_BYTES * (width + 1);
    for (let column = 0; column < width; column++) {
      const cell = cells[column];
      if (typeof cell === 'string') bytes += HEADER_BYTES + cell.length;
      else if (Number.isFinite(cell)) bytes += (cell | 0) === cell ? 0 : HEADER_BYTES;
      else if (cell !== null && typeof cell !== 'boolean')
        cells[column] = otherCell(cell, index, column, headers, intake);
    }
    intake.spend(bytes);
    rows[index] = cells;
  }
  return rows;
}

function otherCell(cell: unknown, index: number, column: number, headers: string[], intake: Intake): Json {
  // A cell's key is its header. A date is left to the intake, which refuses an invalid one.
  const form = cell instanceof Date ? cell : jsonForm(cell, headers[column]);
  return intake.at(index, () => intake.at(column, () => intake.json(form)));
}

/** An object is read by the headers, as long as that loses nothing. */
function otherRow(row: unknown, index: number, headers: string[], intake: Intake): unknown[] {
  return intake.at(index, () => {
    if (Array.isArray(row))
      return intake.fail(`row ${index + 1} has ${count(row.length, 'cell')}, not ${headers.length}`);
    if (!isRecord(row)) return intake.expected(`row ${index + 1} to be an array`, row);
    const stray = Object.keys(row).find((key) => !headers.includes(key));
    if (stray !== undefined) intake.at(stray, () => intake.fail(`row ${index + 1} has a key that is not a header`));
    return cellsOf(row, headers);
  });
}

/** A record's cells under these headers. As in `JSON.stringify`, only its own enumerable keys count. */
export function cellsOf(record: Fields, headers: readonly string[]): unknown[] {
  return headers.map((key) => (Object.prototype.propertyIsEnumerable.call(record, key) ? record[key] : null));
}
