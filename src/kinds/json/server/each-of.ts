import type { Work } from '../../../base/work.ts';

const ITEMS_PER_STEP = 512;

/** Visits items whose number is not known beforehand, with pauses. */
export function* eachOf<Item>(items: Iterable<Item>, visit: (item: Item) => void): Work {
  let seen = 0;
  for (const item of items) {
    visit(item);
    if (++seen % ITEMS_PER_STEP === 0) yield;
  }
}
