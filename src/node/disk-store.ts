// A store that keeps each record in a file of its own, named for its handle.
import { randomUUID } from 'node:crypto';
import { type FileHandle, mkdir, open, rename, rm, stat, writeFile } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { MIB } from '../base/limits.ts';
import { checkOptions, wholeNumber } from '../base/options.ts';
import { withSeparators } from '../base/text.ts';
import { isHandle } from '../protocol/view-protocol.ts';
import type { ResultStore } from '../store/store.ts';
import { storeOfStreams } from '../store/streams.ts';
import { onDisk, Pruner } from './disk-pruner.ts';

const READ_BYTES = MIB;

export interface DiskStoreOptions {
  /** When the files pass this, whoever holds the most loses the results nearest to expiry. Default 1 GiB. */
  maxBytes?: number;
}

/**
 * Holds results as files that only this user can read, so that views outlive a restart. Several processes may share
 * the folder, and other files in it are left alone. Expired results are removed from now on, in the background.
 */
export function diskStore(folder: string, options: DiskStoreOptions = {}): ResultStore {
  checkOptions('options of diskStore', options, { maxBytes: wholeNumber(1) });
  const { maxBytes = 1024 * MIB } = options;
  const root = resolve(folder);
  const pathOf = (handle: string): string => {
    if (!isHandle(handle)) throw new TypeError('A handle is 32 hexadecimal digits.');
    return join(root, `${handle}.vitrine`);
  };
  const pruner = new Pruner(root, maxBytes);
  void pruner.sweep();

  return storeOfStreams({
    async write(handle, pieces, expiresAt) {
      const [path, draft] = [pathOf(handle), join(root, `${randomUUID()}.vitrine.tmp`)];
      await mkdir(root, { recursive: true, mode: 0o700 });
      try {
        await writeAtomically(path, draft, bytesWithin(pieces, maxBytes), expiresAt);
      } catch (error) {
        // On a full disk, dropping what has expired is what lets the next write through.
        await pruner.sweep();
        throw error;
      }
      await pruner.makeRoomFor(basename(path));
    },
    async read(handle) {
      const openIfThere = (path: string) => open(path).catch(unlessMissing);
      // Files of formats 1 and 2 end in `.json`.
      const file = (await openIfThere(pathOf(handle))) ?? (await openIfThere(`${pathOf(handle)}.json`));
      return file && piecesOf(file);
    },
    has: async (handle) => (await stat(pathOf(handle)).catch(unlessMissing)) !== undefined,
  });
}

/** Each piece is overwritten by the next, since new memory for each would cost three times as much as reading it. */
async function* piecesOf(file: FileHandle): AsyncGenerator<Uint8Array> {
  try {
    const buffer = Buffer.allocUnsafe(READ_BYTES);
    for (let read = await file.read(buffer); read.bytesRead > 0; read = await file.read(buffer)) {
      yield buffer.subarray(0, read.bytesRead);
    }
  } finally {
    await file.close();
  }
}

function* bytesWithin(pieces: Iterable<Uint8Array>, maxBytes: number): Generator<Uint8Array> {
  let total = 0;
  for (const piece of pieces) {
    total += piece.length;
    if (onDisk(total) > maxBytes) {
      throw new RangeError(`The result is too large, since the store holds ${withSeparators(maxBytes)} bytes.`);
    }
    yield piece;
  }
}

/** The file's modified time is set to the expiry, so that a sweep need not read it. */
async function writeAtomically(
  path: string,
  draft: string,
  bytes: Iterable<Uint8Array>,
  expiresAt: number,
): Promise<void> {
  const file = await open(draft, 'wx', 0o600);
  try {
    try {
      await writeFile(file, bytes);
      await file.utimes(new Date(), new Date(expiresAt));
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}

function unlessMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
  return undefined;
}
