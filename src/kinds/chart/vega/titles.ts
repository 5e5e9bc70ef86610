// Names a chart's axes, legends and tooltips in plain words, leaves out the titles that say nothing, and wraps long ones.
import type { Axis, Legend, Mark, Title } from 'vega';
import { type JsonObject, objectOf, stringOf } from '../../../base/json.ts';
import { capitalised, spaced } from '../labels.ts';
import { asGiven, LABEL, titleOf } from '../types.ts';
import { type Font, GUIDE_TITLE_FONT, isAcross, type LayoutPass, scaleOf, type UnitChannel } from './layout-pass.ts';
import { LABEL_SIZE, PLOT_HEIGHT } from './theme.ts';
import { channelsOf, timeUnitOf, typeOf, unescaped, unitsOf } from './units.ts';
import { scopesOf } from './view.ts';

const FIGURE_NAMES: Record<string, string> = {
  mean: 'Average',
  average: 'Average',
  min: 'Lowest',
  max: 'Highest',
  distinct: 'Distinct',
  valid: 'Count of',
  median: 'Median',
  stdev: 'Standard deviation of',
};
const UNIT_NAMES: Record<string, string> = {
  day: 'Weekday',
  date: 'Day of month',
  dayofyear: 'Day of year',
  monthdate: 'Day',
  hours: 'Hour',
  hoursminutes: 'Time',
  minutes: 'Minute',
};
const EMPTY_WORDS = /^(name|label|category|key|series|group|value|x|y)$/i;
const TIME_WORDS = /^(date|time|datetime|timestamp|ts|period|year|quarter|month|week|weekday|day|\s)+$/i;
/** The button of the chart's menu is in the top right corner. */
const MENU_ROOM = 36;
const TITLE_FONT: Font = { fontSize: 14, fontWeight: 600 };

/** What Vega-Lite passes on of a channel when it asks for its title. */
function keyOf(def: JsonObject): string {
  return JSON.stringify([def.field, def.aggregate, Boolean(def.bin), timeUnitOf(def)?.replace('utc', '')]);
}

/** Gives the title of each channel of this chart that has none. */
export function titlerOf(spec: JsonObject): (def: JsonObject) => string {
  const titles = new Map<string, string>();
  const all = unitsOf(spec).map((unit) => channelsOf(unit).map(({ def }) => def));
  for (const def of all.flat()) if (def[LABEL] || !titles.has(keyOf(def))) titles.set(keyOf(def), plainTitle(def));
  // A tooltip has only one line for each title.
  const clashing = all.flatMap((defs) =>
    defs.filter((def) => defs.some((other) => keyOf(other) !== keyOf(def) && plainTitle(other) === plainTitle(def))),
  );
  for (const def of clashing) titles.set(keyOf(def), exactTitle(def));
  return (def) => titles.get(keyOf(def)) ?? plainTitle(def);
}

/** Vega-Lite writes the bare field as the title of a box plot or an error bar, so those get theirs beforehand. */
export function titleCompositeMarks(spec: JsonObject, titleFor: (def: JsonObject) => string): void {
  for (const { spec: view } of unitsOf(spec).filter(({ mark }) => /^(boxplot|errorbar|errorband)$/.test(mark))) {
    const titled = Object.entries(objectOf(view.encoding)).map(([name, def]) => {
      const isFigure = /^[xy]$/.test(name) && typeOf({ name, def: objectOf(def) }) === 'quantitative';
      return [name, isFigure ? { title: titleFor(objectOf(def)), ...objectOf(def) } : def];
    });
    view.encoding = Object.fromEntries(titled);
  }
}

function plainTitle(pooled: JsonObject): string {
  const def = asGiven(pooled);
  const [op, unit] = [stringOf(def.aggregate), timeUnitOf(def)?.replace(/^(binned)?(utc)?/, '')];
  const name = stringOf(def[LABEL]) ?? spaced(unescaped(String(def.field)));
  const [picking, of] = Object.entries(objectOf(def.aggregate))[0] ?? [];
  if (picking) return `${capitalised(name)} at the ${picking === 'argmax' ? 'highest' : 'lowest'} ${of}`;
  if (op === 'count') return 'Count';
  if (op && op !== 'sum') return `${FIGURE_NAMES[op] ?? `${capitalised(op)} of`} ${name}`;
  // A time with no year is no longer the column's own value.
  if (unit && !/^year/.test(unit)) return UNIT_NAMES[unit] ?? capitalised(unit);
  return def[LABEL] ? name : capitalised(name);
}

