import type { Json } from '../../../base/json.ts';
import { count, oneLine } from '../../../base/text.ts';
import { MAX_SELECTED } from '../../../data/row-numbers.ts';
import { describePicks } from '../../../ui/describe-picks.ts';
import type { PickMap } from '../../../ui/picking.ts';
import type { PartLink, Selection } from '../../../ui/view-props.ts';

const LINE_LENGTH = 300;

/** A copy, so that actions get what the model was told, whatever the script then does to its objects. */
export function picksOf(given: Iterable<unknown>): PickMap {
  if (typeof given !== 'object' || !given?.[Symbol.iterator]) throw new TypeError('select takes an array of items.');
  const items: Json[] = JSON.parse(JSON.stringify([...given]));
  if (items.length > MAX_SELECTED) throw new RangeError(`At most ${count(MAX_SELECTED, 'item')} can be selected.`);
  return new Map(items.map((item, index) => [index, { item, line: oneLine(item, LINE_LENGTH) }]));
}

export function itemsOf(picks: PickMap): Json[] {
  return structuredClone([...picks.values()].map(({ item }) => item));
}

/** The items are the script's own, and so have no rows that the model could be sent to. */
export function selectionOf(picks: PickMap, heading: string, link: PartLink): Selection {
  const [items, subject] = [itemsOf(picks), { noun: 'item', heading, filterFor: () => undefined }];
  return {
    size: items.length,
    version: JSON.stringify([heading, items]),
    describe: (room) => describePicks(picks, 0, subject, link, room),
    take: () => ({ items, size: items.length, hidden: 0 }),
  };
}
