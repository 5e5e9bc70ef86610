// Makes Vega treat values as the data layer does. It reads, groups and writes every time in UTC (see ../clock.ts), and
// does not take an empty cell for 0. Our Vega is a bundled copy, so no one else's is changed.
import { expressionFunction, type GroupMark, type Spec, type TimeUnit, type Transforms, typeParsers } from 'vega';
import { expressionInterpreter } from 'vega-interpreter';
import { DAY, zoneNamed } from '../../../data/values/calendar.ts';
import { readDate } from '../../../data/values/dates.ts';
import { clockOf } from '../clock.ts';

// Vega exports these, and its types leave them out.
declare module 'vega' {
  export const typeParsers: Record<string, (value: unknown) => unknown>;
  export function randomLCG(seed: number): () => number;
  export function setRandom(next: () => number): void;
  export function bin(settings: object): { start: number; stop: number; step: number };
  export function utcFloor(units: TimeUnit[], step?: number): (date: Date) => Date;
  export function utcOffset(unit: TimeUnit, date: Date, step?: number): Date;
  export const textMetrics: { width(item: object, text: string): number };
  export function timeUnitSpecifier(units: TimeUnit[], formats: Record<string, string>): string;
}

type Callable = (...args: unknown[]) => unknown;

const NEED_VALUES = ['<', '<=', '>', '>=', '*', '/'];
const PARTS = {
  year: 'FullYear',
  month: 'Month',
  date: 'Date',
  day: 'Day',
  hours: 'Hours',
  minutes: 'Minutes',
  seconds: 'Seconds',
} as const;
const UTC_TWINS = {
  timeFormat: 'utcFormat',
  timeParse: 'utcParse',
  timeOffset: 'utcOffset',
  timeSequence: 'utcSequence',
  quarter: 'utcquarter',
  week: 'utcweek',
  dayofyear: 'utcdayofyear',
};

const toDate = (value: unknown): unknown =>
  value == null || value === '' ? null : typeof value === 'string' ? clockOf(value) : value;
const dateOf = (value: unknown): Date => new Date(clockOf(value));

/** A point selection gives its one value in a list. */
const clockIn = (value: unknown): number => clockOf(Array.isArray(value) && value.length === 1 ? value[0] : value);

/** The instant of a time in a zone. Where its clock comes twice, the offset in the `given` cell tells which is meant. */
function instantOf(value: unknown, zoneName: unknown, given: unknown = value): number {
  const [clock, zone] = [clockIn(value), zoneNamed(String(zoneName))];
  if (Number.isNaN(clock)) return NaN;
  const first = zone.instantOf(clock);
  const written = typeof given === 'string' && zone.comesTwice(clock) ? readDate(given) : undefined;
  if (written?.offset === undefined) return first;
  // Only the time of day is taken from the cell, since its day and month may be in either order.
  return first + ((((written.american - written.offset - first) % DAY) + DAY) % DAY);
}

const functions: Record<string, Callable> = {
  // The server writes calls of these two: see ../server/prepare/times.ts.
  clockOf: clockIn,
  instantOf,
  toDate,
  time: clockOf,
  timezoneoffset: () => 0,
  datetime: (...parts) => (parts.length > 1 ? new Date(Date.UTC(...(parts as [number, number]))) : dateOf(parts[0])),
};
for (const [name, part] of Object.entries(PARTS)) {
  functions[name] = (value) => dateOf(value)[`getUTC${part}`]();
  functions[`utc${name}`] = functions[name];
}
for (const [name, twin] of Object.entries(UTC_TWINS)) {
  const inUtc: Callable = expressionFunction(twin);
  const takesTimeFirst = !/Parse|Offset|Sequence/.test(name);
  functions[name] = function (this: unknown, first, ...rest) {
    return inUtc.call(this, takesTimeFirst ? toDate(first) : first, ...rest);
  };
  functions[twin] = functions[name];
}

/** Changes a compiled specification in place. */
export function moveToUtc(scope: Spec | GroupMark): void {
  for (const scale of scope.scales ?? []) if (scale.type === 'time') scale.type = 'utc';
  for (const guide of [...(scope.axes ?? []), ...(scope.legends ?? [])]) {
    if (guide.formatType === 'time') guide.formatType = 'utc';
  }
  for (const data of scope.data ?? []) {
    for (const transform of data.transform ?? []) if (transform.type === 'timeunit') transform.timezone = 'utc';
    const { parse = {} } = ('format' in data ? data.format : {}) as { parse?: Record<string, string> };
    for (const [field, type] of Object.entries(parse))
      if (type?.startsWith('date:')) parse[field] = `utc${type.slice(4)}`;
  }
}

typeParsers.date = toDate;
for (const [name, run] of Object.entries(functions)) expressionFunction(name, run);

interface Syntax {
  type?: string;
  operator?: string;
  left?: Syntax;
  right?: Syntax;
  callee?: { name: string };
  arguments?: Syntax[];
}

expressionFunction('emptyAsNaN', (value: unknown) => (value === null || value === '' ? NaN : value));

/** In a filter or a formula, an empty cell is NaN to `<`, `<=`, `>`, `>=`, `*`, `/` and `inrange`. */
export const interpreter: typeof expressionInterpreter = {
  ...expressionInterpreter,
  parameter: (context, { ast }: { ast: Syntax }) => expressionInterpreter.parameter(context, { ast: guarded(ast) }),
};

function guarded(node: Syntax): Syntax {
  if (Array.isArray(node)) return node.map(guarded) as Syntax;
  if (!node?.type || node.type === 'Literal') return node;
  const copy: Syntax = Object.fromEntries(Object.entries(node).map(([key, inner]) => [key, guarded(inner)]));
  if (copy.callee?.name === 'inrange') return { ...copy, arguments: copy.arguments?.map(withEmptyAsNaN) };
  if (copy.type !== 'BinaryExpression' || !NEED_VALUES.includes(String(copy.operator))) return copy;
  return { ...copy, left: withEmptyAsNaN(copy.left as Syntax), right: withEmptyAsNaN(copy.right as Syntax) };
}

function withEmptyAsNaN(node: Syntax): Syntax {
  if (node.type !== 'MemberExpression') return node;
  return { type: 'CallExpression', callee: { name: 'emptyAsNaN' }, arguments: [node] };
}

/** Vega counts the empty cells as one more distinct value. Changes a compiled specification in place. */
export function leaveEmptiesUncounted({ data = [] }: Spec | GroupMark): void {
  for (const each of data) each.transform = each.transform?.flatMap(withoutEmptyValue);
}

function withoutEmptyValue(transform: Transforms): Transforms[] {
  if (transform.type !== 'aggregate' && transform.type !== 'joinaggregate') return [transform];
  const { ops = [], fields = [], as = [] } = transform as unknown as Record<string, string[] | undefined>;
  const corrections = [...ops.keys()].filter((at) => ops[at] === 'distinct' && as[at]);
  return [
    transform,
    ...corrections.map((at): Transforms => {
      const [name, empties] = [as[at] as string, `$empties${at}`];
      ops.push('missing');
      fields.push(fields[at] as string);
      as.push(empties);
      return { type: 'formula', as: name, expr: `datum[${JSON.stringify(name)}] - (datum['${empties}'] > 0)` };
    }),
  ];
}
