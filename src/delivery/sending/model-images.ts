// Chooses the images of a result that go to the model. One that a model API refuses stays in the conversation, and
// every later turn fails with it, so each is checked first.
import type { ContentBlock, ImageContent } from '@modelcontextprotocol/server';
import { toUint8Array } from 'js-base64';
import type { JsonObject } from '../../base/json.ts';
import { MIB } from '../../base/limits.ts';
import { oneLine, withSeparators } from '../../base/text.ts';
import type { ContentPart } from '../../content/parts.ts';
import { formatOf, mimeOf } from '../../kinds/image/server/format.ts';
import { byteLength, type ImagePayload } from '../../kinds/image/types.ts';
import { resultUri } from '../../protocol/view-protocol.ts';
import type { RichDict } from '../../rich-content/dict.ts';

/** Draws a chart as PNG bytes, or gives nothing for a spec that it cannot draw. A server gives it the view's spec. */
export type ChartRenderer = (spec: JsonObject, setting?: { timeZone?: string }) => Promise<Uint8Array | undefined>;

const MAX_BLOCKS = 12;

interface Audience {
  /** Whether the client draws the view, so that the person already sees the images. */
  drawsViews: boolean;
  handle: string | undefined;
  drawChart(chart: ContentPart): Promise<ImagePayload | undefined>;
}

/** A result's images as native blocks, up to 1 MiB in all, and as links past that or where a model cannot take one. */
export async function modelImages(
  root: ContentPart,
  { drawsViews, handle, drawChart }: Audience,
): Promise<ContentBlock[]> {
  const blocks: ContentBlock[] = [];
  let room = MAX_EMBEDDED_BYTES;
  let tried = 0;
  for (const part of root.walk()) {
    const { path, content } = part;
    const dict = content as RichDict;
    const wanted = dict.kind === 'image' ? !drawsViews || dict.showModel : dict.kind === 'chart' && !drawsViews;
    if (!wanted) continue;
    if (++tried > MAX_BLOCKS) break;
    const image = dict.kind === 'chart' ? await drawChart(part) : (dict as ImagePayload);
    if (!image) continue;
    const size = byteLength(image);
    const block = imageBlock(image, room);
    if ('type' in block) {
      room -= size;
      blocks.push(block);
    } else if (handle && dict.kind === 'image') {
      const uri = resultUri(handle) + (path && `?part=${path}`);
      const name = oneLine(image.alt || 'image', 80);
      blocks.push({ type: 'resource_link', uri, name, description: block.reason, mimeType: mimeOf(image), size });
    }
  }
  return blocks;
}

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
