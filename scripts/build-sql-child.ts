// Builds the script of the process in which SQL runs. It travels inside the package as text, so it is still there when an
// author has bundled their server into one file.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { bundle, root } from './bundle.ts';

/** Writes the script as a module, and reports what went into it. */
export async function buildSqlChild(): Promise<string[]> {
  const { js, inputs } = await bundle('./src/duckdb/child/main.ts', {
    platform: 'node',
    format: 'cjs',
    target: 'node20',
    external: ['@duckdb/node-api'],
  });
  const module = `export const childScript: string = ${JSON.stringify(js)};\n`;
  await writeFile(join(root, 'src/duckdb/child.generated.ts'), module);
  return inputs;
}
