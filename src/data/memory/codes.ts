// Gives each row a small whole number for its value or its bin in one column, which is all that grouping needs to know.
import type { Kept } from '../../base/kept.ts';
import { shared, type Work } from '../../base/work.ts';
import type { Column } from '../typing/column.ts';
import type { Bins } from './bins.ts';
import { PairNumbers } from './pair-numbers.ts';
import { pick, type Rows, rowAt } from './rows.ts';

/** Binning a time may have to ask `Intl`, which is slow. */
const BATCH_LENGTH = 1_024;
/** The most ticks whose code is remembered. It is a power of two, and more than the hours of a year. */
const KNOWN_TICKS = 2 ** 14;
/** Codes that are kept take two bytes each. */
const MAX_KEPT_CODES = 2 ** 16;
/** A query with less than this share of the rows does not bin all of them for the sake of later ones. */
const LEAST_KEPT_SHARE = 0.25;

/** A whole number below `count` for each of some rows. */
export interface Codes {
  codes: Uint16Array | Uint32Array;
  count: number;
  /** Where each row's code is, by the row's place. Without this it is at that place. */
  at?: Uint32Array | undefined;
  /** A code that has 0 here is taken for code 0. */
  isText?: Uint8Array | undefined;
  /** The first row with each code, if the codes are in the order of those rows. They are then groups as they stand. */
  firsts?: Uint32Array | undefined;
}

/** Writes the codes of the rows at the places from `from` up to `to` to the start of `into`. */
export function readCodes({ codes, at, isText }: Codes, from: number, to: number, into: Uint32Array): void {
  if (!at) into.set(codes.subarray(from, to));
  else for (let place = from; place < to; place++) into[place - from] = codes[(at[place] as number) | 0] as number;
  if (isText) for (let index = 0; index < to - from; index++) if (!isText[into[index] as number]) into[index] = 0;
}

/** A column's bins, and where their codes may be kept for other queries. */
export interface Binning {
  bins: Bins;
  keeping?: { kept: Kept; key: string } | undefined;
}

/**
 * The codes of a column's numbers, and those of its texts, if it has any. Two rows have the same value or bin just if
 * they agree in both. All empty cells are the same.
 */
export function* codesOf({ numbers, dictionary }: Column, rows: Rows, binning?: Binning): Work<Codes[]> {
  const all: Codes[] = [];
  if (numbers) {
    const kept = binning && (yield* keptCodes(numbers, rows, binning));
    all.push(kept ?? (yield* numberCodes(numbers, rows, binning?.bins, new Uint32Array(rows.length))));
  }
  if (dictionary?.textRows) {
    const { codes, isText } = dictionary;
    // Most often only code 0 is not text, and then no row's code need be looked up.
    all.push({ codes, count: isText.length, at: rows.ids, isText: isText.includes(0, 1) ? isText : undefined });
  }
  return all.length > 0 ? all : [{ codes: new Uint32Array(rows.length), count: 1 }];
}

/**
 * The parts of a dashboard group by the same bins, at once and under one filter after another. So the whole column is
 * binned once for them all. Gives nothing if that is not worth it, or if there are too many bins.
 */
function* keptCodes(numbers: Float64Array, rows: Rows, { bins, keeping }: Binning): Work<Codes | undefined> {
  if (!keeping) return undefined;
  const { length } = numbers;
  let binAll = keeping.kept.get<() => Work<Codes>>(keeping.key);
  if (!binAll) {
    if (rows.length < LEAST_KEPT_SHARE * length) return undefined;
    const codes = new Uint16Array(length);
    binAll = shared(numberCodes(numbers, { length }, bins, codes, MAX_KEPT_CODES));
    keeping.kept.set(keeping.key, binAll, codes.byteLength + 4 * Math.min(length, MAX_KEPT_CODES));
  }
  const whole = yield* binAll();
  if (whole.count > MAX_KEPT_CODES) return undefined;
  return rows.ids || rows.length < length ? { codes: whole.codes, count: whole.count, at: rows.ids } : whole;
}

/** Writes to `codes`. It stops early once there are more than `most` of them, which their `count` then shows. */
function* numberCodes(
  numbers: Float64Array,
  rows: Rows,
  bins: Bins | undefined,
  codes: Codes['codes'],
  most: number = Infinity,
): Work<Codes> {
  const { ids, length } = rows;
  const batch = new Float64Array(Math.min(BATCH_LENGTH, length));
  const keys = new PairNumbers(batch.length);
  const firsts = new Uint32Array(Math.min(length, most + BATCH_LENGTH));
  const slots = Math.min(KNOWN_TICKS, 2 ** Math.ceil(Math.log2(length + 1)));
  const known: KnownTicks = { ticks: new Float64Array(slots).fill(NaN), codes: new Int32Array(slots) };

  for (let from = 0; from < length && keys.count <= most; from += BATCH_LENGTH) {
    const to = Math.min(length, from + BATCH_LENGTH);
    if (!keys.hasRoomFor(to - from)) yield* keys.grow();
    if (ids) pick(numbers, ids.subarray(from, to), batch);
    else batch.set(numbers.subarray(from, to));
    bins?.toTicks(batch);
    const into = codes.subarray(from, to);
    for (let at = copyKnown(batch, 0, known, into); at < into.length; at = copyKnown(batch, at + 1, known, into)) {
      const tick = batch[at] as number;
      const unused = keys.count;
      const code = keys.numberOf(0, bins && !Number.isNaN(tick) ? bins.keyOf(tick) : tick);
      if (code === unused) firsts[code] = rowAt(rows, from + at);
      known.ticks[tick & (slots - 1)] = tick;
      known.codes[tick & (slots - 1)] = code;
      into[at] = code;
    }
    yield;
  }
  return { codes, count: keys.count, firsts: firsts.slice(0, keys.count) };
}

/** The codes of the ticks that were seen last. A tick's lowest bits give its slot, so near ticks never share one. */
interface KnownTicks {
  ticks: Float64Array;
  codes: Int32Array;
}

/**
 * Writes the codes of the ticks from `start` on, and gives the place of the first that is not known. That is rare, since
 * a table has far fewer ticks than rows. A number that has no bins is its own tick.
 */
function copyKnown(batch: Float64Array, start: number, { ticks, codes }: KnownTicks, into: Codes['codes']): number {
  const [mask, { length }] = [ticks.length - 1, into];
  for (let at = start; at < length; at++) {
    const tick = batch[at] as number;
    if (ticks[tick & mask] !== tick) return at;
    into[at] = codes[tick & mask] as number;
  }
  return length;
}
