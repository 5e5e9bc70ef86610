// Decompresses a little at a time, so that the work can pause, and can stop when a stream outgrows its stated size.
import { Gunzip, Inflate } from 'fflate/browser';
import { Decompress } from 'fzstd';
import type { Work } from '../../../base/work.ts';

/** Deflate makes at most a thousand times as much of this. */
const PACKED_PER_STEP = 4_096;
const UNPACKED_PER_STEP = 65_536;

const STREAMS = { deflate: Inflate, gzip: Gunzip, zstd: Decompress };

export type Packing = 'deflate' | 'gzip' | 'zstd' | 'none';

/** The unpacked bytes in short pieces, some of them empty. It throws unless they come to exactly `size`. */
export function* unpackedPieces(packed: Uint8Array, packing: Packing, size: number): Generator<Uint8Array> {
  const pieces: Uint8Array[] = [];
  let length = 0;
  const take = (piece: Uint8Array): void => {
    length += piece.length;
    if (length > size) throw new Error('it unpacks to more than it says');
    pieces.push(piece);
  };
  const stream = packing === 'none' ? { push: take } : new STREAMS[packing](take);
  // Of zstd, a few bytes can make a block of 128 KiB.
  const step = Math.ceil(Math.min(PACKED_PER_STEP, (packed.length / (size + 1)) * 4 * UNPACKED_PER_STEP));
  for (let at = 0; at < packed.length; at += step) {
    stream.push(packed.subarray(at, at + step), at + step >= packed.length);
    if (pieces.length === 0) yield new Uint8Array();
    for (const piece of pieces.splice(0)) {
      for (let from = 0; from <= piece.length; from += UNPACKED_PER_STEP) {
        yield piece.subarray(from, from + UNPACKED_PER_STEP);
      }
    }
  }
  if (length < size) throw new Error('it unpacks to less than it says');
}

export function* unpack(packed: Uint8Array, packing: Packing | 'snappy', size: number): Work<Uint8Array> {
  if (packing === 'none') return packed;
  const whole = new Uint8Array(size);
  if (packing === 'snappy') return yield* unsnap(packed, whole);
  let length = 0;
  for (const piece of unpackedPieces(packed, packing, size)) {
    whole.set(piece, length);
    length += piece.length;
    yield;
  }
  return whole;
}

/** Snappy's libraries cannot pause, and DuckDB writes pages of up to 100 MB. */
function* unsnap(packed: Uint8Array, whole: Uint8Array): Work<Uint8Array> {
  // The stream starts with its length, whose last byte is the first under 128.
  const place = { read: packed.findIndex((byte) => byte < 128) + 1, written: 0 };
  while (place.read < packed.length) {
    unsnapSome(packed, whole, place);
    yield;
  }
  if (place.written !== whole.length) throw new Error('it unpacks to less than it says');
  return whole;
}

/** Each tag is followed by bytes to take as they are, or by how far back the bytes to repeat are. */
function unsnapSome(packed: Uint8Array, whole: Uint8Array, place: { read: number; written: number }): void {
  let { read, written } = place;
  const readNumber = (bytes: number): number => {
    let number = 0;
    for (let index = 0; index < bytes; index++) number |= (packed[read++] as number) << (8 * index);
    return number >>> 0;
  };
  for (const stop = written + UNPACKED_PER_STEP; written < stop && read < packed.length; ) {
    const tag = readNumber(1);
    const type = tag & 3;
    let length = type === 1 ? ((tag >> 2) & 7) + 4 : (tag >> 2) + 1;
    if (type === 0 && length > 60) length = readNumber(length - 60) + 1;
    const back = type === 0 ? 0 : type === 1 ? ((tag >> 5) << 8) + readNumber(1) : readNumber(2 * type - 2);
    const source = type === 0 ? packed : whole;
    let from = type === 0 ? read : written - back;
    if (type === 0) read += length;
    else if (back === 0 || from < 0) throw new Error('invalid Snappy data');
    const end = written + length;
    if (end > whole.length || read > packed.length) throw new Error('invalid Snappy data');
    while (written < end) whole[written++] = source[from++] as number;
  }
  Object.assign(place, { read, written });
}
