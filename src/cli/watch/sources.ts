import { unwatchFile, watchFile } from 'node:fs';
import { entryFiles, withImports } from './source-files.ts';

const POLL_MS = 200;

/** Follows the files that a command runs. They are few, and polling sees every way of saving, on any file system. */
export class Sources {
  readonly #commandLine: string[];
  readonly #named: string[];
  readonly #onChange: (path: string) => void;
  readonly #followed = new Set<string>();

  /** `named` are further files, which are followed whatever they are. */
  constructor(commandLine: string[], named: string[], onChange: (path: string) => void) {
    this.#commandLine = commandLine;
    this.#named = named;
    this.#onChange = onChange;
  }

  has(path: string): boolean {
    return this.#followed.has(path);
  }

  /** Reads the imports again, and gives the files that are new. None is dropped, since a broken save hides imports. */
  refresh(): string[] {
    const found = withImports([...entryFiles(this.#commandLine), ...this.#named]);
    const added = [...found].filter((path) => !this.has(path));
    for (const path of added) {
      this.#followed.add(path);
      watchFile(path, { interval: POLL_MS }, () => this.#onChange(path));
    }
    return added;
  }

  close(): void {
    for (const path of this.#followed) unwatchFile(path);
  }
}
