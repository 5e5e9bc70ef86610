import { imageMeta } from 'image-meta';
import { toUint8Array } from 'js-base64';
import type { Intake } from '../intake.ts';
import type { Kind } from '../kind.ts';
import type { RichDict } from '../model.ts';
import { count, heading } from '../text.ts';
import { checkImageSize } from './build.ts';
import { byteLength, type ImagePayload } from './model.ts';

/** Enough base64 to get past a photograph's metadata to its size. */
const HEADER_LENGTH = 256 * 1024;

export const image: Kind<'image'> = {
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
  view: ({ data, mime, alt }) => ({ data, mime, alt }),
};

/** An image inside other content: a `RichContent` or its dict. */
export function readImage(value: unknown, intake: Intake): RichDict<'image'> {
  const part = intake.part(value);
  return part.kind === 'image' ? part : intake.fail(`expected an image, got a ${part.kind}`);
}

/** Such as `image/png, 640×480, 9,120 bytes`. */
export function imageFacts(payload: ImagePayload): string {
  return [payload.mime, pixelSize(payload), count(byteLength(payload), 'byte')].filter(Boolean).join(', ');
}

function pixelSize({ data }: ImagePayload): string | undefined {
  try {
    const { width, height } = imageMeta(toUint8Array(data.slice(0, HEADER_LENGTH)));
    return width && height ? `${width}×${height}` : undefined;
  } catch {
    return undefined;
  }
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
