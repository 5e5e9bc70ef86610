// Reads the model's `chart` argument. It takes a column wherever a model is likely to put it, and says what it has moved
// or has no use for.
import type { Fields } from '../../../base/intake.ts';
import { readChoice, readColumn, readList } from '../../../data/arguments.ts';
import { type ColumnInfo, isTemporal } from '../../../data/column-info.ts';
import { quotedName, typeClause } from '../../../data/messages.ts';

/** The marks with which the model may have an answer drawn. */
export const SHOWN_MARKS = [
  'bar',
  'line',
  'area',
  'point',
  'rect',
  'arc',
  'histogram',
  'boxplot',
  'waterfall',
  'funnel',
  'gantt',
  'candlestick',
] as const;

export type ShownMark = (typeof SHOWN_MARKS)[number];

const CHANNELS = ['x', 'y', 'x2', 'y2', 'color', 'size', 'facet'] as const;
type ChannelName = (typeof CHANNELS)[number];

export const CHART_KEYS: readonly string[] = ['mark', ...CHANNELS, 'ys', 'stack'];
export const CHART_EXAMPLE = '{"mark":"bar","x":"origin","y":"late"}';
const MAX_FIGURES = 12;

export interface AskedChart extends Partial<Record<ChannelName, ColumnInfo | undefined>> {
  mark: ShownMark;
  /** Several figures in place of one, or none. A candle's are its open, high, low and close. */
  ys: ColumnInfo[];
  stack?: boolean | undefined;
}

/** What each mark has a use for besides `x` and `facet`, and the arguments that an error shows for it. */
const MARKS: Record<ShownMark, { takes: string; example?: string }> = {
  bar: { takes: 'y ys x2 y2 color stack' },
  line: { takes: 'y ys color' },
  area: { takes: 'y ys x2 y2 color stack' },
  point: { takes: 'y ys color size' },
  rect: { takes: 'y color', example: '"x":"hour","y":"weekday","color":"flights"' },
  arc: { takes: 'y' },
  histogram: { takes: 'color stack', example: '"x":"delay"' },
  boxplot: { takes: 'y color', example: '"x":"origin","y":"delay"' },
  waterfall: { takes: 'y', example: '"x":"item","y":"amount"' },
  funnel: { takes: 'y', example: '"x":"stage","y":"users"' },
  gantt: { takes: 'y x2 color', example: '"x":"start","x2":"end","y":"task"' },
  candlestick: { takes: 'ys', example: '"x":"date","ys":["open","high","low","close"]' },
};

const PRICES = [/open|first|^o$/i, /high|max|^h$/i, /low|min|^l$/i, /clos|last|^c$/i];

/** `columns` are the answer's. `changes` tell the model where the chart is not the one that it asked for. */
export function readChart(given: Fields, columns: readonly ColumnInfo[]): { asked: AskedChart; changes: string[] } {
  const names = columns.map(({ name }) => name);
  const columnOf = (name: unknown): ColumnInfo => columns[readColumn(name, names, "The answer's")] as ColumnInfo;
  const isGiven = (name: unknown): boolean => name != null && name !== '';
  const listed = typeof given.ys === 'string' ? [given.ys] : given.ys;
  const ys = readList('chart.ys', listed, MAX_FIGURES, '["revenue","profit"]').filter(isGiven).map(columnOf);
  const stack = isGiven(given.stack) ? given.stack : undefined;
  if (stack !== undefined && typeof stack !== 'boolean') throw new TypeError('chart.stack must be true or false.');

  const asked: AskedChart = { mark: readChoice('chart.mark', given.mark, SHOWN_MARKS), ys: [...new Set(ys)], stack };
  for (const channel of CHANNELS) if (isGiven(given[channel])) asked[channel] = columnOf(given[channel]);
  const changes: string[] = [];
  if (asked.mark === 'candlestick') placePrices(asked, columns, changes);
  else placeFigures(asked, changes);
  placeByMark(asked, changes);
  leaveOutUnused(asked, changes);
  check(asked);
  return { asked, changes };
}

/** A column with no cells has no type to be refused for. */
function holdsNumbers(column: ColumnInfo | undefined): boolean {
  return column?.type === 'number' || column?.blank === true;
}

function takes({ mark }: AskedChart, key: string): boolean {
  return `x facet ${MARKS[mark].takes}`.split(' ').includes(key);
}

/** Leaves either `y` or several `ys`. Several figures may have their category on `y`, and then lie sideways. */
function placeFigures(asked: AskedChart, changes: string[]): void {
  const { x, y, y2 } = asked;
  if (y && y2 && takes(asked, 'ys') && !takes(asked, 'y2') && holdsNumbers(y2)) {
    changes.push(`A ${asked.mark} has no second end, so ${quotedName(y2)} is a series of its own, as with ys.`);
    Object.assign(asked, { ys: [...new Set([y, y2, ...asked.ys])], y2: undefined });
  }
  if (asked.ys.length === 0) return;
  const isFigure = (column: ColumnInfo | undefined): boolean => column !== undefined && holdsNumbers(column);
  const isSideways = y && !asked.ys.includes(y) && (!x || (isFigure(x) && (asked.ys.includes(x) || !isFigure(y))));
  const axis = isSideways ? 'x' : 'y';
  const ys = [...new Set([asked[axis] ?? [], asked.ys].flat())];
  if (ys.length > asked.ys.length) changes.push(`${quotedName(ys[0] as ColumnInfo)} is drawn as one more of ys.`);
  Object.assign(asked, ys.length > 1 ? { [axis]: undefined, ys } : { [axis]: ys[0], ys: [] });
  if (ys.length > 1 && !takes(asked, 'ys'))
    throw fault(asked, `A ${asked.mark} chart draws one column, so it takes no ys`);
}

