import { createHash } from 'node:crypto';
import { readdir, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import type { Metafile } from 'esbuild';
import { toBase85 } from '../src/base/base85.ts';
import { type Bundle, bundle, pageOf, root } from './bundle.ts';
import { dropUnusedSchemas } from './unused-schemas.ts';

/** Some hosts refuse a page over 1 MiB, and the scripts of an author's kinds may add 128 KiB to this. */
const MAX_PAGE_BYTES = 917_000;

/** Libraries that the reader needs on the server, and whose work a browser can do itself. */
const BROWSERS_OWN = { 'entities/decode': './src/viewer/entities.ts' };

function packed(name: string, { js }: Bundle): string {
  return `<script type="application/gzip" id="engine-${name}">${toBase85(gzipSync(js, { level: 9 }))}</script>`;
}

/** Nothing is drawn before the main script runs, so its styles can be packed with it, at a quarter of their size. */
function withStyles(main: Bundle): Bundle {
  const style = `Object.assign(document.createElement('style'),{textContent:${JSON.stringify(main.css)}})`;
  return { ...main, js: `document.head.prepend(${style});${main.js}` };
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
  const names = engineFiles.map((path) => basename(path, '.ts'));
  const [start, main, ...engines] = await Promise.all([
    bundle('./src/viewer/start.ts'),
    bundle('./src/viewer/main.tsx', { plugins: [dropUnusedSchemas] }),
    ...engineFiles.map((path, at) =>
      bundle(join(root, 'src/kinds', path), { globalName: `vitrine_${names[at]}`, alias: BROWSERS_OWN }),
    ),
  ]);
  const scripts = [
    packed('main', withStyles(main)),
    ...engines.map((engine, at) => packed(names[at] as string, engine)),
  ];
  const page = pageOf(start, 'Tool result', `<main></main>${scripts.join('')}`);
  const hash = createHash('sha256').update(page).digest('hex').slice(0, 12);
  // The hash is the page's version, which it compares with that of each scene.
  const html = page.replace('<html ', `<html data-version="${hash}" `);
  const bytes = checkPageSize(html);
  await writeFile(join(root, 'src/server/page.generated.ts'), `export const html: string = ${JSON.stringify(html)};\n`);
  await writeFile(join(root, 'src/protocol/page-hash.generated.ts'), `export const pageHash: string = '${hash}';\n`);
  return { bytes, metafiles: [main, ...engines].map(({ metafile }) => metafile) };
}
