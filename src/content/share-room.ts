import { jsonLength } from '../base/json-length.ts';
import type { Part } from '../protocol/part.ts';
import type { PartAccess } from './kind.ts';

/** Views `total` parts in `room` characters: each gets an even share, then those left out try what remains. */
export async function shareRoom(total: number, room: number, parent: PartAccess): Promise<Part[]> {
  const size = (part: Part): number => jsonLength(part, Infinity) + 1;
  const parts = await Promise.all(Array.from({ length: total }, (_, index) => parent.viewChild(index, 0)));
  let left = parts.reduce((rest, part) => rest - size(part), room);
  const offer = async (share: (index: number) => number): Promise<void> => {
    for (const [index, part] of parts.entries()) {
      if (part.view || left <= 0) continue;
      const grown = await parent.viewChild(index, size(part) - 1 + Math.floor(share(index)));
      left -= size(grown) - size(part);
      parts[index] = grown;
    }
  };
  await offer((index) => left / (total - index));
  if (total > 1) await offer(() => left);
  return parts;
}
