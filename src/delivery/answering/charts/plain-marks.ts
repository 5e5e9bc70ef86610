// Makes the Vega-Lite chart for the answer to one of the model's questions.
import type { JsonObject } from '../../../base/json.ts';
import { distinct, TextMap } from '../../../base/text-map.ts';
import type { ColumnInfo } from '../../../data/column-info.ts';
import { isPercent } from '../../../data/format.ts';
import { quotedName } from '../../../data/messages.ts';
import type { Query } from '../../../data/query.ts';
import { readNumber } from '../../../data/values/numbers.ts';
import { cellText } from '../../../data/values/text.ts';
import { ADDS_UP, aggregateAddsUp, declaredAddsUp } from '../../../kinds/chart/adds-up.ts';
import { categoryAxis, MAX_BANDS, type Numbers, namesIds } from '../../../kinds/chart/category-axis.ts';
import { OF_GROUPS } from '../../../kinds/chart/types.ts';

/** The marks with which the model may have an answer drawn. */
export const SHOWN_MARKS = ['bar', 'line', 'area', 'point', 'rect', 'arc'] as const;

// Writes the Vega-Lite for a chart that the model asks for. The model names only a mark and columns, so which axis has
// the figure, and whether figures may be stacked, is settled here from the question.

const STACKING = ['bar', 'area', 'arc'];
const ON_TIME_AXIS = ['line', 'area', 'point'];
/** Shares that were rounded may miss their whole by this part of it. */
const ROUNDING = 0.015;

export interface AskedChart {
  mark: (typeof SHOWN_MARKS)[number];
  x: ColumnInfo;
  y: ColumnInfo;
  color: ColumnInfo | undefined;
}

export interface DrawnAnswer {
  /** Its rows are groups. */
  isGrouped: boolean;
  /** The question asked for their order. */
  isSorted: boolean;
  columns: ColumnInfo[];
  /** The names of the columns that tell its rows apart: what it is grouped by, or its table's key. */
  keys: string[];
  /** With the chart's columns, and those that the answer is grouped by. */
  records: JsonObject[];
}

/** A chart by the parts that its columns play, whichever axes they are on. */
interface Plan {
  mark: AskedChart['mark'];
  category: ColumnInfo;
  figure: ColumnInfo;
  color: ColumnInfo | undefined;
  /** Sentences on where it differs from what was asked. */
  changes: string[];
}

/** A column of an answer, with `addsUp` set if the question or the table shows it. */
export function withAddsUp(column: ColumnInfo, { grouping }: Query, table: readonly ColumnInfo[]): ColumnInfo {
  const aggregate = grouping?.aggregates.find(({ name }) => name === column.name);
  if (!aggregate) return { ...column, addsUp: declaredAddsUp(column) };
  if (aggregate.per) return { ...column, addsUp: false };
  const summed = aggregate.op === 'sum' ? table[aggregate.column as number] : undefined;
  if (!summed) return { ...column, addsUp: aggregateAddsUp(aggregate.op) };
  // A sum of means or of rates adds up no better than they do.
  return { ...column, addsUp: declaredAddsUp(summed) ?? (isPercent(summed) ? undefined : true) };
}

