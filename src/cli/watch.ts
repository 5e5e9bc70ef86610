// Restarts the server when a watched file changes, or without --watch tells the page that the server is out of date.
// A server may write a watched file itself, so a breaker stops any file from restarting it for ever.
import { createHash } from 'node:crypto';
import { readFileSync, type Stats } from 'node:fs';
import { dirname, relative, sep } from 'node:path';
import { type FSWatcher, watch } from 'chokidar';
import { MIB } from '../base/limits.ts';
import { messageOf, withSeparators } from '../base/text.ts';
import type { Supervisor } from './supervisor.ts';
import { isCode, statOf, WatchedFiles, type WatchOptions } from './watched-files.ts';

/** One save may be several writes, to several files. */
const SETTLE_MS = 100;
const MAX_WATCHED = 10_000;
const MAX_HASHED_BYTES = 32 * MIB;

/**
 * A file makes a loop when it has restarted the server this many times in a row, each within `withinMs` of the last
 * start. Code gets more room, because some editors save it as the person types.
 */
const LOOP = {
  code: { restarts: 10, withinMs: 2_000 },
  other: { restarts: 5, withinMs: 10_000 },
};

/** Gives the function that ends the watching. With --watch, it resolves only once every change will be seen. */
export async function watchServerFiles(
  supervisor: Supervisor,
  commandLine: string[],
  options: WatchOptions,
): Promise<() => Promise<void>> {
  const breaker = new LoopBreaker();
  /** What each file held when it was last looked at, since a build writes its output again though nothing differs. */
  const digests = new Map<string, string | undefined>();
  const pending = new Set<string>();
  let settling: NodeJS.Timeout | undefined;

  function onFound(path: string): void {
    // Reading every data file would delay the launch, so the first write to one always counts as a change.
    digests.set(path, isCode(path) ? digestOf(path) : 'not read');
  }

  function onChange(path: string): void {
    // Without --watch, what the command builds as it starts is no reason for a notice.
    if (!options.watch && supervisor.status.state === 'starting') {
      digests.set(path, digestOf(path));
      return;
    }
    pending.add(path);
    // Later changes do not put the timer off, or one busy file would hold back every edit.
    settling ??= setTimeout(settle, SETTLE_MS);
  }

  function settle(): void {
    // The command may be building, so its files are compared only once they are whole again.
    if (supervisor.status.state === 'starting') {
      settling?.refresh();
      return;
    }
    const changes: Change[] = [];
    for (const path of pending) {
      const before = digests.get(path);
      const now = digestOf(path);
      digests.set(path, now);
      if (before !== now) changes.push({ path: relative('', path), isNew: before === undefined });
    }
    pending.clear();
    settling = undefined;

    const { edited, stale } = options.watch
      ? breaker.sort(changes)
      : { edited: [], stale: changes.map(({ path }) => path) };
    if (edited.length > 0) supervisor.restart(edited);
    else supervisor.markStale(stale);
  }

  supervisor.onStatus(({ state, cause }, before) => {
    if (state === 'starting' && cause === 'person') breaker.reset();
    if (state !== 'starting' && before.state === 'starting') breaker.noteStart();
  });
  const { watcher, ready } = startWatcher(new WatchedFiles(commandLine, options), onFound, onChange);
  // A large folder takes seconds to scan, which a mere notice is not worth.
  if (options.watch) await ready;
  return () => {
    clearTimeout(settling);
    return watcher.close();
  };
}

interface Change {
  path: string;
  isNew: boolean;
}

/** Counts each file's restarts in a row. Once a file has made a loop, only a change after a pause restarts the server. */
export class LoopBreaker {
  readonly #histories = new Map<string, { restarts: number; changedAt: number }>();
  #startedAt = -Infinity;

  /** Call it when a start has ended, whether or not the server came up. */
  noteStart(): void {
    this.#startedAt = Date.now();
  }

  reset(): void {
    this.#histories.clear();
  }

  /** Sorts the changes of one save into the files that restart the server, and the files or folders that make a loop. */
  sort(changes: Change[]): { edited: string[]; stale: string[] } {
    const isLooping = new Map<string, boolean>();
    const edited: string[] = [];
    for (const { path, isNew } of changes) {
      // A server may give each file a new name, so new files are counted by their folder.
      const name = isNew ? dirname(path) + sep : path;
      if (!isLooping.has(name)) isLooping.set(name, this.#count(name, isCode(path) ? LOOP.code : LOOP.other));
      if (!isLooping.get(name)) edited.push(path);
    }
    return { edited, stale: [...isLooping.keys()].filter((name) => isLooping.get(name)) };
  }

  /** Records a change, and says whether it is part of a loop. */
  #count(name: string, limit: { restarts: number; withinMs: number }): boolean {
    const { restarts, changedAt } = this.#histories.get(name) ?? { restarts: 0, changedAt: -Infinity };
    const now = Date.now();
    const isSoon = now - Math.max(this.#startedAt, changedAt) < limit.withinMs;
    const hasLooped = restarts >= limit.restarts;
    this.#histories.set(name, { restarts: isSoon || hasLooped ? restarts + 1 : 1, changedAt: now });
    return isSoon && hasLooped;
  }
}

/** Calls `onFound` for each file that is there already, and `onChange` for all that happens to a file after that. */
function startWatcher(
  files: WatchedFiles,
  onFound: (path: string) => void,
  onChange: (path: string) => void,
): { watcher: FSWatcher; ready: Promise<void> } {
  const problems = new Set<string>();
  function warnOnce(problem: string): void {
    if (problems.has(problem)) return;
    problems.add(problem);
    console.error(`mcp-vitrine: Not all is watched: ${problem}. Leave some folders out with --ignore.`);
  }

  const watched = new Set<string>();
  function isWatched(path: string, stats: Stats): boolean {
    const isWanted = stats.isDirectory() ? files.hasFolder(path) : stats.isFile() && files.hasFile(path);
    if (!isWanted) return false;
    if (watched.size < MAX_WATCHED) watched.add(path);
    if (!watched.has(path)) warnOnce(`there are over ${withSeparators(MAX_WATCHED)} files and folders`);
    return watched.has(path);
  }

  const { roots } = files;
  const watcher = watch(roots, {
    ignorePermissionErrors: true,
    followSymlinks: false,
    // Chokidar asks about each path twice, and only the second time says whether it is a folder. It writes paths with
    // forward slashes on every system.
    ignored: (path, stats) => stats !== undefined && !isWatched(path.replaceAll('/', sep), stats),
  });
  let isReady = false;
  watcher.on('error', (error) => warnOnce((error as NodeJS.ErrnoException).code ?? messageOf(error)));
  watcher.on('all', (event, path) => {
    if (event.endsWith('Dir') || !files.hasFile(path)) return;
    if (isReady) onChange(path);
    else onFound(path);
  });
  const ready = new Promise<void>((resolve) => {
    if (roots.length === 0) resolve();
    watcher.once('ready', () => {
      isReady = true;
      resolve();
    });
  });
  return { watcher, ready };
}

/** Nothing for a file that is missing. A large or unreadable one is known by the time at which it was written. */
function digestOf(path: string): string | undefined {
  const stats = statOf(path);
  if (!stats) return undefined;
  if (stats.size > MAX_HASHED_BYTES) return String(stats.mtimeMs);
  try {
    return createHash('sha256').update(readFileSync(path)).digest('hex');
  } catch {
    return String(stats.mtimeMs);
  }
}
