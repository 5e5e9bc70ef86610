// Writes a chart of several figures, the model's `ys`. Those that one axis can show share it, and the others get panels.

import type { JsonObject } from '../../../base/json.ts';
import type { ColumnInfo } from '../../../data/column-info.ts';
import { isPercent, unitOf } from '../../../data/format.ts';
import { quotedName } from '../../../data/messages.ts';
import { isSameUnit } from '../../../data/values/numbers.ts';
import { SEE_THROUGH } from '../../../kinds/chart/vega/form.ts';
import type { AskedChart } from './asked-chart.ts';
import { dotsFor, figureOf, inPanels, labelOf, placeOf } from './channels.ts';
import { type Drawing, type DrawnAnswer, freeName, numberIn, repeats } from './drawn-answer.ts';
import { hasBands, linesForBars, plainChart } from './plain-marks.ts';

/** Beside a figure that is more than this many times its size, another would lie flat along the axis. */
const MAX_RATIO = 25;
const PANEL_HEIGHT = 140;

export function severalFigures(asked: AskedChart, answer: DrawnAnswer): Drawing {
  const { ys, color, facet, stack } = asked;
  const category = categoryOf(asked);
  // Colour can tell apart either the figures or the rows at one place, and not both.
  const hasSeries = color !== undefined || repeats(answer.records, [category, facet]);
  const needsPanels = hasSeries && (color !== undefined || asked.mark !== 'point');
  const groups = needsPanels ? ys.map((figure) => [figure]) : byAxis(ys, answer.records);
  const quoted = (figures: ColumnInfo[]): string => figures.map(quotedName).join(' with ');

  if (groups.length === 1) {
    const average = ys.find(({ addsUp }) => addsUp === false);
    if (stack && !average) return stacked(asked, answer);
    const { view, changes } = onOneAxis(asked, ys, answer);
    const refusal = stack && average ? [`${quotedName(average)} does not add up, so the figures are not stacked.`] : [];
    return { view, changes: [...refusal, ...changes] };
  }
  const panels = groups.map((figures) =>
    needsPanels ? plainChart(withFigure(asked, figures[0] as ColumnInfo), answer) : onOneAxis(asked, figures, answer),
  );
  const crowded = color ? `${quotedName(color)} has the colours` : `Some rows have the same ${quotedName(category)}`;
  const reason = needsPanels ? crowded : 'The figures differ in unit or in size';
  const change = `${reason}, so each of these has a panel with an axis of its own${stack && !needsPanels ? ', and none is stacked' : ''}: ${groups.map(quoted).join('; ')}.`;
  return {
    view: { vconcat: panels.map(({ view }) => (asked.x && !facet ? { ...view, height: PANEL_HEIGHT } : view)) },
    changes: [...new Set([change, ...panels.flatMap(({ changes }) => changes)])],
  };
}

function categoryOf({ x, y }: AskedChart): ColumnInfo {
  return (x ?? y) as ColumnInfo;
}

/** Series are named by their labels, unless two have the same one. */
function seriesNamer({ ys }: AskedChart): (figure: ColumnInfo) => string {
  return new Set(ys.map(labelOf)).size < ys.length ? ({ name }) => name : labelOf;
}

function withFigure(asked: AskedChart, figure: ColumnInfo): AskedChart {
  return { ...asked, [asked.x ? 'y' : 'x']: figure, ys: [] };
}

/** The figures in sets, each of one unit and of like size. */
function byAxis(figures: ColumnInfo[], records: JsonObject[]): ColumnInfo[][] {
  const sizeOf = (figure: ColumnInfo): number =>
    records.reduce((most, record) => Math.max(most, Math.abs(numberIn(record, figure)) || 0), 0);
  const sizes = new Map(figures.map((figure) => [figure, sizeOf(figure)]));
  const areAlike = (one: ColumnInfo, other: ColumnInfo): boolean => {
    const [unit, otherUnit] = [unitOf(one), unitOf(other)];
    const hasOneUnit = unit && otherUnit ? isSameUnit(unit, otherUnit) : unit === otherUnit;
    const both = [one, other].map((figure) => sizes.get(figure) as number);
    const isOfOneSize = both.includes(0) || Math.max(...both) <= MAX_RATIO * Math.min(...both);
    return hasOneUnit && isPercent(one) === isPercent(other) && isOfOneSize;
  };
  const groups: ColumnInfo[][] = [];
  for (const figure of figures) {
    const group = groups.find((members) => members.every((member) => areAlike(member, figure)));
    if (group) group.push(figure);
    else groups.push([figure]);
  }
  return groups;
}

/** Each figure is a layer, so that it keeps its own name in the summary. `figures` are some of the chart's `ys`. */
function onOneAxis(asked: AskedChart, figures: ColumnInfo[], answer: DrawnAnswer): Drawing {
  const category = categoryOf(asked);
  const isShared = figures.length > 1;
  const lacksRoom = asked.mark === 'bar' && isShared && !hasBands(category, answer);
  const mark = lacksRoom ? 'line' : asked.mark;
  const [across, along] = asked.x ? ['x', 'y'] : ['y', 'x'];
  const nameOf = seriesNamer(asked);
  // Where every panel has one figure, the titles of the axes name them.
  const legend = isShared ? { title: null } : null;
  const style: JsonObject = {
    type: mark,
    ...(mark !== 'point' && { orient: asked.x ? 'vertical' : 'horizontal' }),
    ...(mark === 'area' && isShared && SEE_THROUGH.area),
  };
  const layer = figures.map(
    (figure): JsonObject => ({
      mark: { ...style, ...dotsFor(mark, figure, answer) },
      encoding: {
        [across]: placeOf(category, mark, answer),
        [along]: { ...figureOf(figure), stack: null, ...(isShared && { axis: { title: null } }) },
        color: { datum: nameOf(figure), scale: { domain: asked.ys.map(nameOf) }, legend },
        ...(mark === 'bar' && isShared && { [`${across}Offset`]: { datum: nameOf(figure) } }),
      },
    }),
  );
  return { view: inPanels({ layer }, asked.facet, answer), changes: lacksRoom ? [linesForBars(category)] : [] };
}

/** Stacked figures are parts of one whole, so they become one column with a series for each. */
function stacked(asked: AskedChart, answer: DrawnAnswer): Drawing {
  const [{ ys }, nameOf] = [asked, seriesNamer(asked)];
  const series: ColumnInfo = { name: freeName('series', answer.columns), type: 'text' };
  const name = freeName(ys.map((figure) => figure.name).join(' or '), answer.columns);
  const whole: ColumnInfo = { ...(ys[0] as ColumnInfo), name, label: ys.map(labelOf).join(' + '), addsUp: true };
  const records = answer.records.flatMap((record) => {
    const others = Object.entries(record).filter(([key]) => !ys.some((figure) => figure.name === key));
    const rest = Object.fromEntries(others);
    return ys.map((figure) => ({ ...rest, [series.name]: nameOf(figure), [name]: record[figure.name] ?? null }));
  });
  const long = { ...answer, records, keys: [...answer.keys, categoryOf(asked).name] };
  const { view, changes } = plainChart({ ...withFigure(asked, whole), color: series, facet: undefined }, long);
  const color = { field: series.name, type: 'nominal', sort: ys.map(nameOf), title: null };
  const encoding = { ...(view.encoding as JsonObject), color };
  return { view: inPanels({ ...view, encoding }, asked.facet, answer), records, changes };
}
