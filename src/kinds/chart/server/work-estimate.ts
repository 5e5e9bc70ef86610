// Vega cannot be interrupted, so its work is estimated first. A step is what reading one record takes.

import { isObject, type Json, type JsonObject, listOf, objectOf, own } from '../../../base/json.ts';
import { jsonLength } from '../../../base/json-length.ts';
import { distinct, HASHED_LENGTH } from '../../../base/text-map.ts';
import {
  channelsOf,
  FACET_CHANNELS,
  fieldsOf,
  transformsOf,
  type Unit,
  unescaped,
  unitsOf,
  valuesOf,
} from '../vega/units.ts';
import { dataNodes } from './records.ts';

const MAX_STEPS = 600_000;
const MARK_STEPS = 12;
const PANEL_STEPS = 600;
/** Arithmetic in a tight loop, such as a kernel's, is this much faster than a step. */
const SUMS_PER_STEP = 100;
const CHARACTERS_PER_STEP = 20;
const BOOTSTRAP_SAMPLES = 1_000;
/** The groups that a bin, a time unit or a field that a transform makes is taken to have. */
const ASSUMED_GROUPS = 400;
const MAX_COLLIDING_TEXTS = 500;

/** What flows through a unit's transforms. */
interface Flow {
  rows: number;
  steps: number;
  /** The cells of a field in the unit's own records. */
  cells(field: Json | undefined): Json[];
}

/** The specification must be prepared, so that its records are plain. */
export function isTooMuchWork(spec: JsonObject): boolean {
  const { views, lookups } = dataNodes(spec);
  const reading = [...views, ...lookups].reduce((sum, data) => sum + readingSteps(data, spec), 0);
  return !(unitsOf(spec).reduce((sum, unit) => sum + unitSteps(unit, spec), reading) <= MAX_STEPS);
}

/** Vega and Chart.js use labels as keys, so their work grows with the square of the long ones of one length. */
export function hasManyLongTexts(spec: JsonObject): boolean {
  const long: string[] = [];
  const visit = (value: Json): void => {
    if (typeof value === 'string' && value.length > HASHED_LENGTH) long.push(value);
    else if (typeof value === 'object' && value) Object.values(value).forEach(visit);
  };
  visit(spec);
  const lengths = distinct(long).map(({ length }) => length);
  return lengths.length - new Set(lengths).size > MAX_COLLIDING_TEXTS;
}

function readingSteps(data: JsonObject, root: JsonObject): number {
  const values = valuesOf(data, root);
  if (data.sequence) return lengthOf(data.sequence);
  if (data.graticule) return 720 / Math.min(10, ...numbersIn(data.graticule).map(Math.abs).filter(Boolean)) ** 2;
  const isPlain = Array.isArray(values) && !objectOf(values[0]).geometry;
  return isPlain ? values.length : jsonLength(values ?? null, MAX_STEPS * CHARACTERS_PER_STEP) / CHARACTERS_PER_STEP;
}

function unitSteps(unit: Unit, root: JsonObject): number {
  const values = valuesOf(unit.data ?? {}, root);
  const records = listOf(values).filter(isObject);
  const cells = (field: Json | undefined): Json[] =>
    records.flatMap((each) => [own(each, unescaped(String(field))) ?? null]);
  const rows = Array.isArray(values)
    ? values.length
    : readingSteps(unit.data ?? {}, root) / (unit.data?.sequence ? 1 : MARK_STEPS);
  const flow = transformsOf(unit).reduce(afterTransform, { rows, steps: 0, cells });

  const channels = channelsOf(unit);
  const groupsIn = (names: RegExp): number => {
    const keys = channels.filter(({ name, def }) => names.test(name) && !def.aggregate);
    return groupsOf(
      flow,
      keys.map(({ def }) => (def.bin || def.timeUnit ? null : (fieldsOf(def, unit)[0] ?? null))),
    );
  };
  const text = JSON.stringify([unit.spec.mark, unit.encoding]);
  const aggregates = channels.some(({ def }) => def.aggregate) || /^error/.test(unit.mark);
  // Vega gives every series of a stacked area a point wherever any has one.
  const fills = /"impute"/.test(text) || (unit.mark === 'area' && !/"stack":(null|false)/.test(text));
  const along = Math.min(...[/^x$/, /^y$/].map((axis) => groupsIn(axis)).filter((groups) => groups > 1), flow.rows);
  const filled = fills ? along * groupsIn(/^(color|fill|stroke|detail|opacity)$/) : 0;
  const imputed = channels.map(({ def }) => lengthOf(objectOf(def.impute).keyvals) * groupsIn(/^(color|detail)$/));
  const marks = Math.max(aggregates ? groupsIn(/./) : flow.rows, filled, ...imputed);
  const panels = FACET_CHANNELS.reduce((product, name) => product * groupsIn(new RegExp(`^${name}$`)), 1);
  const bins = channels.reduce((sum, { def }) => sum + binSteps(def.bin, () => flow.cells(def.field)), 0);
  const bootstrap = /"ci[01]?"/.test(text) ? (flow.rows * BOOTSTRAP_SAMPLES) / SUMS_PER_STEP : 0;
  const copies = Object.values(unit.repeats).reduce((product, fields) => product * listOf(fields).length, 1);
  const drawing = flow.rows + marks * MARK_STEPS + panels * PANEL_STEPS + bins + bootstrap + marks * madeLength(text);
  return flow.steps + copies * drawing;
}

