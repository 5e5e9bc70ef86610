// The order of text: without case or accents, with `frame2` before `frame10`, and plain decimals by their value. Each
// text is turned into a key of bytes that sort that way.
import { forEachIndex, inBatches, type Work } from '../../base/work.ts';
import { textsPerStep } from '../cells/cells.ts';
import type { TextList } from '../cells/text-list.ts';
import type { Column, TypedDictionary } from '../typing/column.ts';
import { foldText, numeralKey } from '../values/text.ts';
import { type Keys, radixOrder } from './radix-sort.ts';
import { type Rows, rowAt } from './rows.ts';

/** A key is made from this many characters at most. Texts that agree so far are ordered by their code units. */
const KEY_LENGTH = 256;
/** No character takes more than three bytes of a key, and a key is padded to whole digits of four. */
const MAX_KEY_BYTES = 3 * KEY_LENGTH + 4;
/** Most keys differ within this many digits, so the rest of one is made only if the sort asks for it. */
const FIRST_DIGITS = 3;
/** Keys are kept in blocks of this size, so that none has to be copied as they grow. */
const BLOCK_BYTES = 2 ** 16;
const [MINUS, POINT, ZERO, NINE, UPPER_A, UPPER_Z, TO_LOWER, LAST_ASCII] = [45, 46, 48, 57, 65, 90, 32, 127];
const NOT_FOLDED = -1;
/** Other text, such as TBD among weekdays, is ranked from here. */
const AFTER_LABELS = 2 ** 52;

/** Where a key is to be written. Writing may stop early once it has reached `stop`. */
interface Target {
  bytes: Uint8Array;
  start: number;
  stop: number;
}

/**
 * Writes the key of the text that `source` has from `from` up to `to`, and gives the key's end. With `isNatural`, a
 * point between digits is no decimal point.
 */
function writeKey(source: string, from: number, to: number, isNatural: boolean, target: Target): number {
  const isBare = isVisible(source.charCodeAt(from)) && isVisible(source.charCodeAt(to - 1));
  const isPlain = isBare && (isNatural || !mayBeNumeral(source, from, to));
  const end = isPlain ? writeNaturalKey(source, from, to, false, target) : NOT_FOLDED;
  if (end !== NOT_FOLDED) return end;

  const text = source.slice(from, to).trim();
  const numeral = isNatural ? undefined : numeralKey(text);
  if (numeral === undefined) {
    const folded = foldText(text.slice(0, KEY_LENGTH));
    return writeNaturalKey(folded, 0, folded.length, true, target);
  }
  for (let at = 0; at < numeral.length; at++) target.bytes[target.start + at] = numeral.charCodeAt(at);
  return target.start + numeral.length;
}

function isVisible(code: number): boolean {
  return code > 32 && code <= LAST_ASCII;
}

function mayBeNumeral(source: string, from: number, to: number): boolean {
  for (let at = from; at < to; at++) {
    const code = source.charCodeAt(at);
    if (code > NINE || (code < ZERO && code !== POINT && code !== MINUS)) return false;
  }
  return true;
}

/** Folds ASCII by itself, which spares most texts a copy. At any other character it gives up, unless `isFolded`. */
function writeNaturalKey(source: string, from: number, to: number, isFolded: boolean, target: Target): number {
  const { bytes, stop } = target;
  const last = Math.min(to, from + KEY_LENGTH);
  let end = target.start;
  // Where the length of the number that is being written goes, or 0 outside a number.
  let lengthAt = 0;
  for (let at = from; at < last; at++) {
    const code = source.charCodeAt(at);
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
    // Zero bytes pad a key, so the character 0 is written as 1.
    if (code <= LAST_ASCII) bytes[end++] = code >= UPPER_A && code <= UPPER_Z ? code + TO_LOWER : code || 1;
    else {
      bytes[end++] = 0x80 | (code >> 14);
      bytes[end++] = code >> 6;
      bytes[end++] = code & 0x3f;
    }
  }
  return end;
}

/**
 * Gives a function of a code in `texts`. It is negative if that text comes before `bound`, and 0 if the two have the
 * same key.
 */
