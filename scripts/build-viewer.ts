import { createHash } from 'node:crypto';
import { readdir, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { type BuildOptions, build, type Metafile } from 'esbuild';

/** Some hosts refuse a page over 1 MiB. */
const MAX_PAGE_BYTES = 900_000;

const root = fileURLToPath(new URL('..', import.meta.url));

interface Bundle {
  js: string;
  css: string;
  metafile: Metafile;
}

async function bundle(entry: string, options?: BuildOptions): Promise<Bundle> {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    bundle: true,
    minify: true,
    format: 'iife',
    target: ['chrome123', 'safari17.5', 'firefox120'],
    legalComments: 'none',
    outdir: 'unwritten',
    ...options,
    entryPoints: [entry],
    write: false,
    metafile: true,
  });
  const text = (extension: string): string => outputFiles.find(({ path }) => path.endsWith(extension))?.text ?? '';
  return { js: text('.js'), css: text('.css'), metafile };
}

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
  // `<!--` in a script changes how the HTML parser looks for its end. esbuild escapes only `</script`.
  const script = page.js.replaceAll('<!--', '\\x3c!--');
  const html =
    '<!doctype html><html lang="en"><head><meta charset="utf-8">' +
    '<meta name="viewport" content="width=device-width,initial-scale=1"><title>Tool result</title>' +
    `<style>${page.css}</style></head><body><main></main>` +
    `${engines.map(({ tag }) => tag).join('')}<script>${script}</script></body></html>`;
  const bytes = checkPageSize(html);
  const hash = createHash('sha256').update(html).digest('hex').slice(0, 12);
  await writeFile(join(root, 'src/server/page.generated.ts'), `export const html: string = ${JSON.stringify(html)};\n`);
  await writeFile(join(root, 'src/server/page-hash.generated.ts'), `export const pageHash: string = '${hash}';\n`);
  return { bytes, metafiles: [page.metafile, ...engines.map(({ metafile }) => metafile)] };
}
