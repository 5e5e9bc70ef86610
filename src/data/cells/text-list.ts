// The compact list in which a column's dictionary keeps its texts.
import { ownCopy, textBytes } from '../../base/own-copy.ts';
import type { Work } from '../../base/work.ts';

const CHUNK_BITS = 8;
const LAST_IN_CHUNK = (1 << CHUNK_BITS) - 1;
/** A longer text is copied as it comes, since a whole chunk of them would take too long for one step. */
const LONG_TEXT = 8_000;
/** Most texts differ soon, and no string is made for them. V8's own comparison passes a long common start faster. */
const COMPARED_IN_PLACE = 64;

/** A closed list as plain data, which is how a store keeps it. */
export interface JoinedTexts {
  /** Each is 256 texts in a row, but for the last. */
  chunks: string[];
  /** Where each text ends in its chunk. */
  ends: Uint32Array;
  longest: number;
  heapBytes: number;
}

/**
 * Texts by index, joined into long strings. A million strings of their own would take twice the memory, and give the
 * garbage collector work that stalls the process.
 */
export class TextList {
  length = 0;
  /** The length of the longest text. */
  longest = 0;
  /** What the joined texts take on the heap. */
  heapBytes = 0;
  #chunks: string[] = [];
  /** The texts of the last chunk, until it is joined. */
  #loose: string[] = [];
  /** Where each text ends in its chunk. */
  #ends: Uint32Array = new Uint32Array(8);

  /** The closed list that `joined` gave this for. */
  static of({ chunks, ends, longest, heapBytes }: JoinedTexts): TextList {
    const list = Object.assign(new TextList(), { length: ends.length, longest, heapBytes });
    list.#chunks = chunks;
    list.#ends = ends;
    return list;
  }

  joined(): JoinedTexts {
    return { chunks: this.#chunks, ends: this.#ends, longest: this.longest, heapBytes: this.heapBytes };
  }

  add(text: string): number {
    const index = this.length++;
    if (index === this.#ends.length) {
      const longer = new Uint32Array(2 * index);
      longer.set(this.#ends);
      this.#ends = longer;
    }
    this.#ends[index] = this.startOf(index) + text.length;
    if (text.length > this.longest) this.longest = text.length;
    if (this.#loose.push(text.length > LONG_TEXT ? ownCopy(text) : text) > LAST_IN_CHUNK) this.#join();
    return index;
  }

  /** Nothing may be added after this. */
  close(): this {
    if (this.#loose.length > 0) this.#join();
    this.#ends = this.#ends.slice(0, this.length);
    return this;
  }

  at(index: number): string {
    const chunk = this.#chunks[index >> CHUNK_BITS];
    if (chunk === undefined) return this.#loose[index & LAST_IN_CHUNK] as string;
    return chunk.slice(this.startOf(index), this.#ends[index]);
  }

  /** The string that has a text of a closed list, from `startOf` up to `endOf`. Reading it there spares a copy. */
  chunkOf(index: number): string {
    return this.#chunks[index >> CHUNK_BITS] as string;
  }

  startOf(index: number): number {
    return (index & LAST_IN_CHUNK) === 0 ? 0 : (this.#ends[index - 1] as number);
  }

  endOf(index: number): number {
    return this.#ends[index] as number;
  }

  lengthAt(index: number): number {
    return (this.#ends[index] as number) - this.startOf(index);
  }

  /**
   * Calls `visit` for each text of a closed list that `pattern` matches, and for any in which a match starts that runs
   * on into the next. It is far quicker than testing each. The pattern must not depend on what is around its match.
   */
  *visitNear({ source, flags }: RegExp, visit: (index: number) => void): Work {
    const pattern = new RegExp(source, `${flags}g`);
    for (const [at, chunk] of this.#chunks.entries()) {
      let index = at << CHUNK_BITS;
      for (let found = pattern.exec(chunk); found; found = pattern.exec(chunk)) {
        while (this.endOf(index) <= found.index) index++;
        visit(index);
        pattern.lastIndex = this.endOf(index);
      }
      yield;
    }
  }

  /** Orders two texts of a closed list by code unit. */
  compare(one: number, other: number): number {
    const chunk = this.#chunks[one >> CHUNK_BITS] as string;
    const otherChunk = this.#chunks[other >> CHUNK_BITS] as string;
    const start = this.startOf(one);
    const otherStart = this.startOf(other);
    const length = (this.#ends[one] as number) - start;
    const otherLength = (this.#ends[other] as number) - otherStart;
    for (let step = 0; step < length && step < otherLength; step++) {
      if (step === COMPARED_IN_PLACE) return compareTexts(this.at(one), this.at(other));
      const gap = chunk.charCodeAt(start + step) - otherChunk.charCodeAt(otherStart + step);
      if (gap !== 0) return gap;
    }
    return length - otherLength;
  }

  #join(): void {
    const chunk =
      this.longest > LONG_TEXT
        ? this.#loose.map((text) => (text.length > LONG_TEXT ? text : ownCopy(text))).join('')
        : ownCopy(this.#loose.join(''));
    this.#chunks.push(chunk);
    this.heapBytes += textBytes(chunk) + 8;
    this.#loose = [];
  }
}

function compareTexts(text: string, other: string): number {
  if (text === other) return 0;
  return text < other ? -1 : 1;
}
