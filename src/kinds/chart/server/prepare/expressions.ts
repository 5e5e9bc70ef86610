// A field that is drawn as a time or an amount is a number to Vega. Expressions that take it for text must still work.
import { isObject, type Json, type JsonObject, listOf, objectOf } from '../../../../base/json.ts';
import { DAY, monthsLater } from '../../../../data/values/calendar.ts';
import { clockOf, instantText } from '../../clock.ts';
import { GIVEN } from '../../types.ts';
import { canonicalPath, pathTo, stepsOf } from '../records.ts';
import { DATE_TEXT, EXPRESSION_KEYS, eachObject, type Use } from './fields.ts';

const ACCESS = String.raw`datum(?:\.(?<name>[\w$]+)|\[['"](?<quoted>[^'"]*)['"]\])`;
const COMPARED_WITH_DATE = new RegExp(
  String.raw`${ACCESS}\s*(?<operator>[<>]=?|[!=]==?)\s*['"](?<date>\d{4}-\d\d[^'"]*)['"]`,
  'g',
);
const TEXT_FUNCTIONS = 'substring|slice|split|replace|indexof|lastindexof|lower|upper|trim|length|timeParse|utcParse';
const TAKEN_AS_TEXT = [
  new RegExp(String.raw`(?<=\b(?:${TEXT_FUNCTIONS})\(\s*)${ACCESS}(?=\s*[,)])`, 'g'),
  new RegExp(String.raw`${ACCESS}(?=\s*[!=]==?\s*['"])`, 'g'),
];
const OPERATORS = { equal: '==', lt: '<', lte: '<=', gt: '>', gte: '>=' };

type Captures = Record<string, string | undefined>;

/** A date that a time is compared with stands for its whole day or month, as in a question. */
export function compareAsTimes(root: JsonObject, uses: ReadonlyMap<string, Use>): void {
  changeExpressions(root, (test) => {
    if (isObject(test))
      return uses.get(canonicalPath(String(test.field))) === 'time' ? (expressionOf(test) ?? test) : test;
    return replaceAccesses(test, COMPARED_WITH_DATE, (field, { operator = '', date = '' }) =>
      uses.get(field) === 'time' ? comparison(field, operator, date) : undefined,
    );
  });
}

/** Makes expressions that take a rewritten field for text read the author's own cell instead. Gives those fields. */
export function readAsWritten(root: JsonObject, isRewritten: (field: string) => boolean): Set<string> {
  const fields = new Set<string>();
  const asWritten = (field: string): string | undefined => {
    if (!isRewritten(field)) return undefined;
    fields.add(field);
    const key = `[${JSON.stringify(stepsOf(field)[0])}]`;
    return `(datum.${GIVEN} && isDefined(datum.${GIVEN}${key}) ? datum.${GIVEN} : datum)${key}`;
  };
  changeExpressions(root, (test) =>
    TAKEN_AS_TEXT.reduce((text, pattern) => replaceAccesses(text, pattern, asWritten), test),
  );
  return fields;
}

function changeExpressions(root: JsonObject, change: (test: Json) => Json): void {
  eachObject(root, (object) => {
    for (const [key, value] of Object.entries(object)) {
      if (EXPRESSION_KEYS.test(key)) object[key] = Array.isArray(value) ? value.map(change) : change(value);
    }
  });
}

function replaceAccesses(
  text: Json,
  pattern: RegExp,
  make: (field: string, captures: Captures) => string | undefined,
): Json {
  if (typeof text !== 'string') return text;
  return text.replace(pattern, (all, ...rest) => {
    const captures: Captures = rest.at(-1);
    return make(pathTo(captures.name ?? captures.quoted ?? ''), captures) ?? all;
  });
}

/** Nothing unless the predicate tests a field against dates that are text. */
function expressionOf(predicate: JsonObject): string | undefined {
  const [from, to] = listOf(predicate.range);
  const tests = [
    ...Object.entries(OPERATORS).map(([key, operator]) => [operator, predicate[key]]),
    ...listOf(predicate.oneOf).map((date) => ['==', date]),
    ['>=', from],
    ['<=', to],
  ].filter(([, date]) => date != null);
  const areDates = tests.length > 0 && tests.every(([, date]) => typeof date === 'string' && DATE_TEXT.test(date));
  if (predicate.timeUnit || !areDates) return undefined;
  const parts = tests.map(([operator, date]) => comparison(String(predicate.field), String(operator), String(date)));
  return parts.join(predicate.oneOf ? ' || ' : ' && ');
}

function comparison(field: string, operator: string, date: string): string {
  const time = `time(datum${stepsOf(field)
    .map((step) => `[${JSON.stringify(step)}]`)
    .join('')})`;
  const from = clockOf(date);
  const to =
    date.length === 'YYYY-MM'.length ? monthsLater(from, 1) : from + (date.length === 'YYYY-MM-DD'.length ? DAY : 1);
  const within = `(${time} >= ${from} && ${time} < ${to})`;
  const ordered = { '<': `< ${from}`, '<=': `< ${to}`, '>': `>= ${to}`, '>=': `>= ${from}` }[operator];
  return ordered ? `${time} ${ordered}` : operator.startsWith('!') ? `!${within}` : within;
}

// The times that a specification names outside its data: in domains, filters, rules and expressions.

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
