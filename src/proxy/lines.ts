import type { Readable, Writable } from 'node:stream';
import { MIB } from '../base/limits.ts';

const MAX_LINE_BYTES = 256 * MIB;
const LINE_FEED = 10;

/**
 * Gives each line as its bytes, with the line break. `readline` would decode them, and has no limit. A line over the
 * limit ends the stream with an error, since there is no telling which request it belongs to.
 */
export function readLines(stream: Readable, onLine: (line: Buffer) => void): void {
  let pieces: Buffer[] = [];
  let length = 0;
  stream.on('data', (chunk: Buffer) => {
    for (let start = 0; start < chunk.length; ) {
      const end = chunk.indexOf(LINE_FEED, start) + 1;
      const piece = chunk.subarray(start, end || chunk.length);
      start += piece.length;
      length += piece.length;
      if (length > MAX_LINE_BYTES) {
        stream.destroy(new RangeError(`A message is longer than the limit of ${MAX_LINE_BYTES / MIB} MiB.`));
        return;
      }
      pieces.push(piece);
      if (end === 0) return;
      const line = pieces.length === 1 ? piece : Buffer.concat(pieces);
      [pieces, length] = [[], 0];
      onLine(line);
    }
  });
  stream.on('end', () => length > 0 && onLine(Buffer.concat([...pieces, Buffer.of(LINE_FEED)])));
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
