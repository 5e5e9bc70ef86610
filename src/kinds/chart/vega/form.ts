// Draws a simple Vega-Lite chart in another form: with another mark, on its side, or stacked. Every form has the same
// figures under the same names, so the summary and an action's selection hold for all of them.

import { type Json, type JsonObject, listOf, objectOf } from '../../../base/json.ts';
import { distinct } from '../../../base/text-map.ts';
import { DAY } from '../../../data/values/calendar.ts';
import { ADDS_UP, unitsForbidSums } from '../adds-up.ts';
import { clockOf, unitOfClocks } from '../clock.ts';
import type { DrawnColumn, Layer } from '../layers.ts';
import { MEANT } from '../meant.ts';
import {
  type ChartForm,
  FORMAT,
  type FormChoices,
  type FormMark,
  GIVEN,
  isStackable,
  MAX_SLICES,
  NAMED,
  type PreparedChart,
} from '../types.ts';
import { FACET_CHANNELS, markOf, typeOf, type Unit, unescaped, unitsOf, valuesOf } from './units.ts';

const MARKS: Record<string, FormMark> = {
  bar: 'bar',
  line: 'line',
  area: 'area',
  point: 'point',
  circle: 'point',
  arc: 'arc',
};
const PLAIN_CHANNELS = /^(x|y|theta|color|[xy]Offset|tooltip|row|column|facet)$/;
/** An author who has set one of these has made the chart for its own mark. */
const BOUND_TO_MARK = /"(condition|domain|domainMin|domainMax|impute)":|"type":"(log|symlog)"/;
const MAX_BARS = 120;
/** Colours that overlap mix, so an area is known by its outline. */
export const SEE_THROUGH: Record<string, JsonObject> = {
  bar: { opacity: 0.5 },
  area: { fillOpacity: 0.15, line: true },
};

/** `layers` are what the chart is seen to draw. Nothing unless it has one mark, with a figure for each place. */
export function formsOfLayers(
  { spec = {}, isReduced, doubts = [] }: PreparedChart,
  layers: readonly Layer[],
): FormChoices | undefined {
  const [unit] = unitsOf(spec);
  const [layer] = layers;
  const mark = unit && Object.hasOwn(MARKS, unit.mark) ? MARKS[unit.mark] : undefined;
  if (!unit || !mark || !layer?.rows.length || unit.spec !== spec || spec.params) return undefined;
  if (MEANT in markOf(unit) || !Object.keys(unit.encoding).every((name) => PLAIN_CHANNELS.test(name))) return undefined;
  const { columns, rows, stack } = layer;
  const columnOn = (channel: string): number => columns.findIndex(({ channels }) => channels.includes(channel));
  const isFigure = (channel: string): boolean => columns[columnOn(channel)]?.isMeasure === true;
  const isSideways = isFigure('x') && (!isFigure('y') || markOf(unit).orient === 'horizontal');
  const names = channelsFor({ mark, isSideways });
  const [place, figure] = [columnOn(names.place), columnOn(names.figure)];
  if (place < 0 || !isFigure(names.figure)) return undefined;
  const given = { mark, isSideways, isStacked: stack !== undefined };

  const countOf = (indexes: number[]): number =>
    distinct(rows.map((row) => JSON.stringify(indexes.map((index) => row[index])))).length;
  const [places, series] = [[place, ...FACET_CHANNELS.map(columnOn)], columnOn('color')];
  const placeCount = countOf(places);
  const hasSeries = placeCount < rows.length;
  const isPlain =
    countOf([...places, series]) === rows.length &&
    !(columns[series]?.isMeasure || stack?.asShares || BOUND_TO_MARK.test(JSON.stringify(unit.encoding)));
  if (!isPlain) return mark === 'arc' ? undefined : { given, marks: [mark], canStack: false };

  const [placeDef, figureDef] = [objectOf(unit.encoding[names.place]), objectOf(unit.encoding[names.figure])];
  const { addsUp } = columns[figure] as DrawnColumn;
  const isRefused = addsUp === false || figureDef[ADDS_UP] === 'unknown';
  const mayAddUp = !isRefused && !unitsForbidSums(figureDef[FORMAT], doubts);
  const values = distinct(rows.map((row) => JSON.stringify(row[place]))).map((text): Json => JSON.parse(text));
  const hasBands = values.length <= MAX_BARS && fitsBands(placeDef, columns[place] as DrawnColumn, values);
  // A stacked area takes a missing record for 0, which is right only for a sum or a count.
  const isComplete = addsUp === true || (!isReduced && placeCount * countOf([series]) === rows.length);
  const offers: Record<FormMark, boolean> = {
    bar: hasBands,
    line: true,
    area: true,
    point: true,
    arc:
      mayAddUp &&
      rows.length === values.length &&
      rows.length <= MAX_SLICES &&
      [-1, place].includes(series) &&
      !/^(quantitative|temporal)$/.test(typeOf({ name: 'x', def: placeDef }) ?? '') &&
      rows.every((row) => Number(row[figure]) >= 0),
  };
  const marks = (Object.keys(offers) as FormMark[]).filter((each) => each === mark || offers[each]);
  const canStack = hasSeries && (given.isStacked || (mayAddUp && (isComplete || mark === 'bar')));
  return { given, marks, canStack: canStack && (hasBands || mark !== 'bar') };
}

