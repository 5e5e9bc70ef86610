// Writes a chart's numbers and times in the person's locale and in their columns' formats: along axes, in legends, over
// panels, in tooltips and in text marks. A format that the author has set stays.
import type { Axis, GroupMark, Legend, Mark, SignalRef, Spec, TimeUnit } from 'vega';
import type { JsonObject } from '../../../base/json.ts';
import { valueWriter } from '../../../data/values/write.ts';
import { clockOf } from '../clock.ts';
import { NO_NAME, sharedFormat, tickWriter } from '../labels.ts';
import { TimeLabels } from '../time-labels.ts';
import { FORMAT } from '../types.ts';
import { withEmptyBinNamed } from './bins.ts';
import { type LayoutPass, labelText, scaleOf, setLabels } from './layout-pass.ts';
import { unquoted } from './stand-ins.ts';
import { OUR_TIME_PATTERN } from './theme.ts';
import { centreUnderBars, setTickCount } from './ticks.ts';
import { channelsOf, unescaped, unitsOf } from './units.ts';
import { scopesOf, transformsIn } from './view.ts';

const FIELD = String.raw`(?:datum|parent)\[("(?:[^"\\]|\\.)*")\]`;
const UNITS = String.raw`timeUnitSpecifier\((\[[^\]]*\]), \{[^}]*\}\)`;
/** The calls that Vega-Lite writes for a value that has no format. */
const PLAIN_NUMBER = new RegExp(String.raw`\bformat\((${FIELD}), ""\)`, 'g');
const PLAIN_TIME = new RegExp(String.raw`\b(?:time|utc)Format\((${FIELD}), (?:"${OUR_TIME_PATTERN}"|${UNITS})\)`, 'g');
const PLAIN_NAME = new RegExp(String.raw`(?<=^|: |\()isValid\((${FIELD})\) \? `, 'g');
const PLAIN_NULL = new RegExp(` : ""\\+${FIELD}`, 'g');
const BIN_ENDS = /\bformat\((datum\.value|datum\.\w+), ""\)/g;

const WRITTEN = ['tooltip', 'description', 'text'];
const OWN_LABELS = ['format', 'formatType', 'labelExpr'];
/** A smaller number may be a year or a code. */
const LEAST_GROUPED = 10_000;
const REMEMBERED_TIMES = 2_000;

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
  // The bands of bins are named by a formula.
  for (const each of transformsIn(pass.compiled)) if (each.type === 'formula') each.expr = withEmptyBinNamed(each.expr);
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
  const numberCall = (value: string, key: string): string => {
    const format = withWholeCents(formatOfKey(pass, unquoted(key)));
    const [small, large] = [false, true].map((grouped) => valueWriter({ type: 'number', format, grouped }, locale));
    const write = (number: number | null): string | undefined =>
      number == null ? '' : (Math.abs(number) < LEAST_GROUPED ? small : large)?.(Number(number));
    return pass.callFixed(write, value).signal;
  };
  return withEmptyBinNamed(expression)
    .replace(PLAIN_NULL, ` : '${NO_NAME}'`)
    .replace(PLAIN_NAME, (test, value: string, key: string) =>
      formatOfKey(pass, unquoted(key)) ? `isNumber(${value}) ? ${numberCall(value, key)} : ${test}` : test,
    )
    .replace(PLAIN_NUMBER, (_, value: string, key: string) => numberCall(value, key))
    .replace(PLAIN_TIME, (call, value: string, key: string, units: string | undefined) => {
      const write = units ? times.ofUnits(JSON.parse(units)) : times.whole(formatOfKey(pass, unquoted(key)));
      if (!write) return call;
      const remembered = rememberingWriter(write);
      return pass.callFixed((time: unknown) => (time == null ? NO_NAME : remembered(clockOf(time))), value).signal;
    });
}

/** A linked chart writes the same times again at each move of a brush, and `Intl` is slow. */
function rememberingWriter<Text>(write: (clock: number) => Text): (clock: number) => Text {
  const known = new Map<number, Text>();
  return (clock) => {
    const text = known.get(clock) ?? write(clock);
    if (known.size < REMEMBERED_TIMES) known.set(clock, text);
    return text;
  };
}

/** Whole amounts may be written with no cents, but their mean must not read `$2,119.8`. */
function withWholeCents(format: JsonObject | undefined): JsonObject | undefined {
  const mayLackCents = format?.currency && format.minimumFractionDigits === 0 && format.maximumFractionDigits === 2;
  return mayLackCents ? { ...format, minimumFractionDigits: 2, trailingZeroDisplay: 'stripIfInteger' } : format;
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

function formatOfScale(pass: LayoutPass, scale: string): Intl.NumberFormatOptions | undefined {
  const formats = pass.channelsOn(scale).map(({ def }) => {
    const format = def[FORMAT] ?? (def.aggregate ? undefined : formatOfKey(pass, unescaped(String(def.field))));
    return format as Intl.NumberFormatOptions | undefined;
  });
  return sharedFormat(formats);
}

/** The units by which a guide's times are grouped, if Vega-Lite has chosen its format from those. */
function unitsOfGuide({ format }: Axis | Legend): TimeUnit[] | undefined {
  const [, units] = new RegExp(`^${UNITS}$`).exec((format as SignalRef | undefined)?.signal ?? '') ?? [];
  return units ? JSON.parse(units) : undefined;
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
    // Vega gives the first step of a legend of bins no label.
    text = pass.call((label: unknown) => times.ofName(label ?? ''), 'datum.label').signal;
  }
  // Vega would call the group of empty cells `null`, or if it is a month, January.
  const isAuthors = pass.isSet(kind, scale, 'labelExpr');
  setLabels(guide, { text: { signal: isAuthors ? text : `isValid(datum.value) ? (${text}) : '${NO_NAME}'` } });
  if (kind === 'axis' && type === 'utc' && units) centreUnderBars(pass, guide as Axis, units);
}

/** A gradient that has too few round numbers is labelled with its ends, which may have any number of digits. */
function roundedWithin(value: number, ends: number[]): number {
  const span = Math.min(Math.abs(value), Math.max(...ends) - Math.min(...ends)) || Math.abs(value) || 1;
  // A number that is written out in full keeps its whole digits.
  const unit = Math.min(10 ** (Math.floor(Math.log10(span)) - 2), Math.abs(value) < LEAST_GROUPED ? 1 : Infinity);
  return Math.round(value / unit) * unit;
}
