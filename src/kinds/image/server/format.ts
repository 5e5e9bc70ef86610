// What an image's bytes say it is. Labels and file names are often wrong, and model APIs refuse a wrong one.
import { imageMeta } from 'image-meta';
import { toUint8Array } from 'js-base64';
import { memo } from '../../../base/kept.ts';
import type { ImagePayload } from '../types.ts';

export interface ImageFormat {
  mime: string;
  width?: number;
  height?: number;
}

/**
 * How much base64 is read to find a header, in turn. The second length gets past a photograph's metadata, and covers
 * any image that is small enough for a model.
 */
const HEADER_LENGTHS = [64 * 1024, 1536 * 1024];

const MIME_BY_TYPE = new Map([
  ...['avif', 'bmp', 'gif', 'heic', 'jp2', 'jxl', 'png', 'tiff', 'webp'].map(
    (type) => [type, `image/${type}`] as const,
  ),
  ['jpg', 'image/jpeg'],
  ['svg', 'image/svg+xml'],
  ['ico', 'image/x-icon'],
  ['psd', 'image/vnd.adobe.photoshop'],
]);

/** First bytes in base64, for EXR, which image-meta does not know, and TIFF, whose size may be at the file's end. */
const MIME_BY_START = new Map([
  ['di8x', 'image/x-exr'],
  ['SUkq', 'image/tiff'],
  ['TU0A', 'image/tiff'],
]);

/** Nothing if the bytes are of no format that we know. */
export function sniffImage(base64: string): ImageFormat | undefined {
  for (const length of HEADER_LENGTHS) {
    const format = readHeader(base64.slice(0, length));
    if (format) return format;
    if (base64.length <= length) break;
  }
  const mime = MIME_BY_START.get(base64.slice(0, 4));
  return mime ? { mime } : undefined;
}

export const formatOf: (image: ImagePayload) => ImageFormat | undefined = memo(({ data }) => sniffImage(data));

/** The type of the bytes, else the author's. */
export function mimeOf(image: ImagePayload): string {
  return formatOf(image)?.mime ?? image.mime;
}

function readHeader(base64: string): ImageFormat | undefined {
  try {
    const { type = '', width, height, orientation = 1 } = imageMeta(toUint8Array(base64));
    const mime = MIME_BY_TYPE.get(type);
    if (!mime || !width || !height) return undefined;
    // From 5 up, EXIF turns a photograph on its side, and the person sees it so.
    return orientation >= 5 ? { mime, width: height, height: width } : { mime, width, height };
  } catch {
    return undefined;
  }
}
