// Writes the marks that reach from one value to another: ranges of bars and areas, and candles.
import type { JsonObject } from '../../../base/json.ts';
import { count } from '../../../base/text.ts';
import { type ColumnInfo, isTemporal } from '../../../data/column-info.ts';
import { differingUnits } from '../../../data/format.ts';
import { quotedName } from '../../../data/messages.ts';
import type { AskedChart } from './asked-chart.ts';
import {
  COLORS,
  datumOf,
  extraLayer,
  fieldOf,
  figureOf,
  inPanels,
  labelOf,
  meantLayer,
  namesOf,
  placeOf,
  titleFor,
} from './channels.ts';
import { type Drawing, type DrawnAnswer, freeName, numberIn, positionIn, repeats } from './drawn-answer.ts';

const MAX_CANDLE_PIXELS = 18;

/** A sentence that counts the rows that pass a test, if any do. */
export function counted(
  records: JsonObject[],
  test: (record: JsonObject) => boolean,
  say: (rows: string) => string,
): string[] {
  const { length } = records.filter(test);
  return length > 0 ? [say(count(length, 'row'))] : [];
}

/** The records that have both ends, and the doubt about those that do not. */
export function withBothEnds(
  all: JsonObject[],
  start: ColumnInfo,
  end: ColumnInfo,
): { records: JsonObject[]; doubts: string[] } {
  const lacksEnd = (record: JsonObject): boolean => Number.isNaN(positionIn(record, end) - positionIn(record, start));
  const say = (rows: string): string =>
    `The chart leaves out ${rows} with no ${quotedName(start)} or no ${quotedName(end)}.`;
  return { records: all.filter((record) => !lacksEnd(record)), doubts: counted(all, lacksEnd, say) };
}

/** The channel of a range's start, which has the axis, and a way to write any other column along that axis. */
export function spanAxis(
  start: ColumnInfo,
  end: ColumnInfo,
): { from: JsonObject; along(column: ColumnInfo): JsonObject } {
  const isTime = isTemporal(start) || isTemporal(end);
  const title = isTime ? null : `${titleFor(start)} to ${labelOf(end)}`;
  const along = (column: ColumnInfo): JsonObject =>
    isTime ? { ...fieldOf(column), type: 'temporal' } : figureOf(column);
  return { from: { ...along(start), scale: { zero: false }, axis: { title, grid: true } }, along };
}

/** Bars or areas with an `x2` or a `y2`. */
export function ranges(asked: AskedChart, answer: DrawnAnswer): Drawing {
  const { mark, color, facet } = asked;
  const [across, along] = asked.x2 ? (['y', 'x'] as const) : (['x', 'y'] as const);
  const [category, start, end] = [asked[across], asked[along], asked.x2 ?? asked.y2] as [
    ColumnInfo,
    ColumnInfo,
    ColumnInfo,
  ];
  const { records, doubts } = withBothEnds(answer.records, start, end);
  const series = color && namesOf(color, answer);
  const isBeside = mark === 'bar' && series && repeats(records, [category, facet]);
  const overlaps = repeats(records, [category, color, facet]);
  const encoding: JsonObject = {
    [across]: placeOf(category, mark, answer),
    [along]: spanAxis(start, end).from,
    [`${along}2`]: fieldOf(end),
    ...(series && { color: series }),
    ...(isBeside && { [`${across}Offset`]: series }),
  };
  const orient = along === 'x' ? 'horizontal' : 'vertical';
  const bar = { type: 'bar', orient, cornerRadius: 3, ...(overlaps && { opacity: 0.5 }) };
  const style = mark === 'area' ? { type: 'area', orient, opacity: 0.5 } : bar;
  const runsBack = records.some((record) => positionIn(record, end) < positionIn(record, start));
  const both = `${quotedName(start)} to ${quotedName(end)}`;
  const changes =
    runsBack || differingUnits([start, end]) ? [`Each mark reaches from ${both}. For two series, pass ys.`] : [];
  if (overlaps) changes.push(`Several rows have the same ${quotedName(category)}, so their ranges overlap.`);
  return { view: inPanels({ mark: style, encoding }, facet, answer), records, changes, doubts };
}

