// Cuts a run of bytes into frames, each with a checksum, so that nothing damaged is ever taken for data. The run starts
// with the line `vitrine 3`, which names its format. Each frame is then:
//
//   1 byte    its type, as byte-layout.ts lists them
//   4 bytes   the length of its body, little-endian
//   4 bytes   the checksum of all types, lengths and bodies so far, its own included
//   its body
import { Slices } from '../base/work.ts';
import { FORMAT, UnreadableError } from './store.ts';

export const FIRST_LINE: string = `vitrine ${FORMAT}\n`;
const [LENGTH_AT, CHECKSUM_AT, HEAD_BYTES] = [1, 5, 9];
/** Short frames are gathered into pieces of this size, so that a store makes few writes. */
const PIECE_BYTES = 128 * 1024;
const MIXER = 0x9e3779b1;

export interface Frame {
  type: number;
  body: Uint8Array;
}

export function* bytesOfFrames(frames: Iterable<Frame>): Generator<Uint8Array> {
  let gathered: Uint8Array[] = [new TextEncoder().encode(FIRST_LINE)];
  let length = FIRST_LINE.length;
  let checksum = FORMAT;
  for (const frame of frames) {
    checksum = checksumAfter(checksum, frame);
    const head = new DataView(new ArrayBuffer(HEAD_BYTES));
    head.setUint8(0, frame.type);
    head.setUint32(LENGTH_AT, frame.body.length, true);
    head.setInt32(CHECKSUM_AT, checksum, true);
    gathered.push(new Uint8Array(head.buffer), frame.body);
    length += HEAD_BYTES + frame.body.length;
    if (length < PIECE_BYTES) continue;
    yield joined(gathered, length);
    [gathered, length] = [[], 0];
  }
  yield joined(gathered, length);
}

/** Takes bytes from pieces of any size, and lets other requests in as it goes. */
export class ByteReader {
  readonly #pieces: AsyncIterator<Uint8Array> | Iterator<Uint8Array>;
  readonly #slices = new Slices();
  /** What is left of the latest piece. */
  #rest: Uint8Array = new Uint8Array();
  /** For bytes that lie in several pieces. It is used again, since new memory costs more than the copy. */
  #gathered: Uint8Array = new Uint8Array();

  constructor(pieces: AsyncIterable<Uint8Array> | Iterable<Uint8Array>) {
    this.#pieces = Symbol.asyncIterator in pieces ? pieces[Symbol.asyncIterator]() : pieces[Symbol.iterator]();
  }

  /** The next bytes, or all that are left if they are fewer. The next call may overwrite them. */
  async take(length: number): Promise<Uint8Array> {
    if (this.#slices.due()) await this.#slices.pause();
    if (length <= this.#rest.length) return this.#takeFromPiece(length);
    let found = 0;
    for (;;) {
      const part = this.#takeFromPiece(length - found);
      // A damaged length may be huge, so room is made only for bytes that have come.
      if (found + part.length > this.#gathered.length) {
        this.#gathered = joined([this.#gathered.subarray(0, found)], 2 * (found + part.length));
      }
      this.#gathered.set(part, found);
      found += part.length;
      const next = found < length ? await this.#pieces.next() : undefined;
      if (!next || next.done) return this.#gathered.subarray(0, found);
      this.#rest = next.value;
    }
  }

  /** Lets a file be closed that was not read to its end. */
  async close(): Promise<void> {
    await this.#pieces.return?.();
  }

  #takeFromPiece(most: number): Uint8Array {
    const taken = this.#rest.subarray(0, most);
    this.#rest = this.#rest.subarray(most);
    return taken;
  }
}

/** Whether frames follow these first bytes. Throws if they do, but in a later format. */
export function startsFrames(start: Uint8Array): boolean {
  const line = new TextDecoder().decode(start);
  const format = Number(/^vitrine (\d+)\n?$/.exec(line)?.[1]);
  if (format > FORMAT) throw UnreadableError.ofLaterFormat(format);
  return line === FIRST_LINE;
}

/** Reads the frames after the first line. */
export class FrameReader {
  readonly #bytes: ByteReader;
  #checksum = FORMAT;

  constructor(bytes: ByteReader) {
    this.#bytes = bytes;
  }

  /** Rejects if the frame is not there, or is not as it was written. The next call may overwrite its body. */
  async next(): Promise<Frame> {
    const head = viewOf(await this.#bytes.take(HEAD_BYTES));
    if (head.byteLength < HEAD_BYTES) throw UnreadableError.damaged();
    const [type, length] = [head.getUint8(0), head.getUint32(LENGTH_AT, true)];
    const expected = head.getInt32(CHECKSUM_AT, true);
    const frame = { type, body: await this.#bytes.take(length) };
    this.#checksum = checksumAfter(this.#checksum, frame);
    if (frame.body.length < length || this.#checksum !== expected) throw UnreadableError.damaged();
    return frame;
  }
}

/**
 * No step loses a bit, so a change to one byte always shows, and any other change almost surely does. CRC-32 is only in
 * Node's zlib, and the web's digests are several times slower. Four sums run side by side, as a processor can do them.
 */
function checksumAfter(before: number, { type, body }: Frame): number {
  const [view, { length }] = [viewOf(body), body];
  let [first, second, third, fourth] = [before, type, length, MIXER | 0];
  let at = 0;
  for (; at + 16 <= length; at += 16) {
    first = mix(first, view.getInt32(at, true));
    second = mix(second, view.getInt32(at + 4, true));
    third = mix(third, view.getInt32(at + 8, true));
    fourth = mix(fourth, view.getInt32(at + 12, true));
  }
  for (; at < length; at++) first = mix(first, view.getUint8(at));
  return mix(mix(mix(mix(0, first), second), third), fourth);
}

function mix(checksum: number, value: number): number {
  const product = Math.imul(checksum ^ value, MIXER);
  return product ^ (product >>> 15);
}

function viewOf({ buffer, byteOffset, byteLength }: Uint8Array): DataView {
  return new DataView(buffer, byteOffset, byteLength);
}

/** The parts one after another, at the start of a new array of this length. */
function joined(parts: Uint8Array[], length: number): Uint8Array {
  const whole = new Uint8Array(length);
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}
