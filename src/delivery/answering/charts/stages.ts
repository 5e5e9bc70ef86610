// Writes waterfalls and funnels. Each row is a stage, and its figure is set against the stages before it.

import type { Json, JsonObject } from '../../../base/json.ts';
import { count, oneLine } from '../../../base/text.ts';
import { distinct, TextMap } from '../../../base/text-map.ts';
import { type ColumnInfo, isTemporal } from '../../../data/column-info.ts';
import { plainFormat } from '../../../data/format.ts';
import { quotedName } from '../../../data/messages.ts';
import { TOTAL } from '../../../data/reader/totals/candidates.ts';
import { cellText } from '../../../data/values/text.ts';
import { isCalendarName } from '../../../kinds/chart/calendar-order.ts';
import { NO_NAME } from '../../../kinds/chart/labels.ts';
import type { AskedChart } from './asked-chart.ts';
import { COLORS, datumOf, extraLayer, fieldOf, figureOf, inPanels, meantLayer, namesOf, titleFor } from './channels.ts';
import {
  type Drawing,
  type DrawnAnswer,
  type DrawnColumn,
  freeName,
  isSideways,
  keyOf,
  numberIn,
} from './drawn-answer.ts';
import { RunningSum } from './totals.ts';

const MAX_STAGES = 200;
const MAX_DECIMALS = 10;
const LISTED_TOTALS = 6;
/** The part of each step along the axis that its bar leaves free. */
const BAR_GAP = 0.25;
/** A band must be this wide for a label over its bar. */
const LABEL_PIXELS = 40;

interface Stages {
  stage: ColumnInfo;
  figure: ColumnInfo;
  sideways: boolean;
  /** The records of each panel, in order. No two in a panel have the same name. */
  panels: JsonObject[][];
  changes: string[];
}

function stagesOf(asked: AskedChart, answer: DrawnAnswer): Stages {
  const [x, y] = [asked.x, asked.y] as [ColumnInfo, ColumnInfo];
  const sideways = isSideways(x, y, answer);
  const [stage, figure] = sideways ? [y, x] : [x, y];
  // Groups come in the order of the alphabet, which no one means for months.
  const { sort } = namesOf(stage, answer);
  const calendar = Array.isArray(sort) && (answer.isGrouped || answer.sort) ? sort : [];
  const placeOf = (record: JsonObject): number => calendar.indexOf(record[stage.name] as Json);

  const panels = new TextMap<JsonObject[]>();
  const uses = new TextMap<number>();
  let repeated: string | undefined;
  for (const record of answer.records.toSorted((one, other) => placeOf(one) - placeOf(other))) {
    const [panelKey, key] = [keyOf(record, [asked.facet]), keyOf(record, [asked.facet, stage])];
    const [panel, use] = [panels.get(panelKey) ?? [], (uses.get(key) ?? 0) + 1];
    const name = cellText(record[stage.name]) || NO_NAME;
    if (use > 1) repeated ??= name;
    if (panel.push({ ...record, [stage.name]: use > 1 ? `${name} (${use})` : name }) > MAX_STAGES) {
      throw new RangeError(
        `A ${asked.mark} has a stage for each row, and at most ${MAX_STAGES}. Group by ${quotedName(stage)} first.`,
      );
    }
    panels.set(panelKey, panel);
    uses.set(key, use);
  }
  const changes = repeated
    ? [`Rows with the same ${quotedName(stage)} are stages of their own, as in "${oneLine(repeated, 40)} (2)".`]
    : [];
  return { stage, figure, sideways, panels: [...panels.values()], changes };
}

function stageAxis(stage: ColumnInfo): JsonObject {
  return { ...fieldOf(stage), type: 'nominal', sort: null, axis: { title: null } };
}

function quotedStage(record: JsonObject, stage: ColumnInfo): string {
  return `"${oneLine(record[stage.name] ?? '', 40)}"`;
}

