// What the model is told about our tools. It is in the context of every turn, so each word has to earn its place.
import type { StandardSchemaWithJSON } from '@modelcontextprotocol/server';
import { NO_CHOICE } from '../data/arguments.ts';
import { AGGREGATE_OPERATORS, FILTER_OPERATORS, TIME_UNITS } from '../data/query.ts';
import { SHOWN_MARKS } from '../delivery/answering/charts/asked-chart.ts';
import { READ_TOOL } from '../protocol/view-protocol.ts';
import { type Argument, alsoTaking, forModel, withChoicesOnce } from './model-arguments.ts';

const text = (description: string): Argument => ({ type: 'string', description });
const whole = (description: string): Argument => ({ type: 'integer', description });
const oneOf = (description: string, choices: readonly string[]): Argument => ({ ...text(description), enum: choices });
const list = (description: string, items: Argument): Argument => ({ type: 'array', description, items });
const object = (properties: Record<string, Argument>, ...required: string[]): Argument => ({
  type: 'object',
  properties,
  required,
});

const column = text('Name');
const scalars: Argument[] = [{ type: 'string' }, { type: 'number' }];
const value: Argument = {
  description: 'A list for in',
  anyOf: [...scalars, { type: 'boolean' }, { type: 'array', items: { anyOf: scalars } }],
};
const filter = object({ column, op: oneOf('Test', FILTER_OPERATORS), value }, 'column', 'op');
const groupKey = object(
  {
    column,
    unit: oneOf('Bins dates', [NO_CHOICE, ...TIME_UNITS]),
    step: { type: 'number', description: 'Bins numbers' },
  },
  'column',
);
const term = { op: oneOf('Figure', [NO_CHOICE, ...AGGREGATE_OPERATORS]), column: text('None for rows') };
const per = { description: 'Divisor', ...object(term, 'op') };
const figure = object({ ...term, per, as: text('Its name') }, 'op');
const sortKey = object({ column, descending: { type: 'boolean', description: 'High first' } }, 'column');

const place: Record<string, Argument> = {
  handle: text("The URI in the result's last line"),
  part: text('Of a dashboard, as "1.0"'),
  path: text('In JSON, as "orders[*].lines"'),
};

const question: Record<string, Argument> = {
  drawn: { type: 'boolean', description: "A chart's marks as rows" },
  rows: text('Numbers, as "3-20,45"'),
  locale: text('If a view gave it'),
  search: text('Text in any cell'),
  filters: list('All must hold', filter),
  groupBy: list('A row for each', groupKey),
  aggregate: list('By group, or of all rows', figure),
  having: list('Filters on the groups', filter),
  sort: list('Of the answer', sortKey),
  columns: list('Only these', { type: 'string' }),
  offset: whole('Rows to skip'),
};

const namedTable = object(
  { name: text('In sql'), handle: text('Its result'), part: text('As above'), path: text('As above') },
  'name',
  'handle',
);

const sql: Record<string, Argument> = {
  sql: text('One DuckDB SELECT. Later arguments apply to its answer'),
  tables: list('For sql. Those with one name are stacked', alsoTaking(namedTable, question)),
};

const reading: Record<string, Argument> = {
  limit: whole('Rows, lines, or characters of a text. With it, cells are whole, up to 40,000 characters'),
  around: whole('Lines around each match'),
  cellOffset: whole('If an answer gave it'),
};

const chart = object(
  {
    mark: oneOf('none for a table', [NO_CHOICE, ...SHOWN_MARKS]),
    x: text('Across, or slices. All that histogram needs'),
    y: text('Upwards, or sizes'),
    ys: list('Several y, or open, high, low, close', { type: 'string' }),
    x2: text('End, as in gantt'),
    y2: text('End of range'),
    color: text('Series'),
    size: text('Of points'),
    facet: text('A panel each'),
    stack: { type: 'boolean', description: 'Of series' },
  },
  'mark',
  'x',
);

const WITH_SQL =
  'Answers from all rows of held results. In sql, handle is the table t, and tables names more. ' +
  "Columns have the summary's names and types, so $1,200 is a number and empty is null. " +
  'The answer gets a handle too. Unlike sql, filters match text in any case.';

const WITHOUT_SQL =
  'Filters, sorts, searches, counts or totals all rows of a held result. Text matches in any case. ' +
  'A date like 2024-03 means its whole span.';

interface Definition {
  description: string;
  inputSchema: StandardSchemaWithJSON;
}

/** The model's two tools. What the first has told the model, the second says more briefly. */
export function questionTools(hasSql: boolean): { read: Definition; show: Definition } {
  const shared = { ...place, ...(hasSql && sql), ...question };
  const required = hasSql ? [] : ['handle'];
  const forRead = { ...shared, ...reading };
  const forShow: Record<string, Argument> = {
    ...shared,
    limit: whole('Rows, by default all'),
    title: text('Heading'),
    chart: { description: "Of the answer's columns", ...chart },
  };
  // A model that can send only what is listed has these two in SQL.
  const { having: _having, offset: _offset, ...besideSql } = forShow;
  const listed = new Set<string>();
  return {
    read: {
      description: `${hasSql ? WITH_SQL : WITHOUT_SQL} Leave out or empty what you do not need.`,
      inputSchema: forModel(forRead, required, withChoicesOnce(forRead, listed)),
    },
    show: {
      description: `Draws for the person the answer to ${READ_TOOL}'s arguments: as a table, or with chart.`,
      inputSchema: forModel(forShow, required, withChoicesOnce(hasSql ? besideSql : forShow, listed)),
    },
  };
}
