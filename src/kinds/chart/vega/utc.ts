// Makes Vega read, group and write every time in UTC: see ../clock.ts. Our Vega is a bundled copy, so no other changes.
import { expressionFunction, type GroupMark, type Spec, typeParsers } from 'vega';
import { clockOf } from '../clock.ts';

type Callable = (...args: unknown[]) => unknown;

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

const functions: Record<string, Callable> = {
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