export function waterfall(asked: AskedChart, answer: DrawnAnswer): Drawing {
  const { stage, figure, sideways, panels, changes } = stagesOf(asked, answer);
  if (figure.addsUp === false) {
    throw new TypeError(
      `${quotedName(figure)} does not add up, so it has no running total. Draw a sum or a count, or draw bars.`,
    );
  }
  const name = freeName(`running total of ${figure.name}`, answer.columns);
  const running: ColumnInfo = { ...figure, name, label: 'Running total', addsUp: false };
  const direction: ColumnInfo = { name: freeName('direction', answer.columns), type: 'text' };
  const totalled = panels.map((panel) =>
    withRunningTotals(panel, { stage, figure, running, direction, facet: asked.facet }),
  );
  const records = totalled.flatMap((panel) => panel.records);
  const closing = totalled.map((panel) => panel.records.at(-1)).filter((last) => last?.[direction.name] === 'total');

  const [across, along] = sideways ? ['y', 'x'] : ['x', 'y'];
  const isTotal = `${datumOf(direction)} === 'total'`;
  const transform: JsonObject[] = [
    { calculate: `${isTotal} ? ${datumOf(running)} : ${datumOf(figure)}`, as: '$length' },
    { calculate: `${datumOf(running)} - datum.$length`, as: '$start' },
    { calculate: `max(datum.$start, ${datumOf(running)})`, as: '$top' },
    {
      calculate: `${isTotal} || ${datumOf(direction)} === 'subtotal' ? ${datumOf(running)} : datum.$start`,
      as: '$before',
    },
  ];
  // Panels share the axis, on which their closing totals come after the steps of all.
  const isClosing = (record: JsonObject): number => Number(closing.includes(record));
  const names = distinct(
    records.toSorted((one, other) => isClosing(one) - isClosing(other)).map((record) => String(record[stage.name])),
  );
  const base = { [across]: { ...stageAxis(stage), scale: { domain: { unionWith: names }, paddingInner: BAR_GAP } } };
  const level = { ...figureOf(running), title: titleFor(figure) };
  const colors = {
    domain: ['up', 'down', 'total', 'subtotal', 'none'],
    range: [COLORS.up, COLORS.down, COLORS.level, COLORS.level, COLORS.level],
  };
  const bars = meantLayer(
    'waterfall',
    { type: 'bar', cornerRadius: 2 },
    {
      ...base,
      [along]: level,
      [`${along}2`]: { field: '$start' },
      color: { ...fieldOf(direction), type: 'nominal', scale: colors, legend: null },
    },
    [
      [across, stageAxis(stage)],
      [along, figureOf(figure)],
      [along, figureOf(running)],
      ['color', { ...fieldOf(direction), type: 'nominal' }],
    ],
  );
  const step = `bandwidth('${across}') / ${1 - BAR_GAP}`;
  // A line leads to each bar from the one before it. The first starts at zero, where the axis is that line.
  const link = { type: 'rule', opacity: 0.6, [`${across}Offset`]: { expr: `-${step}` }, [`${across}2Offset`]: 0 };
  const links = extraLayer(link, {
    ...base,
    [`${across}2`]: fieldOf(stage),
    [along]: { ...level, field: '$before' },
  });
  const beside: JsonObject = sideways
    ? { align: 'left', dx: 4 }
    : { baseline: 'bottom', dy: -4, opacity: { expr: `${step} >= ${LABEL_PIXELS} ? 1 : 0` } };
  const brief = { ...plainFormat(figure), notation: 'compact', maximumSignificantDigits: 3 } as const;
  const labels = extraLayer(
    { type: 'text', ...beside },
    {
      ...base,
      [along]: { ...level, field: '$top' },
      text: figureOf({ name: '$length', type: 'number', format: brief }),
    },
  );
  const layer = [{ ...links, transform: [{ filter: 'datum.$before !== 0' }] }, bars, labels];
  const view = inPanels({ transform, layer }, asked.facet, answer);
  const totals = distinct(totalled.flatMap((panel) => panel.totals));
  const doubts = [...totalsNote(totals), ...fewOf(totalled.flatMap((panel) => panel.doubts))];
  return { view, records, changes, doubts };
}

interface WaterfallColumns extends Record<'stage' | 'figure' | 'running' | 'direction', DrawnColumn> {
  facet: ColumnInfo | undefined;
}

/** One panel's records, which end in a total. `totals` are the quoted names of the rows that are not added again. */
function withRunningTotals(
  panel: JsonObject[],
  { stage, figure, running, direction, facet }: WaterfallColumns,
): { records: JsonObject[]; totals: string[]; doubts: string[] } {
  const [records, totals, doubts]: [JsonObject[], string[], string[]] = [[], [], []];
  const sofar = new RunningSum();
  const draw = (record: JsonObject, way: string): void =>
    void records.push({ ...record, [running.name]: sofar.sum, [direction.name]: way });

  for (const record of panel) {
    const [change, label, quoted] = [numberIn(record, figure), String(record[stage.name]), quotedStage(record, stage)];
    const isCalledTotal = sofar.steps > 0 && TOTAL.test(label);
    // A period, or a group by a step, has a figure of its own, so it equals a sum only by chance.
    const isOwnStep = stage.groupedBy !== undefined || isTemporal(stage) || isCalendarName(label);
    const summed = isOwnStep ? undefined : sofar.roleOf(label, change);
    const role = isCalledTotal && Number.isNaN(change) ? 'total' : summed;
    if (role === 'total') sofar.closeSection();
    if (summed) totals.push(quoted);
    if (!role) {
      if (isCalledTotal || (record === panel.at(-1) && sofar.isNamed(label)))
        doubts.push(`${quoted} is added as a step, though it may be a total. The steps before it make ${sofar.sum}.`);
      if (Number.isNaN(change)) doubts.push(`${quoted} has no number, so the running total leaves it out.`);
      sofar.add(change);
    }
    draw(record, role ?? (change < 0 ? 'down' : change > 0 ? 'up' : 'none'));
  }

  const last = records.at(-1) as JsonObject;
  if (last[direction.name] !== 'total' && sofar.steps > 1) {
    const name = records.some((record) => record[stage.name] === 'Total') ? 'Total of all' : 'Total';
    // The answer has no such row, so it gets no figure that a sum would count.
    draw(
      { ...(facet && { [facet.name]: last[facet.name] ?? null }), [stage.name]: name, [figure.name]: null },
      'total',
    );
  }
  return { records, totals, doubts };
}

