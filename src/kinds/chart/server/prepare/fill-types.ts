// Gives a channel with no type the one that suits its column. Vega-Lite would take it for a category, whatever it holds.

import { isObject, type Json, type JsonObject, objectOf } from '../../../../base/json.ts';
import { isTemporal } from '../../../../data/column-info.ts';
import { categoryAxis, holdsYears, MAX_BANDS, type Numbers, namesIds } from '../../category-axis.ts';
import { type Channel, channelsOf, fieldsOf, markOf, typeOf, type Unit } from '../../vega/units.ts';
import { ask, type Field, fetchLimit, finiteOrNull, labelsFor, type Rows, sampleOf } from '../rows.ts';

const SCALED = /^(x|y|theta|radius|color|fill|stroke|size|angle|(fill|stroke)?[oO]pacity|strokeWidth|order)$/;
const COLORS = /^(color|fill|stroke)$/;
/** These marks take up a band of one axis, or for `rect` of both. */
const BANDED = /^(bar|rect|boxplot|errorbar)$/;
/** Colour splits these into series, which a gradient would not tell apart. */
const IN_SERIES = /^(line|area|trail|bar|arc)$/;
const MAX_SERIES = 12;

export const MAX_LISTED_LABELS = 500;

/** A field with its rows, and whether its cells are the author's own and not made by a transform. */
export interface Found {
  rows: Rows;
  field: Field;
  isGiven: boolean;
}

export type FindField = (name: string) => Found | undefined;

/** The field of a channel that had no type, with a sample of its values, and of its numbers if it has those. */
interface Filled extends Found {
  sample: Json[];
  numbers: Numbers | undefined;
}

/** Gives each channel of a unit that has no type the one that suits its column. */
export async function fillTypes(unit: Unit, find: FindField): Promise<void> {
  const channels = channelsOf(unit);
  const filled = new Map<Channel, Filled>();
  for (const channel of channels) {
    const { name, def } = channel;
    const inheritsFieldType = /^(min|max)$/.test(String(def.aggregate)) && !def.type;
    if (typeOf(channel) && !inheritsFieldType) continue;
    const found = fieldsOf(def, unit).map(find);
    const [first] = found;
    const [type, ...others] = new Set(found.map((each) => each && continuousType(each.field)));
    if (!first || !type || others.length > 0) continue;
    if (SCALED.test(name) && !inheritsFieldType) filled.set(channel, await withSample(first));
    // Vega turns a time into a number, which a tooltip or a text with no type would show.
    const isTimeElsewhere = type === 'temporal' && /^(tooltip|text)$/.test(name);
    if (SCALED.test(name) || isTimeElsewhere) def.type = type;
  }

  const bands = bandedAxes(unit, channels, filled);
  // With too many categories for bands, both axes stay numbers, and Vega-Lite would stand the bars upright.
  if (bands.join() === 'y' && unit.mark !== 'rect') unit.spec.mark = { orient: 'horizontal', ...markOf(unit) };
  for (const [channel, found] of filled) {
    const { name, def } = channel;
    const { field, isGiven, numbers } = found;
    const most = bands.includes(name) ? MAX_BANDS : COLORS.test(name) && IN_SERIES.test(unit.mark) ? MAX_SERIES : 0;
    const isAlsoFigure = channels.some(
      (other) => other !== channel && other.def.field === def.field && !filled.has(other) && typeOf(other),
    );
    const repeatsAxis =
      COLORS.test(name) && channels.some((other) => /^(x|y|theta)$/.test(other.name) && other.def.field === def.field);
    const mayBeCategories = most > 0 && !isAlsoFigure && !repeatsAxis && (isGiven || def.type !== 'temporal');
    const needsBands = unit.mark === 'rect' || (bands.includes(name) && namesIds(field.info.name));
    const limit = needsBands ? MAX_LISTED_LABELS : most;
    const labels = mayBeCategories && new Set(found.sample).size <= limit && (await labelsInOrder(found, limit));
    if (labels && !setsEnds(objectOf(def.scale), labels)) {
      def.type = bands.includes(name) ? 'ordinal' : 'nominal';
      if (def.sort === undefined && labels.some((label) => typeof label === 'string')) def.sort = labels;
      for (const other of channels)
        if (other.def.field === def.field && /^(tooltip|text)$/.test(other.name)) other.def.type = 'nominal';
    } else if (/^[xy]$/.test(name) && numbers && holdsYears(numbers) && def.axis !== null) {
      // An axis would write 2024 as 2,024.
      def.axis = { format: 'd', tickMinStep: 1, ...objectOf(def.axis) };
      def.scale =
        def.scale === null || unit.mark === 'bar' ? (def.scale ?? {}) : { zero: false, ...objectOf(def.scale) };
    }
  }
}

