import { dsvFormat } from 'd3-dsv';
import type { JsonObject } from '../../base/json.ts';

interface Format {
  delimiter?: unknown;
  header?: unknown;
}

export const DELIMITED_TYPES = ['csv', 'tsv', 'dsv'] as const;

/** Inline CSV as records. Vega's own reader builds a function from the header, which needs eval. */
export function parseDelimited(text: string, type: string, { delimiter, header }: Format = {}): JsonObject[] {
  const mark = type === 'csv' ? ',' : type === 'tsv' ? '\t' : String(delimiter ?? ',');
  const lines = dsvFormat(mark).parseRows(text.replace(/^\ufeff/, ''));
  const rows = lines.map((row) => row.map((cell) => cell.trim())).filter((row) => row.some(Boolean));
  const names: string[] = Array.isArray(header) ? header : (rows.shift() ?? []);
  return rows.map((row) => Object.fromEntries(names.map((name, column) => [name, row[column] ?? ''])));
}

/** Lets Vega read inline CSV without eval. */
export function registerDelimited(
  formats: (type: string, read: (text: string, format: Format) => object[]) => unknown,
): void {
  for (const type of DELIMITED_TYPES) formats(type, (text, format) => parseDelimited(String(text), type, format));
}
