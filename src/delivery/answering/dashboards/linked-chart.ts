// Writes one chart of the model's dashboard. A chart is linked by its encoding, so that groups and aggregates the table's
// own columns, and the specification has no data.
import type { Fields } from '../../../base/intake.ts';
import type { Json, JsonObject } from '../../../base/json.ts';
import { withSeparators } from '../../../base/text.ts';
import { NO_CHOICE, readChoice, readObject, readText } from '../../../data/arguments.ts';
import { type ColumnInfo, isTemporal } from '../../../data/column-info.ts';
import { quotedName, typeClause } from '../../../data/messages.ts';
import { parentNotes } from '../../../data/parent-fields.ts';
import type { Figure, TimeUnit } from '../../../data/query.ts';
import { cellText } from '../../../data/values/text.ts';
import { aggregateAddsUp } from '../../../kinds/chart/adds-up.ts';
import { inCalendarOrder } from '../../../kinds/chart/calendar-order.ts';
import { MAX_BANDS } from '../../../kinds/chart/category-axis.ts';
import { MAX_ENTRIES_ON_TOP } from '../../../kinds/chart/labels.ts';
import { pathTo } from '../../../kinds/chart/server/records.ts';
import { DOUBTS } from '../../../kinds/chart/types.ts';
import type { PeriodUnit } from '../../../kinds/metrics/types.ts';
import { unitLabel } from '../../../kinds/pivot/labels.ts';
import { isLongPeriod } from '../answer-table.ts';
import { SHOWN_MARKS } from '../charts/asked-chart.ts';
import { nameOf, readFigure, readKey, titleOf } from './asked-items.ts';
import { periodDoubts } from './coverage.ts';
import { FIGURE_ROLES, type Survey } from './survey.ts';

export const LINKED_CHART_EXAMPLE = '{"mark":"bar","x":"region","y":"total","op":"sum"}';

const KEYS = ['mark', 'x', 'y', 'op', 'color', 'unit', 'step', 'title'];
const LINKED_MARKS = ['bar', 'line', 'area', 'arc', 'rect', 'histogram'] as const;
const CHART_OPERATORS = ['count', 'distinct', 'sum', 'mean', 'median', 'min', 'max', 'stdev'];
const IN_PLACE_OF: Record<string, string> = {
  point: 'rect, which counts the rows by two columns',
  boxplot: 'histogram, or bar with the op median',
  candlestick: 'line',
};
const TIME_UNITS: Record<TimeUnit, string> = {
  year: 'year',
  quarter: 'yearquarter',
  month: 'yearmonth',
  week: 'yearweek',
  day: 'yearmonthdate',
  hour: 'yearmonthdatehours',
  weekday: 'day',
  hourOfDay: 'hours',
};
/** A column with more names than this is drawn by those with the greatest figures. */
const MAX_NAMES = 20;
const RANKED_NAMES = 10;
const MAX_LINE_POINTS = 200;
/** Bars stand upright only if all their names together have at most this many characters. */
const UPRIGHT_LENGTH = 30;
/** Whole numbers with at most this many values get a bar each, and no bins. */
export const MAX_UNBINNED = 12;

type Mark = (typeof LINKED_MARKS)[number];

export interface LinkedChart {
  spec: JsonObject;
  /** It runs along time, and so is best given a whole row. */
  isWide: boolean;
}

/** A column as the channel that parts the rows. */
interface Grouped {
  def: JsonObject;
  /** Follows "by" in the title. */
  words: string;
  /** The values that are drawn, of a column that is taken for names. */
  names?: Json[];
  unit?: TimeUnit;
  isAlongTime?: boolean;
  /** On its periods that are partial or have no rows. */
  doubts?: string[];
  /** Tells the person and the model what `filter` leaves out. */
  limit?: string;
  filter?: JsonObject;
}

