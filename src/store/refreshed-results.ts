// A view may refresh without end, so its results are held apart from the rest, and each takes the place of the last.

import { randomHex, sha256Hex } from '../base/hashes.ts';
import type { MemoryStore } from './memory-store.ts';
import { OpenResult } from './open-result.ts';
import { defaultShelf, Shelf } from './shelf.ts';

/** The handles of one view's results start with the same digits. */
const VIEW_DIGITS = 24;
const PLACE_SUFFIX = '00000000';
/** Of the default store's size, for the latest result of each view, and for those that have been replaced. */
const LATEST_SHARE = 1 / 8;
const REPLACED_SHARE = 1 / 32;
/** A result that takes more than this share of the first would push other views' results out of it. */
const LARGE_SHARE = 1 / 4;

/** The owner is in the hash, so that nobody can write to another's place. */
export async function handleForRefresh(owner: string | null, view: string): Promise<string> {
  const hash = await sha256Hex(JSON.stringify([owner, view]));
  return hash.slice(0, VIEW_DIGITS) + randomHex(4);
}

/** The handle under which a store keeps the latest result of the same view. */
export function placeOf(handle: string): string {
  return handle.slice(0, VIEW_DIGITS) + PLACE_SUFFIX;
}

let shelves: { latest: Shelf; replaced: Shelf } | undefined;

function sharedShelves(): { latest: Shelf; replaced: Shelf } {
  const shelf = (share: number): Shelf => new Shelf(Math.floor(defaultShelf().maxBytes * share));
  shelves ??= { latest: shelf(LATEST_SHARE), replaced: shelf(REPLACED_SHARE) };
  return shelves;
}

/** The refreshed results in this process. Only one that is large takes a place in `memory`. */
export class RefreshedResults {
  readonly #memory: MemoryStore;

  constructor(memory: MemoryStore) {
    this.#memory = memory;
  }

  keep(handle: string, result: OpenResult): void {
    const { latest, replaced } = sharedShelves();
    const [key, before] = [this.#keyOf(placeOf(handle)), this.latest(handle)];
    for (const shelf of [latest, this.#memory.shelf]) shelf.delete(key);
    // The model may be in the middle of its questions about it.
    if (before && before.bytes <= replaced.maxBytes) replaced.put(this.#keyOf(before.heading.refreshedAs), before);
    (result.bytes <= latest.maxBytes * LARGE_SHARE ? latest : this.#memory.shelf).put(key, result);
  }

  /** The very result that the handle was given for. */
  find(handle: string): OpenResult | undefined {
    const latest = this.latest(handle);
    return latest?.heading.refreshedAs === handle ? latest : this.#from(shelves?.replaced, handle);
  }

  /** The last result of the view that the handle came from. */
  latest(handle: string): OpenResult | undefined {
    return this.#from(shelves?.latest, placeOf(handle)) ?? this.#from(this.#memory.shelf, placeOf(handle));
  }

  #from(shelf: Shelf | undefined, handle: string): OpenResult | undefined {
    const found = shelf?.get(this.#keyOf(handle));
    return found instanceof OpenResult ? found : undefined;
  }

  #keyOf(handle: string | undefined): string {
    return `${this.#memory.prefix}refreshed:${handle}`;
  }
}
