// Writes a chart's numbers and times in the person's locale and in their columns' formats: along axes, in legends, over
// panels, in tooltips and in text marks. A format that the author has set stays.
import type { Axis, GroupMark, Legend, Mark, SignalRef, Spec, TimeUnit } from 'vega';
import { utcOffset } from 'vega';
import { type JsonObject, objectOf } from '../../../base/json.ts';
import { DAY } from '../../../data/values/calendar.ts';
import { valueWriter } from '../../../data/values/write.ts';
import { clockOf, unitOfClocks } from '../clock.ts';
import { tickWriter } from '../labels.ts';
import { TimeLabels } from '../time-labels.ts';
import { FORMAT, GIVEN } from '../types.ts';
import { isAcross, type LayoutPass, labelText, scaleOf, setLabels } from './layout-pass.ts';
import { OUR_TIME_PATTERN } from './theme.ts';
import { channelsOf, timeUnitOf, typeOf, unescaped, unitsOf } from './units.ts';
import { scopesOf } from './view.ts';

const FIELD = String.raw`(?:datum|parent)\[("(?:[^"\\]|\\.)*")\]`;
const UNITS = String.raw`timeUnitSpecifier\((\[[^\]]*\]), \{[^}]*\}\)`;
/** The calls that Vega-Lite writes for a value that has no format. */
const PLAIN_NUMBER = new RegExp(String.raw`\bformat\((${FIELD}), ""\)`, 'g');
const PLAIN_TIME = new RegExp(String.raw`\b(?:time|utc)Format\((${FIELD}), (?:"${OUR_TIME_PATTERN}"|${UNITS})\)`, 'g');
const BIN_ENDS = /\bformat\((datum\.value|datum\.\w+), ""\)/g;

const WRITTEN = ['tooltip', 'description', 'text'];
const OWN_LABELS = ['format', 'formatType', 'labelExpr'];
/** A smaller number may be a year or a code. */
const LEAST_GROUPED = 10_000;
/** The pixels that each tick gets. */
const TICK_ROOM = { across: 84, down: 46 };
const UNIT_LENGTHS: Partial<Record<TimeUnit, number>> = {
  year: 365 * DAY,
  quarter: 90 * DAY,
  month: 28 * DAY,
  week: 7 * DAY,
  day: DAY,
  date: DAY,
  hours: DAY / 24,
};

export function writeValues(pass: LayoutPass): void {
  const times = new TimeLabels(pass.setting.locale);
  const scopes = scopesOf(pass.compiled);
  const scales = scopes.flatMap((scope) => scope.scales ?? []);
  const typeOfScale = (name: string): string => scales.find((scale) => scale.name === name)?.type ?? 'linear';
  for (const scope of scopes) {
    for (const axis of scope.axes ?? []) {
      const type = typeOfScale(axis.scale);
      const count = setTickCount(pass, axis, type);
      if (axis.labels !== false) writeLabels(pass, axis, 'axis', axis.scale, type, times, count);
    }
    for (const legend of scope.legends ?? [])
      writeLabels(pass, legend, 'legend', scaleOf(legend), typeOfScale(scaleOf(legend)), times, '3');
    for (const text of textsIn(scope)) text.signal = rewritten(pass, text.signal, times);
  }
}

/** The expressions that write the values of a scope's marks, and that of the panel that it heads. */
function textsIn(scope: Spec | GroupMark): SignalRef[] {
  const entries = (scope.marks ?? []).flatMap(({ encode }: Mark) =>
    WRITTEN.flatMap((key): unknown => Reflect.get(encode?.update ?? {}, key)),
  );
  const header = (scope.title as { text?: unknown } | undefined)?.text;
  return [...entries, header].filter((entry): entry is SignalRef => Boolean((entry as SignalRef | undefined)?.signal));
}

function rewritten(pass: LayoutPass, expression: string, times: TimeLabels): string {
  const { locale } = pass.setting;
  return expression
    .replace(PLAIN_NUMBER, (_, value: string, key: string) => {
      const format = formatOfKey(pass, JSON.parse(key));
      const [small, large] = [false, true].map((grouped) => valueWriter({ type: 'number', format, grouped }, locale));
      const write = (number: number | null): string | undefined =>
        number == null ? '' : (Math.abs(number) < LEAST_GROUPED ? small : large)?.(Number(number));
      return pass.call(write, value).signal;
    })
    .replace(PLAIN_TIME, (call, value: string, key: string, units: string | undefined) => {
      const write = units ? times.ofUnits(JSON.parse(units)) : times.whole(formatOfKey(pass, JSON.parse(key)));
      return write
        ? pass.call((time: unknown) => (time == null ? '(empty)' : write(clockOf(time))), value).signal
        : call;
    });
}