function afterTransform(flow: Flow, transform: JsonObject): Flow {
  const { rows } = flow;
  const groups = (): number => groupsOf(flow, listOf(transform.groupby));
  const text = JSON.stringify([
    transform.calculate,
    transform.filter,
    transform.aggregate,
    transform.window,
    transform.joinaggregate,
  ]);
  let [made, sums] = [rows, /"ci[01]"/.test(text) ? rows * BOOTSTRAP_SAMPLES : 0];
  if (transform.aggregate) made = groups();
  else if (transform.sample) made = Math.min(rows, Number(transform.sample));
  else if (transform.fold) made = rows * listOf(transform.fold).length;
  else if (transform.flatten) made = flattenedLength(flow, listOf(transform.flatten));
  else if (transform.quantile) made = groups() * (listOf(transform.probs).length || 1 / Number(transform.step ?? 0.01));
  else if (transform.impute) made = groups() * (groupsOf(flow, [transform.key ?? null]) + lengthOf(transform.keyvals));
  else if (transform.pivot) [made, sums] = [groups(), rows * groupsOf(flow, [transform.pivot]) * 10];
  else if (transform.loess) sums = 3 * rows * (rows / groups()) * Number(transform.bandwidth ?? 0.3);
  else if (transform.regression)
    [made, sums] = [groups() * 200, rows * Number(transform.order ?? 3) ** 2 + Number(transform.order ?? 3) ** 3];
  else if (transform.density) {
    const samples = Number(
      transform.steps ?? Math.max(Number(transform.maxsteps ?? 200), Number(transform.minsteps ?? 0)),
    );
    [made, sums] = [groups() * samples, rows * samples];
  }
  // These sort their whole frame again for each row.
  const frame = listOf(transform.frame).reduce<number>((sum, end) => sum + Math.abs(Number(end ?? rows)), 0) || rows;
  if ((transform.window || transform.frame) && /"(median|q[13]|ci[01])"/.test(JSON.stringify(transform))) {
    sums += 10 * made * Math.min(made, frame);
  }
  const expressions = rows * madeLength(text);
  const steps = made + sums / SUMS_PER_STEP + expressions + binSteps(transform.bin, () => flow.cells(transform.field));
  const cells = expressions > 0 ? () => [Array(Math.min(MAX_STEPS, Math.ceil(expressions))).fill(null)] : flow.cells;
  return { rows: made, steps: flow.steps + rows + steps, cells };
}

/** How many groups some fields make, at most. A null stands for a field whose values are not known. */
function groupsOf({ rows, cells }: Flow, fields: Json[]): number {
  const valuesIn = (field: Json): number => {
    const values = distinct(field === null ? [] : cells(field));
    return values.some((value) => value !== null) ? values.length : ASSUMED_GROUPS;
  };
  return Math.max(
    1,
    Math.min(
      rows,
      fields.reduce<number>((product, field) => product * valuesIn(field), 1),
    ),
  );
}

function flattenedLength({ rows, cells }: Flow, fields: Json[]): number {
  const lengths = fields.map((field) => cells(field).reduce<number>((sum, cell) => sum + listOf(cell).length, 0));
  return Math.max(rows, ...lengths);
}

/** Of a list, or of a sequence from `start` to `stop`. */
function lengthOf(values: Json | undefined): number {
  const { start = 0, stop = 0, step = 1 } = objectOf(values);
  return Array.isArray(values) ? values.length : Math.abs((Number(stop) - Number(start)) / Number(step));
}

function binSteps(bin: Json | undefined, cells: () => Json[]): number {
  const { maxbins = 0, step, extent } = objectOf(bin);
  if (!step) return Number(maxbins);
  const numbers = (Array.isArray(extent) ? extent : cells()).filter((cell) => typeof cell === 'number');
  const [least, most] = [Math.min, Math.max].map((pick) =>
    numbers.reduce((one, other) => pick(one, other), numbers[0] ?? 0),
  );
  return ((most as number) - (least as number)) / Number(step) / 10;
}

/** How many items the `sequence` and `pad` calls in some JSON make. A sequence of unknown length counts as endless. */
function madeLength(text: string): number {
  let length = 0;
  for (const [, name, given = ''] of text.matchAll(/\b(\w*[sS]equence|pad)\(([^()]*)/g)) {
    const [first = NaN, second, third = 1] = given.split(',').map(Number);
    if (name === 'pad') length += (second ?? NaN) / SUMS_PER_STEP || 0;
    else length += Math.abs(((second ?? 0) - first) / third) || Infinity;
  }
  return length;
}

function numbersIn(value: Json): number[] {
  if (typeof value === 'number') return [value];
  return typeof value === 'object' && value ? Object.values(value).flatMap(numbersIn) : [];
}