/** Layers share their scales, so a field has one type in all: the author's, or else categories if any layer needs them. */
export function agreeOnTypes(units: readonly Unit[], untyped: ReadonlySet<JsonObject>): void {
  for (const layered of new Set(units.flatMap((unit) => unit.layered ?? []))) {
    const channels = units.filter((unit) => unit.layered === layered).flatMap(channelsOf);
    for (const { name, def } of channels.filter((each) => untyped.has(each.def) && SCALED.test(each.name))) {
      const twins = channels.filter((other) => other.name === name && other.def.field === def.field);
      const leader =
        twins.find((other) => !untyped.has(other.def) && other.def.type) ??
        twins.find((other) => /^(ordinal|nominal)$/.test(String(other.def.type)));
      if (!leader) continue;
      def.type = leader.def.type as Json;
      if (def.sort === undefined && leader.def.sort !== undefined) def.sort = leader.def.sort;
    }
  }
}

function continuousType({ info }: Field): string | undefined {
  return info.type === 'number' ? 'quantitative' : isTemporal(info) ? 'temporal' : undefined;
}

/** The axes whose values each need a band, though they are numbers or dates. `filled` had no type of their own. */
function bandedAxes(unit: Unit, channels: Channel[], filled: ReadonlyMap<Channel, Filled>): string[] {
  if (!BANDED.test(unit.mark)) return [];
  const filledOn = (axis: string): Filled | undefined => [...filled].find(([{ name }]) => name === axis)?.[1];
  const open = ['x', 'y'].filter((axis) => !unit.encoding[`${axis}2`] && filledOn(axis));
  if (unit.mark === 'rect') return open;
  const isFigure = (axis: string): boolean =>
    channels.some((each) => each.name === axis && typeOf(each) === 'quantitative' && !each.def.bin);
  const possible = open.filter((axis) => isFigure(axis === 'x' ? 'y' : 'x'));
  const [x, y] = [filledOn('x')?.numbers, filledOn('y')?.numbers];
  if (possible.length < 2 || !x || !y) return possible;
  return [statedCategoryAxis(unit) ?? categoryAxis(x, y)];
}

/** The axis of the categories, if a setting of the author's makes sense only with that one. */
function statedCategoryAxis(unit: Unit): string | undefined {
  const { orient } = markOf(unit);
  if (orient) return orient === 'horizontal' ? 'y' : 'x';
  const { encoding } = unit;
  const isCategory = (axis: string, other: string): boolean => {
    const { sort } = objectOf(encoding[axis]);
    const isRanked = isObject(sort) || sort === other || sort === `-${other}`;
    return isRanked || Boolean(encoding[`${axis}Offset`]) || objectOf(encoding[other]).stack !== undefined;
  };
  return isCategory('x', 'y') ? 'x' : isCategory('y', 'x') ? 'y' : undefined;
}

/** The field's values as they are written, from the least. Nothing if there are more than `most`. */
export async function labelsInOrder({ rows, field }: Found, most: number): Promise<Json[] | undefined> {
  const grouping = { keys: [{ column: field.column, name: 'label' }], aggregates: [], having: [] };
  const groups = await ask(rows, { grouping, limit: Math.min(most, fetchLimit(rows)) });
  if (groups.total > groups.rows.length) return undefined;
  const values = groups.rows.map((group) => group.values?.[0] ?? null);
  const labelOf = await labelsFor(rows, field, values);
  return groups.rows.flatMap(({ cells }, at) => labelOf(values[at] ?? null) ?? cells[0] ?? []);
}

/** Whether a scale's domain is the two ends of a range. Two labels that are neighbours are a list of categories. */
function setsEnds({ domain, domainMin, domainMax }: JsonObject, labels: Json[]): boolean {
  if (!Array.isArray(domain) || domain.length !== 2) return domainMin !== undefined || domainMax !== undefined;
  const [from = -1, to = -1] = domain.map((end) => labels.indexOf(end));
  const listsAll = labels.every((label) => domain.includes(label));
  return !listsAll && (from < 0 || to < 0 || Math.abs(from - to) > 1);
}

async function withSample(found: Found): Promise<Filled> {
  const { name, type, unit } = found.field.info;
  const sample = (await sampleOf(found.rows, found.field)).map(({ values }) => values?.[0] ?? null);
  const values = Float64Array.from(sample, (value) => finiteOrNull(value) ?? NaN);
  return { ...found, sample, numbers: type === 'number' ? { name, unit, values } : undefined };
}
