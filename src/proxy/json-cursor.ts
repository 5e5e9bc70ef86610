// Finds the values in JSON that is still UTF-8, so that a long message need not be parsed at once, or at all. It goes
// only by quotes, brackets and commas. Whether what it finds is valid is for `JSON.parse` to say.
import { StringDecoder } from 'node:string_decoder';
import {
  BACKSLASH,
  CLOSE_ARRAY,
  CLOSE_OBJECT,
  COLON,
  COMMA,
  OPEN_ARRAY,
  OPEN_OBJECT,
  outsideEscape,
  QUOTE,
  SPACE,
} from '../base/json-text.ts';
import { keepCompiled } from '../base/packed.ts';
import type { Work } from '../base/work.ts';

/** This many bytes are parsed in a millisecond or two. */
export const PIECE_BYTES: number = 256 * 1024;
/** V8 asks the system for new memory for each string of over 128 KiB, which costs more than filling it. */
export const STRING_PIECE_BYTES: number = 60 * 1024;

/** How far a search for the end of a value has come. */
interface Search {
  at: number;
  depth: number;
  inString: boolean;
}

/** A place in some JSON. Between calls it is never at white space. */
export class JsonCursor {
  readonly bytes: Buffer;
  at = 0;
  /** About how many values have been passed, which says what they would take in memory. */
  values = 0;

  constructor(bytes: Buffer) {
    this.bytes = bytes;
    this.moveTo(0);
  }

  /** Nothing at the end of the bytes. */
  get next(): number | undefined {
    return this.bytes[this.at];
  }

  moveTo(at: number): void {
    const { bytes } = this;
    let place = at;
    while (place < bytes.length && (bytes[place] as number) <= SPACE) place++;
    this.at = place;
  }

  /** Steps into the array or object that starts here, and says whether it has an item. If not, it steps out again. */
  enter(): boolean {
    this.moveTo(this.at + 1);
    return !this.#leave();
  }

  /** After an item, steps to the next one and gives true, or else steps out of the array or object. */
  toNextItem(): boolean {
    if (this.#leave()) return false;
    this.#pass(COMMA);
    return true;
  }

  /** Reads a member's key, and steps to its value. */
  key(): string {
    const start = this.at;
    if (this.next !== QUOTE || !this.skipShort()) this.#fail();
    const key: string = JSON.parse(this.bytes.toString('utf8', start, this.at));
    this.#pass(COLON);
    return key;
  }

  /** Steps over the value that starts here if it is no longer than a piece, and says whether it did. */
  skipShort(): boolean {
    const search = this.#startSearch();
    const isShort = this.#findEnd(search);
    if (isShort) this.moveTo(search.at);
    return isShort;
  }

  /** Steps over the value that starts here, and gives its bytes. */
  *take(): Work<Buffer> {
    const start = this.at;
    const search = this.#startSearch();
    while (!this.#findEnd(search)) yield;
    this.moveTo(search.at);
    return this.bytes.subarray(start, search.at);
  }

  /**
   * Steps both cursors over their values if those are no longer than a piece and differ only in white space, and says
   * whether it did.
   */
  skipAlike(other: JsonCursor): boolean {
    const { bytes } = this;
    const otherBytes = other.bytes;
    const stop = Math.min(bytes.length, this.at + PIECE_BYTES);
    let at = this.at;
    let otherAt = other.at;
    let depth = 0;
    // A number has no closing mark by which to see that both end in the same place.
    if (this.next !== QUOTE && this.next !== OPEN_ARRAY && this.next !== OPEN_OBJECT) return false;
    do {
      while (at < stop && (bytes[at] as number) <= SPACE) at++;
      while ((otherBytes[otherAt] as number) <= SPACE) otherAt++;
      const byte = bytes[at++];
      if (at > stop || byte !== otherBytes[otherAt++]) return false;
      if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) depth++;
      else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) depth--;
      else if (byte === QUOTE) {
        for (let isEscaped = false; ; ) {
          const inner = bytes[at++];
          if (at > stop || inner !== otherBytes[otherAt++]) return false;
          if (inner === QUOTE && !isEscaped) break;
          isEscaped = inner === BACKSLASH && !isEscaped;
        }
      }
    } while (depth > 0);
    this.moveTo(at);
    other.moveTo(otherAt);
    return true;
  }

