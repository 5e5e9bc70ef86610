// Makes an image's dict from bytes or from a file.
import { asBytes, toBase64 } from '../../../base/bytes.ts';
import { MIB } from '../../../base/limits.ts';
import { contentOptions } from '../../../base/options.ts';
import { sniffImage } from './format.ts';

export interface ImageOptions {
  alt?: string | undefined;
  /** Also give the image to the model when the host draws it for the person. Default false. */
  showModel?: boolean | undefined;
}

const MAX_IMAGE_BYTES = 40 * MIB;

const MIME_BY_EXTENSION = new Map([
  ['png', 'image/png'],
  ['jpg', 'image/jpeg'],
  ['jpeg', 'image/jpeg'],
  ['webp', 'image/webp'],
  ['gif', 'image/gif'],
]);

/** The unchecked payload for the arguments of `RichContent.image`. */
export function buildImage(given: Uint8Array | ArrayBuffer, mime: string, options?: ImageOptions): object {
  const bytes = asBytes(given, 'An image');
  checkImageSize(bytes.length);
  return { data: toBase64(bytes), mime, ...imageOptions(options) };
}

function imageOptions(options: ImageOptions | undefined): ImageOptions {
  return contentOptions('image', options, ['alt', 'showModel']);
}

export function checkImageSize(bytes: number): void {
  if (bytes > MAX_IMAGE_BYTES)
    throw new TypeError(`Invalid image: it is larger than the limit of ${MAX_IMAGE_BYTES / MIB} MiB`);
}

export async function readImageFile(path: string | URL, mime?: string, options?: ImageOptions): Promise<object> {
  const { alt, showModel } = imageOptions(options);
  // Not an import, which a bundler for another runtime would try to resolve.
  const files = globalThis.process?.getBuiltinModule?.('node:fs/promises');
  if (!files) throw new Error('This runtime has no file system. Pass the bytes to RichContent.image.');
  const name = (path instanceof URL ? decodeURIComponent(path.pathname) : path).split(/[\\/]/).at(-1) ?? '';
  const stats = await files.stat(path);
  if (!stats.isFile()) throw new TypeError(`Invalid image: "${name}" is not a file`);
  checkImageSize(stats.size);
  const data = toBase64(await files.readFile(path));
  const type = mime ?? sniffImage(data)?.mime ?? MIME_BY_EXTENSION.get(name.split('.').at(-1)?.toLowerCase() ?? '');
  if (!type) throw new TypeError(`Invalid image: "${name}" is in no format that we know, so pass its MIME type`);
  return { data, mime: type, alt: alt ?? name, showModel };
}
