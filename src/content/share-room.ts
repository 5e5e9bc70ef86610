import { jsonLength } from '../base/json-length.ts';
import type { Part } from '../protocol/part.ts';

/** Views `total` parts in `room` characters: each gets an even share, then those left out try what remains. */
export function shareRoom(total: number, room: number, viewPart: (index: number, room: number) => Part): Part[] {
  const size = (part: Part): number => jsonLength(part, Infinity) + 1;
  const parts = Array.from({ length: total }, (_, index) => viewPart(index, 0));
  let left = parts.reduce((rest, part) => rest - size(part), room);
  const offer = (share: (index: number) => number): void => {
    for (const [index, part] of parts.entries()) {
      if (part.view || left <= 0) continue;
      const grown = viewPart(index, size(part) - 1 + Math.floor(share(index)));
      left -= size(grown) - size(part);
      parts[index] = grown;
    }
  };
  offer((index) => left / (total - index));
  if (total > 1) offer(() => left);
  return parts;
}
