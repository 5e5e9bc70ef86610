import { type JsonObject, listOf, objectOf } from '../../../../base/json.ts';
import { type Channel, channelsOf, fieldsOf, startOf, transformsOf, typeOf, type Unit } from '../../vega/units.ts';
import { canonicalPath, pathTo } from './field-paths.ts';
import { madeBy, mentionsIn } from './mentions.ts';

/** What a chart needs a field to be. A later one asks for more, and wins. */
const USES = ['label', 'computed', 'number', 'time'] as const;
export type Use = (typeof USES)[number];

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
      const { field } = objectOf(channel.def.sort);
      if (typeof field === 'string') add(field, 'computed');
    }
    for (const { field, use } of mentionsIn(transformsOf(unit))) add(field, use);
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
  if (/^(count|distinct|valid|missing)$/.test(String(def.aggregate))) return 'label';
  if (def.timeUnit || type === 'temporal') return 'time';
  if (type === 'quantitative' || def.bin) return 'number';
  return def.aggregate ? 'computed' : 'label';
}
