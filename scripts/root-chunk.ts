import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { Plugin } from 'esbuild';

/** The proxy starts its server before it loads the library. */
const COMMAND = /[\\/]src[\\/](cli|proxy)[\\/](?!holder\.ts)[^\\/]+$/;

/**
 * Keeps what the root entry loads in few files. esbuild makes a chunk for each set of entries that reach a module, and
 * counts every `import()` as an entry. So each of those, and each of `others`, is made to reach all of the root.
 */
export function rootChunk(root: string, others: string[]): Plugin {
  const entries = new Set(others.map((path) => resolve(path)));
  const reachRoot = `import ${JSON.stringify(resolve(root))};`;
  return {
    name: 'root-chunk',
    setup(build) {
      build.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) => {
        if (kind === 'dynamic-import') entries.add(resolve(resolveDir, path));
        return undefined;
      });
      build.onLoad({ filter: /\.ts$/ }, async ({ path }) =>
        entries.has(path) && !COMMAND.test(path)
          ? { contents: (await readFile(path, 'utf8')) + reachRoot, loader: 'ts' }
          : undefined,
      );
    },
  };
}
