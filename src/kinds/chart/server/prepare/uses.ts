import type { JsonObject } from '../../../../base/json.ts';
import { listOf, objectOf } from '../../../../base/json.ts';
import { type Channel, channelsOf, fieldsOf, transformsOf, typeOf, type Unit } from '../../vega/units.ts';
import { madeBy, mentionsIn } from './mentions.ts';
import { pathTo, stepsOf } from './source.ts';

/** What a chart needs a field to be. A later one asks for more, and wins. */
const USES = ['label', 'computed', 'number', 'time'] as const;
export type Use = (typeof USES)[number];

/** By field, in one spelling for each. A field that the author parses by a pattern is left to that. */
export function usesOf(units: readonly Unit[], dataNodes: readonly JsonObject[]): Map<string, Use> {
  const uses = new Map<string, Use>();
  const add = (field: string, use: Use): void => {
    const key = spelled(field);
    if (USES.indexOf(use) >= USES.indexOf(uses.get(key) ?? 'label')) uses.set(key, use);
  };
  for (const unit of units) {
    for (const channel of channelsOf(unit)) {
      for (const field of fieldsOf(channel.def, unit)) add(field, useOf(channel, unit));
      const { field } = objectOf(channel.def.sort);
      if (typeof field === 'string') add(field, 'computed');
    }
    for (const { field, use } of mentionsIn(transformsOf(unit))) add(field, use);
  }
  for (const [field, type] of dataNodes.flatMap(({ format }) => Object.entries(objectOf(objectOf(format).parse)))) {
    if (type === 'date' || type === 'number') add(field, type === 'date' ? 'time' : type);
    else uses.delete(spelled(field));
  }
  return uses;
}

/** A unit without the channels whose fields come from its transforms. */
export function withoutRemade(unit: Unit): Unit {
  const transforms = transformsOf(unit);
  const made = [...madeBy(transforms).map(pathTo), ...transforms.flatMap(({ flatten }) => listOf(flatten))];
  const isGiven = ({ def }: Channel): boolean => !made.includes(spelled(String(def.field)));
  const entries = Object.keys(unit.encoding).map((name) => [
    name,
    channelsOf({ ...unit, facets: [] }).flatMap((each) => (each.name === name && isGiven(each) ? [each.def] : [])),
  ]);
  return { ...unit, encoding: Object.fromEntries(entries), facets: unit.facets.filter(isGiven) };
}

export function spelled(field: string): string {
  return stepsOf(field).map(pathTo).join('.');
}

function useOf(channel: Channel, unit: Unit): Use {
  const { name, def } = channel;
  const start = channelsOf(unit).find((other) => `${other.name}2` === name);
  const type = typeOf(channel) ?? (start && typeOf(start));
  if (/^(count|distinct|valid|missing)$/.test(String(def.aggregate))) return 'label';
  if (def.timeUnit || type === 'temporal') return 'time';
  if (type === 'quantitative' || def.bin) return 'number';
  return def.aggregate ? 'computed' : 'label';
}
