// A waterfall or a candle is drawn in several layers, from fields that only place its pieces. Such a specification says
// which figures it means, so that summaries, selections and the data table have those and no others.
import { type Json, type JsonObject, listOf, objectOf } from '../../base/json.ts';
import { markOf, type Unit } from './vega/units.ts';

/**
 * In a mark, the name of the whole that it stands for, or null if it only adds to another layer. In a field of its
 * tooltip, the channel that shows that field. If any field has this, those that do stand in for the unit's encoding.
 */
export const MEANT = '$meant';

/** The unit as a person reads it, or no unit if it has nothing of its own to read. */
export function asMeant(unit: Unit): Unit[] {
  const mark = markOf(unit)[MEANT];
  if (typeof mark !== 'string') return mark === null ? [] : [unit];
  const channels: Record<string, Json[]> = {};
  for (const def of listOf(unit.encoding.tooltip).map(objectOf)) {
    const name = def[MEANT];
    if (typeof name === 'string') channels[name] = [...(channels[name] ?? []), def];
  }
  const encoding: JsonObject = Object.keys(channels).length > 0 ? channels : unit.encoding;
  return [{ ...unit, mark, encoding }];
}
