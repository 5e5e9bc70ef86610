import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve, sep } from 'node:path';
import { type FSWatcher, watch } from 'chokidar';
import { messageOf, withSeparators } from '../../base/text.ts';
import { isOthersFolder, isWorthWatching } from './file-kinds.ts';

const MAX_WATCHED = 10_000;
const MANIFESTS = ['package.json', 'deno.json', 'pyproject.toml', 'go.mod', 'Cargo.toml', 'Gemfile'];

/** The working folder, and the projects of entries that lie outside it. A home or root folder is no project. */
export function projectFolders(entries: string[]): string[] {
  const here = isTooWide(resolve()) ? [] : [resolve()];
  const outside = entries.filter((entry) => !here.some((folder) => entry.startsWith(folder + sep)));
  return [...new Set([...here, ...outside.map(projectOf)])].filter((folder) => !isTooWide(folder));
}

/** Resolves once it sees every change. */
export async function watchFolders(
  folders: string[],
  areNamed: boolean,
  onChange: (path: string, isNew: boolean) => void,
): Promise<FSWatcher> {
  const watched = new Set<string>();
  const problems = new Set<string>();
  const warn = (problem: string): void => {
    if (!problems.has(problem))
      console.error(`mcp-vitrine: Not all is watched: ${problem}. Name fewer paths after --watch.`);
    problems.add(problem);
  };
  const hasRoomFor = (path: string): boolean => {
    if (watched.size < MAX_WATCHED) watched.add(path);
    if (!watched.has(path)) warn(`there are over ${withSeparators(MAX_WATCHED)} files and folders`);
    return watched.has(path);
  };
  const watcher = watch(folders, {
    ignoreInitial: true,
    ignorePermissionErrors: true,
    followSymlinks: false,
    ignored(path, stats) {
      if (!stats || folders.includes(resolve(path))) return false;
      const isWanted = stats.isDirectory() ? !isOthersFolder(path) : stats.isFile() && isWorthWatching(path, areNamed);
      return !(isWanted && hasRoomFor(path));
    },
  });
  watcher.on('error', (error) => warn((error as NodeJS.ErrnoException).code ?? messageOf(error)));
  watcher.on('all', (event, path) => {
    if (!event.endsWith('Dir') && isWorthWatching(path, areNamed)) onChange(resolve(path), event === 'add');
  });
  if (folders.length > 0) await new Promise<void>((ready) => watcher.once('ready', ready));
  return watcher;
}

function projectOf(file: string): string {
  for (let folder = dirname(file); !isTooWide(folder); folder = dirname(folder))
    if (MANIFESTS.some((name) => existsSync(join(folder, name)))) return folder;
  return dirname(file);
}

function isTooWide(folder: string): boolean {
  return folder === dirname(folder) || (homedir() + sep).startsWith(folder + sep);
}
