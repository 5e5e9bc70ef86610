// Writes the model's bars, lines, areas, points, heat maps and pies of one figure. The model names only a mark and
// columns, so which axis has the figure, and whether figures may be stacked, is settled here from the question.
import type { Json, JsonObject } from '../../../base/json.ts';
import { TextMap } from '../../../base/text-map.ts';
import type { ColumnInfo } from '../../../data/column-info.ts';
import { isPercent } from '../../../data/format.ts';
import { quotedName } from '../../../data/messages.ts';
import { ADDS_UP } from '../../../kinds/chart/adds-up.ts';
import { MAX_BANDS, namesIds } from '../../../kinds/chart/category-axis.ts';
import type { AskedChart, ShownMark } from './asked-chart.ts';
import { channelOf, dotsFor, figureOf, inPanels, isReversed, namesIn, namesOf, placeOf, ranks } from './channels.ts';
import { countDistinct, type Drawing, type DrawnAnswer, isSideways, keyOf, numberIn, repeats } from './drawn-answer.ts';

const STACKING = ['bar', 'area', 'arc'];
/** Shares that were rounded may miss their whole by this part of it. */
const ROUNDING = 0.015;

/** A chart by the parts that its columns play, whichever axes they are on. */
interface Plan {
  mark: ShownMark;
  category: ColumnInfo;
  figure: ColumnInfo;
  color: ColumnInfo | undefined;
  facet: ColumnInfo | undefined;
  /** Sentences on where it differs from what was asked. */
  changes: string[];
}

export function plainChart(asked: AskedChart, answer: DrawnAnswer): Drawing {
  const { records } = answer;
  const [x, y] = [asked.x, asked.y] as [ColumnInfo, ColumnInfo];
  const sideways = isSideways(x, y, answer, asked.mark === 'bar');
  const [category, figure] = sideways ? [y, x] : [x, y];
  const wanted: Plan = { mark: asked.mark, category, figure, color: asked.color, facet: asked.facet, changes: [] };
  const hasFigure = figure.type === 'number';
  const stacks = !(hasFigure && STACKING.includes(wanted.mark)) || mayStack(wanted, asked.stack, records);
  const unstacked = stacks ? wanted : withRoomForSeries(withoutStacks(wanted, asked.stack, answer), answer);
  const plan = hasFigure && wanted.mark === 'line' ? withLinesApart(wanted, answer) : unstacked;

  const { mark, color, changes } = plan;
  const base = placeOf(category, mark, answer);
  const length = (mark === 'rect' ? placeOf : channelOf)(figure, mark, answer);
  if (!stacks) length[ADDS_UP] = figure.addsUp === false ? false : 'unknown';
  const encoding: JsonObject =
    mark === 'arc'
      ? { theta: length, color: slicesOf(category, answer) }
      : {
          ...(sideways ? { x: length, y: base } : { x: base, y: length }),
          ...(color && { color: { ...channelOf(color, mark, answer), ...perCell(plan, records) } }),
          ...(asked.size && { size: figureOf(asked.size) }),
        };
  const negative = asked.size && records.some((record) => numberIn(record, asked.size as ColumnInfo) < 0);
  const doubts = negative
    ? [`${quotedName(asked.size as ColumnInfo)} has negative values, so a point's area is not in proportion to it.`]
    : [];
  const hasDirection = hasFigure && ['bar', 'area', 'line'].includes(mark);
  const orient = sideways ? 'horizontal' : 'vertical';
  const shape: Json = hasDirection
    ? { type: mark, orient, ...dotsFor(mark, figure, answer) }
    : asked.size
      ? { type: mark, filled: true }
      : mark;
  return { view: inPanels({ mark: shape, encoding }, asked.facet, answer), changes, doubts };
}

/** Slices go round in the order of the legend only if that is a list. */
function slicesOf(category: ColumnInfo, answer: DrawnAnswer): JsonObject {
  const def = namesOf(category, answer);
  const names = category.type === 'text' ? namesIn(answer, category) : [];
  return { ...def, sort: def.sort ?? (names.length > 0 && names.length <= MAX_BANDS ? names : null) };
}

/**
 * Values that nothing is known of are stacked only on request, or as the slices of a pie, since asking for either says
 * that they add up. `stack: false` parts series, so it means nothing to a chart that has none.
 */
function mayStack(plan: Plan, stack: boolean | undefined, records: JsonObject[]): boolean {
  const { mark, category, figure, color, facet } = plan;
  if ((stack === false && color) || crossesZero(plan, records)) return false;
  if (figure.addsUp !== undefined || stack) return figure.addsUp ?? true;
  if (isPercent(figure)) return areShares(records, figure, [facet, mark === 'arc' ? undefined : category]);
  return mark === 'arc' && !repeats(records, [category, facet]);
}

/** Areas are stacked apart on each side of zero, so one that goes from side to side would pass behind the others. */
function crossesZero({ mark, figure, color }: Plan, records: JsonObject[]): boolean {
  const has = (sign: number): boolean => records.some((record) => Math.sign(numberIn(record, figure)) === sign);
  return mark === 'area' && color !== undefined && has(1) && has(-1);
}

