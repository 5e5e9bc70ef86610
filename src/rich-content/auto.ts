// Turns what the reader finds in a value or a text into the dict of the kind that suits it.
import { Intake } from '../base/intake.ts';
import { contentOptions } from '../base/options.ts';
import { runNow } from '../base/work.ts';
import { type Shape, writtenIn } from '../data/reader/shape.ts';
import { shapeOf } from '../data/reader/shape-of.ts';
import { readLocale } from '../data/values/locale.ts';

export interface AutoOptions {
  title?: string | undefined;
  /** The locale in which the text was written, such as `de-DE`. It settles decimal marks and the order of dates. */
  locale?: string | undefined;
}

export interface FileOptions extends AutoOptions {
  /** The name of the one sheet of a workbook to read. By default, all that are not hidden are read. */
  sheet?: string | undefined;
  /** The encoding of a text file, such as `windows-1252` or `utf-16le`. Default UTF-8. */
  encoding?: string | undefined;
}

export interface BytesOptions extends FileOptions {
  /** The name of the file that the bytes came from. Errors give it, and `.csv` or `.tsv` says that a text is a table. */
  name?: string | undefined;
}

/** Checks the values too, since the reading may take long, and not every kind keeps each option. */
export function readingOptions(
  subject: string,
  given: BytesOptions | undefined,
  ...moreKeys: (keyof BytesOptions)[]
): BytesOptions {
  const keys = ['title' as const, 'locale' as const, ...moreKeys];
  const options = contentOptions(subject, given, keys);
  const intake = new Intake(`options of ${subject}`);
  const read = (key: string): object =>
    intake.optional(options, key, key === 'locale' ? (value) => readLocale(value, intake) : intake.string);
  return Object.assign({}, ...keys.map(read));
}

/** The unchecked dict for the argument of `RichContent.auto`. */
export function autoDict(value: unknown, options: AutoOptions): object {
  if (value === undefined) new Intake('data').expected('a value', value);
  const isBytes = value instanceof Uint8Array || value instanceof ArrayBuffer;
  return dictOf(runNow(shapeOf(isBytes ? textIn(value) : value)), options);
}

export function dictOf(shape: Shape, { title, locale }: AutoOptions): object {
  return { ...writtenIn(shape, locale), ...(title !== undefined && { title }) };
}

function textIn(bytes: Uint8Array | ArrayBuffer): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    return new Intake('data').fail('the bytes are not UTF-8, so decode them first, as with TextDecoder');
  }
}
