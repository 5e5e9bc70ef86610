// Reads and writes messages as lines of bytes, as stdio carries them.
import type { Readable, Writable } from 'node:stream';
import { MIB } from '../base/limits.ts';
import { answeredId, END_BYTES, INTERNAL_ERROR, packetOf, startsAsAnswer } from './message.ts';

const MAX_MESSAGE_BYTES = 256 * MIB;
const LINE_FEED = 10;

export const PAST_LIMIT: string = `A message is longer than the limit of ${MAX_MESSAGE_BYTES / MIB} MiB.`;

/**
 * Gathers the bytes of one message after another. An answer that is over the limit is not kept, and an error for the
 * same request takes its place. Any other such message throws, since there is no telling who waits for it.
 */
export class MessageBytes {
  #pieces: Buffer[] = [];
  #length = 0;
  /** The start of a message that is over the limit. `#pieces` then has only its end. */
  #start: Buffer | undefined;

  get isEmpty(): boolean {
    return this.#length === 0;
  }

  add(piece: Buffer): void {
    this.#pieces.push(piece);
    this.#length += piece.length;
    if (this.#length <= MAX_MESSAGE_BYTES) return;
    this.#start ??= Buffer.concat(this.#pieces, END_BYTES);
    if (!startsAsAnswer(this.#start)) throw new RangeError(PAST_LIMIT);
    this.#pieces = [Buffer.concat(this.#pieces.slice(-2)).subarray(-END_BYTES)];
  }

  take(): Buffer {
    const [pieces, start] = [this.#pieces, this.#start];
    [this.#pieces, this.#length, this.#start] = [[], 0, undefined];
    if (!start) return pieces.length === 1 ? (pieces[0] as Buffer) : Buffer.concat(pieces);
    const id = answeredId(Buffer.concat([start, ...pieces]));
    if (id === undefined) throw new RangeError(PAST_LIMIT);
    return Buffer.from(packetOf({ id, error: { code: INTERNAL_ERROR, message: PAST_LIMIT } }).line);
  }
}

/** Gives each line as its bytes, with the line break. `readline` would decode them, and has no limit. */
export function readLines(stream: Readable, onLine: (line: Buffer) => void): void {
  const line = new MessageBytes();
  const read = (chunk: Buffer): void => {
    try {
      for (let start = 0; start < chunk.length; ) {
        const end = chunk.indexOf(LINE_FEED, start) + 1;
        line.add(chunk.subarray(start, end || chunk.length));
        if (end === 0) return;
        start = end;
        onLine(line.take());
      }
    } catch (error) {
      stream.destroy(error as Error);
    }
  };
  stream.on('data', read);
  stream.on('end', () => line.isEmpty || read(Buffer.of(LINE_FEED)));
}

/** While the reader is behind, `source` waits, so that its lines do not pile up here. */
export function writeLine(sink: Writable, line: Buffer | string, source: Readable | undefined): void {
  if (!sink.writable || sink.write(line) || !source || source.isPaused()) return;
  source.pause();
  const resume = (): void => {
    sink.off('drain', resume).off('close', resume);
    source.resume();
  };
  sink.on('drain', resume).on('close', resume);
}
