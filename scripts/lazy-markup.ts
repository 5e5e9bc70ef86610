import type { Metafile, Plugin } from 'esbuild';
import { bundle } from './bundle.ts';

/**
 * Bundles src/data/reader/html/markup-library.ts by itself, inside a function that runs at its first call. `metafiles` gets
 * what went into it.
 */
export function lazyMarkup(metafiles: Metafile[]): Plugin {
  return {
    name: 'lazy-markup',
    setup(build) {
      build.onLoad({ filter: /[\\/]markup-library\.ts$/ }, async ({ path }) => {
        const { js, metafile } = await bundle(path, { globalName: 'library', target: 'es2023' });
        metafiles.push(metafile);
        const start = `function start() {\n${js}\nreturn library.markupLibrary();\n}`;
        return { contents: `${start}\nlet started;\nexport const markupLibrary = () => (started ??= start());` };
      });
    },
  };
}