/** `changes` gets a sentence wherever the chart is not the one that was asked for. */
export async function linkedChart(item: unknown, survey: Survey, changes: string[]): Promise<LinkedChart> {
  const fields = readObject('A chart', item, KEYS, LINKED_CHART_EXAMPLE);
  const given = Object.fromEntries(Object.entries(fields).filter(([key, value]) => isGiven(key, value)));
  let mark = readMark(given.mark);
  const { keys, measured, series } = placeColumns(mark, given, survey);
  const figure = figureOf(measured, given, survey);
  const grouped: Grouped[] = [];
  for (const key of keys) grouped.push(await group(key, mark, given, figure, survey));
  const [first, second] = grouped as [Grouped, Grouped?];
  if (mark === 'arc' && (first.limit || (first.names?.length ?? Infinity) > MAX_ENTRIES_ON_TOP)) {
    changes.push(`Slices need at most ${MAX_ENTRIES_ON_TOP} names, so ${quotedName(keys[0] as ColumnInfo)} has bars.`);
    mark = 'bar';
  }
  // Any filter may leave a step with no rows. A linked line has no point there, and would run across it.
  if ((mark === 'line' || mark === 'area') && (aggregateAddsUp(figure.op) || figure.op === 'distinct')) {
    changes.push(`Sums and counts by ${first.words} have bars, since a line would run across any that has no rows.`);
    mark = 'bar';
  }
  const color = series && mark !== 'arc' ? await seriesOf(series, survey) : undefined;

  const [key] = keys as [ColumnInfo];
  const isRegrouped = first.def.bin !== undefined || first.unit !== survey.groupKeyOf(key)?.unit;
  const name = titleOf(figure, survey, survey.isOnlyKey(key) && !isRegrouped);
  const size = { ...figureDef(figure), ...(survey.isGrouped && { title: name }) };
  let encoding: JsonObject = { x: first.def, y: size };
  if (second) encoding = { x: first.def, y: second.def, color: size };
  else if (mark === 'arc') encoding = { theta: size, color: { ...first.def, type: 'nominal' } };
  else if (mark !== 'line' && mark !== 'area' && first.def.type === 'nominal') encoding = barsOfNames(first, size);

  const by = [...grouped.map(({ words }) => words), ...(color && series ? [nameOf(series)] : [])].join(' and ');
  const title = given.title === undefined ? `${name} by ${by}` : readText('title', given.title);
  const doubts = [
    ...(measured ? parentNotes(figure.op, measured) : []),
    ...grouped.flatMap(({ limit = [], doubts = [] }) => [limit, doubts].flat()),
  ];
  const transform = grouped.flatMap(({ filter }) => (filter ? { filter } : []));
  const spec = {
    title,
    ...(doubts.length > 0 && { [DOUBTS]: doubts }),
    ...(transform.length > 0 && { transform }),
    mark: mark === 'histogram' ? 'bar' : mark,
    encoding: { ...encoding, ...(color && { color }) },
  };
  return { spec, isWide: first.isAlongTime === true };
}

/** A model that fills in every argument sends these for one that it has no use for. A column may be named `none`. */
function isGiven(key: string, value: unknown): boolean {
  return value != null && value !== '' && !(/^(op|unit|step)$/.test(key) && (value === NO_CHOICE || value === 0));
}

function readMark(given: unknown): Mark {
  const other = SHOWN_MARKS.find((mark) => mark === given && !LINKED_MARKS.includes(mark as Mark));
  if (!other) return readChoice('mark', given, LINKED_MARKS);
  throw new TypeError(
    `A ${other} chart cannot be linked. Use ${IN_PLACE_OF[other] ?? 'bar'}. Or draw it alone, with chart in place of dashboard.`,
  );
}

/** Which columns part the rows, which one is measured, and which makes series. The figure may be on either axis. */
function placeColumns(
  mark: Mark,
  given: Fields,
  survey: Survey,
): { keys: ColumnInfo[]; measured: ColumnInfo | undefined; series?: ColumnInfo | undefined } {
  const namesCount = (name: unknown): boolean =>
    /^count$/i.test(String(name)) && !survey.columns.some((column) => /^count$/i.test(column.name));
  const [x, y, color] = [given.x, given.y, given.color].map((name) =>
    name === undefined || namesCount(name) ? undefined : survey.find(name),
  );
  if (mark === 'rect') {
    if (x && y && x !== y) return { keys: [x, y], measured: color };
    throw new TypeError('A rect needs two columns, as in {"mark":"rect","x":"region","y":"status","color":"total"}.');
  }
  const isFigure = (column: ColumnInfo): boolean => FIGURE_ROLES.includes(survey.roleOf(column));
  const isSwapped = !x || (y && isFigure(x) && !isFigure(y) && given.op !== 'distinct');
  const [key, measured] = isSwapped ? [y, x] : [x, y];
  if (!key) throw new TypeError(`x is missing, as in ${LINKED_CHART_EXAMPLE}.`);
  return {
    keys: [key],
    measured: measured === key && !given.op ? undefined : measured,
    series: color === key ? undefined : color,
  };
}

/** With no `op`, only what is known to add up is summed. */
function figureOf(measured: ColumnInfo | undefined, { op: given }: Fields, survey: Survey): Figure {
  const role = measured && survey.roleOf(measured);
  if (measured && role && !given && !FIGURE_ROLES.includes(role)) {
    const fault = measured.type === 'number' ? `${quotedName(measured)} is no amount` : typeClause(measured);
    throw new TypeError(
      `It needs a figure, and ${fault}. Leave that out to count rows, or pass an op such as distinct.`,
    );
  }
  const op = readChoice('op', given ?? (!measured ? 'count' : role === 'amount' ? 'sum' : 'mean'), CHART_OPERATORS);
  if (measured && measured.type !== 'number' && op !== 'count' && op !== 'distinct')
    throw new TypeError(`A chart's ${op} needs numbers, and ${typeClause(measured)}.`);
  if (!measured && op !== 'count') throw new TypeError(`${op} needs a column in y, or for a rect in color.`);
  return readFigure({ op, column: measured?.name }, survey);
}

function figureDef({ op, column }: Figure): JsonObject {
  if (column === undefined) return { aggregate: 'count', type: 'quantitative', title: 'Rows' };
  return { field: pathTo(column), aggregate: op === 'count' ? 'valid' : op, type: 'quantitative' };
}

