// Tells the model what a chart draws: each channel's field and extremes, and the totals of stacks.
import type { Json } from '../../../base/json.ts';
import { meantNumber } from '../../../base/noise.ts';
import { sampleOffers } from '../../../base/samples.ts';
import { commaList, count, listWithin, oneLine, rowLine } from '../../../base/text.ts';
import { distinct } from '../../../base/text-map.ts';
import { LISTED_TEXTS } from '../../../data/table-source.ts';
import { cellText, lookalikesAmong } from '../../../data/values/text.ts';
import { inCalendarOrder } from '../calendar-order.ts';
import { type DrawnColumn, type Layer, type Stack, stackKey, sumRows } from '../layers.ts';
import { hasNoWhole } from '../seen.ts';
import { PATHS } from '../vega/scene.ts';

const LISTED_VALUES = 8;
const LISTED_MARKS = 24;
const LABELS = 3;
const COMPARED_TEXTS = 2_000;
const LEAST_ROOM = 300;
/** About what a channel takes without a list of its values. */
const CHANNEL_ROOM = 160;
const READ_HINT = '\nTo read every mark, pass drawn: true.';

/** `first`, and then what each layer draws. A few marks are listed too. */
export function summarizeLayers(first: string, seen: readonly Layer[], room: number): string {
  const left = room - first.length;
  const share = Math.max(Math.min(LEAST_ROOM, left - 1), Math.floor(left / seen.length) - 1);
  const text = listWithin(first, seen, room, (layer) => describeLayer(layer, share));
  const [only] = seen.length === 1 ? seen : [];
  if (seen.every(({ rows, columns }) => rows.length * columns.length === 0)) return text;
  const lines = only && only.rows.length <= LISTED_MARKS && [only.columns.map(({ name }) => name), ...only.rows];
  const listed = lines ? [`\nAll of them:\n${lines.map((cells) => rowLine(cells, 60)).join('\n')}`] : [];
  return text + ([...listed, READ_HINT].find(({ length }) => text.length + length <= room) ?? '');
}

function describeLayer(layer: Layer, room: number): string {
  const { mark, columns, rows } = layer;
  const name = oneLine(mark, 40);
  const marks = PATHS.includes(mark)
    ? `${name} marks through ${count(rows.length, 'point')}`
    : count(rows.length, `${name} mark`);
  if (rows.length === 0 || columns.length === 0) return `${marks}.`;
  // A few marks are listed with their figures, which needs the room more.
  const spare = (room - CHANNEL_ROOM * columns.length) / (rows.length <= LISTED_MARKS ? 4 : 1);
  const valuesRoom = spare / columns.filter(({ isMeasure }) => !isMeasure).length;
  return listWithin(`${marks}:`, columns, room, (column, index) => {
    const title = column.title && column.title.toLowerCase() !== column.name.toLowerCase();
    const channels = column.channels.join(', ') + (title ? ` "${oneLine(column.title ?? '', 40)}"` : '');
    const facts = column.isMeasure ? measureFacts(layer, index) : valueFacts(column, cellsOf(layer, index), valuesRoom);
    return `- ${channels}: ${oneLine(column.name, 80)}, ${facts}`;
  });
}

/** Marks come in the order of the first column that names them, which says nothing of the weekdays or months in another. */
function cellsOf({ columns, rows }: Layer, index: number): Json[] {
  const cells = rows.map((row) => row[index] as Json);
  if (columns[index]?.type !== 'text' || index === columns.findIndex(({ isMeasure }) => !isMeasure)) return cells;
  const names = distinct(cells.map(cellText)).filter(Boolean);
  const order = names.length <= LISTED_TEXTS ? inCalendarOrder(names) : undefined;
  return order ? cells.toSorted((one, other) => order.indexOf(cellText(one)) - order.indexOf(cellText(other))) : cells;
}

function measureFacts(layer: Layer, index: number): string {
  const { mark, columns, rows, stack } = layer;
  const others = [...columns.keys()].filter((other) => other !== index);
  const ends = (among: Json[][], by: number[]): [string, string] | undefined =>
    extremes(among, (row) => row[index], labeller(columns, by, among));
  const parts = ends(rows, others);
  const stacked = stack?.column === index ? rowsOfSeenStacks(rows, stack) : rows;
  const totals = stack?.column === index ? sumRows(stacked, index, (row) => stackKey(stack, row)) : rows;
  const shares = stack?.column === index && stack.asShares ? 'drawn as shares, ' : '';
  if (!stack || !parts || hasNoWhole(layer) || totals.length === stacked.length)
    return shares + lowestAndHighest(parts);

  const net = stacked.some((row) => Number(row[index]) < 0) ? 'net ' : '';
  if (totals.length === 1) return `${shares}${lowestAndHighest(parts)}; ${net}total ${totals[0]?.[index]}`;
  const how = mark.startsWith('arc') ? '' : 'stacked, ';
  return `${how}${shares}${net}totals ${lowestAndHighest(ends(totals, stack.by))}; parts from ${parts.join(' to ')}`;
}

