import { type JsonObject, stringOf } from '../../../../base/json.ts';
import { POOLED } from '../../types.ts';
import { type Channel, timeUnitOf, unescaped } from '../../vega/units.ts';

/** Writes a title out where Vega-Lite's own would show a path's backslashes, or the name of a pooled field. */
export function keepTitle({ def }: Channel): void {
  const hidden = def[POOLED] || stringOf(def.field)?.includes('\\');
  if (hidden && def.title === undefined) def.title = defaultTitle(def);
}

export function defaultTitle(def: JsonObject): string {
  const [field, op, unit] = [unescaped(String(def.field)), stringOf(def.aggregate), timeUnitOf(def)];
  if (op) return op === 'count' ? 'Count of Records' : `${op.charAt(0).toUpperCase()}${op.slice(1)} of ${field}`;
  return def.bin ? `${field} (binned)` : unit ? `${field} (${unit})` : field;
}
