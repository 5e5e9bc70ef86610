import { readdirSync } from 'node:fs';
import { join } from 'node:path';

/** The files, at any depth, of the folder given to `npm run test:corpus`. */
export function corpusFiles(pattern) {
  const folder = process.env.CORPUS;
  const names = readdirSync(folder, { recursive: true }).filter((name) => pattern.test(name));
  return names.sort().map((name) => join(folder, name));
}
