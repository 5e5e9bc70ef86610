// Turns the arguments of `RichContent.table` and `RichContent.tableFrom` into a payload, which parse.ts then checks.
import { Intake, isRecord, jsonForm } from '../../../base/intake.ts';
import { contentOptions } from '../../../base/options.ts';
import { Slices } from '../../../base/work.ts';
import { PackedRows } from '../../../data/cells/cell-table.ts';
import { checkTextBytes, RowsReader } from '../../../data/cells/rows-reader.ts';
import { readLocale } from '../../../data/values/locale.ts';
import type { ColumnOption } from '../types.ts';
import { nameOf, readColumnOptions } from './columns.ts';

export interface TableOptions {
  title?: string | undefined;
  /** These columns come first, in this order, and the others follow. */
  columns?: readonly ColumnOption[] | undefined;
  /** The column that identifies a row. Each row must have a value of its own there. */
  key?: string | undefined;
  /** The locale in which numbers and dates that are text were written, such as `de-DE`. */
  locale?: string | undefined;
}

const ROWS_BETWEEN_CHECKS = 64;

/** The unchecked payload for the arguments of `RichContent.table`. */
export function buildTable([given, second, third]: unknown[]): object {
  const first = jsonForm(given);
  const hasRecords =
    Array.isArray(first) && (first.length === 0 ? !Array.isArray(second) : isRecord(jsonForm(first[0], 0)));
  const options = tableOptions((hasRecords ? second : third) as TableOptions | undefined);
  if (!hasRecords) return { headers: first, rows: second, ...options };
  const intake = new Intake('table');
  const reader = new RowsReader([], first.length, intake);
  intake.at('rows', () => {
    for (let index = 0; index < first.length; index++) reader.addRecord(first[index]);
  });
  return recordsPayload(reader, options, intake);
}

/** The same for `RichContent.tableFrom`. No record is held on to, and a failure closes the iterator. */
export async function buildTableFrom(
  records: Iterable<object> | AsyncIterable<object>,
  given?: TableOptions,
): Promise<object> {
  const options = tableOptions(given);
  const intake = new Intake('table');
  const isAsync = Symbol.asyncIterator in Object(records);
  if (!isAsync && (typeof records !== 'object' || !(Symbol.iterator in Object(records)))) {
    intake.expected('an iterable or an async iterable of records', records);
  }
  listedNames(options, intake);
  intake.optional({ ...options }, 'locale', (value) => readLocale(value, intake));
  const reader = new RowsReader([], Array.isArray(records) ? records.length : 0, intake);
  const slices = new Slices();
  let read = 0;
  const addAndSeeIfDue = (record: object): boolean => {
    intake.at('rows', () => reader.addRecord(record));
    if (++read % ROWS_BETWEEN_CHECKS !== 0) return false;
    checkTextBytes(reader.textBytes, intake);
    return slices.due();
  };
  if (isAsync) {
    for await (const record of records) if (addAndSeeIfDue(record)) await slices.pause();
  } else {
    for (const record of records as Iterable<object>) if (addAndSeeIfDue(record)) await slices.pause();
  }
  return recordsPayload(reader, options, intake);
}

function recordsPayload(reader: RowsReader, options: TableOptions, intake: Intake): object {
  // With no records, only the author's list can say what the columns are.
  if (reader.length === 0) return { headers: [...new Set(listedNames(options, intake))], rows: [], ...options };
  const { headers, rows } = reader.buildFromRecords();
  return { headers, rows: new PackedRows(rows, intake.size), ...options };
}

function tableOptions(options: TableOptions | undefined): TableOptions {
  return contentOptions('table', options, ['title', 'columns', 'key', 'locale']);
}

function listedNames(options: TableOptions, intake: Intake): string[] {
  const { columns = [] } = intake.optional({ ...options }, 'columns', (value) => readColumnOptions(value, intake));
  return columns.map(nameOf);
}
