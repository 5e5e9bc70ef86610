import { createHash } from 'node:crypto';
import { realpathSync } from 'node:fs';
import { relative } from 'node:path';
import type { Supervisor } from '../supervisor.ts';
import { UsageError } from '../usage-error.ts';
import { projectFolders, watchFolders } from './folders.ts';
import { Judge, type Verdict } from './judge.ts';
import { entryFiles, statOf, textOf } from './source-files.ts';
import { Sources } from './sources.ts';

/** One save may be several writes, to several files. */
const SETTLE_MS = 100;

/**
 * Tells the supervisor when the server's code changes. With `paths`, even none, that restarts the server.
 * Gives the function that stops it.
 */
export async function followCode(
  supervisor: Supervisor,
  commandLine: string[],
  paths: string[] | undefined,
): Promise<() => Promise<void>> {
  const missing = paths?.find((path) => !statOf(path));
  if (missing !== undefined) throw new UsageError(`--watch names "${missing}", which is no file or folder.`);
  const named = (paths ?? []).map((path) => realpathSync(path));
  const namedFolders = named.filter((path) => statOf(path)?.isDirectory());

  const judge = new Judge(supervisor.activity);
  const digests = new Map<string, string>();
  /** By path, whether the file is new. */
  const pending = new Map<string, boolean>();
  let settling: NodeJS.Timeout | undefined;

  function note(path: string, isNew = false): void {
    pending.set(path, pending.get(path) || isNew);
    // It is not put off by later changes, or a busy log would hold back every edit.
    settling ??= setTimeout(settle, SETTLE_MS);
  }

  /** A build writes its output again, and two watchers may report one save. */
  function hasChanged(path: string): boolean {
    const [before, now] = [digests.get(path), digestOf(path)];
    digests.set(path, now);
    return before !== now;
  }

  function settle(): void {
    // The command may be building, so its files are compared only once they are whole again.
    if (supervisor.status.state === 'starting') {
      settling?.refresh();
      return;
    }
    const found: Record<Verdict, string[]> = { edit: [], doubtful: [], output: [] };
    for (const [path, isNew] of pending) {
      const stats = statOf(path);
      // A file that came and went was a step in some save.
      if (!hasChanged(path) || (isNew && !stats)) continue;
      const time = Math.min(stats?.ctimeMs ?? Infinity, Date.now());
      const unwatched = supervisor.activity.wasDoing('start', time, Infinity) ? 'output' : 'doubtful';
      const verdict = paths ? judge.verdictOn({ path, time, isNew, isSource: sources.has(path) }) : unwatched;
      found[verdict].push(relative('', path));
    }
    pending.clear();
    settling = undefined;
    if (found.edit.length > 0) supervisor.restart(found.edit);
    else supervisor.markStale(found.doubtful);
  }

  const sources = new Sources(
    commandLine,
    named.filter((path) => !namedFolders.includes(path)),
    note,
  );
  const readImports = (): void => {
    for (const path of sources.refresh()) digests.set(path, digestOf(path));
  };
  readImports();
  // After a start too, since the command may have built what it runs.
  supervisor.onStatus(({ generation, startedAt, state, cause }, before) => {
    if (state === 'starting' && cause === 'person') judge.forget();
    if (generation !== before.generation || startedAt !== before.startedAt) readImports();
  });

  const folders = named.length > 0 || !paths ? namedFolders : projectFolders(entryFiles(commandLine));
  const watcher = await watchFolders(folders, named.length > 0, note);
  return () => {
    clearTimeout(settling);
    sources.close();
    return watcher.close();
  };
}

function digestOf(path: string): string {
  const text = textOf(path);
  return text === undefined ? String(statOf(path)?.mtimeMs) : createHash('sha256').update(text).digest('hex');
}
