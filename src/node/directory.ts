import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import type { ScopeChallengeHandler } from '@modelcontextprotocol/server';
import { watch } from 'chokidar';
import { ANY, BOOLEAN, checkOptions, FUNCTION, type OptionTypes, STRING } from '../base/options.ts';
import type { Instance, Instances, Registration } from '../resources/definition.ts';
import { coreOf } from '../server/core.ts';
import type { Vitrine } from '../server/vitrine.ts';
import { file, mimeOf } from './file.ts';
import { Folder } from './folder.ts';
import type { FolderRules } from './rules.ts';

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
  const completions = candidates.map(({ path, isFolder }) =>
    isFolder
      ? [`${path}/`]
      : files.locate(path).then(
          () => [path],
          () => [],
        ),
  );
  return (await Promise.all(completions)).flat();
}
