// Orders the categories that the author has not: names from the calendar come in its order, numbers go by their values
// however they are spelled, and bands of numbers or dates leave room for those that have no records.

import { type Json, type JsonObject, objectOf, stringOf } from '../../../../base/json.ts';
import { isTemporal } from '../../../../data/column-info.ts';
import { cellText } from '../../../../data/values/text.ts';
import { inCalendarOrder, isCalendarName, MAX_SORTED } from '../../calendar-order.ts';
import { holdsYears, namesIds, namesPeriods } from '../../category-axis.ts';
import { GROUPED_BY, numberSequence, timeSequence, withGaps } from '../../gaps.ts';
import { type Channel, channelsOf, isPlacing, transformsOf, typeOf, type Unit } from '../../vega/units.ts';
import { sampleOf, sampleQuery, writtenCell } from '../rows.ts';
import { type FindField, type Found, labelsInOrder, MAX_LISTED_LABELS } from './fill-types.ts';

const SAMPLED = 300;
/** With its gaps, an axis may have this many bands. */
const MAX_PLACES = 60;
/** Numbers that fill less of their range than this are taken for codes, as 200, 404 and 500 are. */
const LEAST_FILLED = 1 / 3;

/** `untyped` and `unsorted` are the channels to which the author gave no `type` and no `sort`. */
export async function orderCategories(
  finders: ReadonlyMap<Unit, FindField>,
  untyped: ReadonlySet<JsonObject>,
  unsorted: ReadonlySet<JsonObject>,
): Promise<void> {
  const units = [...finders.keys()];
  const done = new Set<JsonObject>();
  for (const [unit, find] of finders) {
    for (const channel of channelsOf(unit).filter(isCategory)) {
      const { name, def } = channel;
      const found = typeof def.field === 'string' && !done.has(def) && find(def.field);
      if (!found) continue;
      // Layers share a scale, so what the author says of one holds for all.
      const layers = units.filter((other) => other === unit || (unit.layered && other.layered === unit.layered));
      const sharing = layers.flatMap(channelsOf).flatMap((other) => (other.name === name ? [other.def] : []));
      const twins = sharing.filter(({ field }) => field === def.field);
      for (const twin of twins) done.add(twin);
      const isGrouped = def[GROUPED_BY] !== undefined;
      const isAuthors = (each: JsonObject): boolean => !unsorted.has(each) || 'domain' in objectOf(each.scale);
      if (found.field.info.type === 'number' && found.isGiven && !isGrouped) await sortByValue(twins, found);
      if (!isGrouped && sharing.some(isAuthors)) continue;

      // A filter may take out any of the values that are known here.
      const mayHaveGaps =
        /^[xy]$/.test(name) && found.isGiven && !layers.flatMap(transformsOf).some(({ filter }) => filter);
      if (
        mayHaveGaps &&
        (isGrouped || (found.field.info.type !== 'text' && twins.every((each) => untyped.has(each))))
      ) {
        await leaveGaps(unit, twins, found);
      } else if (found.field.info.type !== 'number') {
        const sort = await calendarOrderOf(found);
        if (sort) for (const twin of twins) Object.assign(twin, { type: twin.type ?? 'nominal', sort });
      }
    }
  }
}

export function isCategory(channel: Channel): boolean {
  const { bin, timeUnit, scale } = channel.def;
  const isDiscrete = /^(nominal|ordinal)$/.test(typeOf(channel) ?? 'nominal');
  return isPlacing(channel) && isDiscrete && !bin && !timeUnit && scale !== null;
}

/** Vega would sort numbers that are spelled, such as `-0,3` or `$10`, as text. `twins` are as for `leaveGaps`. */
async function sortByValue(twins: JsonObject[], found: Found): Promise<void> {
  const [sort = 'ascending', ...others] = new Set(twins.map((twin) => twin.sort).filter((each) => each !== undefined));
  if (others.length > 0 || (sort !== 'ascending' && sort !== 'descending')) return;
  const { rows, field } = found;
  const isSpelled = (await sampleOf(rows, field)).some((row) => typeof writtenCell(field, row, 0) === 'string');
  const labels = isSpelled && (await labelsInOrder(found, MAX_LISTED_LABELS));
  if (!labels) return;
  const inOrder = sort === 'descending' ? labels.toReversed() : labels;
  for (const twin of twins) Object.assign(twin, { type: twin.type ?? 'nominal', sort: inOrder });
}

async function calendarOrderOf(found: Found): Promise<Json[] | undefined> {
  const { rows, field } = found;
  const query = { offset: 0, limit: SAMPLED, ...sampleQuery(rows, SAMPLED), columns: [field.column] };
  const sample = (await rows.table.query(query, { pageOnly: true })).rows;
  const seen = [...new Set(sample.map(({ cells }) => cellText(cells[0])))].filter(Boolean);
  const labels = seen.slice(0, 3).some(isCalendarName) && (await labelsInOrder(found, MAX_SORTED));
  if (!labels) return undefined;
  const names = [...new Set([...seen, ...labels.map(cellText)])];
  // A date that has its year, such as `Jan 2024`, is in order already.
  return isTemporal(field.info) ? labels : inCalendarOrder(names);
}

/** `twins` are one channel in each of the layers that have it. */
async function leaveGaps(unit: Unit, twins: JsonObject[], found: Found): Promise<void> {
  const { name, type } = found.field.info;
  const [{ [GROUPED_BY]: by, sort } = {}] = twins;
  const labels = (await labelsInOrder(found, MAX_LISTED_LABELS))?.filter((label) => /\d|day$/.test(String(label)));
  if (!labels || labels.length < 2 || type === 'boolean' || (by === undefined && namesIds(name))) return;
  const numbers = labels.map(Number);
  const areYears = holdsYears({ name, values: Float64Array.from(numbers) });
  const step = typeof by === 'number' ? by : by === undefined ? undefined : 1;
  const sequence = type === 'number' ? numberSequence(numbers, step) : timeSequence(labels.map(String), stringOf(by));
  // Two years may be there to be compared, so it takes a third to show what is missing.
  if (!sequence || (by === undefined && labels.length < 3)) return;

  const isScale = by !== undefined || type !== 'number' || areYears || namesPeriods(name);
  // Bars can leave their bands for a continuous axis, unless they may have to stand side by side.
  const mayLeaveBands = by !== undefined && type !== 'text' && unit.mark === 'bar' && !unit.encoding.color;
  const most = by === undefined || mayLeaveBands ? MAX_PLACES : MAX_LISTED_LABELS;
  const all = withGaps(labels, sequence, isScale ? most : Math.min(most, labels.length / LEAST_FILLED));
  for (const twin of twins) {
    if (all && all.length > labels.length) {
      // A label that is not listed, such as that of the empty cells, still gets a band after these.
      const domain = { unionWith: sort === 'descending' ? all.toReversed() : all };
      Object.assign(twin, { sort: null, scale: { ...objectOf(twin.scale), domain } });
    } else if (!all && mayLeaveBands) {
      twin.type = type === 'number' ? 'quantitative' : 'temporal';
      if (Array.isArray(twin.sort)) delete twin.sort;
    }
  }
}
