// Draws the answer to a question as a chart: it fetches the records or the figures that the chart needs, and keeps their
// doubts with it.
import type { Fields } from '../../../base/intake.ts';
import type { Json, JsonObject } from '../../../base/json.ts';
import { count, withSeparators } from '../../../base/text.ts';
import type { ColumnInfo, Zones } from '../../../data/column-info.ts';
import { figureText, withColumns } from '../../../data/figures.ts';
import { otherDoubt, skippedNote } from '../../../data/messages.ts';
import { parentNotes } from '../../../data/parent-fields.ts';
import type { Query } from '../../../data/query.ts';
import type { SqlAnswer } from '../../../data/sql-engine.ts';
import type { TableSource } from '../../../data/table-source.ts';
import { plainCell } from '../../../data/values/operands.ts';
import { cellText, matchKey } from '../../../data/values/text.ts';
import { MAX_BANDS } from '../../../kinds/chart/category-axis.ts';
import { DOUBTS, OF_GROUPS, ROWS_NOTE } from '../../../kinds/chart/types.ts';
import { RichContent } from '../../../rich-content/rich-content.ts';
import {
  copiedSource,
  doubtsOf,
  type EachRow,
  fetchAnswer,
  givenCell,
  needsPlainCells,
  typedDoubts,
} from '../answer-table.ts';
import { answerChart, columnsOf } from './answer-chart.ts';
import { type AskedChart, readChart } from './asked-chart.ts';
import { labelOf } from './channels.ts';
import type { Drawing, DrawnAnswer, DrawnColumn } from './drawn-answer.ts';
import { countBins, measureBoxes, type Remarked, totalsAmong } from './spread-figures.ts';
import { boxPlot, histogram, spreadOf } from './spreads.ts';
import { totalDoubts } from './totals.ts';

const COUNT = /^(n|count(\(.*\))?|freq(uency)?)$/i;
const BANDED: unknown[] = ['bar', 'arc', 'rect'];

export interface ChartQuestion {
  source: TableSource;
  query: Query;
  /** The name of the table's key. */
  key: string | undefined;
  /** Given if the table is the answer to SQL. */
  sql: SqlAnswer | undefined;
  zones: Zones;
  signal: AbortSignal;
}

interface Drawn extends Drawing {
  records: JsonObject[];
  doubts: string[];
  /** Those of the question. */
  notes: string[];
  isOfGroups?: boolean;
}

export async function chartOfAnswer(
  chart: Fields,
  title: string | undefined,
  question: ChartQuestion,
): Promise<Pick<Drawn, 'changes' | 'notes' | 'doubts'> & { content: RichContent }> {
  const { chart: meant, changes: counted } = withoutCounting(chart, question);
  const isSpread = meant.mark === 'histogram' || meant.mark === 'boxplot';
  const drawn = await (isSpread ? ofSpread(meant, question) : ofRecords(meant, inStageOrder(meant, question)));
  const { view, records, rowsNote, changes, notes, isOfGroups } = drawn;
  const doubts = [...new Set([...(await partDoubts('chart', question)), ...drawn.doubts])];
  const spec = {
    title,
    data: { values: records },
    ...view,
    ...(rowsNote && { [ROWS_NOTE]: rowsNote }),
    ...(isOfGroups && { [OF_GROUPS]: true }),
    ...(doubts.length > 0 && { [DOUBTS]: doubts }),
  };
  return { content: RichContent.chart(spec), changes: [...counted, ...changes], notes, doubts };
}

/** A histogram counts rows by itself. If its `y` has the counts already, it is bars, which do not count them again. */
function withoutCounting(chart: Fields, question: ChartQuestion): { chart: Fields; changes: string[] } {
  const { source, query, sql } = question;
  if (chart.mark !== 'histogram' || !chart.x || !chart.y) return { chart, changes: [] };
  const isAmong = (names: string[], name: unknown): boolean =>
    names.some((each) => matchKey(each) === matchKey(String(name)));
  const columns = query.grouping ? [...query.grouping.keys, ...query.grouping.aggregates] : source.columns;
  const [namesCount, isColumn] = [
    COUNT.test(String(chart.y)),
    isAmong(
      columns.map(({ name }) => name),
      chart.y,
    ),
  ];
  if (chart.x === chart.y || (namesCount && !isColumn)) return { chart: { ...chart, y: undefined }, changes: [] };
  const isGroups = (query.grouping ?? sql) !== undefined && isAmong(keysOf(question), chart.x);
  if (!isGroups && !namesCount) return { chart, changes: [] };
  return { chart: { ...chart, mark: 'bar' }, changes: ['The rows are counted already, so each is drawn as a bar.'] };
}

/** Stages that are only named come in the order of their first rows, since that of the alphabet means nothing for them. */
function inStageOrder({ mark, x, y }: Fields, question: ChartQuestion): ChartQuestion {
  const { source, query } = question;
  const { grouping } = query;
  if (!grouping || query.sort || (mark !== 'waterfall' && mark !== 'funnel')) return question;
  const stage = grouping.keys.find(({ name }) => [x, y].some((axis) => matchKey(String(axis)) === matchKey(name)));
  const inRowOrder = stage !== undefined && source.columns[stage.column]?.type === 'text';
  return { ...question, query: { ...query, grouping: { ...grouping, inRowOrder } } };
}