/** `changes` tell the model where the chart is not the one that it asked for, and why. */
export function answerChart(asked: AskedChart, answer: DrawnAnswer): { spec: JsonObject; changes: string[] } {
  const { isGrouped, isSorted, records } = answer;
  const sideways = isSideways(asked, answer);
  const [category, figure] = sideways ? [asked.y, asked.x] : [asked.x, asked.y];
  const color = asked.mark === 'arc' ? undefined : asked.color;
  const wanted: Plan = { mark: asked.mark, category, figure, color, changes: [] };
  const hasFigure = figure.type === 'number';
  const stacks = !(hasFigure && STACKING.includes(wanted.mark)) || mayStack(wanted, records);
  const unstacked = stacks ? wanted : withRoomForSeries(withoutStacks(wanted, answer), answer);
  const plan = hasFigure && wanted.mark === 'line' ? withLinesApart(wanted, answer) : unstacked;

  const { mark, changes } = plan;
  const [place, size] = [channelOf(category, mark, answer), channelOf(figure, mark, answer)];
  if (!stacks) size[ADDS_UP] = figure.addsUp ?? 'unknown';
  const isRanked = mark === 'bar' && isSorted && !size.type;
  const base = isRanked ? { ...place, type: 'ordinal', sort: null } : place;
  const colors = plan.color && { color: { ...channelOf(plan.color, mark, answer), ...perCell(plan, records) } };
  const axes = sideways ? { x: size, y: base } : { x: base, y: size };
  const encoding: JsonObject =
    mark === 'arc' ? { theta: size, color: { ...place, type: 'nominal', sort: null } } : { ...axes, ...colors };
  const hasDirection = hasFigure && ['bar', 'area', 'line'].includes(mark);
  const orient = sideways ? 'horizontal' : 'vertical';
  const spec = { data: { values: records }, mark: hasDirection ? { type: mark, orient } : mark, encoding };
  return { spec: isGrouped ? { ...spec, [OF_GROUPS]: true } : spec, changes };
}

/** Whether x has the figure, and y the category. */
function isSideways({ mark, x, y }: AskedChart, { keys, records }: DrawnAnswer): boolean {
  if (x.type !== 'number') return false;
  if (y.type !== 'number') return true;
  const isFigure = (column: ColumnInfo, other: ColumnInfo): boolean =>
    !keys.includes(column.name) && (keys.includes(other.name) || column.addsUp !== undefined);
  if (isFigure(x, y) !== isFigure(y, x)) return isFigure(x, y);
  const numbersOf = ({ name, unit }: ColumnInfo): Numbers => ({
    name,
    unit,
    values: Float64Array.from(records, (record) => amountIn(record, name)),
  });
  return mark === 'bar' && categoryAxis(numbersOf(x), numbersOf(y)) === 'y';
}

function amountIn(record: JsonObject, name: string): number {
  const cell = record[name];
  return typeof cell === 'number' ? cell : (readNumber(String(cell))?.american ?? NaN);
}

/** Values that nothing is known of are stacked only as the slices of a pie, since asking for one says that they add up. */
function mayStack({ mark, category, figure }: Plan, records: JsonObject[]): boolean {
  if (figure.addsUp !== undefined) return figure.addsUp;
  if (isPercent(figure)) return areShares(records, figure, mark === 'arc' ? undefined : category);
  return mark === 'arc' && !repeats(records, [category]);
}

/** Percentages add up if each stack of them makes a whole. They may be written as fractions of 1. */
function areShares(records: JsonObject[], figure: ColumnInfo, stack: ColumnInfo | undefined): boolean {
  const totals = new TextMap<number>();
  for (const record of records) {
    const key = keyOf(record, [stack]);
    totals.set(key, (totals.get(key) ?? 0) + (amountIn(record, figure.name) || 0));
  }
  const wholes = figure.unit === '%' ? [100] : [1, 100];
  return wholes.some((whole) => [...totals.values()].every((total) => Math.abs(total / whole - 1) <= ROUNDING));
}

/** The nearest chart in which every row has a mark of its own, at its own value. */
function withoutStacks(wanted: Plan, answer: DrawnAnswer): Plan {
  const { category, figure } = wanted;
  const reason = `${quotedName(figure)} ${figure.addsUp === false ? 'does' : 'may'} not add up`;
  const mark = wanted.mark === 'arc' ? 'bar' : wanted.mark;
  const changes = wanted.mark === 'arc' ? [`${reason} to a whole, so it is not drawn as slices.`] : [];
  if (!repeats(answer.records, [category, wanted.color])) return { ...wanted, mark, changes };
  return withRowsApart(wanted, { mark, changes }, reason, answer);
}

