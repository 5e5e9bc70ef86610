// The server's half of an image: it checks the dict, describes the image to the model, and makes a thumbnail.
import type Sharp from 'sharp';
import type { Intake } from '../../../base/intake.ts';
import { count, heading } from '../../../base/text.ts';
import type { ContentIntake, Kind } from '../../../content/kind.ts';
import { byteLength, type ImageDict, type ImagePayload, type ImageViewData, isWebFormat } from '../types.ts';
import { checkImageSize } from './build.ts';
import { formatOf, mimeOf } from './format.ts';

export const image: Kind<ImagePayload, ImageViewData> = {
  keys: ['data', 'mime', 'alt', 'showModel'],
  parse: (fields, intake) => ({
    data: intake.required(fields, 'data', (value) => readBase64(value, intake)),
    mime: intake.required(fields, 'mime', (value) => {
      const mime = intake.string(value ?? 'image/png').toLowerCase();
      return /^image\/[\w.+-]{1,100}$/.test(mime) ? mime : intake.expected('a MIME type such as image/png', value);
    }),
    ...intake.optional(fields, 'alt', intake.string),
    ...intake.optional(fields, 'showModel', intake.boolean),
  }),
  summarize: (payload) => `${heading('Image', payload.alt)}: ${imageFacts(payload)}.`,
  grid: (payload) => ({ headers: ['alt', 'image'], rows: [[payload.alt ?? null, imageFacts(payload)]] }),
  view: viewOf,
  /** Its one page is its thumbnail. */
  page: (payload, _, part) =>
    part.once('thumbnail', () => thumbnailOf(payload)).then((small) => small ?? viewOf(payload)),
};

function viewOf(payload: ImagePayload): ImageViewData {
  const { width, height } = formatOf(payload) ?? {};
  return { data: payload.data, mime: mimeOf(payload), alt: payload.alt, width, height };
}

/** An image inside other content: a `RichContent` or its dict. */
export function readImage(value: unknown, intake: ContentIntake): ImageDict {
  const part = intake.part(value);
  return part.kind === 'image' ? (part as ImageDict) : intake.fail(`expected an image, got a ${part.kind}`);
}

/** Such as `image/png, 640×480, 9,120 bytes`, and a warning if the person may see no picture. */
export function imageFacts(payload: ImagePayload): string {
  const { width, height } = formatOf(payload) ?? {};
  const size = width && `${width}×${height}`;
  return [mimeOf(payload), size, count(byteLength(payload), 'byte'), doubt(payload)].filter(Boolean).join(', ');
}

function doubt(payload: ImagePayload): string | undefined {
  const mime = mimeOf(payload);
  if (!isWebFormat(mime)) return 'in a format that most browsers cannot draw';
  // An SVG need not state its size, and is not recognised without one.
  return formatOf(payload) || mime === 'image/svg+xml' ? undefined : 'but its bytes are not recognised as an image';
}

/** Line breaks, as `base64` and Python's `encodebytes` write them, and missing padding are put right. */
function readBase64(value: unknown, intake: Intake): string {
  const digits = intake
    .string(value)
    .replace(/\s+/g, '')
    .replace(/={1,2}$/, '');
  checkImageSize(Math.floor((digits.length * 3) / 4));
  if (digits === '') intake.fail('it is empty');
  if (/[^A-Za-z\d+/]/.test(digits) || digits.length % 4 === 1) intake.expected('base64', value);
  return digits.padEnd(Math.ceil(digits.length / 4) * 4, '=');
}

/** A gallery tile's size, at twice the usual pixel density. */
const [WIDTH, HEIGHT] = [400, 300];
/** An image this small goes as it is. */
const SMALL_BYTES = 16_384;
const MAX_PIXELS = 120_000_000;
/** No other decoder is given a result's bytes. */
const SHRUNK = /^image\/(png|jpeg|webp|gif|avif|tiff)$/;

/** A small copy, made off the main thread. Nothing where the image itself has to serve. */
async function thumbnailOf(image: ImagePayload): Promise<ImagePayload | undefined> {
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
