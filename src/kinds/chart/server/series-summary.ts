// Tells the model what the series of a Chart.js chart draw: their extremes, and the totals of stacks.
import { count, listWithin, oneLine } from '../../../base/text.ts';
import { distinct } from '../../../base/text-map.ts';
import { everyPoint, type Series } from '../chart-js/series.ts';
import { lossCaveats, NEGATIVE_SHARES, rounded, sumRows } from '../layers.ts';
import { extremes, lowestAndHighest, textsWithin } from './summary.ts';

const PIES = /^(pie|doughnut)$/;
const LABELS_LEAD = '\nLabels: ';

/** Such as `line, 2 series`. */
export function seriesOverview(all: readonly Series[]): string {
  const types = [...new Set(all.map(({ type }) => type))].join(' and ');
  const hidden = all.filter(({ isHidden }) => isHidden).length;
  const series = count(all.length - hidden, 'series', 'series') + (hidden > 0 ? ` and ${hidden} hidden` : '');
  return [types, series].filter(Boolean).join(', ');
}

/** Sentences on where the drawing does not show what its figures say. */
export function seriesCaveats(all: readonly Series[]): string[] {
  const flips = ({ type, points }: Series): boolean => PIES.test(type) && points.some(({ value }) => Number(value) < 0);
  const shown = all.filter(({ isHidden }) => !isHidden);
  return [
    ...(shown.some(flips) ? [NEGATIVE_SHARES] : []),
    ...(shown.some(({ overlaps }) => overlaps)
      ? ['Bars with the same label are drawn over one another, and not added up.']
      : []),
    ...lossCaveats(shown.flatMap(everyPoint).flatMap(({ loss }) => loss ?? [])),
  ];
}

/** `first`, the totals of each stack, and what each series draws. */
export function summarizeSeries(first: string, all: readonly Series[], room: number): string {
  const stacks = new Set(all.flatMap(({ stack }) => stack ?? []));
  const totals = [...stacks].flatMap((name) =>
    describeStack(all.filter(({ stack, isHidden }) => stack === name && !isHidden)),
  );
  const hidden = all
    .filter(({ isHidden }) => isHidden)
    .map(
      (series) =>
        `- ${oneLine(series.name, 60)} (hidden until chosen in the legend): ${count(everyPoint(series).length, 'point')} not drawn`,
    );
  const shown = all.filter(({ isHidden }) => !isHidden);
  const text = listWithin(first, [...totals, ...shown, ...hidden], room, (each) =>
    typeof each === 'string' ? each : describeSeries(each),
  );
  // The series name their first and last labels, which is all that dates and numbers need.
  const labels = distinct(shown.flatMap(({ points }) => points.map(({ label }) => label)));
  if (labels.length <= 2 || labels.every((label) => /^-?\d[^a-su-y]*$/i.test(String(label)))) return text;
  const listed = text + LABELS_LEAD + textsWithin('label', labels, room - text.length - LABELS_LEAD.length);
  return listed.length <= room ? listed : text;
}

function describeSeries({ name, type, points, writeTime }: Series): string {
  const lead = `- ${oneLine(name, 60)}: ${count(points.length, 'point')}`;
  const labels = distinct(points.map(({ label }) => label));
  const isScattered = labels.every((label) => typeof label === 'number');
  if (isScattered) labels.sort((one, other) => Number(one) - Number(other));
  const span = labels.length > 1 ? ` from ${oneLine(labels[0] ?? '', 40)} to ${oneLine(labels.at(-1) ?? '', 40)}` : '';
  const ends = points.flatMap(({ label, value }) => [value].flat().map((end) => ({ label, end })));
  const facts = lowestAndHighest(
    extremes(
      ends,
      ({ end }) => end,
      ({ label }) => label,
      writeTime,
    ),
  );
  const floats = points.some(({ value }) => Array.isArray(value)) ? 'each between two values, ' : '';
  const total = PIES.test(type) ? `; total ${rounded(ends.reduce((sum, { end }) => sum + (end ?? 0), 0))}` : '';
  const radii = extremes(
    points,
    ({ radius }) => radius,
    ({ label, value }) => `at ${label}, ${value}`,
  );
  return `${lead}${span}, ${floats}${facts}${total}${radii ? `; bubble size r ${lowestAndHighest(radii)}` : ''}`;
}

function describeStack(stacked: Series[]): string[] {
  const points = stacked.flatMap(everyPoint).filter(({ value, loss }) => value !== null && loss !== 'log');
  // A stack that is cut off at the end of its axis still has its whole total.
  const seen = new Set(stacked.flatMap((series) => series.points.map(({ label }) => label)));
  const rows = points.filter(({ label }) => seen.has(label)).map(({ label, value }) => [label, value]);
  if (stacked.length < 2 || rows.some(([, value]) => Array.isArray(value))) return [];
  const net = rows.some(([, value]) => Number(value) < 0) ? 'net ' : '';
  const ends = extremes(
    sumRows(rows, 1, (row) => row.slice(0, 1)),
    ([, total]) => total,
    ([label]) => label,
  );
  return [
    `- ${oneLine(stacked.map(({ name }) => name).join(' + '), 80)}, stacked: ${net}totals ${lowestAndHighest(ends)}`,
  ];
}