/** One line through several series would show rises and falls that none of them has. */
function withLinesApart(wanted: Plan, answer: DrawnAnswer): Plan {
  if (!repeats(answer.records, [wanted.category, wanted.color])) return wanted;
  if (answer.isGrouped) return withRowsApart(wanted, wanted, 'one line would join them', answer);
  // Rows that are not grouped may be one series, in which a few times happen to repeat.
  const remark = `Several rows have the same ${quotedName(wanted.category)}, and the line joins them all. If they are several series, pass color.`;
  return { ...wanted, changes: [remark] };
}

/** Rows in one cell of a heat map would be painted over one another, so they are summed, or refused if they cannot be. */
function perCell({ mark, category, figure, color }: Plan, records: JsonObject[]): JsonObject {
  if (mark !== 'rect' || !color || !repeats(records, [category, figure])) return {};
  if (color.addsUp) return { aggregate: 'sum' };
  throw new RangeError(
    `Several rows have the same ${quotedName(category)} and ${quotedName(figure)}, so a cell would show only one of them. ` +
      'Group by those two columns alone, and choose an aggregate.',
  );
}

/** For rows that share a place: `otherwise` with the group key that tells them apart as its colour, or else points. */
function withRowsApart(
  wanted: Plan,
  otherwise: Pick<Plan, 'mark' | 'changes'>,
  reason: string,
  { isGrouped, columns, keys, records }: DrawnAnswer,
): Plan {
  const [{ category }, { mark, changes }] = [wanted, otherwise];
  const groupedBy = isGrouped && !wanted.color ? columns.filter(({ name }) => keys.includes(name)) : [];
  const color = groupedBy.find((key) => !repeats(records, [category, key]));
  const crowded = `Several rows have the same ${quotedName(category)}, and ${reason}`;
  if (color)
    return { ...wanted, mark, color, changes: [...changes, `${crowded}, so ${quotedName(color)} is the colour.`] };
  const advice = `To draw ${wanted.mark} marks, group by the chart's columns and choose an aggregate, such as sum or mean.`;
  return { ...wanted, mark: 'point', changes: [`${crowded}, so each row is drawn as a point. ${advice}`] };
}

/** Bars can stand side by side only in bands. Along a continuous axis they would hide one another. */
function withRoomForSeries(plan: Plan, { isSorted, records }: DrawnAnswer): Plan {
  const { mark, category, changes } = plan;
  const hasBands = ['text', 'boolean'].includes(category.type) || isSorted || namesIds(category.name);
  const places = countDistinct(records, [category]);
  if (mark !== 'bar' || hasBands || places <= MAX_BANDS || places === records.length) return plan;
  const change = `${quotedName(category)} has too many values for bars side by side, so each series is a line.`;
  return { ...plan, mark: 'line', changes: [...changes, change] };
}

function countDistinct(records: JsonObject[], columns: (ColumnInfo | undefined)[]): number {
  return distinct(records.map((record) => keyOf(record, columns))).length;
}

function repeats(records: JsonObject[], columns: (ColumnInfo | undefined)[]): boolean {
  return countDistinct(records, columns) < records.length;
}

/** Empty cells are one group, however they are written. */
function keyOf(record: JsonObject, columns: (ColumnInfo | undefined)[]): string {
  return JSON.stringify(columns.map((column) => column && cellText(record[column.name])));
}

function channelOf(column: ColumnInfo, mark: Plan['mark'], { isGrouped, isSorted, records }: DrawnAnswer): JsonObject {
  const { name: field, type, addsUp } = column;
  // Weekdays, and anything that the question sorted, keep the answer's order.
  const order: JsonObject = isSorted || isGrouped ? { sort: null } : {};
  if (type === 'text' || type === 'boolean') return { field, type: 'nominal', ...order };
  // Along a time axis, a month would read as its first day.
  const isMonth = type === 'date' && records.every(({ [field]: cell }) => /^(\d{4}-\d\d|null)$/.test(String(cell)));
  if (isMonth && ON_TIME_AXIS.includes(mark)) return { field, timeUnit: 'yearmonth', title: field };
  return addsUp === undefined ? { field } : { field, [ADDS_UP]: addsUp };
}
