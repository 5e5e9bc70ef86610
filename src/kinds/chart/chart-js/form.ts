// Says in which other forms a simple Chart.js chart shows the same figures, and rewrites its configuration in one.

import { isObject, type JsonObject, listOf, objectOf, stringOf } from '../../../base/json.ts';
import { unitsForbidSums } from '../adds-up.ts';
import {
  type ChartForm,
  datasetsOf,
  FORMAT,
  type FormChoices,
  type FormMark,
  GIVEN,
  isStackable,
  MAX_SLICES,
  type PreparedChart,
} from '../types.ts';
import type { Series } from './series.ts';

const TYPES: Record<FormMark, string> = { bar: 'bar', line: 'line', area: 'line', point: 'line', arc: 'pie' };
/** What a dataset says of its figures. The rest is the style of one mark, and would spoil another. */
const CONTENT = ['label', 'data', 'parsing', 'hidden', 'order', GIVEN, FORMAT];
/** A dataset with one of these is placed apart from the others. */
const OWN_PLACES = ['xAxisID', 'yAxisID', 'indexAxis', 'stack', 'base'];
const TURNED_SIDES: JsonObject = { bottom: 'left', left: 'bottom', top: 'right', right: 'top' };

/** `series` is what the chart draws. Gives nothing unless the chart is simple. */
export function formsOfSeries(
  { spec = {}, doubts = [] }: PreparedChart,
  series: readonly Series[],
): FormChoices | undefined {
  const given = formOf(spec);
  const points = series.flatMap((each) => each.points);
  if (!given || points.length === 0 || !series.every(isWhole)) return undefined;
  const { along, across } = scalesOf(spec);
  const hasNegatives = points.some(({ value }) => Number(value) < 0);
  // A slice is named by the label at its place, and a pie would take an empty value for zero.
  const figures = listOf(datasetsOf(spec)[0]?.data);
  const areSlices =
    series.length === 1 &&
    !hasNegatives &&
    !series[0]?.isHidden &&
    figures.length === listOf(objectOf(spec.data).labels).length &&
    figures.length === points.length &&
    figures.every((figure) => typeof figure === 'number');
  if (given.mark === 'arc' && !areSlices) return undefined;

  const isNamed = (along.type ?? 'category') === 'category';
  const hasLengths = across.type !== 'logarithmic' && Number(across.min ?? 0) <= 0 && Number(across.max ?? 0) >= 0;
  const mayAddUp = !datasetsOf(spec).some((dataset) => unitsForbidSums(dataset[FORMAT], doubts));
  const isOffered = {
    bar: hasLengths,
    line: true,
    area: hasLengths,
    point: true,
    arc: mayAddUp && areSlices && isNamed && !along.labels && figures.length <= MAX_SLICES && figures.some(Boolean),
  };
  // A stack may outgrow an end that was set for its parts.
  const fitsStacked = mayAddUp && hasLengths && !hasNegatives && across.max === undefined;
  const canStack = series.length > 1 && (given.isStacked || fitsStacked);
  // The parts of a stack may lie under an end that was set for their totals.
  if (given.isStacked && !hasLengths) return undefined;
  return {
    given,
    marks: (Object.keys(TYPES) as FormMark[]).filter((mark) => mark === given.mark || isOffered[mark]),
    canStack,
  };
}

/** A copy of a configuration for which `formsOfSeries` offers this form. */
export function configInForm(spec: JsonObject, form: ChartForm): JsonObject {
  const given = formOf(spec);
  if (!given) return spec;
  const { mark } = form;
  const isSideways = form.isSideways && mark !== 'arc';
  const isStacked = form.isStacked && isStackable(mark);
  const isNew = mark !== given.mark;
  const placed = isSideways === given.isSideways ? spec : turnedConfig(spec);
  const fillsAnew = mark === 'area' && (isNew || isStacked !== given.isStacked);
  const datasets = datasetsOf(placed).map((dataset) => ({
    ...(isNew ? inMark(dataset, given.mark, mark) : dataset),
    ...(fillsAnew && { fill: isStacked ? 'stack' : 'origin' }),
  }));

  const { scales: _, ...options } = objectOf(placed.options);
  const { along, across } = scalesOf(placed);
  // Bars at the ends of an axis need the room that a line's author may have taken away.
  const forLabels = {
    ...along,
    stacked: isStacked && mark === 'bar',
    ...(isNew && mark === 'bar' && { offset: true }),
  };
  const forFigures = { ...(isNew && mark === 'area' && { beginAtZero: true }), ...across, stacked: isStacked };
  if (mark !== 'arc') options.scales = isSideways ? { x: forFigures, y: forLabels } : { x: forLabels, y: forFigures };
  // Only its legend names a pie's slices, so it gets one whatever the bars had.
  if (mark === 'arc' && isNew) options.plugins = { ...objectOf(options.plugins), legend: {} };
  return {
    ...spec,
    ...(isNew && { type: TYPES[mark] }),
    data: { ...objectOf(spec.data), datasets },
    options: mark === 'arc' ? { ...options, indexAxis: 'x' } : options,
  };
}

