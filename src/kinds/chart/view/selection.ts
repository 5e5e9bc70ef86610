// Turns what is chosen in a chart into an action's argument and the model's description.
import { isObject, type Json, objectOf } from '../../../base/json.ts';
import { clip, count, heading, listWithin, oneLine, withSeparators } from '../../../base/text.ts';
import { MAX_SELECTED } from '../../../data/arguments.ts';
import { stemOf } from '../../../ui/counterparts.ts';
import type { Selection } from '../../../ui/view-props.ts';
import type { Chosen } from './drawing.ts';

const DESCRIPTION_LENGTH = 1_200;
const NO_RECORDS = 'The view does not have the records behind these marks.';

/** A spec can select by itself, and the model must not take that for the person's wish. `isTouched` tells them apart. */
export function selectionOf(chosen: Chosen, title: string, isTouched: boolean, doubts: string[] = []): Selection {
  const { fields, readable, marks, records } = chosen;
  const most = Math.max(marks.length, records?.length ?? 0);
  const cut = `Only the first ${withSeparators(MAX_SELECTED)} of ${count(marks.length, 'mark')}${records ? ` and ${count(records.length, 'record')}` : ''} are listed.`;
  const gaps = [...(most > MAX_SELECTED ? [cut] : []), ...(records ? [] : [NO_RECORDS])];
  const item = {
    ...fields,
    $readable: readable,
    $marks: marks.slice(0, MAX_SELECTED),
    $records: records?.slice(0, MAX_SELECTED) ?? [],
    ...(gaps.length > 0 && { $incomplete: gaps.join(' ') }),
  };
  // A mark may look the same with other records behind it, so a confirmation holds for all that the tool would get.
  const given = Object.entries<Json>(item).map(([key, value]) => [key, inAnyOrder(value)]);
  return {
    describe: (room) =>
      clip([...(marks.length > 0 ? doubts : []), describe(chosen, title, isTouched)].join('\n'), room),
    size: marks.length,
    version: JSON.stringify([stemOf(title), given]),
    take: () => ({ items: [item], size: marks.length, hidden: 0 }),
  };
}

/** A refresh may bring the same records in another order. */
function inAnyOrder(value: Json): Json {
  return Array.isArray(value) ? value.map((each) => JSON.stringify(each)).sort() : value;
}

function describe({ readable, marks, records = [] }: Chosen, title: string, isTouched: boolean): string {
  if (!isTouched && marks.length === 0) return '';
  const what = `${count(marks.length, 'mark')} in the ${heading('chart', title)}`;
  const first = isTouched
    ? `The person selected ${what}:`
    : `Selected by the chart itself, not by the person, ${what}:`;
  const lists = Object.values(readable).filter((values) => Array.isArray(values) && values.length > 1);
  // Two lists of values would read as every pair of them.
  const conditions = Object.entries(readable).filter(([, values]) => isObject(values) || lists.length < 2);
  const lead = listWithin(
    first,
    conditions,
    DESCRIPTION_LENGTH / 2,
    ([field, values]) => `- ${oneLine(field, 60)}: ${valuesText(values)}`,
  );
  const caption = conditions.length > 0 && marks.length > 0 ? `${lead}\nThe marks:` : lead;
  const line = (each: Json): string => `- ${oneLine(each, 300)}`;
  const listed = listWithin(caption, marks, DESCRIPTION_LENGTH, line);
  const shown = new Set(marks.flatMap(Object.keys));
  const saysMore = records.some((record) => Object.keys(objectOf(record)).some((field) => !shown.has(field)));
  const behind = `\nFrom ${count(records.length, 'record')}:`;
  return saysMore ? listed + listWithin(behind, records, DESCRIPTION_LENGTH / 2, line) : listed;
}

function valuesText(values: Json): string {
  return isObject(values)
    ? `from ${oneLine(values.from ?? null, 60)} to ${oneLine(values.to ?? null, 60)}`
    : oneLine(values, 600);
}
