import { count, listWithin, oneLine } from '../../../../base/text.ts';
import { distinct } from '../../../../base/text-map.ts';
import type { Series } from '../../chart-js/series.ts';
import { NEGATIVE_SHARES, rounded, sumRows } from '../../layers.ts';
import { extremes, lowestAndHighest } from '../extremes.ts';

const PIES = /^(pie|doughnut)$/;

/** Such as `line, 2 series`. */
export function seriesOverview(all: readonly Series[]): string {
  const types = [...new Set(all.map(({ type }) => type))].join(' and ');
  return [types, count(all.length, 'series', 'series')].filter(Boolean).join(', ');
}

/** Sentences on where the drawing does not show what its figures say. */
export function seriesCaveats(all: readonly Series[]): string[] {
  const flips = ({ type, points }: Series): boolean => PIES.test(type) && points.some(({ value }) => Number(value) < 0);
  return [
    ...(all.some(flips) ? [NEGATIVE_SHARES] : []),
    ...(all.some(({ overlaps }) => overlaps)
      ? ['Bars with the same label are drawn over one another, and not added up.']
      : []),
  ];
}

/** `first`, the totals of each stack, and what each series draws. */
export function summarizeSeries(first: string, all: readonly Series[], room: number): string {
  const stacks = new Set(all.flatMap(({ stack }) => stack ?? []));
  const totals = [...stacks].flatMap((name) =>
    describeStack(all.filter(({ stack, isHidden }) => stack === name && !isHidden)),
  );
  return listWithin(first, [...totals, ...all], room, (each) =>
    typeof each === 'string' ? each : describeSeries(each),
  );
}

function describeSeries({ name, type, isHidden, points }: Series): string {
  const lead = `- ${oneLine(name, 60)}${isHidden ? ' (hidden until chosen in the legend)' : ''}: ${count(points.length, 'point')}`;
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
    ),
  );
  const floats = points.some(({ value }) => Array.isArray(value)) ? 'each between two values, ' : '';
  const total = PIES.test(type) ? `; total ${rounded(ends.reduce((sum, { end }) => sum + (end ?? 0), 0))}` : '';
  return `${lead}${span}, ${floats}${facts}${total}`;
}

function describeStack(stacked: Series[]): string[] {
  const rows = stacked.flatMap(({ points }) =>
    points.flatMap(({ label, value }) => (value === null ? [] : [[label, value]])),
  );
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
