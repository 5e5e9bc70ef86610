// Serves the files of a folder as resources, and keeps every read, list and completion inside that folder.
import { type Dirent, realpathSync, statSync } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { ScopeChallengeHandler } from '@modelcontextprotocol/server';
import { watch } from 'chokidar';
import { ANY, BOOLEAN, checkOptions, FUNCTION, type OptionTypes, STRING } from '../base/options.ts';
import type { Instance, Instances, Registration } from '../resources/definition.ts';
import { NotFoundError } from '../resources/errors.ts';
import { coreOf } from '../server/core.ts';
import type { Vitrine } from '../server/vitrine.ts';
import { file, mimeOf, withoutPath } from './file.ts';
import { compileRules, type FolderRules, type Rules } from './rules.ts';

export interface DirectoryOptions extends FolderRules {
  /** The template's name. Default: the folder's. */
  name?: string;
  description?: string;
  /** Notifies subscribers when a file changes, and clients when files come or go. Default false. */
  watch?: boolean;
  scopeChallenge?: ScopeChallengeHandler;
}

const OPTIONS: OptionTypes<DirectoryOptions> = {
  include: ANY,
  exclude: ANY,
  dotfiles: BOOLEAN,
  watch: BOOLEAN,
  name: STRING,
  description: STRING,
  scopeChallenge: FUNCTION,
};

/** Serves a folder's files under `uriPrefix`, with listing and completion. Nothing outside it is ever served. */
export function directory(
  vitrine: Vitrine,
  uriPrefix: string,
  folder: string | URL,
  options: DirectoryOptions = {},
): Registration {
  checkOptions('options of directory', options, OPTIONS);
  const prefix = /[/:]$/.test(uriPrefix) ? uriPrefix : `${uriPrefix}/`;
  const uriOf = (path: string): string => prefix + path.split('/').map(encodeURIComponent).join('/');
  const { report, resources } = coreOf(vitrine);
  const source = `${prefix}{+path}`;
  // Otherwise a link, or a slash written as %2F, would lead past the scope of a directory inside this one.
  const isGuardedElsewhere = (path: string): boolean => {
    const definition = resources.catalog.find(uriOf(path))?.definition;
    return definition?.scopeChallenge !== undefined && definition !== resources.catalog.template(source);
  };
  const files = new Folder(folder, options, isGuardedElsewhere);
  const { name = basename(files.root) || 'files', description = `Files in ${name}`, scopeChallenge } = options;

  const template = vitrine
    .template<string>(source, name, description, async ({ vars }) => file(await files.locate(vars.get('path'))))
    .withList(({ cursor, limit }) => listFiles(files, uriOf, cursor, limit))
    .withComplete('path', (typed) => completePath(files, typed));
  const registration = (scopeChallenge ? template.withScopeChallenge(scopeChallenge) : template).add();
  if (!options.watch) return registration;

  const ignored = (absolute: string): boolean => absolute !== files.root && !files.isVisible(files.pathOf(absolute));
  const watcher = watch(files.root, {
    ignored,
    ignoreInitial: true,
    followSymlinks: false,
    persistent: false,
    awaitWriteFinish: { stabilityThreshold: 60, pollInterval: 20 },
  });
  watcher.on('error', (error) => report(error));
  watcher.on('all', (event, absolute) => {
    const path = files.pathOf(absolute);
    if (event.endsWith('Dir') || !files.serves(path)) return;
    vitrine.notifyUpdated(uriOf(path));
    if (event !== 'change') vitrine.notifyListChanged();
  });
  return {
    remove() {
      registration.remove();
      watcher.close().catch(report);
    },
  };
}

/** The cursor is the last path given, so files may come and go between pages. */
async function listFiles(
  files: Folder,
  uriOf: (path: string) => string,
  cursor: string | undefined,
  limit: number,
): Promise<Instances> {
  const paths: string[] = [];
  let more = false;
  for await (const path of files.walk(cursor?.split('/') ?? [])) {
    more = paths.length === limit;
    if (more) break;
    paths.push(path);
  }
  const describe = async (path: string): Promise<Instance[]> => {
    const stats = await files
      .locate(path)
      .then((real) => stat(real))
      .catch(() => undefined);
    if (!stats?.isFile()) return [];
    const annotations = { lastModified: stats.mtime.toISOString() };
    return [{ uri: uriOf(path), name: path, mimeType: mimeOf(path), size: stats.size, annotations }];
  };
  return { resources: (await Promise.all(paths.map(describe))).flat(), nextCursor: more ? paths.at(-1) : undefined };
}

