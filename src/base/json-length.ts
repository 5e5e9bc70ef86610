// Measures a value as JSON without writing it out, so that a reply can be filled up to its budget.

/** The length of `JSON.stringify(value)`, or `Infinity` as soon as it passes `limit`: a huge value costs little. */
export function jsonLength(value: unknown, limit: number): number {
  if (typeof value === 'string' && value.length > limit) return Infinity;
  let length = 1;
  if (typeof value !== 'object' || value === null) {
    length = (JSON.stringify(value) ?? 'null').length;
  } else if (Array.isArray(value)) {
    for (const item of value) {
      length += jsonLength(item, limit - length) + 1;
      if (length > limit) return Infinity;
    }
    length = Math.max(length, 2);
  } else {
    for (const [key, item] of Object.entries(value)) {
      if (item !== undefined) length += jsonLength(key, limit) + jsonLength(item, limit - length) + 2;
      if (length > limit) return Infinity;
    }
    length = Math.max(length, 2);
  }
  return length > limit ? Infinity : length;
}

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