async function group(column: ColumnInfo, mark: Mark, given: Fields, figure: Figure, survey: Survey): Promise<Grouped> {
  const [field, words] = [pathTo(column.name), nameOf(column)];
  const isLine = mark === 'line' || mark === 'area';
  // Of two columns, each takes the one of these that suits its type.
  const asked = readKey({ column: column.name, unit: given.unit ?? '', step: given.step ?? 0 }, survey);
  const byPeriod = async (def: JsonObject, unit: TimeUnit, period: PeriodUnit): Promise<Grouped> => {
    const coverage = await survey.coverage(column, period);
    const doubts = coverage ? periodDoubts(coverage, await survey.periodsWithRows(column, period)) : [];
    return { def, words: unitLabel(unit), unit, isAlongTime: mark !== 'rect', doubts };
  };
  if (isTemporal(column)) {
    const unit = asked.unit ?? (await survey.unitFor(column, isLine ? MAX_LINE_POINTS : MAX_BANDS));
    // A chart's own weeks start on Sunday, so rows that are weeks already keep their dates.
    const areWeeks = unit === 'week' && survey.holdsWeeks(column);
    const repeats = unit === 'weekday' || unit === 'hourOfDay';
    const type = mark === 'rect' || repeats || areWeeks ? 'ordinal' : 'temporal';
    const def = { field, timeUnit: TIME_UNITS[areWeeks ? 'day' : unit], type };
    if (repeats) return { def, words: unitLabel(unit) };
    const period = unit === 'week' && !areWeeks ? 'sundayWeek' : unit;
    return byPeriod(def, unit, period);
  }
  const own = survey.groupKeyOf(column)?.unit;
  if (isLongPeriod(own)) return byPeriod({ field, type: 'ordinal' }, own, own);
  if (asked.step) return { def: { field, type: 'quantitative', bin: { step: asked.step } }, words };

  const role = survey.roleOf(column);
  if (role === 'name' || ((role === 'code' || role === 'numeral') && mark !== 'histogram'))
    return namesOf(column, figure, survey);
  const most = role === 'period' ? (isLine ? MAX_LINE_POINTS : MAX_BANDS) : MAX_UNBINNED;
  const sample = new Set(survey.sampleOf(column));
  if (sample.size <= most && [...sample].every(Number.isInteger)) {
    const { total, first } = await survey.ranking(column, { op: 'count' }, most);
    if (total <= most) return { def: { field, type: 'ordinal' }, words, names: first };
  }
  const binning = await survey.binsFor(column);
  if (!binning) return { def: { field, type: 'ordinal' }, words };
  const { by, bins, tails = [] } = binning;
  const inner = bins.filter((bin) => !tails.includes(bin));
  const [from, until] = [Number(inner[0]?.from), Number(inner.at(-1)?.until)];
  const def = { field, type: 'quantitative', bin: { step: by.step as number } };
  if (tails.length === 0) return { def, words };
  const ends = tails.map((tail) => (tail.from === undefined ? `under ${from}` : `of ${until} or more`));
  // One huge order would leave all the others in one bar.
  const filter: JsonObject = {
    and: [
      { field, gte: from },
      { field, lt: until },
    ],
  };
  return { def, words, filter, limit: `Outliers of ${words} are left out: those ${ends.join(', and those ')}.` };
}

/** The names that are drawn stay the same under every filter, as a linked chart's axes do. */
async function namesOf(column: ColumnInfo, figure: Figure, survey: Survey): Promise<Grouped> {
  const [field, words] = [pathTo(column.name), nameOf(column)];
  const { total, first } = await survey.ranking(column, figure, MAX_NAMES);
  const def = { field, type: 'nominal' };
  if (total <= MAX_NAMES) return { def, words, names: first };
  const names = first.slice(0, RANKED_NAMES);
  const limit = `These are the top ${names.length} of ${withSeparators(total)} values of ${words}, ranked over all rows.`;
  return { def, words, names, limit, filter: { field, oneOf: names } };
}

/** The greatest comes first, unless the names have an order of their own. Long or many names lie beside their bars. */
function barsOfNames({ def, names = [] }: Grouped, size: JsonObject): JsonObject {
  const texts = names.map(cellText);
  const [along, across] = texts.join(' ').length <= UPRIGHT_LENGTH ? ['y', 'x'] : ['x', 'y'];
  return { [across]: inCalendarOrder(texts) ? def : { ...def, sort: `-${along}` }, [along]: size };
}

async function seriesOf(column: ColumnInfo, survey: Survey): Promise<JsonObject> {
  const { total } = await survey.ranking(column, { op: 'count' }, 1);
  if (total <= MAX_ENTRIES_ON_TOP) return { field: pathTo(column.name), type: 'nominal' };
  throw new RangeError(
    `${quotedName(column)} has ${withSeparators(total)} values, and color can tell ${MAX_ENTRIES_ON_TOP} apart. Give it a chart of its own, or put it in dashboard.filters.`,
  );
}