/** Percentages add up if each stack of them makes a whole. They may be written as fractions of 1. */
function areShares(records: JsonObject[], figure: ColumnInfo, stack: (ColumnInfo | undefined)[]): boolean {
  const totals = new TextMap<number>();
  for (const record of records) {
    const key = keyOf(record, stack);
    totals.set(key, (totals.get(key) ?? 0) + (numberIn(record, figure) || 0));
  }
  const wholes = figure.unit === '%' ? [100] : [1, 100];
  return wholes.some((whole) => [...totals.values()].every((total) => Math.abs(total / whole - 1) <= ROUNDING));
}

/** Whether some rows have the same place and colour. */
function isCrowded({ category, color, facet }: Plan, records: JsonObject[]): boolean {
  return repeats(records, [category, color, facet]);
}

/** The nearest chart in which every row has a mark of its own, at its own value. */
function withoutStacks(wanted: Plan, stack: boolean | undefined, answer: DrawnAnswer): Plan {
  const { figure } = wanted;
  const isCrossing = crossesZero(wanted, answer.records);
  const fault = isCrossing ? 'is on both sides of zero' : `${figure.addsUp === false ? 'does' : 'may'} not add up`;
  const doubt = `${quotedName(figure)} ${fault}`;
  const mark = wanted.mark === 'arc' ? 'bar' : wanted.mark;
  const refusal = stack ? [`${doubt}, so it is not stacked.`] : [];
  const changes = wanted.mark === 'arc' ? [`${doubt} to a whole, so it is not drawn as slices.`] : refusal;
  if (!isCrowded(wanted, answer.records)) return { ...wanted, mark, changes };
  return withRowsApart(wanted, { mark, changes }, figure.addsUp && !isCrossing ? 'stack is false' : doubt, answer);
}

/** One line through several series would show rises and falls that none of them has. */
function withLinesApart(wanted: Plan, answer: DrawnAnswer): Plan {
  if (!isCrowded(wanted, answer.records)) return wanted;
  if (answer.isGrouped) return withRowsApart(wanted, wanted, 'one line would join them', answer);
  // Rows that are not grouped may be one series, in which a few times happen to repeat.
  const remark = `Several rows have the same ${quotedName(wanted.category)}, and the line joins them all. If they are several series, pass color.`;
  return { ...wanted, changes: [remark] };
}

/** Rows in one cell of a heat map would be painted over one another, so they are summed, or refused if they cannot be. */
function perCell({ mark, category, figure, color, facet }: Plan, records: JsonObject[]): JsonObject {
  if (mark !== 'rect' || !color || !repeats(records, [category, figure, facet])) return {};
  if (color.addsUp) return { aggregate: 'sum' };
  throw new RangeError(
    `Several rows have the same ${quotedName(category)} and ${quotedName(figure)}, so a cell would show only one of them. ` +
      'Group by those two columns alone, and choose an aggregate.',
  );
}

/** For rows that share a place: `otherwise` with the group key that tells them apart as its colour, or else points. */
function withRowsApart(
  wanted: Plan,
  otherwise: Pick<Plan, 'mark' | 'changes'>,
  reason: string,
  { isGrouped, columns, keys, records }: DrawnAnswer,
): Plan {
  const [{ category }, { mark, changes }] = [wanted, otherwise];
  const groupedBy = isGrouped && !wanted.color ? columns.filter(({ name }) => keys.includes(name)) : [];
  const color = groupedBy.find((key) => !isCrowded({ ...wanted, color: key }, records));
  const crowded = `Several rows have the same ${quotedName(category)}, and ${reason}`;
  if (color)
    return { ...wanted, mark, color, changes: [...changes, `${crowded}, so ${quotedName(color)} is the colour.`] };
  const advice = `To draw ${wanted.mark} marks, group by the chart's columns and choose an aggregate, such as sum or mean.`;
  return { ...wanted, mark: 'point', changes: [`${crowded}, so each row is drawn as a point. ${advice}`] };
}

function withRoomForSeries(plan: Plan, answer: DrawnAnswer): Plan {
  const { mark, category, facet, changes } = plan;
  if (mark !== 'bar' || hasBands(category, answer) || !repeats(answer.records, [category, facet])) return plan;
  return { ...plan, mark: 'line', changes: [...changes, linesForBars(category)] };
}

/** Bars can stand side by side only in bands. Along a continuous axis they would hide one another. */
export function hasBands(category: ColumnInfo, answer: DrawnAnswer): boolean {
  const isNamed = ['text', 'boolean'].includes(category.type) || namesIds(category.name);
  const isListed = ranks(answer, category) || (isReversed(answer, category) && !('groupedBy' in category));
  return isNamed || isListed || countDistinct(answer.records, [category]) <= MAX_BANDS;
}

export function linesForBars(category: ColumnInfo): string {
  return `${quotedName(category)} has too many values for bars side by side, so each series is a line.`;
}
