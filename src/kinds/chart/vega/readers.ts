// Finds a channel's value in the record that Vega made for a mark, and writes it as the model reads it.
import { field as accessor, type TimeUnit, type Transforms, timeFormatLocale, timeUnitSpecifier, utcFloor } from 'vega';
import { isObject, type Json, objectOf, stringOf } from '../../../base/json.ts';
import type { ColumnType, LabelOrder } from '../../../data/column-info.ts';
import { DAY, dayText, HOUR } from '../../../data/values/calendar.ts';
import { clockOf, timeWriter } from '../clock.ts';
import { rounded } from '../layers.ts';
import { GIVEN, NAMED, POOLED } from '../types.ts';
import type { Datum } from './scene.ts';
import { type Channel, timeUnitOf, typeOf, unescaped } from './units.ts';

const UNIT_FORMATS = { month: '%B ', 'year-quarter': '%Y-Q%q ', day: '%A ', date: 'day %-d ', 'month-date': '%B %-d ' };
/** The start of the year in which Vega puts the units that have none. */
const LEAP_YEAR = Date.UTC(2012, 0, 1);

export interface Reader {
  /** Where the value is in a mark's record. */
  key: string;
  type: ColumnType;
  isMeasure: boolean;
  isOrdered: boolean;
  labelOrder?: LabelOrder | undefined;
  isTime?: true;
  /** The field that it is known by, where a change of form has grouped its days so that they can have bars. */
  givenName?: string | undefined;
  /** The units of a time that is grouped by them. */
  units?: TimeUnit[] | undefined;
  /** The channel's field in a record that no aggregate has taken in yet. */
  field(datum: Datum): unknown;
  /** As Vega has it, with a time as its clock. */
  value(datum: Datum): unknown;
  cell(datum: Datum): Json;
}

/** What all the channels of one chart are read with. */
export interface Reading {
  transforms: Transforms[];
  /** The fields that Vega has turned into clocks. */
  timeFields: Set<unknown>;
  zone: string | undefined;
}

/** Such as `sum of sales`. */
export function channelName({ def }: Channel): string {
  const { aggregate, bin, field } = def;
  const named = def[NAMED] ?? def[POOLED];
  if (named) return String(named);
  const step = stringOf(aggregate) ?? (bin && bin !== 'binned' ? 'bins' : timeUnitOf(def));
  const [op, of] = Object.entries(objectOf(aggregate))[0] ?? [];
  const name = aggregate === 'count' ? 'records' : unescaped(String(field));
  return (step ? `${step} of ${name}` : name) + (op ? ` at the ${op.slice(3)} of ${of}` : '');
}

/** `records` are those of the channel's marks, and must not be empty. */
export function readerOf(channel: Channel, records: Datum[], { transforms, timeFields, zone }: Reading): Reader {
  const { def } = channel;
  const key = keyOf(channel, records[0] as Datum);
  const inside = isObject(def.aggregate) ? accessor(String(def.field)) : (value: unknown): unknown => value;
  const field = def.aggregate ? () => undefined : orNothing(accessor(String(def.field)));
  const raw = (datum: Datum): unknown => inside(Object.hasOwn(datum, key) ? datum[key] : field(datum));
  const maker = transforms.find((each) => 'as' in each && Array.isArray(each.as) && each.as[0] === key);
  const ordered = { key, field, isMeasure: false, isOrdered: true };

  if (maker?.type === 'bin') {
    const end = String((maker.as as string[])[1]);
    const write =
      typeOf(channel) === 'temporal'
        ? timeWriter(
            records.map((datum) => Number(raw(datum))),
            zone,
          )
        : rounded;
    const cell = (datum: Datum): Json =>
      Number.isFinite(raw(datum)) ? `${write(Number(raw(datum)))} to ${write(Number(datum[end]))}` : null;
    const binned = records.filter((datum) => Number.isFinite(raw(datum)));
    const starts = new Map(binned.map((datum) => [String(cell(datum)), rounded(Number(raw(datum)))]));
    const type = typeOf(channel) === 'temporal' ? 'datetime' : 'number';
    return { ...ordered, type: 'text', labelOrder: { starts, type }, value: raw, cell };
  }
  const isCount = /^(count|distinct|valid|missing)$/.test(String(def.aggregate));
  if (maker?.type === 'timeunit' || (!isCount && (typeOf(channel) === 'temporal' || timeFields.has(def.field)))) {
    const value = (datum: Datum): number => clockOf(raw(datum) ?? null);
    const units = maker?.type === 'timeunit' ? (maker.units as TimeUnit[] | undefined) : undefined;
    const givenName = objectOf(def[GIVEN]).timeUnit === null ? stringOf(def[NAMED]) : undefined;
    const write = units && !givenName ? unitWriter(units) : timeWriter(records.map(value), zone);
    const cell = (datum: Datum): Json => (Number.isFinite(value(datum)) ? write(value(datum)) : null);
    const sample = write(0);
    const type = /^\d{4}-\d\d(-\d\d)?$/.test(sample) ? 'date' : /^\d{4}-\d\d-\d\d./.test(sample) ? 'datetime' : 'text';
    const labelOrder = units && type === 'text' ? orderOfUnits(units, records.map(value), write) : undefined;
    return { ...ordered, type, labelOrder, isTime: true, givenName, units, value, cell };
  }
  const isMeasure = typeOf(channel) === 'quantitative';
  const areNumbers = isMeasure || records.every((datum) => raw(datum) == null || typeof raw(datum) === 'number');
  const cell = (datum: Datum): Json => {
    const value = raw(datum);
    if (value == null || !areNumbers) return JSON.parse(JSON.stringify(value) ?? 'null');
    return Number.isFinite(Number(value)) && value !== '' ? withoutNoise(Number(value)) : null;
  };
  return { key, field, type: areNumbers ? 'number' : 'text', isMeasure, isOrdered: false, value: raw, cell };
}

