// Bundles the package's entries into dist/. They share chunks, so each class exists once.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { transform } from 'esbuild';
import { build, type Plugin } from 'rolldown';

const ROOT = resolve('src/index.ts');

/** Leaves less to parse at start-up. Names and short lines keep a stack trace readable. */
const compact: Plugin = {
  name: 'compact',
  async renderChunk(source) {
    const { code } = await transform(source, {
      minifyWhitespace: true,
      minifySyntax: true,
      lineLimit: 120,
      // V8 checks each regular expression as it parses a file, which for Unicode properties is slow. This makes them calls.
      supported: { 'regexp-unicode-property-escapes': false },
    });
    return code;
  },
};

/** Gives the files whose code is in the bundles. */
export async function buildLibrary(): Promise<string[]> {
  const { exports, dependencies, optionalDependencies, peerDependencies } = JSON.parse(
    readFileSync('package.json', 'utf8'),
  );
  const entries = Object.keys(exports).flatMap((path) => /^\.\/([\w-]+)$/.exec(path)?.[1] ?? []);
  const packages = Object.keys({ ...dependencies, ...optionalDependencies, ...peerDependencies });
  const { output } = await build({
    input: {
      index: ROOT,
      cli: 'src/cli/main.ts',
      ...Object.fromEntries(entries.map((name) => [name, `src/${name}/index.ts`])),
    },
    platform: 'neutral',
    resolve: { mainFields: ['module', 'main'] },
    external: (id) => id.startsWith('node:') || packages.some((name) => `${id}/`.startsWith(`${name}/`)),
    plugins: [compact],
    output: {
      dir: 'dist',
      minify: false,
      chunkFileNames: 'chunks/[name]-[hash].js',
      // One file loads faster than many, so all that the root entry imports is one chunk.
      codeSplitting: { groups: [{ name: 'core', test: (id) => id === ROOT }] },
    },
  });
  return output.flatMap((chunk) => (chunk.type === 'chunk' ? chunk.moduleIds : []));
}
