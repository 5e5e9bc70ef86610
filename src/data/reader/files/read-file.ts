// Tells what a file's bytes are, and reads them in slices, so that other requests go on meanwhile.
import { runInSlices } from '../../../base/work.ts';
import type { Shape } from '../shape.ts';
import { shapeOf } from '../shape-of.ts';
import { decode, FileIntake } from './file-intake.ts';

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

/** How files start that have data in a form that we do not read. */
const UNREAD = new Map([
  ['\xd0\xcf\x11\xe0', 'it is an old Office file such as .xls, or has a password. Save it as .xlsx with no password'],
  ['\x1f\x8b', 'it is compressed with gzip. Unpack it first'],
  ['%PDF-', 'it is a PDF, and not text, a workbook or Parquet'],
]);

/** Whether a file is worth a try. `shapeOfBytes` may still refuse it. */
export function mayHoldData({ name = '', mime = '' }: FileLabel): boolean {
  return DATA_NAME.test(name) || DATA_MIME.test(mime);
}

/** Bytes that cannot be read give a `TypeError` that names the file and the cause. */
export async function shapeOfBytes(bytes: Uint8Array, options: ReadOptions = {}): Promise<Shape> {
  const { name, mime, sheet, encoding, signal } = options;
  const intake = new FileIntake(name);
  intake.checkLength(bytes.length);
  const start = String.fromCharCode(...bytes.subarray(0, 8));
  if (start.startsWith('PK\x03\x04')) {
    const { workbookShape } = await import('./xlsx/workbook.ts');
    return runInSlices(workbookShape(bytes, sheet, intake), signal);
  }
  for (const [signature, cause] of UNREAD) if (start.startsWith(signature)) intake.fail(cause);
  if (sheet !== undefined) intake.fail('it is no workbook, so leave out sheet');
  // Text may start with these letters too, but no control character follows them there.
  if (/^PAR1(?![\t\n\r])\p{Cc}/u.test(start)) {
    const { parquetShape } = await import('./parquet/file.ts');
    return runInSlices(parquetShape(bytes, intake), signal);
  }
  const charset = /;\s*charset="?([\w:.-]+)/i.exec(mime ?? '')?.[1];
  const text = await runInSlices(decode(bytes, encoding ?? charset, intake), signal);
  return runInSlices(shapeOf(text, name), signal);
}