/** As a shell does: the names in the folder typed so far, with a slash after each folder. */
async function completePath(files: Folder, typed: string): Promise<string[]> {
  const parent = typed.slice(0, Math.max(0, typed.lastIndexOf('/')));
  if (parent !== '' && !files.isVisible(parent)) return [];
  const candidates = (await files.entries(parent)).filter(
    ({ path }) => path.startsWith(typed) && files.isVisible(path),
  );
  const completions = candidates.map(async ({ path, isFolder }) => {
    if (isFolder) return [`${path}/`];
    const isServed = await files.locate(path).catch(() => false);
    return isServed ? [path] : [];
  });
  return (await Promise.all(completions)).flat();
}

/** The files under a root that may be served. Paths are relative to it, with forward slashes. */
export class Folder {
  readonly root: string;
  readonly #rules: Rules;
  readonly #isWithheld: (path: string) => boolean;

  /** `isWithheld` keeps back files for a reason that the rules do not know. */
  constructor(folder: string | URL, rules: FolderRules, isWithheld: (path: string) => boolean = () => false) {
    this.#isWithheld = isWithheld;
    this.root = realpathSync.native(folder);
    if (!statSync(this.root).isDirectory()) throw new TypeError(`${folder} is not a folder.`);
    const given = resolve(folder instanceof URL ? fileURLToPath(folder) : folder);
    this.#rules = compileRules(rules, [...new Set([given, this.root])]);
  }

  /** Whether nothing on the way to `path` is hidden, or could lead out. */
  isVisible(path: string): boolean {
    const names = path.split('/');
    const hidden = (name: string, index: number): boolean =>
      /^\.{0,2}$|[\\\0]/.test(name) || this.#rules.hides(names.slice(0, index + 1).join('/'));
    return path.length <= 4096 && !names.some(hidden);
  }

  serves(path: string): boolean {
    return this.isVisible(path) && this.#rules.includes(path) && !this.#isWithheld(path);
  }

  pathOf(absolute: string): string {
    return relative(this.root, absolute).replaceAll(sep, '/');
  }

  /** Where a file really is. The rules hold for what a link leads to, as well as for the link. */
  async locate(path: string): Promise<string> {
    if (!this.serves(path)) throw new NotFoundError();
    const real = await realpath(join(this.root, path)).catch(withoutPath);
    if (isAbsolute(this.pathOf(real)) || !this.serves(this.pathOf(real))) throw new NotFoundError();
    return real;
  }

  /** What is directly inside `path`, by name. A folder that cannot be read is empty. */
  async entries(path: string): Promise<{ path: string; name: string; isFolder: boolean }[]> {
    const absolute = join(this.root, path);
    const real = await realpath(absolute).catch(() => undefined);
    const found: Dirent[] = real === absolute ? await readdir(real, { withFileTypes: true }).catch(() => []) : [];
    return found
      .map((entry) => ({
        path: path ? `${path}/${entry.name}` : entry.name,
        name: entry.name,
        isFolder: entry.isDirectory(),
      }))
      .sort((one, other) => (one.name < other.name ? -1 : 1));
  }

  /** The paths that may be files, in order, from just past `after`. Links to folders are not followed. */
  async *walk(after: string[], path = ''): AsyncGenerator<string> {
    const [passed = '', ...deeper] = after;
    for (const entry of await this.entries(path)) {
      if (entry.name < passed || !this.isVisible(entry.path)) continue;
      if (entry.isFolder) yield* this.walk(entry.name === passed ? deeper : [], entry.path);
      else if (entry.name !== passed && this.#rules.includes(entry.path)) yield entry.path;
    }
  }
}
