import type Sharp from 'sharp';
import { byteLength, type ImagePayload } from '../types.ts';
import { formatOf } from './format.ts';

/** A gallery tile's size, at twice the usual pixel density. */
const [WIDTH, HEIGHT] = [400, 300];
/** An image this small goes as it is. */
const SMALL_BYTES = 16_384;
const MAX_PIXELS = 120_000_000;
/** No other decoder is given a result's bytes. */
const SHRUNK = /^image\/(png|jpeg|webp|gif|avif|tiff)$/;

/** A small copy, made off the main thread. Nothing where the image itself has to serve. */
export async function thumbnailOf(image: ImagePayload): Promise<ImagePayload | undefined> {
  if (byteLength(image) <= SMALL_BYTES || !SHRUNK.test(formatOf(image)?.mime ?? '')) return undefined;
  try {
    // Not an import, which a bundler for another runtime would try to resolve.
    const sharp: typeof Sharp = process.getBuiltinModule('node:module').createRequire(import.meta.url)('sharp');
    const bytes = await sharp(Buffer.from(image.data, 'base64'), { autoOrient: true, limitInputPixels: MAX_PIXELS })
      .resize(WIDTH, HEIGHT, { fit: 'inside', withoutEnlargement: true })
      .webp({ effort: 2 })
      .toBuffer();
    return { data: bytes.toString('base64'), mime: 'image/webp' };
  } catch {
    // sharp is optional, and a browser may draw what it refuses.
    return undefined;
  }
}
