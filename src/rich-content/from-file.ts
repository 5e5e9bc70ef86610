// The unchecked dicts for the arguments of `RichContent.fromFile` and `fromBytes`, loaded at their first use.
import { asBytes } from '../base/bytes.ts';
import { checkValue, type OptionType } from '../base/options.ts';
import { OwnedText } from '../base/own-copy.ts';
import { FileIntake } from '../data/reader/files/file-intake.ts';
import { shapeOfBytes } from '../data/reader/files/read-file.ts';
import { type BytesOptions, dictOf, type FileOptions, readingOptions } from './auto.ts';

const PATH: OptionType = {
  expected: 'a string or a file URL',
  accepts: (value) => typeof value === 'string' || (value instanceof URL && value.protocol === 'file:'),
};

export async function bytesDict(given: Uint8Array | ArrayBuffer, options?: BytesOptions): Promise<object> {
  const checked = readingOptions('fromBytes', options, 'sheet', 'encoding', 'name');
  const shape = await shapeOfBytes(asBytes(given, 'fromBytes'), checked);
  // Text that stays text is the whole file as it was just decoded, and a copy of that could not pause.
  return { ...dictOf(shape, checked), ...(shape.kind === 'code' && { text: new OwnedText(shape.text) }) };
}

export async function fileDict(path: string | URL, options?: FileOptions): Promise<object> {
  const checked = readingOptions('fromFile', options, 'sheet', 'encoding');
  checkValue('The path of fromFile', path, PATH);
  // Not an import, which a bundler for another runtime would try to resolve.
  const files = globalThis.process?.getBuiltinModule?.('node:fs/promises');
  if (!files) throw new Error('This runtime has no file system. Pass the bytes to RichContent.fromBytes.');
  const name = path instanceof URL ? decodeURIComponent(path.pathname) : path;
  const intake = new FileIntake(name);
  const stats = await files.stat(path);
  if (!stats.isFile()) intake.fail(stats.isDirectory() ? 'it is a folder' : 'it is not a regular file');
  intake.checkLength(stats.size);
  return bytesDict(await files.readFile(path), { ...checked, name });
}
