// Removes the files of a disk store that have expired or do not fit. Other processes may be doing the same.
import type { Stats } from 'node:fs';
import { lstat, open, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { crowdedOut, type Holding, Holdings } from '../store/holdings.ts';
import { placeOf } from '../store/records.ts';

/** A file takes whole blocks, so counting them also bounds the number of files. */
const BLOCK_BYTES = 4096;
/** A draft this old belongs to a process that died while writing. */
const ABANDONED_MS = 10 * 60 * 1000;
/** Files of formats 1 and 2 end in `.json`. */
const RESULT_FILE = /^[0-9a-f]{32}\.vitrine(\.json)?$/;
const DRAFT_FILE = /^[0-9a-f-]{36}\.vitrine\.tmp$/;
/** Between sweeps. The longest is for what other processes write, of which this one hears nothing. */
const [LEAST_WAIT_MS, MOST_WAIT_MS] = [1_000, 60_000];

interface ResultFile {
  name: string;
  bytes: number;
  expiresAt: number;
  /** Read only when it is needed. */
  owner?: string;
}

/** One for each folder, however many stores are made for it. */
const timers = new Map<string, NodeJS.Timeout>();

/** It does one thing at a time, and after each plans the next sweep. */
export class Pruner {
  readonly #root: string;
  readonly #maxBytes: number;
  #known = new Map<string, ResultFile>();
  #running: Promise<void> = Promise.resolve();

  constructor(root: string, maxBytes: number) {
    this.#root = root;
    this.#maxBytes = maxBytes;
  }

  /** Drops what has expired. It never rejects: the folder may not be there yet, and any other fault fails a write too. */
  sweep(): Promise<void> {
    return this.#inOrder(() => this.#dropExpired()).catch(() => {});
  }

  /** Sweeps, and drops other files until all fit. If this one cannot have its room fairly, it goes, and this rejects. */
  makeRoomFor(name: string): Promise<void> {
    return this.#inOrder(async () => {
      await this.#dropExpired();
      await this.#fit(name);
    });
  }

  #inOrder(work: () => Promise<void>): Promise<void> {
    const done = this.#running.then(work);
    this.#running = done.catch(() => {}).then(() => this.#planSweep());
    return done;
  }

  #planSweep(): void {
    let wait = MOST_WAIT_MS;
    for (const { expiresAt } of this.#known.values()) wait = Math.min(wait, expiresAt - Date.now());
    // A sweep lists every file, so a folder of very many is swept less often: a millisecond for each.
    const least = Math.min(MOST_WAIT_MS, Math.max(LEAST_WAIT_MS, this.#known.size));
    clearTimeout(timers.get(this.#root));
    timers.set(this.#root, setTimeout(() => this.sweep(), Math.max(least, wait)).unref());
  }

  async #dropExpired(): Promise<void> {
    const before = this.#known;
    this.#known = new Map();
    for (const name of await readdir(this.#root)) {
      // Only the file of a view's latest refresh ever changes, so each of the others is measured once.
      const known = name.startsWith(placeOf(name)) ? undefined : before.get(name);
      // A file that is gone, or that cannot be read or removed, must not keep the others here.
      const file = known && known.expiresAt > Date.now() ? known : await this.#inspect(name).catch(() => undefined);
      if (file) this.#known.set(name, file);
    }
  }

  /** Gives a result that is still to be kept, and removes a file of ours that is not. */
  async #inspect(name: string): Promise<ResultFile | undefined> {
    const isDraft = DRAFT_FILE.test(name);
    if (!isDraft && !RESULT_FILE.test(name)) return undefined;
    const path = join(this.#root, name);
    const stats = await lstat(path);
    const expiresAt = isDraft ? stats.ctimeMs + ABANDONED_MS : await expiryOf(path, stats);
    if (expiresAt > Date.now()) return isDraft ? undefined : { name, bytes: onDisk(stats.size), expiresAt };
    await rm(path);
    return undefined;
  }

  async #fit(name: string): Promise<void> {
    const files = [...this.#known.values()];
    if (files.reduce((sum, { bytes }) => sum + bytes, 0) <= this.#maxBytes) return;
    const holdings = new Holdings<ResultFile & Holding>(this.#maxBytes);
    let newest: Holding = { owner: null, bytes: 0 };
    for (const file of files.sort((one, other) => one.expiresAt - other.expiresAt)) {
      const owner = file.owner ?? (await ownerOf(join(this.#root, file.name)));
      file.owner = owner;
      if (file.name === name) newest = { ...file, owner };
      else holdings.add({ ...file, owner });
    }
    const { dropped, isEnough } = holdings.roomFor(newest);
    for (const each of isEnough ? dropped : [{ name }]) await rm(join(this.#root, each.name), { force: true });
    if (!isEnough) throw crowdedOut(newest.bytes, this.#maxBytes);
  }
}

export function onDisk(bytes: number): number {
  return Math.ceil(bytes / BLOCK_BYTES) * BLOCK_BYTES;
}

/** A file's modified time is set to its expiry. A copy loses that, so what is in it has the last word before it goes. */
async function expiryOf(path: string, { mtimeMs }: Stats): Promise<number> {
  if (mtimeMs > Date.now()) return mtimeMs;
  return Number(/"expiresAt":\s*([\d.e+]+)/.exec(await startOf(path))?.[1] ?? mtimeMs);
}

/** As it is written, which is enough to tell users apart. */
async function ownerOf(path: string): Promise<string> {
  const start = await startOf(path).catch(() => '');
  return /"owner":\s*"((?:[^"\\]|\\.)*)/.exec(start)?.[1] ?? '';
}

/** In every format a file has its owner and its expiry near its start, as JSON. */
async function startOf(path: string): Promise<string> {
  const file = await open(path);
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(BLOCK_BYTES));
    return buffer.toString('utf8', 0, bytesRead);
  } finally {
    await file.close();
  }
}
