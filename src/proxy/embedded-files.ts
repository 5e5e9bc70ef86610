// The files that a result carries as embedded resources.
import { isUtf8 } from 'node:buffer';
import type { ContentBlock } from '@modelcontextprotocol/server';
import { isObject } from '../base/json.ts';
import { runInSlices, type Work } from '../base/work.ts';
import { mayHoldData, shapeOfBytes } from '../data/reader/files/read-file.ts';
import { textShape } from '../data/reader/logs-and-diffs.ts';
import { fileNameIn, type Shape, titledByFile } from '../data/reader/shape.ts';
import { shapeOf } from '../data/reader/shape-of.ts';
import { PIECE_BYTES, textOfBytes } from './json-cursor.ts';

export interface EmbeddedFile {
  block: ContentBlock;
  uri: string;
  mimeType: string | undefined;
  /** The last part of its URI. */
  name: string;
  /** Its text, or the base64 of its bytes. */
  written: string;
  isBlob: boolean;
}

export interface ReadFile extends EmbeddedFile {
  shape: Shape;
  /** Absent if its bytes are not UTF-8 text. */
  text: string | undefined;
  /** Present if `text` is absent. */
  bytes?: Uint8Array;
}

/** Those whose type or name says that they may be data, and logs by any name. */
export function filesIn(content: ContentBlock[]): EmbeddedFile[] {
  return content.flatMap((block) => {
    if (block?.type !== 'resource' || !isObject(block.resource)) return [];
    const { uri, mimeType: type, text, blob } = block.resource as Record<string, unknown>;
    const [written, mimeType] = [text ?? blob, typeof type === 'string' ? type : undefined];
    if (typeof uri !== 'string' || typeof written !== 'string') return [];
    if (!mayHoldData({ name: uri, mime: mimeType }) && textShape(written).language !== 'log') return [];
    return [{ block, uri, mimeType, name: fileNameIn(uri), written, isBlob: text == null }];
  });
}

/** Whether its label promises data. That of plain text only allows it. */
export function isMeantAsData({ name, mimeType }: EmbeddedFile): boolean {
  return mayHoldData({ name: name.replace(/\.txt$/i, ''), mime: mimeType?.replace(/^text\/plain/i, '') });
}

/** Rejects with the cause if its bytes cannot be read. `otherwise` is for a text whose reading fails. */
export async function readFile(
  file: EmbeddedFile,
  signal: AbortSignal,
  otherwise: (text: string, cause: unknown) => Shape,
): Promise<ReadFile> {
  const { name, mimeType: mime, written, isBlob } = file;
  const bytes = isBlob ? await runInSlices(fromBase64(written), signal) : undefined;
  if (bytes && !isPlainText(bytes, mime)) {
    const shape = await shapeOfBytes(bytes, { name, mime, signal });
    return { ...file, text: undefined, bytes, shape: titledByFile(shape, name) };
  }
  const text = bytes ? await runInSlices(textOfBytes(bytes), signal) : written;
  const shape = await runInSlices(shapeOf(text, name), signal).catch((cause: unknown) => otherwise(text, cause));
  return { ...file, text, shape: titledByFile(shape, name) };
}

/** Such bytes can be held as their text, which gives them back exactly and which the model can read. */
function isPlainText(bytes: Buffer, mime: string | undefined): boolean {
  return bytes.length > 0 && !/charset=(?!"?utf-?8)/i.test(mime ?? '') && !bytes.includes(0) && isUtf8(bytes);
}

function* fromBase64(base64: string): Work<Buffer> {
  const bytes = Buffer.allocUnsafe(Math.ceil((3 * base64.length) / 4));
  let [length, left] = [0, ''];
  for (let from = 0; from < base64.length; from += PIECE_BYTES) {
    // Some encoders break their lines, and a piece must end with a whole group of four characters.
    const piece = left + base64.slice(from, from + PIECE_BYTES).replace(/\s+/g, '');
    const end = piece.length - (piece.length % 4);
    length += bytes.write(piece.slice(0, end), length, 'base64');
    left = piece.slice(end);
    yield;
  }
  return bytes.subarray(0, length + bytes.write(left, length, 'base64'));
}
