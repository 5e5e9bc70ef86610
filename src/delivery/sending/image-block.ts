// An image that a model API refuses stays in the conversation, and every later turn fails with it.
import type { ImageContent } from '@modelcontextprotocol/server';
import { toUint8Array } from 'js-base64';
import { MIB } from '../../base/limits.ts';
import { withSeparators } from '../../base/text.ts';
import { formatOf } from '../../kinds/image/server/format.ts';
import { byteLength, type ImagePayload } from '../../kinds/image/types.ts';

/** For all the images and other blobs of one result. */
export const MAX_EMBEDDED_BYTES: number = MIB;
const MAX_SIDE = 8_000;

/** The formats that models take, each with a test that a file reaches its end. One still being written does not. */
const IS_WHOLE = new Map<string, (bytes: Uint8Array) => boolean>([
  ['image/png', (bytes) => lastPlaceOf(bytes, [0x49, 0x45, 0x4e, 0x44]) >= 0],
  // An embedded thumbnail has an end mark too, so the mark must follow the last scan.
  ['image/jpeg', (bytes) => lastPlaceOf(bytes, [0xff, 0xd9]) > Math.max(0, lastPlaceOf(bytes, [0xff, 0xda]))],
  // Blanks may follow the end mark.
  ['image/gif', (bytes) => lastPlaceOf(bytes, [0x00, 0x3b]) + 1 === bytes.findLastIndex((byte) => byte > 0x20)],
  ['image/webp', (bytes) => new DataView(bytes.buffer, bytes.byteOffset).getUint32(4, true) + 8 <= bytes.length],
]);

/** The image as a block for the model, or the reason that it cannot be one. `room` is in bytes. */
export function imageBlock(image: ImagePayload, room: number): ImageContent | { reason: string } {
  const refuse = (cause: string): { reason: string } => ({ reason: `Not sent as an image: ${cause}.` });
  const { mime, width = 0, height = 0 } = formatOf(image) ?? {};
  const isWhole = mime && IS_WHOLE.get(mime);
  if (!isWhole) return refuse(`models take PNG, JPEG, GIF and WebP, and this is ${mime ?? 'none of those'}`);
  if (Math.max(width, height) > MAX_SIDE) {
    return refuse(`it is ${width}×${height}, and models take at most ${withSeparators(MAX_SIDE)} pixels a side`);
  }
  if (byteLength(image) > room) return refuse(`a result has room for ${MAX_EMBEDDED_BYTES / MIB} MiB of images`);
  if (!isWhole(toUint8Array(image.data))) return refuse('the file seems to be cut short');
  return { type: 'image', data: image.data, mimeType: mime };
}

function lastPlaceOf(bytes: Uint8Array, mark: number[]): number {
  return bytes.findLastIndex((first, at) => first === mark[0] && mark.every((byte, step) => bytes[at + step] === byte));
}
