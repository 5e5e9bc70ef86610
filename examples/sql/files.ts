// Finds the data files of a folder, and names a table for each.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';

const EXTENSION = /\.(parquet|xlsx|([ct]sv|jsonl?|ndjson)(\.gz)?)$/i;

export interface DataFile {
  /** From the folder, with forward slashes. */
  file: string;
  path: string;
  /** DuckDB takes any path as a glob, so `[`, `*` and `?` are escaped here. */
  pattern: string;
  name: string;
  /** DuckDB reads such a file where it lies. The library's reader reads all others. */
  isParquet: boolean;
}

/** Hidden names are passed over. No link is followed, since it may lead out of the folder. */
export function findFiles(folder: string): { files: DataFile[]; skipped: string[] } {
  const found: string[] = [];
  const skipped: string[] = [];
  const walk = (below: string): void => {
    for (const entry of readdirSync(join(folder, below), { withFileTypes: true })) {
      const file = below + entry.name;
      if (entry.name.startsWith('.')) continue;
      if (entry.isSymbolicLink()) skipped.push(`${file}: links are not followed`);
      else if (entry.isFile() && EXTENSION.test(file)) found.push(file);
      else if (entry.isDirectory()) {
        try {
          walk(`${file}/`);
        } catch {
          skipped.push(`${file}: the folder cannot be read`);
        }
      }
    }
  };
  walk('');

  const stemOf = (file: string): string => slug(file.replace(EXTENSION, ''));
  const uses = new Map<string, number>();
  for (const stem of found.map(stemOf)) uses.set(stem, (uses.get(stem) ?? 0) + 1);
  const taken = new Set<string>();
  const files = found.sort().map((file) => {
    const base = uses.get(stemOf(file)) === 1 ? stemOf(file) : slug(file);
    let name = base;
    for (let number = 2; taken.has(name); number++) name = `${base}_${number}`;
    taken.add(name);
    const path = join(folder, file);
    return { file, path, pattern: path.replace(/[[*?]/g, '[$&]'), name, isParquet: /\.parquet$/i.test(file) };
  });
  return { files, skipped };
}

export function slug(text: string): string {
  const words = text
    .normalize()
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu);
  return words?.join('_') ?? 'data';
}
