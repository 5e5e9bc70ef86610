import { forEachIndex, inBatches, type Work } from '../../base/work.ts';
import { textsPerStep } from '../cells/cells.ts';
import { compareTexts, TextList } from '../cells/text-list.ts';
import { type Words, wordKey } from '../typing/column.ts';
import { numberPlaces, type Rows, rowAt } from './rows.ts';

/** Texts with one key, such as `a` and `A`, go by their code units, so that each distinct text stays together. */
export function compareWords(key: string, text: string, otherKey: string, otherText: string): number {
  return compareTexts(key, otherKey) || compareTexts(text, otherText);
}

/** For each of these rows, a number that sorts as its word does, or NaN if it has none. */
export function* wordRanks(words: Words, rows: Rows): Work<Float64Array> {
  const { codes, texts, isWord } = words;
  const ranks = new Uint32Array(texts.length);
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

  const order = yield* orderWords(words, used.subarray(0, length));
  yield* inBatches(length, (from, to) => {
    for (let rank = from; rank < to; rank++) ranks[used[order[rank] as number] as number] = rank + 1;
  });

  const byPlace = new Float64Array(rows.length);
  yield* inBatches(rows.length, (from, to) => {
    for (let place = from; place < to; place++) byPlace[place] = ranks[codes[rowAt(rows, place)] as number] || NaN;
  });
  return byPlace;
}

/** The places of these codes, in the order of their words. */
function* orderWords(words: Words, codes: Uint32Array): Work<Uint32Array> {
  const { texts } = words;
  const keys = new TextList();
  let shared: string | undefined;
  const addKey = (place: number): void => {
    const key = wordKey(words, texts.at(codes[place] as number));
    keys.add(key);
    shared ??= key;
    while (!key.startsWith(shared)) shared = shared.slice(0, -1);
  };
  yield* forEachIndex(codes.length, addKey, textsPerStep(words));
  keys.close();

  // Numbers compare many times faster than text, so two of them stand for what follows the start that all keys share.
  const heads = new Float64Array(2 * codes.length);
  yield* forEachIndex(codes.length, (place) => writeHead(keys.at(place), shared?.length ?? 0, heads, 2 * place));
  const comesAfter = (one: number, other: number): boolean =>
    ((heads[2 * one] as number) - (heads[2 * other] as number) ||
      (heads[2 * one + 1] as number) - (heads[2 * other + 1] as number) ||
      keys.compare(one, other) ||
      texts.compare(codes[one] as number, codes[other] as number)) > 0;
  return yield* mergeSort(codes.length, comesAfter, 4 * textsPerStep(words));
}

/** Twelve characters as two numbers of six bytes. One that does not fit a byte ends them, and leaves a tie. */
function writeHead(key: string, start: number, into: Float64Array, at: number): void {
  let ended = false;
  for (let half = 0; half < 2; half++) {
    let head = 0;
    for (let index = start + 6 * half; index < start + 6 * half + 6; index++) {
      const byte: number = ended || index >= key.length ? 0 : Math.min(255, key.charCodeAt(index));
      ended ||= byte === 255;
      head = head * 256 + byte;
    }
    into[at + half] = head;
  }
}

/** The numbers from 0 up to `length`, in order. The built-in sort cannot pause. */
function* mergeSort(
  length: number,
  comesAfter: (one: number, other: number) => boolean,
  step: number,
): Work<Uint32Array> {
  let [from, into]: [Uint32Array, Uint32Array] = [new Uint32Array(length), new Uint32Array(length)];
  yield* inBatches(length, (first, last) => numberPlaces(from, first, last));
  for (let width = 1; width < length; width *= 2) {
    let [left, middle, right, end] = [0, 0, 0, 0];
    const merge = (first: number, last: number): void => {
      for (let place = first; place < last; place++) {
        if (place === end) {
          left = place;
          middle = right = Math.min(length, place + width);
          end = Math.min(length, middle + width);
        }
        const takeRight = left === middle || (right < end && comesAfter(from[left] as number, from[right] as number));
        into[place] = from[takeRight ? right++ : left++] as number;
      }
    };
    yield* inBatches(length, merge, step);
    [from, into] = [into, from];
  }
  return from;
}