function exactTitle(pooled: JsonObject): string {
  const def = asGiven(pooled);
  const step = stringOf(def.aggregate) ?? timeUnitOf(def) ?? (def.bin ? 'range' : undefined);
  const field = unescaped(String(def.field ?? 'records'));
  return step ? `${capitalised(step)} of ${field}` : field;
}

export function finishTitles(pass: LayoutPass): void {
  const { compiled, setting } = pass;
  for (const scope of scopesOf(compiled)) {
    const { axes = [], legends = [], marks } = scope;
    if (marks) scope.marks = marks.filter((mark) => !headsPanelsInVain(pass, mark));
    for (const axis of axes) {
      finishGuide(pass, axis, 'axis', axis.scale, isAcross(axis) ? setting.width * 0.55 : PLOT_HEIGHT);
    }
    for (const legend of legends) finishGuide(pass, legend, 'legend', scaleOf(legend), setting.width * 0.55);
  }
  const title = compiled.title as Title | undefined;
  if (!title || 'limit' in title || 'limit' in objectOf(objectOf(pass.given.config).title)) return;
  const { fontSize, subtitleFontSize } = { ...objectOf(objectOf(pass.given.config).title), ...title };
  const wrapped = (text: unknown, width: number, font: Font): string[] =>
    [text].flat().flatMap((line) => pass.wrap(line, width, 4, font));
  const isText = (text: unknown): boolean => [text].flat().every((line) => typeof line === 'string');
  const width = setting.width - MENU_ROOM;
  if (isText(title.text)) title.text = wrapped(title.text, width, { ...TITLE_FONT, fontSize: Number(fontSize ?? 14) });
  if (isText(title.subtitle))
    title.subtitle = wrapped(title.subtitle, width, { fontSize: Number(subtitleFontSize ?? LABEL_SIZE) });
}

function headsPanelsInVain(pass: LayoutPass, mark: Mark): boolean {
  const { text } = (mark.type === 'group' && /^(row|column)-title$/.test(mark.role ?? '') ? mark.title : {}) as Title;
  const channels = pass.units.flatMap((unit) => unit.facets.map((channel) => ({ ...channel, unit })));
  const facet = channels.find(({ def }) => isUntitled(def) && !objectOf(def.header).title && plainTitle(def) === text);
  return facet !== undefined && saysNothing(String(text), facet, pass);
}

function isUntitled(def: JsonObject): boolean {
  return !('title' in def || def[LABEL]);
}

function finishGuide(
  pass: LayoutPass,
  guide: Axis | Legend,
  kind: 'axis' | 'legend',
  scale: string,
  room: number,
): void {
  if (typeof guide.title !== 'string') return;
  const channels = pass.channelsOn(scale);
  const isOurs = !pass.isSet(kind, scale, 'title') && channels.every(({ def }) => isUntitled(def));
  const [first] = channels;
  if (isOurs && first && saysNothing(guide.title, first, pass)) delete guide.title;
  else if (!pass.isSet(kind, scale, 'titleLimit')) {
    Object.assign(guide, { title: pass.wrap(guide.title, room, 2, GUIDE_TITLE_FONT), titleLimit: 0 });
  }
}

/** Whether the labels under a title, or the chart's own title, already say what it does. */
function saysNothing(title: string, channel: UnitChannel, pass: LayoutPass): boolean {
  const { def, unit, name } = channel;
  const wordsOf = (text: string): string =>
    ` ${text
      .toLowerCase()
      .match(/[\p{L}\d]+/gu)
      ?.join(' ')} `;
  const isInHeading = wordsOf(titleOf(pass.given)).includes(wordsOf(title));
  const timeUnit = timeUnitOf(def) ?? '';
  const sample = pass.sampleOf(channel);
  const isYear = (value: unknown): boolean => /^(1[89]|2[01])\d\d$/.test(String(value));
  const areNumbers = timeUnit
    ? /^(utc)?(date|dayofyear)$/.test(timeUnit)
    : typeOf(channel) === 'quantitative' || sample.some((value) => Number.isFinite(Number(value)));
  if (!areNumbers || typeOf(channel) === 'temporal' || (/^year$/i.test(title) && sample.every(isYear)))
    return EMPTY_WORDS.test(title) || TIME_WORDS.test(title) || isInHeading;
  // Where a chart has other numbers, its own title cannot tell which are which.
  const figures = channelsOf(unit).filter((each) => each.name !== 'tooltip' && typeOf(each) === 'quantitative');
  const isOnlyFigure = pass.units.length === 1 && figures.length === 1 && figures[0]?.name === name;
  return isOnlyFigure && (isInHeading || EMPTY_WORDS.test(title));
}