export function candles(asked: AskedChart, answer: DrawnAnswer): Drawing {
  const { ys, facet } = asked;
  const x = asked.x as ColumnInfo;
  const [open, close] = [ys[0], ys.at(-1)] as [ColumnInfo, ColumnInfo];
  const [high = open, low = close] = ys.slice(1, -1);
  const isContinuous = x.type === 'number' || answer.records.some((record) => isTemporal(x) && positionIn(record, x));
  const isWhole = (record: JsonObject): boolean =>
    [...ys, ...(isContinuous ? [x] : [])].every((column) => !Number.isNaN(positionIn(record, column)));
  const whole = answer.records.filter(isWhole);
  if (repeats(whole, [x, facet])) {
    throw new RangeError(
      `Several rows have the same ${quotedName(x)}, so their candles would hide one another. Filter them, or pass facet.`,
    );
  }
  const isOutOfRange = (record: JsonObject): boolean =>
    ys.length > 2 &&
    ys.some(
      (price) => numberIn(record, price) > numberIn(record, high) || numberIn(record, price) < numberIn(record, low),
    );
  const doubts = [
    ...counted(
      answer.records,
      (record) => !isWhole(record),
      (rows) => `The chart leaves out ${rows} with no ${quotedName(x)} or with a price missing.`,
    ),
    ...counted(
      whole,
      isOutOfRange,
      (rows) => `In ${rows}, ${quotedName(high)} and ${quotedName(low)} are not the highest and the lowest price.`,
    ),
  ];
  const direction = freeName('direction', answer.columns);
  const transform = [{ calculate: `${datumOf(close)} < ${datumOf(open)} ? 'down' : 'up'`, as: direction }];

  const scale = { zero: false, nice: false, padding: MAX_CANDLE_PIXELS / 2 + 2 };
  const along = { ...fieldOf(x), type: isTemporal(x) ? 'temporal' : 'quantitative', scale, axis: { grid: false } };
  const place = isContinuous
    ? along
    : { ...namesOf(x, answer), ...(x.type === 'text' && !answer.sort && { sort: null }) };
  const colors = { domain: ['up', 'down'], range: [COLORS.up, COLORS.down] };
  const color = { field: direction, type: 'nominal', scale: colors, legend: null };
  const between = (from: ColumnInfo, to: ColumnInfo): JsonObject => ({
    x: place,
    y: { ...figureOf(from), scale: { zero: false }, axis: { title: null } },
    y2: fieldOf(to),
    color,
  });
  const room = isContinuous ? `abs(span(range('x'))) / ${placesFor(whole, x)}` : "bandwidth('x')";
  const size = { expr: `clamp(0.65 * ${room} - 1, 0.5, ${MAX_CANDLE_PIXELS})` };
  // Its outline shows a candle that closes where it opened.
  const bodies = meantLayer(
    'candlestick',
    { type: 'bar', orient: 'vertical', size, strokeWidth: 1 },
    { ...between(open, close), stroke: color },
    [
      ['x', place],
      ...ys.map((price): [string, JsonObject] => ['y', figureOf(price)]),
      ['color', { field: direction, type: 'nominal' }],
    ],
  );
  const layer = [extraLayer({ type: 'rule' }, between(low, high)), bodies];
  // Prices of different things are not compared by their heights.
  const view = {
    ...inPanels({ transform, layer }, facet, answer),
    ...(facet && { resolve: { scale: { y: 'independent' } } }),
  };
  return { view, records: whole, changes: [], doubts };
}

/** How many candles the axis would have if they all stood as close as the closest two. */
function placesFor(records: JsonObject[], x: ColumnInfo): number {
  const places = Float64Array.from(new Set(records.map((record) => positionIn(record, x)))).sort();
  const least = places.subarray(1).reduce((gap, place, at) => Math.min(gap, place - (places[at] as number)), Infinity);
  return Math.round(((places.at(-1) ?? 0) - (places[0] ?? 0)) / least) + 1;
}
