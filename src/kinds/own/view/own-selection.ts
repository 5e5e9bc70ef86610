// Turns the items that an author's script selects into a selection for the model and for actions.
import { Intake } from '../../../base/intake.ts';
import type { Json } from '../../../base/json.ts';
import { heading, oneLine } from '../../../base/text.ts';
import { MAX_SELECTED } from '../../../data/arguments.ts';
import { describePicks } from '../../../ui/describe-picks.ts';
import type { PickMap } from '../../../ui/picking.ts';
import type { PartLink, Selection } from '../../../ui/view-props.ts';
import { type OwnViewData, zoneNote } from '../types.ts';

const LINE_LENGTH = 300;

/** A copy, so that actions get what the model was told, whatever the script then does to its objects. */
export function picksOf(given: Iterable<unknown>): PickMap {
  if (typeof given !== 'object' || !given?.[Symbol.iterator]) throw new TypeError('select takes an array of items.');
  const intake = new Intake('selection');
  const items = intake.boundedList([...given], MAX_SELECTED, 'item', intake.json);
  return new Map(items.map((item, index) => [index, { item, line: oneLine(item, LINE_LENGTH) }]));
}

export function itemsOf(picks: PickMap): Json[] {
  return structuredClone([...picks.values()].map(({ item }) => item));
}

/** The items are the script's own, and so have no rows that the model could be sent to. */
export function selectionOf(picks: PickMap, { own, title, timeZone }: OwnViewData, link: PartLink): Selection {
  const items = itemsOf(picks);
  const note = zoneNote(items, timeZone);
  const subject = {
    noun: 'item',
    heading: heading(own, title),
    legend: note && ` (${note})`,
    filterFor: () => undefined,
  };
  return {
    size: items.length,
    version: JSON.stringify([subject.heading, items]),
    describe: (room) => describePicks(picks, 0, subject, link, room),
    take: () => ({ items, size: items.length, hidden: 0 }),
  };
}
