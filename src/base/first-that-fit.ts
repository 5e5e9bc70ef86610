import { jsonLength } from './json-length.ts';

/** The first items that fit in `room` characters as a JSON array. Later ones are never made. */
export function firstThatFit<Item>(total: number, room: number, make: (index: number) => Item): Item[] {
  const items: Item[] = [];
  for (let left = room - 1; items.length < total; ) {
    const item = make(items.length);
    left -= jsonLength(item, left) + 1;
    if (left < 0) break;
    items.push(item);
  }
  return items;
}
