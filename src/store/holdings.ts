// Decides whose records go when a store is full, so that no user can push out the others'. The cache and the disk store
// both go by it.
import { withSeparators } from '../base/text.ts';
import type { User } from '../base/turns.ts';

/** A record, as far as room for it is concerned. */
export interface Holding {
  readonly owner: User;
  readonly bytes: number;
}

export interface Room<Item> {
  /** What must go. */
  dropped: Item[];
  /** Whether the store is then within its size, with the new result in it. */
  isEnough: boolean;
}

/** What each user holds in a store, and so what must go when it is full. */
export class Holdings<Item extends Holding> {
  readonly #maxBytes: number;
  /** Both the users and each one's items are in the order in which they were last added to. */
  readonly #byOwner = new Map<User, { bytes: number; items: Set<Item> }>();
  #bytes = 0;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  /** Of its owner's items it is then the last to go, even if it was held already. */
  add(item: Item): void {
    this.delete(item);
    const share = this.#byOwner.get(item.owner) ?? { bytes: 0, items: new Set() };
    share.items.add(item);
    share.bytes += item.bytes;
    this.#bytes += item.bytes;
    this.#byOwner.delete(item.owner);
    this.#byOwner.set(item.owner, share);
  }

  delete(item: Item): void {
    const share = this.#byOwner.get(item.owner);
    if (!share?.items.delete(item)) return;
    share.bytes -= item.bytes;
    this.#bytes -= item.bytes;
    if (share.items.size === 0) this.#byOwner.delete(item.owner);
  }

  /**
   * Works out how to make room for a result, and changes nothing. Each item goes from whoever then holds the most, with
   * the new result counted. Once the other users together hold no more than half of the store, they lose nothing more.
   */
  roomFor({ owner, bytes }: Holding): Room<Item> {
    let excess = this.#bytes + bytes - this.#maxBytes;
    let othersBytes = this.#bytes - (this.#byOwner.get(owner)?.bytes ?? 0);
    const dropped: Item[] = [];
    for (const item of excess > 0 ? this.#inOrderToGo({ owner, bytes }, excess) : []) {
      if (excess <= 0) break;
      if (item.owner !== owner) {
        if (othersBytes <= this.#maxBytes / 2) continue;
        othersBytes -= item.bytes;
      }
      dropped.push(item);
      excess -= item.bytes;
    }
    return { dropped, isEnough: excess <= 0 };
  }

  /** It lists no more of one user's items than would cover the whole excess. */
  #inOrderToGo(added: Holding, excess: number): Item[] {
    const candidates: { item: Item; ownerHolds: number }[] = [];
    for (const [owner, { bytes, items }] of this.#byOwner) {
      const holds = owner === added.owner ? bytes + added.bytes : bytes;
      let freed = 0;
      for (const item of items) {
        if (freed >= excess) break;
        candidates.push({ item, ownerHolds: holds - freed });
        freed += item.bytes;
      }
    }
    return candidates.sort((one, other) => other.ownerHolds - one.ownerHolds).map(({ item }) => item);
  }
}

/** For a result that would fit in the store alone. */
export function crowdedOut(bytes: number, maxBytes: number): RangeError {
  const [takes, holds] = [bytes, maxBytes].map(withSeparators);
  return new RangeError(
    `The result takes ${takes} of the store's ${holds} bytes, and other users' results may keep half.`,
  );
}