/** Whether each place can have a band of its own, with no gap between two places lost. */
function fitsBands(def: JsonObject, { type }: DrawnColumn, values: Json[]): boolean {
  const scale = typeOf({ name: 'x', def });
  if (scale === 'temporal') return Boolean(def.timeUnit) || type === 'date';
  if (scale !== 'quantitative') return true;
  return !def.bin && stepsBetween(values.map(Number)).length <= 1;
}

/** The different distances between neighbouring numbers. */
function stepsBetween(numbers: number[]): number[] {
  const sorted = Float64Array.from(new Set(numbers.filter(Number.isFinite))).sort();
  return [...new Set(sorted.subarray(1).map((value, at) => value - (sorted[at] as number)))];
}

function channelsFor({ mark, isSideways }: Omit<ChartForm, 'isStacked'>): { place: string; figure: string } {
  if (mark === 'arc') return { place: 'color', figure: 'theta' };
  return isSideways ? { place: 'y', figure: 'x' } : { place: 'x', figure: 'y' };
}

/** `form` must be among the chart's choices. */
export function specInForm(spec: JsonObject, { given }: FormChoices, form: ChartForm): JsonObject {
  const isRedrawn = form.mark !== given.mark || form.isStacked !== given.isStacked;
  const upright = given.isSideways ? swapped(spec) : spec;
  const redrawn = isRedrawn ? withMark(upright, given, form) : upright;
  return form.isSideways && form.mark !== 'arc' ? withTimeRunningDown(swapped(redrawn)) : redrawn;
}

/** Names start at the top, and so should times. */
function withTimeRunningDown(spec: JsonObject): JsonObject {
  const encoding = objectOf(spec.encoding);
  const y = objectOf(encoding.y);
  if (typeOf({ name: 'y', def: y }) !== 'temporal' || y.sort !== undefined || y.scale === null) return spec;
  return { ...spec, encoding: { ...encoding, y: { ...y, scale: { reverse: true, ...objectOf(y.scale) } } } };
}

/** For an upright chart, which stays so. */
function withMark(spec: JsonObject, given: ChartForm, { mark, isStacked }: ChartForm): JsonObject {
  const unit = unitsOf(spec)[0] as Unit;
  const from = channelsFor({ mark: given.mark, isSideways: false });
  const to = channelsFor({ mark, isSideways: false });
  const { xOffset: _, ...encoding } = structuredClone(unit.encoding);
  const [place, figure] = [objectOf(encoding[from.place]), objectOf(encoding[from.figure])];
  const color = given.mark === 'arc' ? {} : objectOf(encoding.color);
  const hasSeries =
    color.field !== undefined &&
    JSON.stringify([color.field, color.timeUnit]) !== JSON.stringify([place.field, place.timeUnit]);

  // Records that were stacked into one mark have to be added up for any other.
  const { field, aggregate } = figure;
  const uses = Object.values(encoding).flat().map(objectOf);
  for (const def of given.isStacked && !aggregate ? uses.filter((each) => each.field === field) : [])
    Object.assign(def, { aggregate: 'sum', [NAMED]: unescaped(String(field)) });
  const isFilled = isStackable(mark);
  figure.stack = mark === 'arc' || (isFilled && isStacked) ? 'zero' : null;
  if (isFilled) figure.scale = { ...objectOf(figure.scale), zero: true };
  if (mark === 'bar' && given.mark !== 'bar') giveBands(place, unit);
  if (mark === 'bar' && hasSeries && !isStacked)
    encoding.xOffset = { field: color.field as Json, ...pick(color, 'type', 'timeUnit', 'sort') };
  // A line has one colour, so it would fall into single points.
  if (mark !== 'bar' && mark !== 'point' && color.field && !hasSeries) delete encoding.color;
  if (mark === 'arc' || given.mark === 'arc') {
    for (const def of [place, figure]) for (const key of ['scale', 'axis', 'legend']) delete def[key];
    Object.assign(place, { type: 'nominal', ...(mark === 'arc' && color.field && pick(color, 'scale')) });
  }

  const renamed: Record<string, string> = { [from.place]: to.place, [from.figure]: to.figure };
  const rename = (name: string): string => renamed[name] ?? name;
  const seeThrough = mark === 'area' && hasSeries && !isStacked && SEE_THROUGH.area;
  return {
    ...spec,
    mark: {
      type: mark,
      ...pick(markOf(unit), 'color', 'tooltip'),
      ...(mark !== 'arc' && { orient: 'vertical' }),
      ...seeThrough,
    },
    encoding: Object.fromEntries(
      Object.entries(encoding).map(([name, def]) => [rename(name), withSortBy(def, rename)]),
    ),
  };
}

