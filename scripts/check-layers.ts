// Checks that each folder of src/ imports only from the folders before it. Biome checks for cycles between files.
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix, sep } from 'node:path';

const LAYERS = `base template resources data protocol content ui kinds rich-content store skills delivery viewer server
  node redis sql duckdb png sdk-v1 testing proxy preview cli`.split(/\s+/);

/** Tests and examples use the package as an author does, and the root entry names its exports. */
const EXEMPT = /\.(test|suite)\.ts$|\/examples?\.ts$|^index\.ts$/;

/** What is wrong with one file's imports. `path` starts below src/. */
function faultsIn(path: string, source: string): string[] {
  const layerOf = (file: string): number => LAYERS.indexOf(file.split('/')[0] as string);
  if (layerOf(path) < 0) return [`src/${path} is in no layer.`];
  return [...source.matchAll(/(?:from |import |import\()'(\.[^']+|mcp-vitrine(?:\/[^']+)?)'/g)].flatMap(
    ([, name = '']) => {
      const upward = !name.startsWith('.') || layerOf(posix.join(posix.dirname(path), name)) > layerOf(path);
      return upward || name.endsWith('../index.ts') ? `src/${path} imports ${name}, which is in a later layer.` : [];
    },
  );
}

const faults = readdirSync('src', { recursive: true, encoding: 'utf8' })
  .map((path) => path.replaceAll(sep, '/'))
  .filter((path) => /\.tsx?$/.test(path) && !/\.generated\.ts$/.test(path) && !EXEMPT.test(path))
  .flatMap((path) => faultsIn(path, readFileSync(join('src', path), 'utf8')));
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