export function comparerTo(bound: string, texts: TextList, isNatural = false): (code: number) => number {
  const [boundKey, key] = [new Uint8Array(MAX_KEY_BYTES), new Uint8Array(MAX_KEY_BYTES)];
  const boundLength = writeKey(bound, 0, bound.length, isNatural, { bytes: boundKey, start: 0, stop: MAX_KEY_BYTES });
  // A column's texts differ at about the same place, so each key is first made only as far as the last one was needed.
  const target = { bytes: key, start: 0, stop: 1 };
  const compare = (code: number): number => {
    const length = writeKey(texts.chunkOf(code), texts.startOf(code), texts.endOf(code), isNatural, target);
    for (let at = 0; at < length && at < boundLength; at++) {
      if (key[at] === boundKey[at]) continue;
      target.stop = at + 1;
      return (key[at] as number) - (boundKey[at] as number);
    }
    if (length < target.stop) return length - boundLength;
    target.stop = MAX_KEY_BYTES;
    return compare(code);
  };
  return compare;
}

/** For each of these rows, a number that sorts as its text does, or NaN if its cell is not text. */
export function* textRanks(column: Column, rows: Rows): Work<Float64Array> {
  const { dictionary, hasNaturalOrder = false, labelOrder } = column;
  const byPlace = new Float64Array(rows.length);
  if (!dictionary) return byPlace.fill(NaN);
  const { codes, texts, isText } = dictionary;
  const ranks = new Int32Array(texts.length);
  const used = new Uint32Array(Math.min(texts.length, rows.length));
  let length = 0;
  yield* inBatches(rows.length, (from, to) => {
    for (let place = from; place < to; place++) {
      const code = codes[rowAt(rows, place)] as number;
      if (ranks[code] || !isText[code]) continue;
      ranks[code] = 1;
      used[length++] = code;
    }
  });

  const order = yield* radixOrder(keysOf(dictionary, used.subarray(0, length), hasNaturalOrder));
  yield* inBatches(length, (from, to) => {
    for (let rank = from; rank < to; rank++) ranks[used[order[rank] as number] as number] = rank + 1;
  });
  yield* inBatches(rows.length, (from, to) => {
    for (let place = from; place < to; place++) byPlace[place] = ranks[codes[rowAt(rows, place)] as number] || NaN;
  });
  if (!labelOrder) return byPlace;
  yield* forEachIndex(rows.length, (place) => {
    const rank = byPlace[place] as number;
    if (rank)
      byPlace[place] = labelOrder.starts.get(texts.at(codes[rowAt(rows, place)] as number)) ?? AFTER_LABELS + rank;
  });
  return byPlace;
}

/** The keys of the texts with these codes. */
function keysOf(dictionary: TypedDictionary, codes: Uint32Array, isNatural: boolean): Keys {
  const { texts } = dictionary;
  const step = textsPerStep(dictionary);
  const blocks: DataView[] = [];
  const target = { bytes: new Uint8Array(0), start: 0, stop: 0 };
  // For each place, where its key starts among all the blocks and how long it is, both counted in digits.
  const spans = new Uint32Array(2 * codes.length);
  const write = (place: number, digits: number): void => {
    if (target.start + MAX_KEY_BYTES > target.bytes.length) {
      Object.assign(target, { bytes: new Uint8Array(BLOCK_BYTES), start: 0 });
      blocks.push(new DataView(target.bytes.buffer));
    }
    const code = codes[place] as number;
    target.stop = target.start + 4 * digits;
    let end = writeKey(texts.chunkOf(code), texts.startOf(code), texts.endOf(code), isNatural, target);
    while (end % 4 !== 0) target.bytes[end++] = 0;
    spans[2 * place] = ((blocks.length - 1) * BLOCK_BYTES + target.start) / 4;
    spans[2 * place + 1] = (end - target.start) / 4;
    target.start = end;
  };
  const read: Keys['read'] = (depth, { places, digits }, from, to) => {
    let hasDigits = false;
    for (let at = from; at < to; at++) {
      const place = places[at] as number;
      if (depth === 0) write(place, FIRST_DIGITS);
      else if (depth === FIRST_DIGITS) write(place, MAX_KEY_BYTES);
      const isInKey = depth < (spans[2 * place + 1] as number);
      const byte = 4 * ((spans[2 * place] as number) + depth);
      digits[at] = isInKey ? (blocks[Math.floor(byte / BLOCK_BYTES)] as DataView).getUint32(byte % BLOCK_BYTES) : 0;
      hasDigits ||= isInKey;
    }
    return hasDigits;
  };
  // Texts with one key, such as `a` and `A`, go by their code units, so that each distinct text stays together.
  const compare = (one: number, other: number): number => {
    const [code, otherCode] = [codes[one] as number, codes[other] as number];
    return texts.compare(code, otherCode) || code - otherCode;
  };
  return { length: codes.length, step: 2 * step, read, breakTie: (places) => mergeSort(places, compare, step) };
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
