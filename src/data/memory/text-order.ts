// The order of text: without case or accents, with `frame2` before `frame10`, and plain decimals by their value. Each
// text is turned into a key of bytes that sort that way.
import { inBatches, type Work } from '../../base/work.ts';
import { textsPerStep } from '../cells/cells.ts';
import type { Column, Words } from '../typing/column.ts';
import { foldText, numeralKey } from '../values/text.ts';
import { type Keys, radixOrder } from './radix-sort.ts';
import { type Rows, rowAt } from './rows.ts';

/** A key is made from this many characters at most. Texts that agree so far are ordered by their code units. */
const KEY_LENGTH = 256;
/** No character takes more than three bytes of a key, and a key is padded to whole digits of four. */
const MAX_KEY_BYTES = 3 * KEY_LENGTH + 4;
const [ZERO, NINE, UPPER_A, UPPER_Z, TO_LOWER, LAST_ASCII] = [48, 57, 65, 90, 32, 127];
const NOT_FOLDED = -1;

/**
 * Writes a text's key into `bytes` from `start`, and gives its end. It may stop early once it has reached `stop`. With
 * `isNatural`, a point between digits is no decimal point.
 */
function writeKey(given: string, isNatural: boolean, bytes: Uint8Array, start: number, stop: number): number {
  const text = given.trim();
  const numeral = isNatural || text.charCodeAt(0) > NINE ? undefined : numeralKey(text);
  if (numeral !== undefined) {
    for (let at = 0; at < numeral.length; at++) bytes[start + at] = numeral.charCodeAt(at);
    return start + numeral.length;
  }
  const end = writeNaturalKey(text, false, bytes, start, stop);
  return end === NOT_FOLDED ? writeNaturalKey(foldText(text.slice(0, KEY_LENGTH)), true, bytes, start, stop) : end;
}

/** Folds ASCII by itself, which spares most texts a copy. At any other character it gives up, unless `isFolded`. */
function writeNaturalKey(text: string, isFolded: boolean, bytes: Uint8Array, start: number, stop: number): number {
  const length = Math.min(text.length, KEY_LENGTH);
  let end = start;
  // Where the length of the number that is being written goes, or 0 outside a number.
  let lengthAt = 0;
  for (let at = 0; at < length; at++) {
    const code = text.charCodeAt(at);
    if (code >= ZERO && code <= NINE) {
      // A number is a zero for its place among the signs, then its length, then its digits without leading zeros.
      if (lengthAt === 0) {
        bytes[end++] = ZERO;
        lengthAt = end++;
      } else if (bytes[lengthAt + 1] === ZERO) end--;
      bytes[end++] = code;
      bytes[lengthAt] = Math.min(255, end - lengthAt - 1);
      continue;
    }
    if (code > LAST_ASCII && !isFolded) return NOT_FOLDED;
    if (end >= stop) break;
    lengthAt = 0;
    if (code <= LAST_ASCII) bytes[end++] = code >= UPPER_A && code <= UPPER_Z ? code + TO_LOWER : code;
    else {
      bytes[end++] = 0x80 | (code >> 14);
      bytes[end++] = code >> 6;
      bytes[end++] = code & 0x3f;
    }
  }
  return end;
}

/** Gives a function that is negative for a text that comes before `bound`, and 0 for one that has the same key. */
export function comparerTo(bound: string, isNatural = false): (text: string) => number {
  const [boundKey, key] = [new Uint8Array(MAX_KEY_BYTES), new Uint8Array(MAX_KEY_BYTES)];
  const boundLength = writeKey(bound, isNatural, boundKey, 0, Infinity);
  // A column's texts differ at about the same place, so each key is first made only as far as the last one was needed.
  let reach = 1;
  const compare = (text: string, stop: number): number => {
    const length = writeKey(text, isNatural, key, 0, stop);
    for (let at = 0; at < length && at < boundLength; at++) {
      if (key[at] === boundKey[at]) continue;
      reach = at + 2;
      return (key[at] as number) - (boundKey[at] as number);
    }
    return length < stop ? length - boundLength : compare(text, MAX_KEY_BYTES);
  };
  return (text) => compare(text, reach);
}

