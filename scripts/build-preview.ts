// Builds the preview's two pages: the local host, and the offline page that `call --html` saves.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { bundle, pageOf, root } from './bundle.ts';

/** Writes the preview's page and the offline page as a module, and reports what went into them. */
export async function buildPreview(): Promise<string[]> {
  const pages = await Promise.all(
    ['preview', 'offline'].map(async (name) => {
      const bundled = await bundle(`./src/preview/page/${name}.tsx`);
      const html = pageOf(bundled, 'mcp-vitrine preview', '<script type="application/json" id="data"></script>');
      return { line: `export const ${name}Html: string = ${JSON.stringify(html)};\n`, inputs: bundled.inputs };
    }),
  );
  await writeFile(join(root, 'src/preview/pages.generated.ts'), pages.map(({ line }) => line).join(''));
  return pages.flatMap(({ inputs }) => inputs);
}