/** A copy of a configuration that has a form, with its two axes swapped. */
export function turnedConfig(spec: JsonObject): JsonObject {
  const options = objectOf(spec.options);
  const { x, y } = objectOf(options.scales);
  const datasets = datasetsOf(spec).map((dataset) => {
    // Records stay as the author wrote them, and each axis reads the other's field.
    const { xAxisKey = 'x', yAxisKey = 'y' } = objectOf(dataset.parsing ?? options.parsing);
    const parsing = { xAxisKey: yAxisKey, yAxisKey: xAxisKey };
    return listOf(dataset.data).some(isObject) ? { ...dataset, parsing } : dataset;
  });
  const scales = { x: turnedScale(objectOf(y)), y: turnedScale(objectOf(x)) };
  return {
    ...spec,
    data: { ...objectOf(spec.data), datasets },
    options: { ...options, scales, indexAxis: options.indexAxis === 'y' ? 'x' : 'y' },
  };
}

/** The form that a configuration has, if all its datasets share one mark and one pair of axes. */
export function formOf(spec: JsonObject): ChartForm | undefined {
  const [options, datasets] = [objectOf(spec.options), datasetsOf(spec)];
  const [mark, ...others] = new Set(datasets.map((dataset) => markOf(dataset, spec)));
  const { along, across } = scalesOf(spec);
  const isPlain = (dataset: JsonObject): boolean =>
    OWN_PLACES.every((key) => dataset[key] === undefined) &&
    (dataset.parsing ?? options.parsing) !== false &&
    // A pair is a point of a line, but the two ends of a bar.
    !listOf(dataset.data).some(Array.isArray);
  const hasOneAxisEach =
    Object.keys(objectOf(options.scales)).every((id) => id === 'x' || id === 'y') &&
    /^(linear|logarithmic)$/.test(String(across.type ?? 'linear')) &&
    !(objectOf(spec.data).xLabels ?? objectOf(spec.data).yLabels);
  if (!mark || others.length > 0 || !hasOneAxisEach || !datasets.every(isPlain)) return undefined;
  const isStacked = datasets.length > 1 && Boolean(across.stacked);
  // Bars that are stacked along one axis only, and stacked lines, are in none of our forms.
  const isKnown = mark === 'bar' ? isStacked === Boolean(along.stacked) : mark === 'area' || !isStacked;
  if (datasets.length > 1 && !isKnown) return undefined;
  return { mark, isSideways: mark !== 'arc' && options.indexAxis === 'y', isStacked };
}

function markOf(dataset: JsonObject, { type, options }: JsonObject): FormMark | undefined {
  if ((dataset.type ?? type) !== type) return undefined;
  if (type === 'pie' || type === 'doughnut') return 'arc';
  if (type !== 'line') return type === 'bar' ? 'bar' : undefined;
  const { elements, datasets, ...shared } = objectOf(options);
  const style = { ...shared, ...objectOf(objectOf(elements).line), ...objectOf(objectOf(datasets).line), ...dataset };
  return style.showLine === false ? 'point' : style.fill || style.fill === 0 ? 'area' : 'line';
}

/** Whether each of its figures is one number that is drawn in full, in a place of its own. */
function isWhole({ points, unseen }: Series): boolean {
  const places = new Set(points.map(({ label }) => String(label)));
  return (
    unseen.length === 0 &&
    places.size === points.length &&
    points.every(({ value, loss }) => !loss && !Array.isArray(value))
  );
}

/** The scale of the labels, and that of the figures. */
function scalesOf({ options }: JsonObject): { along: JsonObject; across: JsonObject } {
  const { scales, indexAxis } = objectOf(options);
  const [x, y] = [objectOf(objectOf(scales).x), objectOf(objectOf(scales).y)];
  return indexAxis === 'y' ? { along: y, across: x } : { along: x, across: y };
}

/** The dataset's content and its colour, as another mark. */
function inMark(dataset: JsonObject, from: FormMark, to: FormMark): JsonObject {
  const { backgroundColor: fill, borderColor: stroke } = dataset;
  const content = Object.fromEntries(Object.entries(dataset).filter(([key]) => CONTENT.includes(key)));
  const color = from === 'arc' ? undefined : stringOf(from === 'bar' ? (fill ?? stroke) : (stroke ?? fill));
  if (to === 'bar' || to === 'arc') {
    const colors = Array.isArray(fill) ? fill : to === 'bar' && color;
    return { ...content, ...(colors && { backgroundColor: colors }) };
  }
  return { ...content, ...(color && { borderColor: color }), fill: false, showLine: to !== 'point' };
}

/** The slant of its labels was meant for the other direction, so that is left out. */
function turnedScale({ axis: _, position, ticks, ...scale }: JsonObject): JsonObject {
  const { minRotation: _least, maxRotation: _most, ...kept } = objectOf(ticks);
  const side = TURNED_SIDES[String(position)];
  return { ...scale, ticks: kept, ...(side && { position: side }) };
}