  #startSearch(): Search {
    const { next } = this;
    if (next === undefined || next === COMMA || next === CLOSE_ARRAY || next === CLOSE_OBJECT) this.#fail();
    return { at: this.at, depth: 0, inString: false };
  }

  /** Goes on for the length of a piece at most, and says whether the value has ended. This runs for each byte. */
  #findEnd(search: Search): boolean {
    const { bytes } = this;
    let { at, depth, inString } = search;
    if (inString) at = beforeNextQuote(bytes, at);
    const stop = Math.min(bytes.length, at + PIECE_BYTES);
    let values = 0;
    let hasEnded = false;
    while (at < stop && !hasEnded) {
      if (inString) {
        at = endOfString(bytes, at, stop);
        if (at >= stop) break;
        at++;
        inString = false;
        hasEnded = depth === 0;
        continue;
      }
      const byte = bytes[at++] as number;
      if (byte === QUOTE) inString = true;
      else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) {
        depth++;
        values++;
      } else if (depth === 0) {
        hasEnded = byte === COMMA || byte === CLOSE_ARRAY || byte === CLOSE_OBJECT || byte <= SPACE;
        if (hasEnded) at--;
      } else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) hasEnded = --depth === 0;
      else if (byte === COMMA) values++;
    }
    search.at = at;
    search.depth = depth;
    search.inString = inString;
    this.values += values + 1;
    if (hasEnded || at < bytes.length) return hasEnded;
    return inString || depth > 0 ? this.#fail() : true;
  }

  #leave(): boolean {
    const isAtEnd = this.next === CLOSE_ARRAY || this.next === CLOSE_OBJECT;
    if (isAtEnd) this.moveTo(this.at + 1);
    return isAtEnd;
  }

  #pass(mark: number): void {
    if (this.next !== mark) this.#fail();
    this.moveTo(this.at + 1);
  }

  #fail(): never {
    throw new SyntaxError(`The JSON is not valid at byte ${this.at}.`);
  }
}

keepCompiled(new JsonCursor(Buffer.of()));

/** The place of the quote that ends a string, or one at or past `stop` from which to go on. */
function endOfString(bytes: Buffer, from: number, stop: number): number {
  let at = from;
  while (at < stop) {
    const byte = bytes[at];
    if (byte === QUOTE) break;
    at += byte === BACKSLASH ? 2 : 1;
  }
  return at;
}

/** A leap through a long string with few quotes, which lands outside any escape. */
function beforeNextQuote(bytes: Buffer, from: number): number {
  let at = Math.max(from, bytes.indexOf(QUOTE, from));
  while (at > from && bytes[at - 1] === BACKSLASH) at--;
  return at;
}

/** The bytes of each value of an object, by key. */
export function* membersOf(cursor: JsonCursor): Work<Map<string, Buffer>> {
  const members = new Map<string, Buffer>();
  for (let more = cursor.enter(); more; more = cursor.toNextItem()) {
    members.set(cursor.key(), yield* cursor.take());
    yield;
  }
  return members;
}

/** The text of the JSON string whose first quote is at `start`, in pieces. It returns the place after the last quote. */
export function* piecesOfString(bytes: Buffer, start = 0): Generator<string, number> {
  const quoted = Buffer.allocUnsafe(Math.min(bytes.length, STRING_PIECE_BYTES) + 2);
  const textOf = (from: number, to: number): string => {
    const length = bytes.copy(quoted, 1, from, to);
    quoted[0] = quoted[length + 1] = QUOTE;
    return JSON.parse(quoted.toString('utf8', 0, length + 2));
  };
  let from = start + 1;
  // A piece parses only if the string does not end in it, so no other needs to be searched for that end.
  while (from + STRING_PIECE_BYTES < bytes.length) {
    const to = cutBefore(bytes, from, from + STRING_PIECE_BYTES);
    let piece: string;
    try {
      piece = textOf(from, to);
    } catch {
      break;
    }
    yield piece;
    from = to;
  }
  const end = endOfString(bytes, from, Math.min(bytes.length, from + STRING_PIECE_BYTES));
  if (bytes[end] !== QUOTE || end > from + STRING_PIECE_BYTES)
    throw new SyntaxError(`The JSON is not valid after byte ${from}.`);
  yield textOf(from, end);
  return end + 1;
}

/** A place just before `most` that is inside neither an escape nor a character. `from` is such a place too. */
function cutBefore(bytes: Buffer, from: number, most: number): number {
  let cut = most;
  // Such a byte continues a character, which has four at most.
  while (cut > most - 3 && (bytes[cut] as number) >> 6 === 0b10) cut--;
  return outsideEscape((at) => bytes[at], from, cut);
}

/** UTF-8 as text. */
export function* textOfBytes(bytes: Buffer): Work<string> {
  const decoder = new StringDecoder();
  const pieces: string[] = [];
  for (let from = 0; from < bytes.length; from += PIECE_BYTES) {
    pieces.push(decoder.write(bytes.subarray(from, from + PIECE_BYTES)));
    yield;
  }
  return [...pieces, decoder.end()].join('');
}