/** For each of these rows, a number that sorts as its text does, or NaN if its cell is not text. */
export function* textRanks({ words, hasNaturalOrder = false }: Column, rows: Rows): Work<Float64Array> {
  const byPlace = new Float64Array(rows.length);
  if (!words) return byPlace.fill(NaN);
  const { codes, texts, isWord } = words;
  const ranks = new Int32Array(texts.length);
  const used = new Uint32Array(Math.min(texts.length, rows.length));
  let length = 0;
  yield* inBatches(rows.length, (from, to) => {
    for (let place = from; place < to; place++) {
      const code = codes[rowAt(rows, place)] as number;
      if (ranks[code] || !isWord[code]) continue;
      ranks[code] = 1;
      used[length++] = code;
    }
  });

  const order = yield* radixOrder(yield* keysOf(words, used.subarray(0, length), hasNaturalOrder));
  yield* inBatches(length, (from, to) => {
    for (let rank = from; rank < to; rank++) ranks[used[order[rank] as number] as number] = rank + 1;
  });
  yield* inBatches(rows.length, (from, to) => {
    for (let place = from; place < to; place++) byPlace[place] = ranks[codes[rowAt(rows, place)] as number] || NaN;
  });
  return byPlace;
}

/** The keys of the texts with these codes. */
function* keysOf(words: Words, codes: Uint32Array, isNatural: boolean): Work<Keys> {
  const { texts } = words;
  const step = textsPerStep(words);
  // All keys lie in one array. This has where each starts, counted in digits.
  const starts = new Uint32Array(codes.length + 1);
  let bytes = new Uint8Array(0);
  const write = (from: number, to: number): void => {
    let end = 4 * (starts[from] as number);
    const needed = end + (to - from) * MAX_KEY_BYTES;
    if (needed > bytes.length) {
      // There is room for as much as the keys so far suggest, and an eighth more.
      const longer = new Uint8Array(needed + Math.ceil((1.125 * end * (codes.length - from)) / (from || 1)));
      longer.set(bytes.subarray(0, end));
      bytes = longer;
    }
    for (let place = from; place < to; place++) {
      end = writeKey(texts.at(codes[place] as number), isNatural, bytes, end, Infinity);
      while (end % 4 !== 0) bytes[end++] = 0;
      starts[place + 1] = end / 4;
    }
  };
  yield* inBatches(codes.length, write, step);

  const view = new DataView(bytes.buffer);
  // Texts with one key, such as `a` and `A`, go by their code units, so that each distinct text stays together.
  const compare = (one: number, other: number): number => texts.compare(one, other) || one - other;
  return {
    length: codes.length,
    read(depth, { places, digits }, from, to) {
      let hasDigits = false;
      for (let at = from; at < to; at++) {
        const place = places[at] as number;
        const digit = (starts[place] as number) + depth;
        const isInKey = digit < (starts[place + 1] as number);
        digits[at] = isInKey ? view.getUint32(4 * digit) : 0;
        hasDigits ||= isInKey;
      }
      return hasDigits;
    },
    breakTie: (places) =>
      mergeSort(places, (one, other) => compare(codes[one] as number, codes[other] as number), step),
  };
}

/** Sorts in place, and pauses after each `step` comparisons. */
function* mergeSort(items: Uint32Array, compare: (one: number, other: number) => number, step: number): Work {
  if (items.length <= step / 4 + 1) return void items.sort(compare);
  const half = items.length >> 1;
  const [left, right] = [items.slice(0, half), items.slice(half)];
  for (const side of [left, right]) yield* mergeSort(side, compare, step);
  let taken = 0;
  const merge = (from: number, to: number): void => {
    for (let at = from; at < to; at++) {
      const [one, other] = [left[taken], right[at - taken]];
      const takesLeft = other === undefined || (one !== undefined && compare(one, other) <= 0);
      items[at] = (takesLeft ? one : other) as number;
      if (takesLeft) taken++;
    }
  };
  yield* inBatches(items.length, merge, step);
}
