// The times that a specification names outside its data: in domains, filters, rules and expressions.
import type { Json, JsonObject } from '../../../../base/json.ts';
import { objectOf } from '../../../../base/json.ts';
import { clockOf, instantText } from '../../clock.ts';
import { eachObject } from './mentions.ts';
import { pathTo } from './source.ts';
import { spelled, type Use } from './uses.ts';

const INSTANT_TEXT = /\d{4}-\d\d-\d\dT\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[-+]\d\d:\d\d)/g;
const DATE_TEXT = /^\d{4}-\d\d/;
const COMPARED_WITH_DATE = /(datum(?:\.([\w$]+)|\[(['"])(.*?)\3\]))\s*([<>]=?|[!=]==?)\s*((['"])\d{4}-\d\d[^'"]*\7)/g;
const TEST_KEYS = /^(equal|range|oneOf|[lg]te?)$/;
const VALUE_KEYS = /^(domain(Min|Max|Mid)?|values|datum|equal|range|oneOf|[lg]te?)$/;
const EXPRESSION_KEYS = /^(calculate|filter|test|expr|and|or|not)$/;
/** No smaller number is taken for milliseconds since 1970. It is early 1973. */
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
export function moveLiterals(root: JsonObject, zone: string): void {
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

/** Vega makes a number of a field that is drawn as a time, and no date that is written as text would match that. */
export function compareAsTimes(root: JsonObject, uses: ReadonlyMap<string, Use>): void {
  const inExpression = (value: Json): Json => {
    if (Array.isArray(value)) return value.map(inExpression);
    if (typeof value !== 'string') return value;
    return value.replace(COMPARED_WITH_DATE, (all, access, name, _, quoted, operator, date) =>
      uses.get(pathTo(name ?? quoted)) === 'time' ? `time(${access}) ${operator} time(${date})` : all,
    );
  };
  eachObject(root, (object) => {
    const testsTime = !object.timeUnit && uses.get(spelled(String(object.field))) === 'time';
    for (const [key, value] of Object.entries(object)) {
      if (EXPRESSION_KEYS.test(key)) object[key] = inExpression(value);
      else if (testsTime && TEST_KEYS.test(key)) object[key] = asDateTimes(value);
    }
  });
}

function asDateTimes(value: Json): Json {
  if (Array.isArray(value)) return value.map(asDateTimes);
  const clock = typeof value === 'string' && DATE_TEXT.test(value) ? clockOf(value) : NaN;
  // Vega-Lite takes milliseconds past any count, so they can hold the whole time.
  return Number.isNaN(clock) ? value : { year: 1970, month: 1, date: 1, milliseconds: clock };
}
