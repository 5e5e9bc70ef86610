import { randomUUID } from 'node:crypto';
import { mkdir, open, readdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { MIB } from '../base/limits.ts';
import { checkOptions, wholeNumber } from '../base/options.ts';
import { withSeparators } from '../base/text.ts';
import { isHandle } from '../protocol/view-protocol.ts';
import { placeOf } from '../store/refreshed-results.ts';
import type { ResultStore } from '../store/store.ts';
import { textStore } from '../store/text-store.ts';

export interface DiskStoreOptions {
  /** The results nearest to expiry go when the files pass this. Default 1 GiB. */
  maxBytes?: number;
}

/** A file takes whole blocks, so counting them also bounds the number of files. */
const BLOCK_BYTES = 4096;
/** A draft this old belongs to a process that died while writing. */
const ABANDONED_MS = 10 * 60 * 1000;
const RESULT_FILE = /^[0-9a-f]{32}\.vitrine\.json$/;
const DRAFT_FILE = /^[0-9a-f-]{36}\.vitrine\.tmp$/;

interface Entry {
  bytes: number;
  expiresAt: number;
}

/**
 * Holds results as files that only this user can read, so that views outlive a restart. Several processes may share
 * the folder, and other files in it are left alone.
 */
export function diskStore(folder: string, options: DiskStoreOptions = {}): ResultStore {
  checkOptions('options of diskStore', options, { maxBytes: wholeNumber(1) });
  const { maxBytes = 1024 * MIB } = options;
  const root = resolve(folder);
  const pathOf = (handle: string): string => {
    if (!isHandle(handle)) throw new TypeError('A handle is 32 hexadecimal digits.');
    return join(root, `${handle}.vitrine.json`);
  };
  const prune = pruner(root, maxBytes);

  return textStore({
    async write(handle, pieces, expiresAt) {
      const [path, draft] = [pathOf(handle), join(root, `${randomUUID()}.vitrine.tmp`)];
      await mkdir(root, { recursive: true, mode: 0o700 });
      // Also after a failure: on a full disk, dropping what has expired is what lets the next write through.
      await writeAtomically(path, draft, bytesWithin(pieces, maxBytes), expiresAt).finally(() => prune(path));
    },
    read: async (handle) => (await open(pathOf(handle)).catch(unlessMissing))?.createReadStream({ encoding: 'utf8' }),
    has: async (handle) => (await measure(pathOf(handle))) !== undefined,
  });
}

function* bytesWithin(pieces: Iterable<string>, maxBytes: number): Generator<Uint8Array> {
  let total = 0;
  for (const piece of pieces) {
    const bytes = Buffer.from(piece);
    total += bytes.length;
    if (onDisk(total) > maxBytes) {
      throw new RangeError(`The result is too large, since the store holds ${withSeparators(maxBytes)} bytes.`);
    }
    yield bytes;
  }
}

/** The file's modified time is set to the expiry, so that pruning reads no file. */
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

/** Gives a function that drops expired files, then others until the rest fit, sparing `newest`. One runs at a time. */
function pruner(root: string, maxBytes: number): (newest: string) => Promise<void> {
  // Only the file of a view's latest refresh ever changes, so each of the others is measured once.
  let known = new Map<string, Entry>();
  let running: Promise<void> = Promise.resolve();

  async function prune(newest: string): Promise<void> {
    const present = new Map<string, Entry>();
    for (const name of await readdir(root)) {
      const path = join(root, name);
      const measured = name.startsWith(placeOf(name)) ? undefined : known.get(name);
      const entry = measured ?? (RESULT_FILE.test(name) ? await measure(path) : undefined);
      if (entry) present.set(name, entry);
      else if (DRAFT_FILE.test(name)) await dropIfAbandoned(path);
    }
    known = present;
    let total = [...present.values()].reduce((sum, { bytes }) => sum + bytes, 0);
    for (const [name, { bytes, expiresAt }] of [...present].sort(([, a], [, b]) => a.expiresAt - b.expiresAt)) {
      if (total <= maxBytes && expiresAt > Date.now()) break;
      if (join(root, name) === newest) continue;
      await rm(join(root, name), { force: true });
      total -= bytes;
    }
  }

  return (newest) => {
    running = running.catch(() => {}).then(() => prune(newest));
    return running;
  };
}

async function measure(path: string): Promise<Entry | undefined> {
  const stats = await stat(path).catch(unlessMissing);
  return stats && { bytes: onDisk(stats.size), expiresAt: stats.mtimeMs };
}

async function dropIfAbandoned(path: string): Promise<void> {
  const stats = await stat(path).catch(unlessMissing);
  if (stats && Date.now() - stats.ctimeMs > ABANDONED_MS) await rm(path, { force: true });
}

function onDisk(bytes: number): number {
  return Math.ceil(bytes / BLOCK_BYTES) * BLOCK_BYTES;
}

function unlessMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
  return undefined;
}
