// Checks a file against the limits on size, turns its bytes into text, and names the file in each error.
import { describe, Intake } from '../../../base/intake.ts';
import { MAX_RESULT_BYTES, MIB } from '../../../base/limits.ts';
import { heapLimit } from '../../../base/memory.ts';
import { textBytes } from '../../../base/own-copy.ts';
import { messageOf, oneLine } from '../../../base/text.ts';
import type { Work } from '../../../base/work.ts';

/** All that is read of one workbook or Parquet file, once it is decompressed. */
const MAX_UNPACKED_BYTES = 512 * MIB;

class Refusal extends TypeError {}

/** The limits of one file. Its errors name the file, but not the folders that it is in. */
export class FileIntake extends Intake {
  /** The text is held twice while it is read, and other requests need room too. */
  readonly #textRoom = heapLimit() / 4;

  constructor(name: string | undefined) {
    const ownName = name?.split(/[\\/]/).findLast(Boolean);
    super(ownName ? `file "${oneLine(ownName, 100)}"` : 'file');
  }

  override fail(cause: string): never {
    throw new Refusal(this.message(cause));
  }

  checkLength(bytes: number): void {
    if (bytes === 0) this.fail('it is empty');
    if (bytes > MAX_RESULT_BYTES) this.spend(bytes);
  }

  checkUnpacked(bytes: number): void {
    if (bytes > MAX_UNPACKED_BYTES) this.fail(`it unpacks to more than the limit of ${MAX_UNPACKED_BYTES / MIB} MiB`);
  }

  checkText(heapBytes: number): void {
    if (heapBytes <= this.#textRoom) return;
    this.fail(`its text takes over ${Math.round(this.#textRoom / MIB)} MiB, a quarter of the heap`);
  }

  /** A decoder that meets bad bytes may throw anything, and this says what that means. */
  *decoding<Value>(format: string, work: Work<Value>): Work<Value> {
    try {
      return yield* work;
    } catch (error) {
      if (error instanceof Refusal) throw error;
      return this.fail(`the ${format} is damaged or cut short (${oneLine(messageOf(error), 200)})`);
    }
  }
}

const BYTES_PER_STEP = MIB / 4;

/** Bytes as text, in the encoding that was named or else UTF-8. Nothing is guessed and no character is replaced. */
export function* decode(bytes: Uint8Array, encoding: string | undefined, intake: FileIntake): Work<string> {
  const decoder = decoderFor(encoding, intake);
  const refuse = (): never => intake.fail(notText(bytes, decoder.encoding));
  let text = '';
  let bytesPerCharacter = 1;
  // The last turn has no bytes, and finds a character that was cut in two.
  for (let at = 0; at < bytes.length + BYTES_PER_STEP; at += BYTES_PER_STEP) {
    let piece = '';
    try {
      piece = decoder.decode(bytes.subarray(at, at + BYTES_PER_STEP), { stream: at < bytes.length });
    } catch {
      refuse();
    }
    // Binary data and UTF-16 can be valid in another encoding, but then they are full of zeros.
    if (/\0.{0,8}\0/s.test(piece)) refuse();
    if (piece.length > 64 && textBytes(piece) > 2 * piece.length) bytesPerCharacter = 2;
    text += piece;
    intake.checkText(bytesPerCharacter * text.length);
    yield;
  }
  return text;
}

function decoderFor(encoding: string | undefined, intake: FileIntake): InstanceType<typeof TextDecoder> {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch {
    return intake.fail(`the encoding ${describe(encoding)} is unknown. Use a name such as "windows-1252"`);
  }
}

function notText(bytes: Uint8Array, encoding: string): string {
  const cause = `it is not ${encoding.toUpperCase()} text`;
  const mark = bytes.subarray(0, 2).join();
  const marked = mark === '255,254' ? 'utf-16le' : mark === '254,255' ? 'utf-16be' : encoding;
  if (marked !== encoding) return `${cause}, and starts as UTF-16 does. Pass encoding: "${marked}"`;
  return `${cause}, a workbook or Parquet. If it is text, pass its encoding, such as "windows-1252" or "utf-16le"`;
}
