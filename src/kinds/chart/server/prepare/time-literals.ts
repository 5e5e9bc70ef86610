// The times that a specification names outside its data: in domains, filters, rules and expressions.
import { type Json, type JsonObject, objectOf } from '../../../../base/json.ts';
import { instantText } from '../../clock.ts';
import { EXPRESSION_KEYS, eachObject } from './mentions.ts';

const INSTANT_TEXT = /\d{4}-\d\d-\d\dT\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[-+]\d\d:\d\d)/g;
const VALUE_KEYS = /^(domain(Min|Max|Mid)?|values|datum|equal|range|oneOf|[lg]te?)$/;
/** A number is taken for milliseconds since 1970 only from here up, which is early 1973. */
const LEAST_TIMESTAMP = 1e11;

/** Whether the author asks for UTC, by a scale, a time unit or a function. */
export function usesUtc(root: JsonObject): boolean {
  let found = false;
  eachObject(root, ({ type, timeUnit, unit, utc, formatType, calculate }) => {
    const names = [type, timeUnit, unit, formatType].filter((name) => typeof name === 'string');
    found ||= utc === true || names.some((name) => /^(binned)?utc/.test(name)) || /\butc\w+\(/.test(String(calculate));
  });
  return found;
}

/** Writes each instant by the clock of `zone`, as the records are. */
export function writeLiteralsInZone(root: JsonObject, zone: string): void {
  const moved = (value: Json, takesNumbers: boolean): Json => {
    if (Array.isArray(value)) return value.map((item) => moved(item, takesNumbers));
    if (typeof value === 'number' && takesNumbers && value >= LEAST_TIMESTAMP) return instantText(value, zone);
    if (typeof value !== 'string') return value;
    return value.replace(INSTANT_TEXT, (text) =>
      Number.isNaN(Date.parse(text)) ? text : instantText(Date.parse(text), zone),
    );
  };
  const move = (object: JsonObject, takesNumbers: boolean): void => {
    for (const [key, value] of Object.entries(object)) {
      if (VALUE_KEYS.test(key) || EXPRESSION_KEYS.test(key)) object[key] = moved(value, takesNumbers);
    }
  };
  eachObject(root, (object) => {
    move(object, object.type === 'temporal');
    if (object.type === 'temporal') for (const inner of [object.scale, object.axis]) move(objectOf(inner), true);
  });
}
