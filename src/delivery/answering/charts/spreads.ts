// Writes histograms and box plots from their figures, which spread-figures.ts works out.
import type { JsonObject } from '../../../base/json.ts';
import type { ColumnInfo } from '../../../data/column-info.ts';
import { quotedName } from '../../../data/messages.ts';
import { ADDS_UP } from '../../../kinds/chart/adds-up.ts';
import { MEANT } from '../../../kinds/chart/meant.ts';
import { NAMED } from '../../../kinds/chart/types.ts';
import type { Bin } from '../../../kinds/table/types.ts';
import type { AskedChart } from './asked-chart.ts';
import { extraLayer, fieldOf, figureOf, inPanels, labelOf, meantLayer, namesOf, titleFor } from './channels.ts';
import { type Drawing, type DrawnAnswer, freeName, isSideways, repeats } from './drawn-answer.ts';
import { type Bins, type Box, holdsOneNumber } from './spread-figures.ts';

const MAX_BOX_PIXELS = 56;

/** What a histogram or a box plot is of. */
export interface Spread {
  figure: ColumnInfo;
  /** What each box is for. */
  category: ColumnInfo | undefined;
  /** All the columns that part its rows. */
  parts: ColumnInfo[];
  sideways: boolean;
}

export function spreadOf({ mark, x, y, color, facet }: AskedChart, keys: string[]): Spread {
  const sideways = x && y ? isSideways(x, y, { keys, records: [] }) : mark === 'boxplot' && (x !== undefined || !color);
  const [figure, category] = (
    x && y ? (sideways ? [x, y] : [y, x]) : [x ?? y, mark === 'boxplot' ? color : undefined]
  ) as [ColumnInfo, ColumnInfo?];
  const parts = [...new Set([category, color, facet])].filter((part) => part !== undefined);
  if (parts.includes(figure))
    throw new TypeError(`A ${mark} cannot be parted by the column that it is of. Name that only once.`);
  return { figure, category, parts, sideways };
}

function answerOf(records: JsonObject[], columns: ColumnInfo[]): DrawnAnswer {
  return { isGrouped: true, columns, keys: [], records };
}

function rowsNoteOf(marks: string, figure: ColumnInfo): string {
  return `These rows are ${marks} of ${quotedName(figure)}, and not the rows that have its values.`;
}

function nameOf(bin: Bin): string {
  const { name, from, until } = bin;
  if (name !== undefined || holdsOneNumber(bin)) return String(name ?? from);
  if (from === undefined) return `${typeof until === 'number' ? 'Under' : 'Before'} ${until}`;
  if (until === undefined) return `${from} or ${typeof from === 'number' ? 'more' : 'later'}`;
  return `${from} to ${until}`;
}

/** No record has the figure's own name, under which a question would take the edges of the bins for its values. */
export function histogram(
  { color, facet, stack }: AskedChart,
  { figure, parts }: Spread,
  { bins, step, bars }: Bins,
): Drawing {
  const rows: ColumnInfo = { name: freeName('count', parts), label: 'Count', type: 'number', addsUp: true };
  const [named, lower, upper] = ['bins', 'lower edge', 'upper edge'].map((what) =>
    freeName(`${what} of ${figure.name}`, parts),
  ) as [string, string, string];
  const all =
    parts.length > 0 ? bars : bins.map((bin) => bars.find((bar) => bar.bin === bin) ?? { cells: {}, bin, rows: 0 });
  const placeOf = (bin: Bin): JsonObject =>
    step ? { [lower]: Number(bin.from), [upper]: Number(bin.until) } : { [named]: nameOf(bin) };
  const records = all.map((bar) => ({ ...placeOf(bar.bin), ...bar.cells, [rows.name]: bar.rows }));
  const answer = answerOf(records, parts);

  const [title, extent] = [titleFor(figure), [Number(bins[0]?.from), Number(bins.at(-1)?.until)]];
  const x: JsonObject = step
    ? { ...figureOf({ ...figure, name: lower }), [NAMED]: named, title, bin: { step, extent, nice: false } }
    : {
        ...fieldOf({ name: named, type: 'text' }),
        type: 'ordinal',
        title,
        scale: { domain: bins.map(nameOf), paddingInner: 0.05 },
      };
  const y = { ...figureOf(rows), ...(stack === false && color && { [ADDS_UP]: 'unknown' }) };
  const encoding = { x, y, ...(color && { color: namesOf(color, answer) }) };
  const view = { mark: { type: 'bar', orient: 'vertical', [MEANT]: 'histogram' }, encoding };
  return { view: inPanels(view, facet, answer), records, rowsNote: rowsNoteOf('bins', figure), changes: [] };
}