/** Prices go by their names, and else by their places. With only two, the candles have no wicks. */
function placePrices(asked: AskedChart, columns: readonly ColumnInfo[], changes: string[]): void {
  const given = asked.ys.length >= 4 ? asked.ys : [...new Set([asked.y ?? [], asked.y2 ?? [], asked.ys].flat())];
  const byName = (among: readonly ColumnInfo[]): ColumnInfo[] | undefined => {
    const found = PRICES.flatMap((price) => among.find((each) => holdsNumbers(each) && price.test(each.name)) ?? []);
    return new Set(found).size === PRICES.length ? found : undefined;
  };
  const inAnswer = byName([...given, ...columns]);
  const [open, close] = given;
  if (inAnswer && given.length <= 4 && given.every((each) => inAnswer.includes(each))) asked.ys = inAnswer;
  else if (given.length === 4)
    asked.ys = asked.ys.length === 4 ? given : ([open, ...given.slice(2), close] as typeof given);
  else if (given.length === 2) asked.ys = given;
  else throw fault(asked, 'chart.ys must name four columns');
  const roles = asked.ys.length === 4 ? ['open', 'high', 'low', 'close'] : ['open', 'close'];
  if (asked.ys !== inAnswer || given.length < 4) {
    changes.push(`The candles have ${asked.ys.map((each, at) => `${quotedName(each)} as ${roles[at]}`).join(', ')}.`);
  }
  for (const channel of ['y', 'y2'] as const)
    if (asked.ys.includes(asked[channel] as ColumnInfo)) asked[channel] = undefined;
}

function placeByMark(asked: AskedChart, changes: string[]): void {
  const { mark, x, y, x2, y2, color, facet } = asked;
  if (mark === 'histogram' && !x) Object.assign(asked, { x: y, y: undefined });
  if (mark === 'gantt' && !x2 && y2) {
    // The start is whichever column is of the end's sort.
    const startsOnY = y && isTemporal(y) === isTemporal(y2) && y.type !== 'text';
    Object.assign(asked, { x2: y2, y2: undefined }, startsOnY && { x: y, y: x });
  }
  const repeatsAxis = color === x || color === y;
  if (color && !facet && !repeatsAxis && ['waterfall', 'funnel', 'candlestick'].includes(mark)) {
    changes.push(`A ${mark} has no series, so each ${quotedName(color)} has a panel.`);
    Object.assign(asked, { facet: color, color: undefined });
  }
  // Slices have the colours of x already.
  if (mark === 'arc' && repeatsAxis) asked.color = undefined;
  if (mark === 'rect' && !color) changes.push('All cells look the same. To shade them by a figure, pass color.');
}

function leaveOutUnused(asked: AskedChart, changes: string[]): void {
  // A model that fills in every argument sends `stack: false` with any mark.
  const unused = [...CHANNELS, 'stack' as const].filter((key) => asked[key] && !takes(asked, key));
  for (const key of unused) asked[key] = undefined;
  if (unused.length > 0)
    changes.push(`A ${asked.mark} chart has no use for ${unused.join(' or ')}, which is left out.`);
}

function check(asked: AskedChart): void {
  const { mark, x, y, x2, y2, size, ys } = asked;
  const needsOneAxis = mark === 'boxplot' || (ys.length > 0 && mark !== 'candlestick');
  const needed = needsOneAxis ? [y ? 'y' : 'x'] : ['x', ...['y', 'x2'].filter((key) => takes(asked, key))];
  const missing = needed.find((key) => !asked[key as ChannelName] && (key !== 'x2' || mark === 'gantt'));
  if (missing) throw fault(asked, `chart.${missing} is missing`);

  const notNumbers = [...ys, size].find((column) => column && !holdsNumbers(column));
  if (notNumbers)
    throw new TypeError(`chart.${notNumbers === size ? 'size' : 'ys'} needs numbers, and ${typeClause(notNumbers)}.`);
  if (x2 && y2) throw new TypeError('A range runs along one axis, so pass x2 or y2, and not both.');
  const [start, end] = x2 ? [x, x2] : [y, y2];
  if (end && ys.length > 0)
    throw new TypeError('A range has one start and one end, so pass ys or x2 and y2, and not both.');
  if (start && end) {
    const are = (test: (column: ColumnInfo) => boolean): boolean =>
      [start, end].every((each) => each.blank || test(each));
    if (are(holdsNumbers) || are(isTemporal)) return;
    throw fault(
      asked,
      `A start and an end must both be dates or both be numbers, but ${typeClause(start)} and ${typeClause(end)}`,
    );
  }

  if (mark === 'histogram' && x && !holdsNumbers(x) && !isTemporal(x)) {
    throw new TypeError(
      `A histogram needs numbers or dates in x, and ${typeClause(x)}. Group by it, and draw a count as bars.`,
    );
  }
  const axes = [x ?? [], y ?? []].flat();
  const lacksFigure = ['boxplot', 'waterfall', 'funnel'].includes(mark)
    ? !axes.some(holdsNumbers)
    : ['bar', 'area', 'arc'].includes(mark) &&
      ys.length === 0 &&
      axes.every(({ type, blank }) => type === 'text' && !blank);
  if (lacksFigure) {
    const types = axes.every(({ type }) => type === 'text') ? 'text' : 'not';
    throw new TypeError(
      `A ${mark} chart needs numbers in x or y, and ${axes.map(quotedName).join(' and ')} ${axes[1] ? 'are' : 'is'} ${types}. Draw a count, or a duration as a number.`,
    );
  }
}

function fault({ mark }: AskedChart, sentence: string): TypeError {
  const { example = '"x":"origin","y":"late"' } = MARKS[mark];
  return new TypeError(`${sentence}, as in {"mark":"${mark}",${example}}.`);
}