export function isPaged({ offset, limit }: Query): boolean {
  return offset > 0 || limit < Infinity;
}

/** A range of the column that is grouped by a step or a unit leaves no holes among its groups, but a list may. */
function dropsGroups(query: Query): boolean {
  const { grouping, filters = [] } = query;
  const isStepped = (column: number): boolean =>
    grouping?.keys.some((key) => key.column === column && (key.unit ?? key.step)) === true;
  const picks = filters.some(({ column, op }) => isStepped(column) && !/^([<>]=?|=|not empty)$/.test(op));
  return picks || isPaged(query) || Boolean(grouping?.having.length);
}

/** A drawing looks whole, so one of a page says that it is not. `drawing` is the word for it. */
export async function partDoubts(drawing: string, { source, query, signal }: ChartQuestion): Promise<string[]> {
  if (!isPaged(query)) return [];
  const { total } = await source.query({ ...query, offset: 0, limit: 0 }, { signal });
  const drawn = Math.max(0, Math.min(query.limit, total - query.offset));
  const part = `${withSeparators(drawn)} of ${count(total, query.grouping ? 'group' : 'row')}`;
  return drawn < total ? [`The ${drawing} has only ${part}, and any total or share is of those alone.`] : [];
}

function keysOf({ source, query, key, sql }: ChartQuestion): string[] {
  const sqlKeys = sql?.keys.map((index) => source.columns[index]?.name as string) ?? [];
  return query.grouping?.keys.map(({ name }) => name) ?? (key === undefined ? sqlKeys : [key]);
}

async function ofSpread(chart: Fields, question: ChartQuestion): Promise<Drawn> {
  const { query, zones, signal } = question;
  // Groups, a page and chosen rows are a table of their own. Any other question only filters.
  const isFilter = !query.grouping && !query.ids && !isPaged(query);
  const source = isFilter ? question.source : await copiedSource(question.source, query, zones, signal);
  const rows = { source, among: isFilter ? query : { offset: 0, limit: Infinity }, signal };
  const { asked, changes } = readChart(chart, source.columns);
  const spread = spreadOf(asked, keysOf(question));
  const { figure, parts } = spread;
  let drawing: Drawing;
  let remarked: Remarked;
  if (asked.mark === 'histogram') {
    const bins = await countBins(rows, figure, parts);
    [drawing, remarked] = [histogram(asked, spread, bins), bins];
  } else {
    const measured = await measureBoxes(rows, figure, parts);
    const [sort] = isFilter ? (query.sort ?? []) : [];
    const sign = sort && source.columns[sort.column] === figure ? (sort.descending ? -1 : 1) : 0;
    const boxes = measured.boxes.toSorted((one, other) => sign * (one.median - other.median));
    [drawing, remarked] = [boxPlot(asked, spread, boxes, sign !== 0), measured];
  }
  const { notes, losses } = remarked;
  const totals = await totalsAmong(rows, figure);
  const doubts = [
    ...doubtsOf(source, query, notes, []),
    ...typedDoubts([figure]),
    ...parentNotes('median', figure),
    ...losses,
    ...totals,
  ];
  return { records: [], ...drawing, changes, doubts, notes, isOfGroups: true };
}

async function ofRecords(chart: Fields, question: ChartQuestion): Promise<Drawn> {
  const { source, query, sql, signal } = question;
  const { answer, columns: plain, eachRow } = await fetchAnswer(source, query, signal);
  const keys = keysOf(question);
  const isGrouped = query.grouping !== undefined || Boolean(sql?.keys.length);
  const hasBands = query.grouping && !source.live && answer.total <= MAX_BANDS && BANDED.includes(chart.mark);
  const named = hasBands ? await withNamesAsText(plain, keys, eachRow) : plain;
  const columns = named.map((column) => withOrigin(column, question));
  const { asked, changes } = readChart(chart, columns);
  const { records, leftOut } = await recordsFor(asked, { columns, keys: isGrouped ? keys : [] }, eachRow);
  const sort = query.sort
    ? askedSort(question)
    : sql?.isSorted
      ? shownSort(columnsOf(asked), keys, records)
      : undefined;
  const drawing = answerChart(asked, { isGrouped, dropsGroups: dropsGroups(query), sort, columns, keys, records });
  const figures = columnsOf(asked).filter(({ name, type }) => type === 'number' && !keys.includes(name));
  const places = columnsOf(asked).filter((column) => !figures.includes(column));
  // The records of groups have the doubts of the question already, under the names of the table's own columns.
  const converted = isGrouped ? [] : columnsOf(asked).filter((column) => !keepsUnit(column));
  return {
    records,
    ...drawing,
    changes: [...changes, ...drawing.changes],
    doubts: [
      ...doubtsOf(source, query, answer.notes, []),
      ...typedDoubts(converted),
      ...leftOut,
      ...figures.flatMap((figure) => parentNotes('sum', figure)),
      ...(asked.mark === 'waterfall' ? [] : totalDoubts(records, places, figures)),
      ...(drawing.doubts ?? []),
    ],
    notes: answer.notes,
    isOfGroups: isGrouped,
  };
}

