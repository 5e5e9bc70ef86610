// The hash table by which a column's dictionary is built.
import type { TextList } from './text-list.ts';

/** So many texts are also kept as they came, since comparing with those is quicker than cutting them from the list. */
const KEPT_TEXTS = 4_096;
const KEPT_LENGTH = 100;
/** A longer text is first looked for by this many of its characters. */
const SAMPLED = 20;
const SAMPLED_AT_END = 14;
/** To move a large table at once would hold the event loop, so each new text moves this much of it. */
const SLOTS_MOVED = 256;
const MANY_SLOTS = 2 ** 21;
const ABSENT = -1;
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
  /** The table that was outgrown, until all of it has been moved. */
  #outgrown: Int32Array | undefined;
  #moved = 0;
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
    let index = this.#lookUp(this.#slots, text, hash, givesWay);
    if (index === ABSENT && this.#outgrown) index = this.#lookUp(this.#outgrown, text, hash, givesWay);
    return index === ABSENT ? this.#add(text, hash) : index;
  }

  #lookUp(slots: Int32Array, text: string, hash: number, givesWay: boolean): number {
    const mask = slots.length - 2;
    for (let slot = hash & mask; slots[slot + 1] !== 0; slot = (slot + 2) & mask) {
      if (slots[slot] !== hash) continue;
      const index = slots[slot + 1] as number;
      if (((index < this.#kept.length && this.#kept[index]) || this.#texts.at(index)) === text) return index;
      if (givesWay) return 0;
    }
    return ABSENT;
  }

  #add(text: string, hash: number): number {
    const index = this.#texts.add(text);
    if (index < KEPT_TEXTS && text.length <= KEPT_LENGTH) this.#kept[index] = text;
    file(this.#slots, hash, index);
    const { length } = this.#slots;
    if (4 * ++this.#count > length) {
      [this.#outgrown, this.#moved] = [this.#slots, 0];
      this.#slots = new Int32Array((length < MANY_SLOTS ? 4 : 2) * length);
    }
    if (this.#outgrown) this.#moveSome(this.#outgrown);
    return index;
  }

  #moveSome(outgrown: Int32Array): void {
    const end = Math.min(outgrown.length, this.#moved + SLOTS_MOVED);
    for (let slot = this.#moved; slot < end; slot += 2) {
      if (outgrown[slot + 1] !== 0) file(this.#slots, outgrown[slot] as number, outgrown[slot + 1] as number);
    }
    this.#moved = end;
    if (end === outgrown.length) this.#outgrown = undefined;
  }
}

function file(slots: Int32Array, hash: number, index: number): void {
  const mask = slots.length - 2;
  let slot = hash & mask;
  while (slots[slot + 1] !== 0) slot = (slot + 2) & mask;
  slots[slot] = hash;
  slots[slot + 1] = index;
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
