// The single views inside a Vega-Lite specification, each with what it inherits.
import { isObject, type Json, type JsonObject, listOf, objectOf, own, stringOf } from '../../../base/json.ts';

/** One use of a field. `def` is the object in the specification, and not a copy. */
export interface Channel {
  name: string;
  def: JsonObject;
}

export interface Unit {
  spec: JsonObject;
  mark: string;
  /** What Vega-Lite calls it, which the names of its marks start with. */
  name: string;
  encoding: JsonObject;
  /** The channels of the facets around it. */
  facets: Channel[];
  /** The outermost of the layered views that it is in, whose scales it shares. */
  layered: JsonObject | undefined;
  data: JsonObject | undefined;
  /** The views from the one that has its data down to itself. Their transforms apply to it. */
  path: JsonObject[];
  /** The fields that the repeats around it go through, by the name that a channel refers to them with. */
  repeats: Record<string, Json[]>;
}

const COMPOSITIONS = ['layer', 'concat', 'hconcat', 'vconcat'] as const;
const PLACING = /^([xy](Offset)?|color|fill|stroke|shape|strokeDash|row|column|facet)$/;
export const FACET_CHANNELS: readonly string[] = ['row', 'column', 'facet'];

export function subviews(spec: JsonObject): JsonObject[] {
  return [...COMPOSITIONS.flatMap((key) => listOf(spec[key])), spec.spec].filter(isObject);
}

/** This view and all inside it. */
export function allViews(spec: JsonObject): JsonObject[] {
  return [spec, ...subviews(spec).flatMap(allViews)];
}

export function unitsOf(root: JsonObject): Unit[] {
  const visit = (spec: JsonObject, outer: Omit<Unit, 'mark' | 'spec'>): Unit[] => {
    const { data, repeat } = spec;
    const here = {
      name: stringOf(spec.name) ?? outer.name,
      encoding: inherit(outer.encoding, objectOf(spec.encoding)),
      layered: outer.layered ?? (spec.layer ? spec : undefined),
      facets: [...outer.facets, ...facetsOf(objectOf(spec.facet))],
      ...(isObject(data) ? { data, path: [spec] } : { data: outer.data, path: [...outer.path, spec] }),
      repeats: { ...outer.repeats, ...((Array.isArray(repeat) ? { repeat } : objectOf(repeat)) as Unit['repeats']) },
    };
    const mark = stringOf(spec.mark) ?? stringOf(objectOf(spec.mark).type);
    if (mark) return [{ ...here, spec, mark }];
    const step = (index: number): string => (spec.spec ? 'child' : `${spec.layer ? 'layer' : 'concat'}_${index}`);
    return subviews(spec).flatMap((view, index) => visit(view, { ...here, name: nameIn(here.name, step(index)) }));
  };
  return visit(root, {
    name: '',
    encoding: {},
    facets: [],
    layered: undefined,
    data: undefined,
    path: [],
    repeats: {},
  });
}

/** What Vega-Lite calls something that belongs to a view. */
export function nameIn(view: string, name: string): string {
  return (view ? `${view}_${name}` : name).replace(/\W/g, '_').replace(/^\d/, '_$&');
}

/** Every use of a field in a unit's encoding and in the facets around it. */
export function channelsOf({ encoding, facets }: Unit): Channel[] {
  const channels = Object.entries(encoding).flatMap(([name, given]) => defsIn(given).map((def) => ({ name, def })));
  return [...channels, ...facets];
}

/** A unit's mark as an object, whichever way it is given. */
export function markOf({ mark, spec }: Unit): JsonObject {
  return isObject(spec.mark) ? spec.mark : { type: mark };
}

/** Whether a record's own value in this channel says which band, series or panel its mark is in. */
export function isPlacing({ name, def }: Channel): boolean {
  return PLACING.test(name) && !def.aggregate;
}

/** Whether the author has said what becomes of the marks that lack a value. */
export function showsInvalid(unit: Unit, root: JsonObject): boolean {
  return 'invalid' in markOf(unit) || /"invalid"/.test(JSON.stringify(root.config ?? null));
}

