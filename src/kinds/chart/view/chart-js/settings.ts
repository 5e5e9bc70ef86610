// Reads what an author has set in a Chart.js configuration, and sets ours only where they have not.
import type { Scale } from 'chart.js';
import { type Json, type JsonObject, objectOf, own } from '../../../../base/json.ts';

/** The object that is reached through these keys, or an empty one. */
export function settingsAt(from: Json | undefined, ...keys: string[]): JsonObject {
  return keys.reduce((object, key) => objectOf(own(object, key)), objectOf(from));
}

/** What the author set for a scale, or for a part of it. Chart.js mixes its own defaults into the scale's options. */
export function givenFor(scale: Scale, spec: JsonObject, ...keys: string[]): JsonObject {
  return settingsAt(spec.options, 'scales', scale.id, ...keys);
}

/** Sets options of a running scale, or of a part of it such as `ticks`, except those that the author has set. */
export function suggest(scale: Scale, spec: JsonObject, part: string | undefined, ours: object): void {
  const given = part ? givenFor(scale, spec, part) : givenFor(scale, spec);
  const options = part ? Reflect.get(scale.options, part) : scale.options;
  for (const [key, value] of Object.entries(ours)) if (given[key] === undefined) options[key] = value;
}
