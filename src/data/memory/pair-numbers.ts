// A hash table that numbers distinct keys, and can pause while it grows.
import { inBatches, type Work } from '../../base/work.ts';

/** A slot holds a pair's number plus one, its group, and the two halves of its key. */
const SLOT = 4;

const asDouble = new Float64Array(1);
const asHalves = new Int32Array(asDouble.buffer);

/** Numbers pairs of a group and a key, from 0 up. A Map would box each key, and stall for long when it grows. */
export class PairNumbers {
  count = 0;
  #slots: Int32Array;

  constructor(room: number) {
    this.#slots = new Int32Array(2 * SLOT * 2 ** Math.ceil(Math.log2(2 * room + 1)));
  }

  /** At most half of the slots are ever taken. */
  hasRoomFor(more: number): boolean {
    return 2 * SLOT * (this.count + more) <= this.#slots.length;
  }

  /** Gives the pair's number. Every NaN is one key, and so are 0 and -0. */
  numberOf(group: number, key: number): number {
    asDouble[0] = Number.isNaN(key) ? NaN : key + 0;
    const slots = this.#slots;
    const low = asHalves[0] as number;
    const high = asHalves[1] as number;
    const at = slotOf(slots, group, low, high);
    if (slots[at] === 0) {
      slots[at] = ++this.count;
      slots[at + 1] = group;
      slots[at + 2] = low;
      slots[at + 3] = high;
    }
    return (slots[at] as number) - 1;
  }

  *grow(): Work {
    const old = this.#slots;
    const slots = new Int32Array(2 * old.length);
    // The first write to each page of new memory is slow, so that is done in order and in steps of its own.
    yield* inBatches(slots.length, (from, to) => slots.fill(0, from, to));
    yield* inBatches(old.length, (from, to) => {
      for (let at = from; at < to; at += SLOT) {
        if (old[at] === 0) continue;
        const free = slotOf(slots, old[at + 1] as number, old[at + 2] as number, old[at + 3] as number);
        for (let part = 0; part < SLOT; part++) slots[free + part] = old[at + part] as number;
      }
    });
    this.#slots = slots;
  }
}

/** Where this pair is, or the free slot where it belongs. */
function slotOf(slots: Int32Array, group: number, low: number, high: number): number {
  let hash = Math.imul(high ^ (high >>> 15), 0x85ebca6b) + Math.imul(low ^ (low >>> 15), 0xc2b2ae35) + group;
  hash = Math.imul(hash ^ (hash >>> 16), 0x9e3779b1);
  const mask = slots.length - SLOT;
  let at = ((hash ^ (hash >>> 15)) << 2) & mask;
  while (slots[at] !== 0 && (slots[at + 3] !== high || slots[at + 2] !== low || slots[at + 1] !== group)) {
    at = (at + SLOT) & mask;
  }
  return at;
}
