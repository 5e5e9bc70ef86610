// The pieces of Vega-Lite that all of the model's charts share: channels with their labels, formats and order, and panels.

import type { JsonObject } from '../../../base/json.ts';
import { distinct } from '../../../base/text-map.ts';
import type { ColumnInfo } from '../../../data/column-info.ts';
import { plainFormat } from '../../../data/format.ts';
import { quotedName } from '../../../data/messages.ts';
import { cellText } from '../../../data/values/text.ts';
import { ADDS_UP } from '../../../kinds/chart/adds-up.ts';
import { inCalendarOrder, MAX_SORTED } from '../../../kinds/chart/calendar-order.ts';
import { GROUPED_BY } from '../../../kinds/chart/gaps.ts';
import { capitalised, spaced } from '../../../kinds/chart/labels.ts';
import { MEANT } from '../../../kinds/chart/meant.ts';
import { pathTo } from '../../../kinds/chart/server/records.ts';
import { FORMAT, LABEL } from '../../../kinds/chart/types.ts';
import { countDistinct, type DrawnAnswer, type DrawnColumn, holdsMonths } from './drawn-answer.ts';

/** These can be told apart by colour-blind people, and stand out on a light and on a dark page. */
export const COLORS = { up: '#009e73', down: '#d55e00', level: '#7b8494' } as const;

const ON_TIME_AXIS = ['line', 'area', 'point'];
const MAX_PANELS = 36;

export function labelOf({ name, label }: ColumnInfo): string {
  return label ?? name;
}

/** For an axis whose own field only places the marks. */
export function titleFor({ name, label }: ColumnInfo): string {
  return label ?? capitalised(spaced(name));
}

/** A column as a channel with no type. */
export function fieldOf(column: ColumnInfo): JsonObject {
  const { name, sharedName, label = sharedName } = column;
  const format = plainFormat(column) as JsonObject | undefined;
  return { field: pathTo(name), ...(label && { [LABEL]: label }), ...(format && { [FORMAT]: format }) };
}

export function figureOf(column: ColumnInfo): JsonObject {
  const { addsUp } = column;
  return { ...fieldOf(column), type: 'quantitative', ...(addsUp !== undefined && { [ADDS_UP]: addsUp }) };
}

/** Reads a column of a record in one of Vega's expressions. */
export function datumOf({ name }: Pick<ColumnInfo, 'name'>): string {
  return `datum[${JSON.stringify(name)}]`;
}

/** Whether the answer's order is one that a column's own values do not give. */
export function ranks({ isRanked, sort }: DrawnAnswer, { name }: ColumnInfo): boolean {
  return isRanked === true && sort?.name !== name;
}

export function isReversed({ sort }: DrawnAnswer, { name }: ColumnInfo): boolean {
  return sort?.name === name && sort.descending;
}

/** A column's different texts, in the order of their first records. */
export function namesIn({ records }: DrawnAnswer, { name }: ColumnInfo): string[] {
  return distinct(records.map((record) => cellText(record[name]))).filter(Boolean);
}

/** A column as a channel of names. Those from the calendar come in its order, unless the question ranks them. */
export function namesOf(column: ColumnInfo, answer: DrawnAnswer): JsonObject {
  const isText = column.type === 'text';
  const names = isText && !ranks(answer, column) ? namesIn(answer, column) : [];
  const inCalendar = names.length <= MAX_SORTED ? inCalendarOrder(names) : undefined;
  const def = { ...fieldOf(column), type: 'nominal' };
  if (inCalendar) return { ...def, sort: isReversed(answer, column) ? inCalendar.toReversed() : inCalendar };
  const keepsOrder = isText ? answer.sort || answer.isGrouped : ranks(answer, column) || isReversed(answer, column);
  return keepsOrder ? { ...def, sort: null } : def;
}

/** A column as a channel of this mark. Numbers and dates get no type, since preparing the chart finds the best one. */
export function channelOf(column: ColumnInfo, mark: string, answer: DrawnAnswer): JsonObject {
  const { type, addsUp } = column;
  if (type === 'text' || type === 'boolean') return namesOf(column, answer);
  // Along a time axis, a month would read as its first day.
  if (ON_TIME_AXIS.includes(mark) && holdsMonths(column, answer.records))
    return { ...fieldOf(column), timeUnit: 'yearmonth' };
  return { ...fieldOf(column), ...(addsUp !== undefined && { [ADDS_UP]: addsUp }) };
}

/** A column as the axis along which marks stand. Steps and units of time leave room for those that have no rows. */
export function placeOf(column: DrawnColumn, mark: string, answer: DrawnAnswer): JsonObject {
  const { groupedBy, type } = column;
  const def = channelOf(column, mark, answer);
  const [isRanked, descends] = [ranks(answer, column), isReversed(answer, column)];
  if (groupedBy !== undefined && !isRanked && !(descends && type === 'text')) {
    return { ...def, [GROUPED_BY]: groupedBy, ...(descends && mark === 'bar' && { sort: 'descending' }) };
  }
  return mark === 'bar' && (isRanked || descends) && !def.type ? { ...def, type: 'ordinal', sort: null } : def;
}

/** A value between two gaps has no line, so a line with gaps gets a dot at each value. */
export function dotsFor(mark: string, figure: ColumnInfo, { isGrouped, records }: DrawnAnswer): JsonObject {
  const hasGaps =
    isGrouped && ['line', 'area'].includes(mark) && records.some((record) => record[figure.name] === null);
  return hasGaps ? { point: true } : {};
}

/** A layer that stands for a whole mark, such as a candle. `shown` has the fields that each channel shows. */
export function meantLayer(
  name: string,
  mark: JsonObject,
  encoding: JsonObject,
  shown: [channel: string, def: JsonObject | undefined][],
): JsonObject {
  const tooltip = shown.flatMap(([channel, def]) => {
    const { sort: _sort, scale: _scale, axis: _axis, [GROUPED_BY]: _by, ...bare } = def ?? {};
    return def ? { ...bare, [MEANT]: channel } : [];
  });
  return { mark: { ...mark, [MEANT]: name }, encoding: { ...encoding, tooltip } };
}

/** A layer that only adds to another, as a label or a wick does. */
export function extraLayer(mark: JsonObject, encoding: JsonObject): JsonObject {
  return { mark: { tooltip: null, aria: false, ...mark, [MEANT]: null }, encoding };
}

/** The view once for each value of `facet`, if there is one. */
export function inPanels(view: JsonObject, facet: ColumnInfo | undefined, answer: DrawnAnswer): JsonObject {
  if (!facet) return view;
  const panels = countDistinct(answer.records, [facet]);
  if (panels > MAX_PANELS) {
    throw new RangeError(
      `${quotedName(facet)} has ${panels} values, and a chart may have ${MAX_PANELS} panels. Filter it, or group it more widely.`,
    );
  }
  return { facet: namesOf(facet, answer), columns: panels === 4 ? 2 : 3, spec: view };
}