/** Vega-Lite names what it works out from a field after the step and the field, as in `sum_sales` or `upper_box_sales`. */
function formatOfKey({ given }: LayoutPass, key: string): JsonObject | undefined {
  const defs = unitsOf(given).flatMap((unit) => channelsOf(unit).map(({ def }) => def));
  const nameOf = ({ field }: JsonObject): string => unescaped(String(field));
  const isMadeFrom = (def: JsonObject): boolean =>
    /^(bin|(lower|upper|mid)_(box|whisker)|lower|upper|center|min|max)_/.test(key) &&
    key.replace(/_end$/, '').endsWith(`_${nameOf(def)}`);
  const def = defs.find((each) => key === `${each.aggregate ? `${each.aggregate}_` : ''}${nameOf(each)}`);
  return (def ?? defs.find(isMadeFrom))?.[FORMAT] as JsonObject | undefined;
}

/** Nothing if the channels of one scale differ in their formats. */
function formatOfScale(pass: LayoutPass, scale: string): Intl.NumberFormatOptions | undefined {
  const formats = pass.channelsOn(scale).flatMap(({ def }) => {
    const format = def[FORMAT] ?? (def.aggregate ? undefined : formatOfKey(pass, unescaped(String(def.field))));
    return format ? JSON.stringify(format) : [];
  });
  const meanings = formats.map((format) => String(['style', 'currency', 'unit'].map((key) => JSON.parse(format)[key])));
  return new Set(meanings).size === 1 ? JSON.parse(formats[0] as string) : undefined;
}

/** The units by which a guide's times are grouped, if Vega-Lite has chosen its format from those. */
function unitsOfGuide({ format }: Axis | Legend): TimeUnit[] | undefined {
  const [, units] = new RegExp(`^${UNITS}$`).exec((format as SignalRef | undefined)?.signal ?? '') ?? [];
  return units ? JSON.parse(units) : undefined;
}

/** Gives the ticks room for their labels, and none between two days or two whole numbers. Returns the count's expression. */
function setTickCount(pass: LayoutPass, axis: Axis, type: string): string {
  const scale = JSON.stringify(axis.scale);
  const channels = pass.channelsOn(axis.scale);
  const isLeftToUs = !pass.isSet('axis', axis.scale, 'tickCount', 'values') && !channels.some(({ def }) => def.bin);
  if (!isLeftToUs || !/^(linear|utc|pow|sqrt)$/.test(type)) return String(Number(axis.tickCount) || 6);
  const steps = channels.map((channel) => {
    const { aggregate = 'sum' } = { ...channel.def, ...objectOf(channel.def[GIVEN]) };
    if (/^(count|distinct|valid|missing)$/.test(String(aggregate))) return 1;
    if (channel.def.timeUnit) return lengthOfUnit(timeUnitOf(channel.def));
    const sample = pass.sampleOf(channel);
    if (sample.length === 0 || channel.def.stack === 'normalize' || !/^(sum|min|max)$/.test(String(aggregate)))
      return 0;
    if (typeOf(channel) !== 'temporal') return Number(sample.every(Number.isInteger));
    return lengthOfUnit(unitOfClocks(sample.map(clockOf)));
  });
  const step = Math.min(...steps);
  const room = isAcross(axis) ? TICK_ROOM.across : TICK_ROOM.down;
  const count = (domain: number[], [from = 0, to = 0]: number[]): number => {
    const most = Math.abs(Number(domain.at(-1)) - Number(domain[0])) / step || Infinity;
    return Math.max(1, Math.min(most, 10, Math.max(type === 'utc' ? 4 : 3, Math.round(Math.abs(to - from) / room))));
  };
  const tickCount = pass.call(count, `domain(${scale})`, `range(${scale})`);
  axis.tickCount = tickCount;
  return tickCount.signal;
}