function totalsNote(totals: string[]): string[] {
  if (totals.length === 0) return [];
  const more = totals.length > LISTED_TOTALS ? ` and ${totals.length - LISTED_TOTALS} more` : '';
  const names = totals.slice(0, LISTED_TOTALS).join(', ') + more;
  return [`Taken for a total of earlier steps, and not to be added again: ${names}.`];
}

function fewOf(sentences: string[]): string[] {
  const all = [...new Set(sentences)];
  return all.length > 4
    ? [...all.slice(0, 3), `There are such doubts about ${count(all.length - 3, 'more stage')}.`]
    : all;
}

/** To one decimal, or to as many as keep it apart from none and from all. */
function roundedPercent(percent: number): number {
  const margin = Math.min(percent, Math.abs(100 - percent));
  return Number(percent.toFixed(Math.min(MAX_DECIMALS, Math.max(1, 1 - Math.floor(Math.log10(margin))))));
}

/** Stages always run downwards, whichever axis the model has named them on. */
export function funnel(asked: AskedChart, answer: DrawnAnswer): Drawing {
  const { stage, figure, panels, changes } = stagesOf(asked, answer);
  const negative = panels.flat().find((record) => numberIn(record, figure) < 0);
  if (negative) {
    throw new RangeError(
      `A funnel has no width for a negative figure, which ${quotedStage(negative, stage)} has. Draw bars or a waterfall.`,
    );
  }
  const percentOf = (what: string): ColumnInfo => ({
    name: freeName(`percent of ${what} stage`, answer.columns),
    label: `Of ${what} stage`,
    type: 'number',
    format: { style: 'unit', unit: 'percent', maximumFractionDigits: MAX_DECIMALS },
    addsUp: false,
  });
  const [ofFirst, ofPrevious] = [percentOf('first'), percentOf('previous')];
  let wider: JsonObject | undefined;
  const records = panels.flatMap((panel) =>
    panel.map((record, at) => {
      const share = (whole: JsonObject | undefined): number | null => {
        const percent = whole ? (100 * numberIn(record, figure)) / numberIn(whole, figure) : NaN;
        return Number.isFinite(percent) ? roundedPercent(percent) : null;
      };
      if (Number(share(panel[at - 1])) > 100) wider ??= record;
      return { ...record, [ofFirst.name]: share(panel[0]), [ofPrevious.name]: share(panel[at - 1]) };
    }),
  );
  if (wider) {
    changes.push(
      `${quotedStage(wider, stage)} is larger than the stage before it. Stages come in the answer's order, which sort can change.`,
    );
  }

  const transform = [
    { calculate: `(${datumOf(figure)} || 0) / 2`, as: '$right' },
    { calculate: '-datum.$right', as: '$left' },
  ];
  const y = {
    ...stageAxis(stage),
    scale: { paddingInner: 0.15 },
    axis: { title: null, domain: false, ticks: false, labelPadding: 10 },
  };
  const x = { field: '$right', type: 'quantitative', axis: null, scale: { nice: false } };
  const written: ColumnInfo = { ...figure, format: plainFormat(figure) ?? { useGrouping: true } };
  const bars = meantLayer('funnel', { type: 'bar', cornerRadius: 3 }, { y, x, x2: { field: '$left' } }, [
    ['y', stageAxis(stage)],
    ['x', figureOf(written)],
    ['text', figureOf(ofFirst)],
    ['tooltip', figureOf(ofPrevious)],
  ]);
  const label = (column: ColumnInfo, style: JsonObject): JsonObject => ({
    ...extraLayer({ type: 'text', align: 'left', dx: 8, ...style }, { y, x, text: figureOf(column) }),
    transform: [{ filter: `isValid(${datumOf(column)})` }],
  });
  const layer = [bars, label(written, { dy: -7, fontWeight: 600, fontSize: 12 }), label(ofFirst, { dy: 8 })];
  // Each band has room for two lines of text.
  return { view: inPanels({ transform, layer, height: { step: 42 } }, asked.facet, answer), records, changes };
}