/** Only a number of over 15 digits is rounded. That comes from arithmetic, and a shorter one may be the author's. */
function withoutNoise(figure: number): number {
  return Number(figure.toPrecision(15)) === figure && String(figure).length < 16 ? figure + 0 : rounded(figure);
}

function unitWriter(units: TimeUnit[]): (clock: number) => string {
  if (units.includes('year') && units.at(-1) === 'week') return (clock) => `week of ${dayText(clock)}`;
  return (timeFormatLocale as () => { utcFormat(format: string): (clock: number) => string })().utcFormat(
    timeUnitSpecifier(units, UNIT_FORMATS),
  );
}

/** With a year, a filter may give a date. A unit that is written as a number, such as `day 5`, takes that number. */
function orderOfUnits(units: TimeUnit[], drawn: number[], write: (clock: number) => string): LabelOrder {
  const clocks = new Set(drawn.filter(Number.isFinite));
  const startsBy = (startOf: (clock: number) => number): Map<string, number> =>
    new Map([...clocks].map((clock) => [write(clock), startOf(clock)]));
  if (units.includes('year')) return { starts: startsBy(Number), type: 'datetime' };

  // A filter may name a month, a day or an hour that has no mark.
  const floor = utcFloor(units);
  for (let day = 0; day < 366; day++) clocks.add(Number(floor(new Date(LEAP_YEAR + day * DAY))));
  for (let hour = 0; hour < 24; hour++) clocks.add(Number(floor(new Date(LEAP_YEAR + hour * HOUR))));
  if (units.length > 1 || units[0] === 'month' || units[0] === 'day') return { starts: startsBy(Number) };
  // Hours are written as `09:00`, and minutes as `00:09`.
  return { starts: startsBy((clock) => Number(write(clock).replace(/:00$|\D/g, ''))), type: 'number' };
}

/** Vega-Lite names a field that it makes after the step and its settings, and then the field that it came from. */
function keyOf({ def }: Channel, datum: Datum): string {
  const { aggregate, bin } = def;
  const field = unescaped(String(def.field));
  const [op, of] = Object.entries(objectOf(aggregate))[0] ?? [];
  if (aggregate)
    return aggregate === 'count' ? '__count' : op ? `${op}_${unescaped(String(of))}` : `${aggregate}_${field}`;
  const step = bin ? 'bin' : def.timeUnit && (timeUnitOf(def)?.replace('utc', '') ?? 'timeunit');
  const isMade = (key: string): boolean => key.replace(/^utc/, '').startsWith(`${step}_`) && key.endsWith(`_${field}`);
  return (step && Object.keys(datum).find(isMade)) || field;
}

/** A path into a record that lacks its first steps gives nothing. */
export function orNothing(read: (datum: Datum) => unknown): (datum: Datum) => unknown {
  return (datum) => {
    try {
      return read(datum);
    } catch {
      return undefined;
    }
  };
}
