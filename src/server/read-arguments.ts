// What the model is told about our tools. It is in the context of every turn, so each word has to earn its place.
import type { StandardSchemaWithJSON } from '@modelcontextprotocol/server';
import { isObject, type JsonObject } from '../base/json.ts';
import { AGGREGATE_OPERATORS, FILTER_OPERATORS, TIME_UNITS } from '../data/query.ts';
import { SHOWN_MARKS } from '../delivery/shown-marks.ts';
import { READ_TOOL } from '../protocol/view-protocol.ts';
import { describedBy } from './tool.ts';

export const READ_DESCRIPTION: string =
  'Filters, sorts, searches, counts or totals all rows of a held result. Text matches in any case. ' +
  'A date like 2024-03 means its whole span.';

const text = { type: 'string' };
const oneOf = (choices: readonly string[]): JsonObject => ({ ...text, enum: [...choices] });
const object = (properties: JsonObject, ...required: string[]): JsonObject => ({
  type: 'object',
  properties,
  required,
});
const list = (items: JsonObject, description: string): JsonObject => ({ type: 'array', description, items });

const scalar = [text, { type: 'number' }];
const value = { anyOf: [...scalar, { type: 'boolean' }, { type: 'array', items: { anyOf: scalar } }] };
const filter = object({ column: text, op: oneOf(FILTER_OPERATORS), value }, 'column', 'op');

const question: Record<string, JsonObject> = {
  handle: text,
  part: { ...text, description: 'Of a dashboard, as "1.0", or "context" for cut text' },
  // The summary of JSON says how to use it.
  path: text,
  drawn: { type: 'boolean', description: "A chart's marks, not its records" },
  // The view gives the model these two with their values, so they need no description.
  rows: text,
  locale: text,
  search: text,
  filters: list(filter, 'All must hold'),
  groupBy: list(
    object({ column: text, unit: oneOf(TIME_UNITS), step: { type: 'number' } }, 'column'),
    'unit bins dates, step numbers',
  ),
  aggregate: list(object({ op: oneOf(AGGREGATE_OPERATORS), column: text, as: text }, 'op'), 'count needs no column'),
  having: list({ type: 'object' }, 'As filters, on the groups'),
  sort: object({ column: text, descending: { type: 'boolean' } }, 'column'),
  columns: list(text, 'Only these'),
  offset: { type: 'integer' },
  limit: { type: 'integer', description: 'Up to 100' },
};

export const READ_ARGUMENTS: StandardSchemaWithJSON = describedBy(question, ['handle']);

export const SHOW_DESCRIPTION: string = `Draws for the person the answer to ${READ_TOOL}'s arguments: as a table, or with chart.`;

/** Only the type, since the other tool has told the model the rest. */
const typeOnly = ({ type, items }: JsonObject): JsonObject => ({
  type: type ?? null,
  ...(isObject(items) && { items: typeOnly(items) }),
});

export const SHOW_ARGUMENTS: StandardSchemaWithJSON = describedBy(
  {
    ...Object.fromEntries(Object.entries(question).map(([name, schema]) => [name, typeOnly(schema)])),
    title: text,
    chart: object({ mark: oneOf(SHOWN_MARKS), x: text, y: text, color: text }, 'mark', 'x', 'y'),
  },
  ['handle'],
);