export function valuesOf(data: JsonObject, root: JsonObject): Json | undefined {
  return data.values ?? own(objectOf(root.datasets), stringOf(data.name) ?? '');
}

/** For a channel such as `x2`, the one that it ends. */
export function startOf({ name }: Channel, channels: readonly Channel[]): Channel | undefined {
  return channels.find((other) => `${other.name}2` === name);
}

/** The channel along which Vega-Lite would stack a unit's marks by default. */
export function sizeChannel(unit: Unit, channels: Channel[]): Channel | undefined {
  if (!/^(bar|area|arc)$/.test(unit.mark)) return undefined;
  const axes = markOf(unit).orient === 'horizontal' ? ['x', 'y'] : ['y', 'x', 'theta'];
  const figures = axes
    .flatMap((axis) => channels.filter(({ name }) => name === axis))
    .filter((each) => typeOf(each) === 'quantitative' && !each.def.bin);
  const size = figures.find(({ def }) => def.aggregate) ?? figures[0];
  return size && !unit.encoding[`${size.name}2`] ? size : undefined;
}

export function transformsOf({ path }: Pick<Unit, 'path'>): JsonObject[] {
  return path.flatMap(({ transform }) => listOf(transform).filter(isObject));
}

/** The fields that a channel reads: one, or each that it is repeated for. */
export function fieldsOf({ field }: JsonObject, { repeats }: Unit): string[] {
  const fields = isObject(field) ? listOf(own(repeats, String(field.repeat))) : [field];
  return fields.filter((each) => typeof each === 'string');
}

/** The channel's type, or the one that Vega-Lite takes it to have. Nothing where it would fall back on nominal. */
export function typeOf({ name, def }: Channel): string | undefined {
  const scale = stringOf(objectOf(def.scale).type) ?? '';
  if (def.type) return { Q: 'quantitative', T: 'temporal' }[String(def.type)] ?? String(def.type).toLowerCase();
  if (/^(lat|long)itude/.test(name)) return 'quantitative';
  if (Array.isArray(def.sort)) return 'ordinal';
  if (def.timeUnit || /^(time|utc)$/.test(scale)) return 'temporal';
  const isNumeric =
    def.bin || typeof def.aggregate === 'string' || /^(linear|log|pow|sqrt|symlog|quant|thr)/.test(scale);
  return isNumeric ? 'quantitative' : undefined;
}

/** A time unit's name, such as `yearmonth`, whichever way it is given. */
export function timeUnitOf({ timeUnit }: JsonObject): string | undefined {
  return stringOf(timeUnit) ?? stringOf(objectOf(timeUnit).unit);
}

/** A field's name as the author wrote it in the data. */
export function unescaped(field: string): string {
  return field.replace(/\\(.)/g, '$1');
}

function defsIn(given: Json | undefined): JsonObject[] {
  const defs = [given].flat().flatMap((def) => [def, objectOf(def).condition].flat());
  return defs.filter((def): def is JsonObject => isObject(def) && (def.field != null || def.aggregate != null));
}

function facetsOf(facet: JsonObject): Channel[] {
  const mapping = 'field' in facet ? { facet } : facet;
  return FACET_CHANNELS.flatMap((name) => defsIn(own(mapping, name)).map((def) => ({ name, def })));
}

/** A layer's channel is merged with the outer one if it has a field or a datum, and else replaces it. */
function inherit(outer: JsonObject, inner: JsonObject): JsonObject {
  const isData = (def: Json | undefined): def is JsonObject =>
    isObject(def) && (def.field != null || def.aggregate != null || 'datum' in def);
  const merged = Object.entries(inner).map(([channel, given]) => {
    const [before, { condition }] = [own(outer, channel), objectOf(given)];
    if (!isObject(before)) return [channel, given];
    if (isData(given)) return [channel, { ...before, ...given }];
    return [channel, isData(condition) ? { ...objectOf(given), condition: { ...before, ...condition } } : given];
  });
  return { ...outer, ...Object.fromEntries(merged) };
}
