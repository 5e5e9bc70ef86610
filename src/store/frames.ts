// Cuts a run of bytes into frames, each with a checksum, so that nothing damaged is ever taken for data. The run starts
// with the line `vitrine 3`, which names its format. Each frame is then:
//
//   1 byte    its type, as byte-layout.ts lists them
//   4 bytes   the length of its body, little-endian
//   4 bytes   the checksum of all types, lengths and bodies so far, its own included
//   its body
import { FORMAT, UnreadableError } from './store.ts';

const FIRST_LINE = `vitrine ${FORMAT}\n`;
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

/** Bytes that came in pieces of any size. Each piece is let go as soon as it has been taken. */
export class ByteQueue {
  /** The next piece is the last. */
  readonly #pieces: Uint8Array[];
  length: number;

  constructor(pieces: Uint8Array[]) {
    this.#pieces = pieces.toReversed();
    this.length = pieces.reduce((sum, { length }) => sum + length, 0);
  }

  /** The next bytes, which may share their memory with others. Throws if there are not so many. */
  take(length: number): Uint8Array {
    if (length > this.length) throw UnreadableError.damaged();
    const parts: Uint8Array[] = [];
    for (let missing = length; missing > 0; ) {
      const piece = this.#pieces.pop() as Uint8Array;
      if (piece.length > missing) this.#pieces.push(piece.subarray(missing));
      parts.push(piece.subarray(0, missing));
      missing -= piece.length;
    }
    this.length -= length;
    return joined(parts, length);
  }

  /** The next bytes, or all that are left if they are fewer. They stay in the queue. */
  peek(length: number): Uint8Array {
    const bytes = this.take(Math.min(length, this.length));
    this.#pieces.push(bytes);
    this.length += bytes.length;
    return bytes;
  }
}

export class FrameReader {
  readonly #bytes: ByteQueue;
  #checksum = FORMAT;

  /** Nothing if the bytes do not start as frames do. Throws if they are of a later format. */
  static of(bytes: ByteQueue): FrameReader | undefined {
    const [line, format] = /^vitrine (\d+)\n/.exec(new TextDecoder().decode(bytes.peek(16))) ?? [];
    if (line === undefined) return undefined;
    if (Number(format) > FORMAT) throw UnreadableError.ofLaterFormat(format);
    if (line !== FIRST_LINE) throw UnreadableError.damaged();
    bytes.take(line.length);
    return new FrameReader(bytes);
  }

  private constructor(bytes: ByteQueue) {
    this.#bytes = bytes;
  }

  /** Throws if the frame is not there, or is not as it was written. */
  next(): Frame {
    const head = viewOf(this.#bytes.take(HEAD_BYTES));
    const frame = { type: head.getUint8(0), body: this.#bytes.take(head.getUint32(LENGTH_AT, true)) };
    this.#checksum = checksumAfter(this.#checksum, frame);
    if (this.#checksum !== head.getInt32(CHECKSUM_AT, true)) throw UnreadableError.damaged();
    return frame;
  }
}

/**
 * No step loses a bit, so a change within four aligned bytes always shows, and any other almost surely does.
 * CRC-32 is only in Node's zlib, and the web's digests are asynchronous and several times slower.
 */
function checksumAfter(before: number, { type, body }: Frame): number {
  const [view, { length }] = [viewOf(body), body];
  let checksum = mix(mix(before, type), length);
  let at = 0;
  for (; at + 4 <= length; at += 4) checksum = mix(checksum, view.getInt32(at, true));
  for (; at < length; at++) checksum = mix(checksum, view.getUint8(at));
  return checksum;
}

function mix(checksum: number, value: number): number {
  const product = Math.imul(checksum ^ value, MIXER);
  return product ^ (product >>> 15);
}

function viewOf({ buffer, byteOffset, byteLength }: Uint8Array): DataView {
  return new DataView(buffer, byteOffset, byteLength);
}

function joined(parts: Uint8Array[], length: number): Uint8Array {
  if (parts.length === 1) return parts[0] as Uint8Array;
  const whole = new Uint8Array(length);
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}