/** A channel may be sorted by another, which has a new name in the new form. */
function withSortBy(def: Json, rename: (channel: string) => string): Json {
  const { sort } = objectOf(def);
  const { encoding } = objectOf(sort);
  if (typeof sort === 'string') {
    const short = sort.replace(/\w+$/, rename);
    // Vega-Lite has no short form for the size of a slice.
    const ofSlices = { encoding: 'theta', order: short.startsWith('-') ? 'descending' : 'ascending' };
    return { ...objectOf(def), sort: short.endsWith('theta') ? ofSlices : short };
  }
  return typeof encoding === 'string'
    ? { ...objectOf(def), sort: { ...objectOf(sort), encoding: rename(encoding) } }
    : def;
}

/** Changes in place a channel that `fitsBands`. */
function giveBands(place: JsonObject, { data = {}, spec }: Unit): void {
  const type = typeOf({ name: 'x', def: place });
  if (type === 'quantitative') place.type = 'ordinal';
  if (type !== 'temporal' || place.timeUnit) return;
  const name = unescaped(String(place.field));
  const clocks = listOf(valuesOf(data, spec)).map((record) => clockOf(objectOf(record)[name] ?? null));
  const timeUnit = unitOfClocks(clocks) ?? 'yearmonthdate';
  // Along a time axis, the bar of a week would be one day wide.
  const [step = 0, ...others] = stepsBetween(clocks);
  const hasBands = timeUnit === 'yearmonthdate' && others.length === 0 && step > DAY;
  Object.assign(place, { timeUnit, [NAMED]: name, [GIVEN]: { timeUnit: null } }, hasBands && { type: 'ordinal' });
}

function pick(object: JsonObject, ...keys: string[]): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([key]) => keys.includes(key)));
}

/** These settings of an axis hold only along the side that they were made for. */
const OF_ONE_SIDE = /^(orient|labelAngle|labelAlign|labelBaseline|title(Angle|Align|Baseline|X|Y))$/;

/** A single view with x and y exchanged. */
export function swapped({ width, height, ...spec }: JsonObject): JsonObject {
  const other = (name: string): string => name.replace(/^[xy](?=$|Offset$)/, (axis) => (axis === 'x' ? 'y' : 'x'));
  const turn = (def: Json): Json => {
    if (Array.isArray(def) || def === null) return def;
    const { axis } = objectOf(def);
    const kept = Object.entries(objectOf(axis)).filter(([key]) => !OF_ONE_SIDE.test(key));
    return {
      ...objectOf(withSortBy(def, other)),
      ...(axis && { axis: Object.fromEntries(kept) }),
    };
  };
  const unit = unitsOf(spec)[0] as Unit;
  const mark = markOf(unit);
  const isFigure = (name: string): boolean => {
    const def = objectOf(unit.encoding[name]);
    return typeOf({ name, def }) === 'quantitative' && !def.bin;
  };
  const wasSideways = isFigure('x') && (!isFigure('y') || mark.orient === 'horizontal');
  return {
    ...spec,
    ...(typeof width === 'number' && { width }),
    // Names down the side need the height that their number asks for.
    ...(typeof height === 'number' && isFigure('x') && { height }),
    mark: { ...mark, orient: wasSideways ? 'vertical' : 'horizontal' },
    encoding: Object.fromEntries(Object.entries(unit.encoding).map(([name, def]) => [other(name), turn(def)])),
  };
}