function lengthOfUnit(name: string | undefined): number {
  return Object.entries(UNIT_LENGTHS).find(([unit]) => name?.endsWith(unit))?.[1] ?? 0;
}

function writeLabels(
  pass: LayoutPass,
  guide: Axis | Legend,
  kind: 'axis' | 'legend',
  scale: string,
  type: string,
  times: TimeLabels,
  count: string,
): void {
  const { locale } = pass.setting;
  const domain = `domain(${JSON.stringify(scale)})`;
  const units = unitsOfGuide(guide);
  const format = formatOfScale(pass, scale);
  const isLeftToUs = (units || !guide.format) && !pass.isSet(kind, scale, ...OWN_LABELS);
  const given = labelText(guide);
  const writeUnits = units && times.ofUnits(units);
  const tick = (value: number, ends: number[]): string => tickWriter(ends, locale, format)(value);
  let text = given;
  if (!isLeftToUs || given !== 'datum.label') {
    text = given.replace(BIN_ENDS, (_, value) => pass.call(tick, value, `[0, ${value}]`).signal);
  } else if (type === 'utc' && (!units || (units[0] === 'year' && !units.includes('quarter')))) {
    const write = (value: Date, index: number, [from = 0, to = 0]: number[], ticks: number): string | string[] =>
      times.ofTick(Number(value), Math.abs(to - from) / ticks, index === 0);
    text = pass.call(write, 'datum.value', 'datum.index', domain, count).signal;
  } else if (writeUnits) {
    text = pass.call((value: unknown) => writeUnits(clockOf(value)), 'datum.value').signal;
  } else if (/^(linear|log|pow|sqrt|symlog)$/.test(type)) {
    // A log axis has no labels at most of its ticks, and its labels differ too much in size to share one form.
    const write = (label: string, value: number, ends: number[]): string =>
      label && tick(kind === 'legend' ? roundedWithin(value, ends) : value, type === 'log' ? [0, value] : ends);
    text = pass.call(write, 'datum.label', 'datum.value', domain).signal;
  } else if (!units) {
    text = pass.call((label: unknown) => times.ofName(label), 'datum.label').signal;
  }
  // Vega would call the group of empty cells `null`, or if it is a month, January.
  const isAuthors = pass.isSet(kind, scale, 'labelExpr');
  setLabels(guide, { text: { signal: isAuthors ? text : `isValid(datum.value) ? (${text}) : '(empty)'` } });
  if (kind === 'axis' && type === 'utc' && units) centreUnderBars(pass, guide as Axis, units);
}

/** A gradient that has too few round numbers is labelled with its ends, which may have any number of digits. */
function roundedWithin(value: number, ends: number[]): number {
  const span = Math.min(Math.abs(value), Math.max(...ends) - Math.min(...ends)) || Math.abs(value) || 1;
  const unit = 10 ** (Math.floor(Math.log10(span)) - 2);
  return Math.round(value / unit) * unit;
}

/** A bar of a month reaches from its tick to the next, so its label goes between the two. The last tick has none. */
function centreUnderBars(pass: LayoutPass, axis: Axis, units: TimeUnit[]): void {
  const channels = pass.channelsOn(axis.scale);
  const spansUnit = channels.some(({ unit, def }) => /^(bar|rect)$/.test(unit.mark) && def.bandPosition === undefined);
  const isSet = pass.isSet('axis', axis.scale, 'labelAlign', 'labelAngle', 'labelOffset', 'labelFlush', 'labelExpr');
  const isMoved = JSON.stringify(pass.given.config ?? null).includes('"timeUnitBandPosition"');
  if (!spansUnit || isSet || isMoved || channels.some(({ name }) => name.endsWith('2'))) return;
  const scale = JSON.stringify(axis.scale);
  const step = Number(objectOf(channels[0]?.def.timeUnit).step ?? 1);
  const next = pass.call((value: Date) => utcOffset(units.at(-1) as TimeUnit, value, step), 'datum.value').signal;
  axis.labelFlush = false;
  axis.ticks ??= false;
  setLabels(axis, {
    [isAcross(axis) ? 'dx' : 'dy']: {
      signal: `(scale(${scale}, ${next}) - scale(${scale}, datum.value)) / 2`,
    },
    text: { signal: `+datum.value < +domain(${scale})[1] ? (${labelText(axis)}) : ''` },
  });
}
