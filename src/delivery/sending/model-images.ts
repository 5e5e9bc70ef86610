import type { ContentBlock } from '@modelcontextprotocol/server';
import type { JsonObject } from '../../base/json.ts';
import { oneLine } from '../../base/text.ts';
import type { ContentPart } from '../../content/parts.ts';
import { mimeOf } from '../../kinds/image/server/format.ts';
import { byteLength, type ImagePayload } from '../../kinds/image/types.ts';
import { resultUri } from '../../protocol/view-protocol.ts';
import type { RichDict } from '../../rich-content/dict.ts';
import { imageBlock, MAX_EMBEDDED_BYTES } from './image-block.ts';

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