/** A stack that is cut off at the end of its axis still has its whole total. */
function rowsOfSeenStacks(rows: Json[][], stack: Stack): Json[][] {
  const keyOf = (row: Json[]): string => JSON.stringify(stackKey(stack, row));
  const seen = new Set(stack.beyond && rows.map(keyOf));
  return [...rows, ...(stack.beyond ?? []).filter((row) => seen.has(keyOf(row)))];
}

/** Names a mark by what places it, or failing that by its other figures. */
function labeller(columns: DrawnColumn[], among: number[], rows: Json[][]): (row: Json[]) => string {
  const isPlace = (index: number): boolean => columns[index]?.channels.some((name) => /^(x|y)$/.test(name)) === true;
  const names = among.filter((index) => !columns[index]?.isMeasure);
  const areEnough = distinct(rows.map((row) => String(names.map((index) => row[index])))).length === rows.length;
  const figures = areEnough ? [] : among.filter((index) => !names.includes(index) && isPlace(index));
  const chosen = [...names, ...figures].slice(0, LABELS);
  return (row) =>
    chosen
      .map((index) => (columns[index]?.isMeasure ? `${columns[index].name} ` : '') + (cellText(row[index]) || 'empty'))
      .join(', ');
}

function valueFacts({ name, isOrdered, type }: DrawnColumn, cells: Json[], room: number): string {
  const values = [...new Set(cells.map((cell) => oneLine(cell ?? '', 40)))].filter(Boolean);
  const empty = cells.filter((cell) => cellText(cell) === '').length;
  if (type === 'number') values.sort((one, other) => Number(one) - Number(other));
  if (type === 'date' || type === 'datetime') values.sort();
  const isRange = type !== 'text' ? type !== 'boolean' : isOrdered;
  const range = values[0]?.includes(' to ')
    ? `from (${values[0]}) to (${values.at(-1)})`
    : `${values[0]} to ${values.at(-1)}`;
  const few = values.length <= (type === 'text' || !isRange ? LISTED_VALUES : 2);
  let listed = few ? commaList(values) : range;
  if (type === 'text' && (few || !isRange))
    listed = textsWithin(name, cells, Math.max(room, few ? listed.length + 20 : 0));
  return [listed, empty > 0 && `${count(empty, 'mark')} with none`].filter(Boolean).join('; ');
}

/** The cells' texts in their order, or as many as fit in `room`, or else how many there are. */
export function textsWithin(name: string, cells: Json[], room: number): string {
  const all = distinct(cells.map(cellText)).filter(Boolean);
  const samples = {
    texts: all.slice(0, LISTED_TEXTS),
    distinct: all.length,
    lookalikes: lookalikesAmong(all.slice(0, COMPARED_TEXTS)),
  };
  const offers = all.length > 0 ? sampleOffers(name, samples, room) : [];
  return (offers.findLast(({ text }) => text.length <= room) ?? offers[0])?.text ?? '';
}

/** The least and the greatest, such as `3 (Mon)` and `12 (Fri)`. Nothing if no point has a number. */
export function extremes<Point>(
  points: readonly Point[],
  figureOf: (point: Point) => Json | undefined,
  labelOf: (point: Point) => Json | undefined,
  write: (figure: number) => Json = meantNumber,
): [lowest: string, highest: string] | undefined {
  const found = points.flatMap((point) => {
    const figure = figureOf(point);
    return typeof figure === 'number' ? { point, figure } : [];
  });
  if (found.length === 0) return undefined;
  const say = (sign: number): string => {
    const { point, figure } = found.reduce((best, each) => (sign * each.figure > sign * best.figure ? each : best));
    const label = oneLine(labelOf(point) ?? '', 80);
    const ties = found.filter((each) => each.figure === figure).length - 1;
    return `${write(figure)}${label && ` (${label}${ties > 0 ? `, and ${ties} more` : ''})`}`;
  };
  return [say(-1), say(1)];
}

export function lowestAndHighest(ends: [string, string] | undefined): string {
  if (!ends) return 'no values';
  return ends[0] === ends[1] ? ends[0] : `lowest ${ends[0]}, highest ${ends[1]}`;
}
