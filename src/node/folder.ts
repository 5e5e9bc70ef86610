import { type Dirent, realpathSync, statSync } from 'node:fs';
import { readdir, realpath } from 'node:fs/promises';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { NotFoundError } from '../resources/errors.ts';
import { withoutPath } from './file.ts';
import { compileRules, type FolderRules, type Rules } from './rules.ts';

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
