// Adds the steps and periods that have no rows to a line or an area, which would otherwise run straight through them.
import type { Json, JsonObject } from '../../../base/json.ts';
import { distinct, TextMap } from '../../../base/text-map.ts';
import type { ColumnInfo } from '../../../data/column-info.ts';
import { quotedName } from '../../../data/messages.ts';
import { zoneNamed } from '../../../data/values/calendar.ts';
import { cellText } from '../../../data/values/text.ts';
import { clockOf } from '../../../kinds/chart/clock.ts';
import { numberSequence, timeSequence, withGaps } from '../../../kinds/chart/gaps.ts';
import type { AskedChart } from './asked-chart.ts';
import { isReversed, ranks } from './channels.ts';
import { type Drawing, type DrawnAnswer, type DrawnColumn, keyOf } from './drawn-answer.ts';

const MAX_RECORDS = 50_000;

/** A figure that adds up is 0 there, unless the question may have dropped the group. Any other is empty, which breaks its line. */
export function withEmptyGroups(
  asked: AskedChart,
  answer: DrawnAnswer,
): Pick<Drawing, 'records' | 'rowsNote' | 'doubts'> {
  const { records, keys, columns, dropsGroups } = answer;
  const axes: (DrawnColumn | undefined)[] = [asked.x, asked.y];
  const along = axes.find((column) => column?.groupedBy !== undefined);
  if (!along || !['line', 'area'].includes(asked.mark) || ranks(answer, along)) return {};
  const parts = columns.filter(
    (column) => column !== along && (keys.includes(column.name) || column === asked.color || column === asked.facet),
  );
  const figures = [...axes, ...asked.ys].filter((column) => column && column !== along && !parts.includes(column));
  const series = new TextMap<JsonObject>();
  for (const record of records)
    series.set(keyOf(record, parts), Object.fromEntries(parts.map(({ name }) => [name, record[name] ?? null])));

  const placeOf = (record: JsonObject): string => cellText(record[along.name]);
  const given = distinct(records.map(placeOf)).filter((label) => /\d|day$/.test(label));
  const all = given.length > 0 ? labelsBetween(given, along, MAX_RECORDS / series.size) : [];
  if (!all) return { doubts: [`Any ${quotedName(along)} that has no rows is passed over, and not drawn as a gap.`] };
  const known = new Set(records.map((record) => keyOf(record, [along, ...parts])));
  const nothing = Object.fromEntries(
    (figures as ColumnInfo[]).map(({ name, addsUp }) => [name, addsUp && !dropsGroups ? 0 : null]),
  );
  const added = all
    .flatMap((label) => [...series.values()].map((cells) => ({ [along.name]: label, ...cells, ...nothing })))
    .filter((record) => !known.has(keyOf(record, [along, ...parts])));
  if (added.length === 0) return {};

  const places = new Map(
    (isReversed(answer, along) ? all.toReversed() : all).map((label, at) => [cellText(label), at]),
  );
  const orderOf = (record: JsonObject): number => places.get(placeOf(record)) ?? all.length;
  return {
    records: [...records, ...added].sort((one, other) => orderOf(one) - orderOf(other)),
    rowsNote: `A row has been added for each ${quotedName(along)} that the answer lacks, with figures that are 0 or empty.`,
  };
}

/** Nothing if they would be more than `most`, or are not evenly spaced. */
function labelsBetween(given: string[], { groupedBy, type, groupedIn }: DrawnColumn, most: number): Json[] | undefined {
  if (given.length > most) return undefined;
  const labels = type === 'number' ? given.map(Number) : given;
  const step = typeof groupedBy === 'number' ? groupedBy : 1;
  const sequence =
    type === 'number' ? numberSequence(labels as number[], step) : timeSequence(given, String(groupedBy));
  const all = sequence && withGaps(labels, sequence, most);
  if (!groupedIn || groupedBy !== 'hour') return all;
  // The clocks skip an hour in spring.
  const clocks = zoneNamed(groupedIn);
  return all?.map(String).filter((hour) => clocks.clockAt(clocks.instantOf(clockOf(hour))) === clockOf(hour));
}
