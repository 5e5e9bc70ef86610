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
