// Tells what a file's bytes are, and reads them in slices, so that other requests go on meanwhile.
import { Intake } from '../../base/intake.ts';
import { MAX_RESULT_BYTES, MIB } from '../../base/limits.ts';
import { heapLimit } from '../../base/memory.ts';
import { oneLine } from '../../base/text.ts';
import { runInSlices } from '../../base/work.ts';
import { decode } from './decode.ts';
import type { Shape } from './shape.ts';
import { shapeOf } from './shape-of.ts';

/** What is said of some bytes. The bytes themselves decide how they are read. */
export interface FileLabel {
  /** The file's name, path or URI. */
  name?: string | undefined;
  mime?: string | undefined;
}

export interface ReadOptions extends FileLabel {
  sheet?: string | undefined;
  encoding?: string | undefined;
  signal?: AbortSignal | undefined;
}

const DATA_NAME = /\.(csv|tsv|tab|psv|json|jsonl|ndjson|txt|xlsx|xlsm|parquet)([?#][^/]*)?$/i;
const DATA_MIME = /^text\/(plain|tab-separated-values)|[/+-](csv|json|jsonl|ndjson|parquet)\b|spreadsheetml|ms-excel/i;

/** Whether a file is worth a try. `shapeOfBytes` may still refuse it. */
export function mayHoldData({ name = '', mime = '' }: FileLabel): boolean {
  return DATA_NAME.test(name) || DATA_MIME.test(mime);
}

/** Bytes that cannot be read give a `TypeError` that names the file and the cause. */
export async function shapeOfBytes(bytes: Uint8Array, options: ReadOptions = {}): Promise<Shape> {
  const { name, mime, sheet, encoding, signal } = options;
  const intake = fileIntake(name);
  checkFileSize(bytes.length, intake);
  if (sheet !== undefined) intake.fail('it is no workbook, so leave out sheet');
  const charset = /;\s*charset="?([\w:.-]+)/i.exec(mime ?? '')?.[1];
  const text = await runInSlices(decode(bytes, encoding ?? charset, intake), signal);
  return runInSlices(shapeOf(text, name), signal);
}

/** Its errors name the file, but not the folders that it is in. */
export function fileIntake(name: string | undefined): Intake {
  const ownName = name?.split(/[\\/]/).findLast(Boolean);
  return new Intake(ownName ? `file "${oneLine(ownName, 100)}"` : 'file');
}

export function checkFileSize(bytes: number, intake: Intake): void {
  if (bytes === 0) intake.fail('it is empty');
  if (bytes > MAX_RESULT_BYTES) intake.spend(bytes);
  const room = heapLimit() / 4;
  if (bytes > room) intake.fail(`it is larger than ${Math.round(room / MIB)} MiB, a quarter of the heap`);
}