/** A column of groups, with its step or unit, and with a label from its table unless the model has named it. */
function withOrigin(column: ColumnInfo, { source, query: { grouping } }: ChartQuestion): DrawnColumn {
  const columnAt = (index: number): ColumnInfo => source.columns[index] as ColumnInfo;
  const key = grouping?.keys.find(({ name }) => name === column.name);
  if (key) {
    const [origin, groupedBy] = [columnAt(key.column), key.step ?? key.unit];
    // The format of a column of dates would write a month as its first day.
    return {
      ...column,
      ...(origin.name === key.name && { label: origin.label }),
      ...(groupedBy && { groupedBy }),
      ...(key.unit && { format: undefined, groupedIn: origin.zone }),
    };
  }
  const figure = grouping?.aggregates.find(({ name }) => name === column.name);
  if (figure?.column === undefined || figure.per) return column;
  const origin = columnAt(figure.column);
  if (figure.name !== figureText(withColumns(figure, () => origin.name))) return column;
  return { ...column, label: figure.op === 'sum' ? labelOf(origin) : `${figure.op} of ${labelOf(origin)}` };
}

function askedSort({ source, query: { sort, grouping } }: ChartQuestion): DrawnAnswer['sort'] {
  const sortable = grouping ? [...grouping.keys, ...grouping.aggregates] : source.columns;
  return sort?.[0] && { name: sortable[sort[0].column]?.name, descending: sort[0].descending };
}

/** SQL tells only that it is sorted, so the key is taken to be a column whose cells are in order, and a name before a figure. */
function shownSort(columns: ColumnInfo[], keys: string[], records: JsonObject[]): DrawnAnswer['sort'] {
  const isFigure = ({ name, type }: ColumnInfo): number => Number(type === 'number' && !keys.includes(name));
  for (const { name } of columns.toSorted((one, other) => isFigure(one) - isFigure(other))) {
    const cells = records.flatMap(({ [name]: cell }) =>
      cell === null ? [] : typeof cell === 'number' ? cell : cellText(cell),
    );
    const steps = cells
      .slice(1)
      .map((cell, at) => Number(cell > (cells[at] as typeof cell)) - Number(cell < (cells[at] as typeof cell)));
    if (steps.includes(1) !== steps.includes(-1)) return { name, descending: steps.includes(-1) };
  }
  return { descending: false };
}

/** Groups that kept a spelling such as `3.10` are drawn as categories, since an axis of numbers would name it 3.1. */
async function withNamesAsText(columns: ColumnInfo[], keys: string[], eachRow: EachRow): Promise<ColumnInfo[]> {
  const spelled = new Set<number>();
  await eachRow(({ cells }) => {
    for (const [at, cell] of cells.entries()) {
      if (typeof cell === 'string' && Number.isFinite(Number(cell))) spelled.add(at);
    }
  });
  return columns.map((column, at) =>
    column.type === 'number' && keys.includes(column.name) && spelled.has(at) ? { ...column, type: 'text' } : column,
  );
}

/** A chart types its records anew, so only a unit is worth keeping as text. Nothing for a cell that was skipped. */
function chartCell(column: ColumnInfo, cell: Json): Json | undefined {
  const plain = plainCell(column, cell);
  return plain !== undefined && keepsUnit(column) ? cell : plain;
}

function keepsUnit(column: ColumnInfo): boolean {
  return Boolean(column.unit ?? column.mixedUnits) && !otherDoubt(column) && !needsPlainCells(column);
}

/** Each record has the chart's columns and the `keys`. `leftOut` tells of the cells that could not be read. */
async function recordsFor(
  asked: AskedChart,
  { columns, keys }: Pick<DrawnAnswer, 'columns' | 'keys'>,
  eachRow: EachRow,
): Promise<{ records: JsonObject[]; leftOut: string[] }> {
  const drawn = columnsOf(asked);
  const needed = [...columns.entries()].filter(([, column]) => drawn.includes(column) || keys.includes(column.name));
  const records: JsonObject[] = [];
  const skipped = new Map<ColumnInfo, { cells: number; example: string }>();
  const cellOf = (column: ColumnInfo, given: Json): Json => {
    const cell = chartCell(column, given);
    if (cell !== undefined) return cell;
    const { cells, example } = skipped.get(column) ?? { cells: 0, example: String(given) };
    skipped.set(column, { cells: cells + 1, example });
    return null;
  };
  await eachRow((row) =>
    records.push(
      Object.fromEntries(needed.map(([at, column]) => [column.name, cellOf(column, givenCell(column, at, row))])),
    ),
  );
  return { records, leftOut: [...skipped].map(([column, { cells, example }]) => skippedNote(column, cells, example)) };
}
