import { createHash } from 'node:crypto';
import { readdir, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import type { Metafile } from 'esbuild';
import { bundle, pageOf, root } from './bundle.ts';

/** Some hosts refuse a page over 1 MiB. */
const MAX_PAGE_BYTES = 900_000;

async function bundleEngine(entry: string): Promise<{ tag: string; metafile: Metafile }> {
  const name = basename(entry, '.ts');
  const { js, metafile } = await bundle(entry, { globalName: `vitrine_${name}` });
  const packed = gzipSync(js, { level: 9 }).toString('base64');
  return { tag: `<script type="application/gzip" id="engine-${name}">${packed}</script>`, metafile };
}

export function checkPageSize(html: string): number {
  const bytes = Buffer.byteLength(html);
  if (bytes > MAX_PAGE_BYTES) throw new Error(`The viewer is ${bytes} bytes, over its limit of ${MAX_PAGE_BYTES}.`);
  return bytes;
}

/** Writes the viewer's page and its hash as modules, and reports what went into it. */
export async function buildViewer(): Promise<{ bytes: number; metafiles: Metafile[] }> {
  const kindFiles = await readdir(join(root, 'src/kinds'), { recursive: true });
  const engineFiles = kindFiles.filter((path) => /[\\/]engines[\\/]\w+\.ts$/.test(path)).sort();
  const [page, engines] = await Promise.all([
    bundle('./src/viewer/main.tsx'),
    Promise.all(engineFiles.map((path) => bundleEngine(join(root, 'src/kinds', path)))),
  ]);
  const html = pageOf(page, 'Tool result', `<main></main>${engines.map(({ tag }) => tag).join('')}`);
  const bytes = checkPageSize(html);
  const hash = createHash('sha256').update(html).digest('hex').slice(0, 12);
  await writeFile(join(root, 'src/server/page.generated.ts'), `export const html: string = ${JSON.stringify(html)};\n`);
  await writeFile(join(root, 'src/server/page-hash.generated.ts'), `export const pageHash: string = '${hash}';\n`);
  return { bytes, metafiles: [page.metafile, ...engines.map(({ metafile }) => metafile)] };
}
