import type { TextList } from './text-list.ts';

/** So many texts are also kept as they came, since comparing with those is quicker than cutting them from the list. */
const KEPT_TEXTS = 4_096;
const KEPT_LENGTH = 100;
/** A longer text is first looked for by this many of its characters. */
const SAMPLED = 20;
const SAMPLED_AT_END = 14;
/** Past this the table grows in smaller steps, each of which holds the event loop for less. */
const MANY_SLOTS = 2 ** 21;
const MIXER = 0x9e3779b1;

/**
 * Finds a text in a list, and adds it if it is new. Reading every character of every cell would take most of the time of
 * packing a table, so the first text with some sample of characters is filed under that sample. Only the later ones that
 * share it are filed under all of theirs.
 */
export class TextIndex {
  readonly #texts: TextList;
  /** Random, so that no data can be made to collide. */
  readonly #seed = (Math.random() * 2 ** 32) | 0;
  /** Pairs of a hash and an index in the list. Index 0 marks a free pair, so the list's first text is never found. */
  #slots = new Int32Array(32);
  #count = 0;
  readonly #kept: (string | undefined)[] = [];

  constructor(texts: TextList) {
    this.#texts = texts;
  }

  indexOf(text: string): number {
    if (text.length <= SAMPLED) return this.#find(text, hashOfAll(text, this.#seed), false);
    return (
      this.#find(text, hashOfSample(text, this.#seed), true) || this.#find(text, hashOfAll(text, this.#seed), false)
    );
  }

  /** With `givesWay`, it gives 0 and adds nothing if another text has this hash. */
  #find(text: string, hash: number, givesWay: boolean): number {
    const slots = this.#slots;
    const mask = slots.length - 2;
    let slot = hash & mask;
    for (let index = slots[slot + 1] as number; index !== 0; index = slots[slot + 1] as number) {
      if (slots[slot] === hash) {
        if (((index < this.#kept.length && this.#kept[index]) || this.#texts.at(index)) === text) return index;
        if (givesWay) return 0;
      }
      slot = (slot + 2) & mask;
    }
    return this.#add(text, hash, slot);
  }

  #add(text: string, hash: number, slot: number): number {
    const index = this.#texts.add(text);
    if (index < KEPT_TEXTS && text.length <= KEPT_LENGTH) this.#kept[index] = text;
    this.#slots[slot] = hash;
    this.#slots[slot + 1] = index;
    if (4 * ++this.#count > this.#slots.length) this.#grow();
    return index;
  }

  #grow(): void {
    const old = this.#slots;
    const slots = new Int32Array((old.length < MANY_SLOTS ? 4 : 2) * old.length);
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

function mixed(hash: number, character: number): number {
  const product = Math.imul(hash ^ character, MIXER);
  return product ^ (product >>> 15);
}

function hashOfAll(text: string, seed: number): number {
  let hash = seed;
  for (let at = 0; at < text.length; at++) hash = mixed(hash, text.charCodeAt(at));
  // A sample's hash is even, so the two sorts never meet.
  return hash | 1;
}

/** Its length, its last characters, where numbered texts differ, and some from before those. */
function hashOfSample(text: string, seed: number): number {
  const { length } = text;
  const end = length - SAMPLED_AT_END;
  const step = Math.ceil(end / (SAMPLED - SAMPLED_AT_END));
  let hash = mixed(seed, length);
  for (let at = 0; at < end; at += step) hash = mixed(hash, text.charCodeAt(at));
  for (let at = end; at < length; at++) hash = mixed(hash, text.charCodeAt(at));
  return hash & ~1;
}
