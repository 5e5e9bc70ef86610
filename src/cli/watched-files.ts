// Decides which files the preview watches, from the server's command line and the options --watch and --ignore.
import { existsSync, realpathSync, type Stats, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import picomatch from 'picomatch';
import { UsageError } from './errors.ts';

export interface WatchOptions {
  /** The paths after --watch, or true if it has none. Absent without --watch. */
  watch?: true | string[];
  /** Globs to add to the ignore list. */
  ignore?: string[];
}

const CODE = /\.([cm]?[jt]s|[jt]sx|vue|svelte|py|rb|php|go|rs|java|kt|cs|swift|exs?|lua|sh)$|^\.env(\.[\w-]+)*$/;
/** Settings, pages and tables. JSON is left out, because servers keep their state in it. */
const INPUT = /\.(html|css|sql|graphql|toml|ya?ml|[ct]sv|parquet|xlsx)$/i;
const MANIFESTS = ['package.json', 'deno.json', 'pyproject.toml', 'go.mod', 'Cargo.toml', 'Gemfile'];

/** The names that are skipped inside a watched folder. */
const isIgnoredName = picomatch(
  [
    // Hidden files and folders, except for settings such as .env.local.
    '.!(env|env.*)',
    // Other people's code, and what tools make.
    '{node_modules,__pycache__,venv,site-packages,vendor,target,coverage}',
    '*.{pyc,tsbuildinfo}',
    // Editors' temporary files. Vim writes 4913 to test a folder.
    '{#*,*~,4913,*___jb_*___}',
    '*.{sw[a-p],tmp,tmp[.0-9]*,temp,bak,orig,crswap}',
    // Logs, databases and stored results.
    '*.{log,log.[0-9]*,out,pid,lock,sock,wal,vitrine,vitrine.json}',
    '*.{db,sqlite,sqlite3,duckdb}?(-*)',
  ],
  { dot: true },
);

/** A file that is watched, or a folder in which the files that `wants` accepts are watched at any depth. */
interface Place {
  path: string;
  wants(file: string): boolean;
}

export function isCode(path: string): boolean {
  return CODE.test(basename(path));
}

export class WatchedFiles {
  readonly #places: Place[];
  readonly #isIgnoredByUser: (path: string) => boolean;

  /** Throws a `UsageError` if --watch names a path that does not exist. */
  constructor(commandLine: string[], { watch, ignore = [] }: WatchOptions) {
    const entries = entryFiles(commandLine);
    const named = Array.isArray(watch) ? watch.map(existingPath) : [];
    // Imports are not followed. The code beside an entry file and below it stands for them.
    const codeFolders = entries.length > 0 ? entries.filter(isCode).map((entry) => dirname(entry)) : [resolve()];
    const projects = watch === true ? [resolve(), ...entries.map(projectOf)] : [];
    this.#places = [
      ...[...entries, ...named].map((path) => ({ path, wants: () => true })),
      ...codeFolders.filter(canBeProject).map((path) => ({ path, wants: isCode })),
      ...projects.filter(canBeProject).map((path) => ({ path, wants: isCodeOrInput })),
    ];
    this.#isIgnoredByUser = ignoreTest(ignore);
  }

  /**
   * The folders to give to the watcher. They lie above the watched places where that is cheap, so that a file or folder
   * which a build deletes and makes again is still seen.
   */
  get roots(): string[] {
    const roots = this.#places.map(({ path }) => {
      if (contains(resolve(), path)) return resolve();
      return statOf(path)?.isDirectory() ? path : dirname(path);
    });
    return [...new Set(roots)];
  }

  hasFile(file: string): boolean {
    return this.#placesAround(file).some((place) => place.wants(file));
  }

  /** Whether the folder is watched, or is on the way to something that is. */
  hasFolder(folder: string): boolean {
    return this.#placesAround(folder).length > 0 || this.#places.some(({ path }) => contains(folder, path));
  }

  /** The places that contain `path` with no ignored name on the way to it. */
  #placesAround(path: string): Place[] {
    if (this.#isIgnoredByUser(path)) return [];
    return this.#places.filter((place) => {
      const names = relative(place.path, path).split(sep);
      return contains(place.path, path) && !names.some((name) => isIgnoredName(name));
    });
  }
}

export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

function isCodeOrInput(path: string): boolean {
  return isCode(path) || INPUT.test(path);
}

/** The person's own code that the command names. */
function entryFiles(commandLine: string[]): string[] {
  const words = commandLine.map((word) => word.replace(/^--[\w-]+=/, ''));
  // A compiled program has no extension, so it is known by a path such as ./server.
  const isEntry = (word: string, index: number): boolean => isCode(word) || (index === 0 && /^\.\.?[\\/]/.test(word));
  return words
    .filter((word, index) => isEntry(word, index) && statOf(word)?.isFile())
    .map((file) => realpathSync(file))
    .filter((file) => !file.split(sep).includes('node_modules'));
}

function existingPath(path: string): string {
  if (!statOf(path)) throw new UsageError(`--watch names "${path}", which is no file or folder.`);
  return realpathSync(path);
}

/** A glob matches a path from the working folder, and all below it. One without a slash also matches a name anywhere. */
function ignoreTest(globs: string[]): (path: string) => boolean {
  const fromHere = (path: string): string => relative('', path).replaceAll(sep, '/') || '.';
  const paths = globs.map(fromHere).flatMap((glob) => [glob, `${glob}/**`]);
  const names = globs.filter((glob) => !/[\\/]/.test(glob));
  const matchesPath = picomatch(paths, { dot: true });
  const matchesName = picomatch(names, { dot: true });
  return (absolute) => {
    const path = fromHere(absolute);
    return matchesPath(path) || path.split('/').some((name) => matchesName(name));
  };
}

/** The working folder if it holds the file, else the nearest folder above the file that has a manifest. */
function projectOf(file: string): string {
  if (canBeProject(resolve()) && contains(resolve(), file)) return resolve();
  for (let folder = dirname(file); canBeProject(folder); folder = dirname(folder)) {
    if (MANIFESTS.some((name) => existsSync(join(folder, name)))) return folder;
  }
  return dirname(file);
}

/** The home folder and those above it hold too much to watch. */
function canBeProject(folder: string): boolean {
  return folder !== dirname(folder) && !contains(folder, homedir());
}

/** Whether `path` is `folder` or lies below it. */
function contains(folder: string, path: string): boolean {
  return join(path, sep).startsWith(join(folder, sep));
}
