// Reads one file as the content of a resource, with its MIME type.
import { isUtf8 } from 'node:buffer';
import { readFile, stat } from 'node:fs/promises';
import { extname } from 'node:path';
import { fileURLToPath } from 'node:url';
import mime from 'mime';
import { MIB } from '../base/limits.ts';
import { sniffImage } from '../kinds/image/server/format.ts';
import type { Content } from '../resources/contents.ts';
import { NotFoundError } from '../resources/errors.ts';

const MAX_FILE_BYTES = 64 * MIB;
const WEB_IMAGE = /^image\/(png|jpeg|gif|webp)$/;
const MISSING = ['ENOENT', 'ENOTDIR', 'ELOOP', 'ENAMETOOLONG'];

/** Source files that the registry of types takes for something else, or does not know. */
const SOURCE_TYPES = new Map([
  ...['.ts', '.mts', '.cts', '.tsx'].map((extension) => [extension, 'text/typescript'] as const),
  ['.rs', 'text/x-rust'],
  ['.py', 'text/x-python'],
]);

export function mimeOf(path: string): string | undefined {
  return SOURCE_TYPES.get(extname(path).toLowerCase()) ?? mime.getType(extname(path)) ?? undefined;
}

/**
 * A file as a resource's content: text if it is valid UTF-8 with no NUL, else a blob. Its size and modified time go in
 * `_meta`. A missing file is a `NotFoundError`.
 */
export async function file(path: string | URL): Promise<Content> {
  const name = path instanceof URL ? fileURLToPath(path) : path;
  const stats = await stat(name).catch(withoutPath);
  if (!stats.isFile()) throw new NotFoundError();
  if (stats.size > MAX_FILE_BYTES)
    throw new RangeError(`The file is larger than the limit of ${MAX_FILE_BYTES / MIB} MiB.`);
  const bytes = await readFile(name).catch(withoutPath);
  const meta = { size: bytes.length, lastModified: stats.mtime.toISOString() };
  return isUtf8(bytes) && !bytes.includes(0)
    ? { type: 'text', text: bytes.toString(), mime: mimeOf(name), meta }
    : { type: 'blob', bytes, mime: blobType(name, bytes), meta };
}

/** Hosts hand an image to the model under this type, and images are often saved under another format's extension. */
function blobType(name: string, bytes: Buffer): string | undefined {
  const type = mime.getType(extname(name)) ?? undefined;
  return (WEB_IMAGE.test(type ?? '') && sniffImage(bytes.toString('base64', 0, MIB))?.mime) || type;
}

/** Node's messages name the server's paths, so they go no further than the `cause`. */
export function withoutPath(cause: NodeJS.ErrnoException): never {
  if (MISSING.includes(cause.code ?? '')) throw new NotFoundError();
  throw new Error(`The file could not be read (${cause.code}).`, { cause });
}
