// Vega-Lite stacks all bars and areas that share a place, even means, and even on a log scale, where a stack has no
// zero to start from. Unless the author has set `stack`, those are drawn side by side or through one another instead.

import { type JsonObject, objectOf } from '../../../../base/json.ts';
import { ADDS_UP, channelAddsUp } from '../../adds-up.ts';
import { SEE_THROUGH } from '../../vega/form.ts';
import {
  type Channel,
  channelsOf,
  FACET_CHANNELS,
  markOf,
  sizeChannel,
  timeUnitOf,
  typeOf,
  type Unit,
} from '../../vega/units.ts';
import { canonicalPath } from '../records.ts';
import { ask, type Rows } from '../rows.ts';

/** These give one place several marks. */
const SPLITTING = /^(color|fill|stroke|detail|size|strokeDash|strokeWidth|(fill|stroke)?[oO]pacity)$/;

/** `rows` are those that reach the unit's marks, if they are known. `all` are the chart's units. */
export async function unstack(unit: Unit, all: readonly Unit[], rows: Rows | undefined): Promise<void> {
  const channels = channelsOf(unit);
  const size = sizeChannel(unit, channels);
  if (!size) return;
  const addsUp = channelAddsUp(size.def, unit);
  // Pooling may later replace the aggregate that shows this.
  if (addsUp === false) size.def[ADDS_UP] = false;
  const layers = all.filter((other) => other === unit || (unit.layered && other.layered === unit.layered));
  const isAuthorsChoice =
    size.def.stack !== undefined || layers.some((each) => objectOf(each.encoding[size.name]).stack);
  const canStack = addsUp !== false && size.def[ADDS_UP] !== 'unknown' && objectOf(size.def.scale).type !== 'log';
  if (canStack || isAuthorsChoice || unit.mark === 'arc') return;

  const axis = size.name === 'y' ? 'x' : 'y';
  const offset = `${axis}Offset`;
  const keys = channels.filter(({ def }) => !def.aggregate);
  const places = keys.filter(({ name }) => name === axis || name === offset || FACET_CHANNELS.includes(name));
  const splits = keys.filter(({ name, def }) => SPLITTING.test(name) && !places.some((each) => isSame(each.def, def)));
  if (size.def.aggregate && splits.length === 0) return;
  size.def.stack = null;

  const [split] = splits;
  const base = places.find(({ name }) => name === axis);
  const hasRoom = unit.mark === 'bar' && !unit.encoding[offset] && (!base || hasBands(base));
  if (split && hasRoom && (await divides([split], places, rows))) {
    for (const layer of layers.filter((each) => !each.encoding[offset] && sharesSeries(each, base, split))) {
      layer.encoding[offset] = offsetBy(split.def);
      objectOf(layer.spec.encoding)[offset] = layer.encoding[offset];
    }
    places.push(split);
  }
  const rest = splits.filter(({ def }) => !places.some((each) => isSame(each.def, def)));
  const overlaps = size.def.aggregate ? await divides(rest, places, rows) : await repeats(places, rows);
  if (overlaps && !unit.encoding.opacity) unit.spec.mark = { ...SEE_THROUGH[unit.mark], ...markOf(unit) };
}

function isSame(one: JsonObject, other: JsonObject): boolean {
  const isSameField = JSON.stringify(one.field) === JSON.stringify(other.field);
  return isSameField && timeUnitOf(one) === timeUnitOf(other) && Boolean(one.bin) === Boolean(other.bin);
}

/** Vega-Lite can set bars side by side only within a band. */
function hasBands(channel: Channel): boolean {
  const type = typeOf(channel);
  return type === 'temporal' ? Boolean(channel.def.timeUnit) : type !== 'quantitative';
}

/** Labels and error bars of the same series have to move with their bars. */
function sharesSeries(layer: Unit, base: Channel | undefined, split: Channel): boolean {
  const channels = channelsOf(layer);
  const hasBase = !base || channels.some(({ name, def }) => name === base.name && isSame(def, base.def));
  return hasBase && channels.some(({ def }) => isSame(def, split.def));
}

/** The bars come in the order of the legend. */
function offsetBy(def: JsonObject): JsonObject {
  const kept = Object.entries(def).filter(([key]) => /^(field|timeUnit|bin|title|sort)$/.test(key));
  const { domain } = objectOf(def.scale);
  const isListed = Array.isArray(domain) && def.type !== 'quantitative';
  const type = !def.type || def.type === 'nominal' ? 'nominal' : 'ordinal';
  return { ...structuredClone(Object.fromEntries(kept)), type, ...(isListed && { sort: domain }) };
}

/** Whether some place may have marks that differ in `splits`. */
async function divides(splits: Channel[], places: Channel[], rows: Rows | undefined): Promise<boolean> {
  if (splits.length === 0) return false;
  const marks = await countGroups([...places, ...splits], rows);
  return marks === undefined || marks !== (await countGroups(places, rows));
}

/** Whether some place may have several records. */
async function repeats(places: Channel[], rows: Rows | undefined): Promise<boolean> {
  return !rows || (await countGroups(places, rows)) !== rows.length;
}

/** Nothing if only Vega can tell, as for bins and time units. */
async function countGroups(channels: Channel[], rows: Rows | undefined): Promise<number | undefined> {
  if (!rows || channels.some(({ def }) => def.bin || def.timeUnit || typeof def.field !== 'string')) return undefined;
  const fields = channels.flatMap(({ def }) => rows.fields.get(canonicalPath(String(def.field))) ?? []);
  const keys = fields.map(({ column }, at) => ({ column, name: `key ${at}` }));
  return keys.length > 0 ? (await ask(rows, { grouping: { keys, aggregates: [], having: [] }, limit: 0 })).total : 1;
}
