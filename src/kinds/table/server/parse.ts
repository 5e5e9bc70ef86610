// Checks a table's dict, and packs its rows by column.

import { type Fields, type Intake, jsonForm } from '../../../base/intake.ts';
import type { JsonObject } from '../../../base/json.ts';
import { jsonLength } from '../../../base/json-length.ts';
import { count } from '../../../base/text.ts';
import { CellTable, PackedRows } from '../../../data/cells/cell-table.ts';
import { MAX_COLUMNS, RowsReader } from '../../../data/cells/rows-reader.ts';
import { keyIndex } from '../../../data/column-info.ts';
import { MAX_FACTS_LENGTH } from '../../../data/reader/shape.ts';
import { DELIMITERS, type Delimiter, readLocale } from '../../../data/values/locale.ts';
import type { TablePayload } from '../types.ts';
import { checkDeclarations, checkKey, columnOrder, readColumnOptions, refuseUnknownKey } from './columns.ts';

export type PackedTable = TablePayload<CellTable>;

export function parseTable(fields: Fields, intake: Intake): PackedTable {
  if (fields.staysIn != null) intake.fail('its rows stay in a database, and only source.table() makes such a table');
  const headers = intake.required(fields, 'headers', (value) =>
    intake.boundedList(value, MAX_COLUMNS, 'column', intake.label),
  );
  const options = {
    ...intake.optional(fields, 'title', intake.string),
    ...intake.optional(fields, 'columns', (value) => readColumnOptions(value, intake)),
    ...intake.optional(fields, 'key', intake.label),
    ...intake.optional(fields, 'locale', (value) => readLocale(value, intake)),
    ...intake.optional(fields, 'delimiter', (value) => readDelimiter(value, intake)),
    ...intake.optional(fields, 'facts', (value) => readFacts(value, intake)),
  };
  const order = columnOrder(headers, options.columns ?? [], intake);
  const { columns, length } = intake.required(fields, 'rows', (value) => readRows(value, headers, intake));
  const inOrder = <Item>(items: readonly Item[]): Item[] => order.map((index) => items[index] as Item);
  const table = { headers: inOrder(headers), rows: new CellTable(inOrder(columns), length), ...options };
  checkOptions(table, intake);
  return table;
}

function readDelimiter(value: unknown, intake: Intake): Delimiter {
  return DELIMITERS.find((each) => each === value) ?? intake.expected('a comma, a semicolon, a tab or "|"', value);
}

function readFacts(value: unknown, intake: Intake): JsonObject {
  const facts = intake.jsonObject(value);
  if (jsonLength(facts, MAX_FACTS_LENGTH) <= MAX_FACTS_LENGTH) return facts;
  return intake.fail(`they are longer than the limit of ${count(MAX_FACTS_LENGTH, 'character')}`);
}

function checkOptions(table: PackedTable, intake: Intake): void {
  checkDeclarations(table, intake);
  const { headers, rows, key } = table;
  if (key === undefined) return;
  intake.at('key', () => {
    const cells = rows.columns[keyIndex(headers, key)];
    if (cells) checkKey(cells, key, intake);
    // With no records, the headers are only those that were listed.
    else if (rows.length > 0) refuseUnknownKey(key, headers, intake);
  });
}

function readRows(value: unknown, headers: string[], intake: Intake): CellTable {
  if (value instanceof PackedRows) {
    intake.spend(value.size);
    return value.cells;
  }
  const rows = jsonForm(value, 'rows');
  if (!Array.isArray(rows)) return intake.expected('an array', rows);
  const reader = new RowsReader(headers, rows.length, intake);
  for (let index = 0; index < rows.length; index++) reader.addRow(rows[index]);
  return reader.build();
}