/** With `isRanked`, the boxes stay in their order even if their names are from the calendar. */
export function boxPlot(
  { color, facet }: AskedChart,
  { figure, category, parts, sideways }: Spread,
  boxes: Box[],
  isRanked: boolean,
): Drawing {
  const part = (what: string, label: string): ColumnInfo => ({
    ...figure,
    name: freeName(`${what} of ${figure.name}`, parts),
    label,
    addsUp: false,
  });
  const counts = { format: undefined, unit: undefined, addsUp: true };
  const hasOutliers = boxes.some(({ outliers }) => outliers > 0);
  const columns = {
    lower: part('lower whisker', 'Lower whisker'),
    q1: part('q1', 'Q1'),
    median: part('median', 'Median'),
    q3: part('q3', 'Q3'),
    upper: part('upper whisker', 'Upper whisker'),
    rows: { ...part('count', 'Count'), ...counts } as ColumnInfo,
    ...(hasOutliers && {
      outliers: { ...part('outliers', 'Outliers'), ...counts } as ColumnInfo,
      min: part('min', 'Lowest'),
      max: part('max', 'Highest'),
    }),
  };
  const dots = part('drawn outliers', labelOf(figure));
  const listed = Object.entries(columns) as [keyof Box, ColumnInfo][];
  const records = boxes.map((box) => ({
    ...box.cells,
    ...Object.fromEntries(listed.map(([key, { name }]) => [name, box[key]])),
    ...(hasOutliers && { [dots.name]: box.dots }),
  }));
  const answer = answerOf(records, parts);

  const [across, along] = sideways ? ['y', 'x'] : ['x', 'y'];
  const names = category && { sort: null, ...namesOf(category, { ...answer, isRanked }) };
  const series = color && namesOf(color, answer);
  const isBeside = series && repeats(records, [category, facet]);
  const base: JsonObject = {
    ...(names && { [across]: names }),
    ...(series && { color: color === category ? { ...series, legend: null } : series }),
    ...(isBeside && { [`${across}Offset`]: series }),
  };
  const between = (from: ColumnInfo, to?: ColumnInfo): JsonObject => ({
    ...base,
    [along]: { ...figureOf(from), scale: { zero: false }, axis: { title: titleFor(figure) } },
    ...(to && { [`${along}2`]: fieldOf(to) }),
  });
  const band = `bandwidth('${across}${isBeside ? 'Offset' : ''}')`;
  const size = names ? { expr: `min(${MAX_BOX_PIXELS}, ${isBeside ? 0.85 : 0.6} * ${band})` } : MAX_BOX_PIXELS / 2;
  const orient = sideways ? 'horizontal' : 'vertical';
  const layer = [
    extraLayer({ type: 'rule' }, between(columns.lower, columns.q1)),
    extraLayer({ type: 'rule' }, between(columns.q3, columns.upper)),
    meantLayer(
      'boxplot',
      { type: 'bar', orient, size, opacity: 0.45, cornerRadius: 2 },
      between(columns.q1, columns.q3),
      [
        [across, names],
        ['color', color === category ? undefined : series],
        ...listed.map(([key, column]): [string, JsonObject] => [
          /rows|outliers/.test(key) ? 'tooltip' : along,
          figureOf(column),
        ]),
      ],
    ),
    extraLayer(
      { type: 'tick', orient: sideways ? 'vertical' : 'horizontal', size, thickness: 3, opacity: 1 },
      between(columns.median),
    ),
  ];
  if (hasOutliers) {
    const points = extraLayer(
      { type: 'circle', size: 22, opacity: 0.55 },
      { ...between(dots), tooltip: [figureOf(dots)] },
    );
    layer.push({ ...points, transform: [{ flatten: [dots.name], as: [dots.name] }] });
  }
  const view = inPanels({ layer, ...(!names && { height: MAX_BOX_PIXELS }) }, facet, answer);
  return { view, records, rowsNote: rowsNoteOf('boxes', figure), changes: [] };
}
