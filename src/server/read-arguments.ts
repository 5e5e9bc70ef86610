// What the model is told about our tools. It is in the context of every turn, so each word has to earn its place.
import type { StandardSchemaWithJSON } from '@modelcontextprotocol/server';
import { NO_CHOICE } from '../data/arguments.ts';
import { AGGREGATE_OPERATORS, FILTER_OPERATORS, TIME_UNITS } from '../data/query.ts';
import { SHOWN_MARKS } from '../delivery/answering/charts/asked-chart.ts';
import { READ_TOOL } from '../protocol/view-protocol.ts';
import { type Argument, alsoTaking, briefly, evenIfEmpty, forModel, withChoicesOnce } from './model-arguments.ts';

const text = (description: string): Argument => ({ type: 'string', description });
const whole = (description: string): Argument => ({ type: 'integer', description });
const oneOf = (description: string, choices: readonly string[]): Argument => ({ ...text(description), enum: choices });
const list = (description: string, items: Argument): Argument => ({ type: 'array', description, items });
const object = (properties: Record<string, Argument>, ...required: string[]): Argument => ({
  type: 'object',
  properties,
  ...(required.length > 0 && { required }),
});
const names = (description: string): Argument => list(description, { type: 'string' });

const column = text('Name');
const scalars: Argument[] = [{ type: 'string' }, { type: 'number' }];
const value: Argument = {
  description: 'A list for in',
  anyOf: [...scalars, { type: 'boolean' }, { type: 'array', items: { anyOf: scalars } }],
};
const test = { column, op: oneOf('Test', FILTER_OPERATORS) };
const filter = object({ ...test, value, unit: text('As weekday') }, 'column', 'op');
const groupFilter = object({ ...test, value }, 'column', 'op');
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
  handle: text("From the result's last line"),
  part: text('Of a dashboard, as "1.0"'),
  path: text('In JSON, as "orders[*].lines"'),
};

const question: Record<string, Argument> = {
  drawn: { type: 'boolean', description: "A chart's marks as rows" },
  rows: text('Numbers, as "3-20,45"'),
  locale: text('From a view'),
  search: text('Text in any cell'),
  filters: list('All must hold', filter),
  groupBy: list('A row for each', groupKey),
  aggregate: list('By group, or of all rows', figure),
  having: list('Filters on groups', groupFilter),
  sort: list('Of the answer', sortKey),
  columns: names('Only these'),
  offset: whole('Rows to skip'),
};

const namedTable = object(
  { name: text('In sql'), handle: text('Its result'), part: text('Same'), path: text('Same') },
  'name',
  'handle',
);

const sql: Record<string, Argument> = {
  sql: text('One DuckDB SELECT. Later arguments apply to its answer'),
  tables: list('For sql. Same names are stacked', alsoTaking(namedTable, question)),
};

const reading: Record<string, Argument> = {
  limit: whole('Rows, lines, or characters of text. Gives whole cells, up to 40,000 characters'),
  around: whole('Lines around each match'),
  cellOffset: whole('From an answer'),
};

const mark = oneOf('none for a table', [NO_CHOICE, ...SHOWN_MARKS]);
const chart = object(
  {
    mark,
    x: text('Across, or slices. Alone for histogram'),
    y: text('Upwards, or sizes'),
    ys: names('Several y, or open, high, low, close'),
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

const figures = list('As aggregate', alsoTaking(object({ ...term, column }, 'op'), { per, as: text('Its name') }));
const linkedChart = object(
  {
    mark: { ...mark, description: 'As chart' },
    x: text('Groups'),
    y: text('Else counts'),
    op: text('Of y'),
    color: text('Series'),
  },
  'mark',
  'x',
);
const dashboard = object({
  auto: { type: 'boolean', description: 'Picks the rest' },
  metrics: figures,
  charts: list('Of all rows', linkedChart),
  filters: names('Columns'),
});
const pivot = object({ rows: names('Columns'), columns: names('Columns'), values: figures, unit: text('Bins dates') });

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
  const drawing: Record<string, Argument> = {
    limit: whole('Default all'),
    title: text('Heading'),
    chart: { description: "Of the answer's columns", ...chart },
    dashboard: evenIfEmpty({ description: 'Linked parts', ...dashboard }),
    pivot: evenIfEmpty({ description: 'With totals', ...pivot }),
  };
  // These are seldom drawn. A model that can send only what is listed has SQL for them, or can filter drawn groups.
  const { having: _having, drawn: _drawn, ...withoutSql } = shared;
  const { offset: _offset, ...besideSql } = withoutSql;
  const toldForShow = { ...briefly(hasSql ? besideSql : withoutSql), ...drawing };
  const listed = new Set<string>();
  return {
    read: {
      description: `${hasSql ? WITH_SQL : WITHOUT_SQL} Leave out or empty what you do not need.`,
      inputSchema: forModel(forRead, required, withChoicesOnce(forRead, listed)),
    },
    show: {
      description: `Shows the person the answer to ${READ_TOOL}'s arguments as a table, chart, dashboard or pivot.`,
      inputSchema: forModel({ ...shared, ...drawing }, required, withChoicesOnce(toldForShow, listed)),
    },
  };
}
