import { Intake } from '../../../base/intake.ts';
import { MAX_RESULT_BYTES, MIB } from '../../../base/limits.ts';
import { heapLimit } from '../../../base/memory.ts';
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
