import type { TextList } from './text-list.ts';

/** For this many short texts a Map is the faster, since V8 knows their hashes. For many it is several times slower. */
const FEW_TEXTS = 1_024;
const SHORT_LENGTH = 64;

/** Finds a text in a list, and adds it if it is new. */
export class TextIndex {
  readonly #texts: TextList;
  /** Random, so that no data can be made to collide. */
  readonly #seed = (Math.random() * 2 ** 32) | 0;
  /** Pairs of a hash and an index in the list. Index 0 marks a free pair, so the list's first text is never found. */
  #slots = new Int32Array(32);
  #count = 0;
  readonly #few = new Map<string, number>();

  constructor(texts: TextList) {
    this.#texts = texts;
  }

  indexOf(text: string): number {
    if (this.#count > FEW_TEXTS || text.length > SHORT_LENGTH) return this.#find(text);
    let index = this.#few.get(text);
    if (index === undefined) {
      index = this.#find(text);
      this.#few.set(text, index);
    }
    return index;
  }

  #find(text: string): number {
    let hash = this.#seed;
    for (let at = 0; at < text.length; at++) {
      hash = Math.imul(hash ^ text.charCodeAt(at), 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    const slots = this.#slots;
    const mask = slots.length - 2;
    let slot = hash & mask;
    for (; slots[slot + 1] !== 0; slot = (slot + 2) & mask) {
      if (slots[slot] === hash && this.#texts.at(slots[slot + 1] as number) === text) return slots[slot + 1] as number;
    }
    const index = this.#texts.add(text);
    slots[slot] = hash;
    slots[slot + 1] = index;
    if (4 * ++this.#count > slots.length) this.#grow();
    return index;
  }

  #grow(): void {
    const old = this.#slots;
    const slots = new Int32Array(4 * old.length);
    const mask = slots.length - 2;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = (old[from] as number) & mask;
      while (slots[slot + 1] !== 0) slot = (slot + 2) & mask;
      slots[slot] = old[from] as number;
      slots[slot + 1] = old[from + 1] as number;
    }
    this.#slots = slots;
  }
}
