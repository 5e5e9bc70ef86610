// Where a specification names fields, what it needs of each, and what each is called in the drawing.

import { isObject, type Json, type JsonObject, listOf, objectOf, stringOf } from '../../../../base/json.ts';
import { type Channel, channelsOf, fieldsOf, startOf, transformsOf, typeOf, type Unit } from '../../vega/units.ts';
import { canonicalPath, pathTo } from '../records.ts';
import { USES, type Use } from '../rows.ts';
import { DATE_TEXT, eachObject, fieldRead, nodesIn, useOfEquality, useOfRead } from './expressions.ts';

/** The keys whose value is a field, or a list of them. Some only say which records belong together. */
const GROUPING_KEYS = ['groupby', 'lookup', 'key', 'pivot', 'flatten', 'fields', 'repeat', 'row', 'column', 'layer'];
const COMPUTING_KEYS = 'field fold value density regression loess on quantile stack impute extent argmax argmin'.split(
  ' ',
);
const COUNTS_VALUES = /^(distinct|valid|missing)$/;

interface Mention {
  field: string;
  use: Use;
}

/** The fields that some transforms read. */
export function mentionsIn(transforms: JsonObject[]): Mention[] {
  const mentions: Mention[] = [];
  eachObject(transforms, (object) => {
    for (const [key, value] of Object.entries(object)) {
      if (!namesField(object, key)) continue;
      const use = GROUPING_KEYS.includes(key) ? 'label' : useOfOperation(object);
      for (const field of [value].flat()) if (typeof field === 'string' && field !== '*') mentions.push({ field, use });
    }
  });
  for (const { node, parent } of nodesIn(transforms)) {
    const field = fieldRead(node);
    if (field !== undefined) mentions.push({ field, use: useOfRead(node, parent) });
  }
  return mentions;
}

/** What a transform, one of its aggregates or a predicate needs of the field that it works on. */
function useOfOperation({ op, timeUnit, valid, equal, oneOf, lt, lte, gt, gte, range }: JsonObject): Use {
  const ends = [lt, lte, gt, gte, range].flat();
  if (timeUnit || ends.some((end) => DATE_TEXT.test(stringOf(end) ?? ''))) return 'time';
  if (op === 'count' || op === 'values') return 'label';
  if (valid !== undefined || COUNTS_VALUES.test(String(op))) return 'presence';
  return useOfEquality([equal, oneOf].flat().filter((value) => typeof value === 'string'));
}

/** The names that some transforms give to what they make. */
export function madeBy(transforms: JsonObject[]): string[] {
  const names: Json[] = [];
  eachObject(transforms, ({ as, fold }) => names.push(...[as ?? (fold ? ['key', 'value'] : [])].flat()));
  return names.filter((name) => typeof name === 'string');
}

/** Vega reads dots and brackets in a name as a path. Changes the specification so that one of `names` means itself. */
export function escapeNames(spec: JsonObject, names: readonly string[]): void {
  const awkward = new Set(names.filter((name) => pathTo(name) !== name));
  const escaped = (value: Json): Json => (awkward.has(value as string) ? pathTo(value as string) : value);
  eachObject(awkward.size > 0 ? spec : undefined, (object) => {
    for (const [key, value] of Object.entries(object)) {
      if (namesField(object, key)) object[key] = Array.isArray(value) ? value.map(escaped) : escaped(value);
    }
  });
}

/** `value` and `key` name a field only in the transforms that have them. */
function namesField(object: JsonObject, key: string): boolean {
  if (key === 'value') return 'pivot' in object;
  if (key === 'on') return 'regression' in object || 'loess' in object;
  if (key === 'stack' || key === 'extent') return 'as' in object || 'param' in object;
  return (GROUPING_KEYS.includes(key) || COMPUTING_KEYS.includes(key)) && !listOf(objectOf(object)[key]).some(isObject);
}

/** By each field's canonical path. One that the author parses by a pattern is left out, so that it is not rewritten. */
export function usesOf(
  units: readonly Unit[],
  dataNodes: readonly JsonObject[],
  channelsIn: (unit: Unit) => Channel[] = channelsOf,
): Map<string, Use> {
  const uses = new Map<string, Use>();
  const add = (field: string, use: Use): void => {
    const key = canonicalPath(field);
    if (USES.indexOf(use) >= USES.indexOf(uses.get(key) ?? 'label')) uses.set(key, use);
  };
  for (const unit of units) {
    const channels = channelsIn(unit);
    for (const channel of channels) {
      for (const field of fieldsOf(channel.def, unit)) add(field, useOf(channel, channels));
    }
    // A sort, an `argmax` and the test of a condition read fields as a transform does.
    const readers = channels.flatMap(({ def }) => [def.sort, def.aggregate]).filter(isObject);
    const conditions = Object.values(unit.encoding).flatMap((def) => [objectOf(def).condition].flat());
    const tests = conditions.map((condition) => ({ test: objectOf(condition).test ?? null }));
    for (const { field, use } of mentionsIn([...transformsOf(unit), ...readers, ...tests])) add(field, use);
    // An `argmax` transform makes a field of a whole record, so `best.amount` is that record's `amount`.
    eachObject(transformsOf(unit), ({ op, as }) => {
      const start = `${pathTo(String(as))}.`;
      if (op !== 'argmax' && op !== 'argmin') return;
      for (const [path, use] of [...uses]) if (path.startsWith(start)) add(path.slice(start.length), use);
    });
  }
  for (const [field, type] of dataNodes.flatMap(({ format }) => Object.entries(objectOf(objectOf(format).parse)))) {
    if (type === 'date' || type === 'number') add(field, type === 'date' ? 'time' : type);
    else uses.delete(canonicalPath(field));
  }
  return uses;
}

/** A unit's channels, without those whose fields come from its transforms. */
export function givenChannels(unit: Unit): Channel[] {
  const transforms = transformsOf(unit);
  const made = [...madeBy(transforms).map(pathTo), ...transforms.flatMap(({ flatten }) => listOf(flatten))];
  return channelsOf(unit).filter(({ def }) => !made.includes(canonicalPath(String(def.field))));
}

function useOf(channel: Channel, channels: Channel[]): Use {
  const { def } = channel;
  const start = startOf(channel, channels);
  const type = typeOf(channel) ?? (start && typeOf(start));
  if (def.aggregate === 'count') return 'label';
  if (COUNTS_VALUES.test(String(def.aggregate))) return 'presence';
  if (def.timeUnit || type === 'temporal') return 'time';
  if (type === 'quantitative' || def.bin) return 'number';
  return def.aggregate ? 'computed' : 'label';
}
