import { readFile } from 'node:fs/promises';
import type { Plugin } from 'esbuild';

const SDK_CORE = /@modelcontextprotocol[\\/]core[\\/]dist[\\/].*\.mjs$/;
/** A schema at the top of a module, up to the semicolon that is inside no block. */
const SCHEMA = /^(const \w+Schema = )([\s\S]*?);$(?!\n[\t}])/gm;

/**
 * The SDK builds the schema of every protocol message as it loads, which delays the first paint. Marked as pure, those
 * that nothing refers to are left out of the bundle.
 */
export const dropUnusedSchemas: Plugin = {
  name: 'drop-unused-schemas',
  setup(build) {
    build.onLoad({ filter: SDK_CORE }, async ({ path }) => ({
      contents: (await readFile(path, 'utf8')).replace(SCHEMA, '$1/* @__PURE__ */ (() => $2)();'),
    }));
  },
};
