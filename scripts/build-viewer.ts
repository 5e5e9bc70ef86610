// Builds the viewer: one page with its main script and engines packed inside, and the engines that it fetches.
import { createHash } from 'node:crypto';
import { readdir, writeFile } from 'node:fs/promises';
import { basename, join, sep } from 'node:path';
import zopfli from '@gfx/zopfli';
import { toBase85 } from '../src/base/base85.ts';
import { elementWith, engineId, type PageScript, pointerTo } from '../src/protocol/page-scripts.ts';
import { type Bundle, bundle, pageOf, root } from './bundle.ts';

/** Some hosts refuse a page over 1 MiB. */
const MAX_PAGE_BYTES = 1_000_000;

/** Libraries that the reader needs on the server, and whose work a browser can do itself. */
const BROWSERS_OWN = { 'entities/decode': './src/viewer/entities.ts' };

/** Vega-Lite writes none of the transforms in these, so the page leaves them out. */
const UNUSED = ['vega-crossfilter', 'vega-force', 'vega-hierarchy', 'vega-label', 'vega-wordcloud'];
const ALIASES = { ...BROWSERS_OWN, ...Object.fromEntries(UNUSED.map((name) => [name, './src/viewer/unused.ts'])) };

/**
 * These engines draw even on a host that forwards nothing to the server. Any other stays on the server, and the page
 * fetches it at its first use.
 */
const IN_THE_PAGE = ['chartjs', 'markdown', 'syntax', 'table', 'vega'];

function hashOf(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 12);
}

/** Zopfli writes gzip that is 4% smaller than zlib's. More rounds than one add seconds, and save little. */
async function packed({ js }: Bundle): Promise<string> {
  return toBase85(await zopfli.gzipAsync(Buffer.from(js), { numiterations: 1 }));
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
export async function buildViewer(): Promise<{ bytes: number; inputs: string[] }> {
  const kindFiles = await readdir(join(root, 'src/kinds'), { recursive: true });
  const engineFiles = kindFiles.filter((path) => /[\\/]engines[\\/]\w+\.ts$/.test(path)).sort();
  const names = engineFiles.map((path) => basename(path, '.ts'));
  const [start, main, ...engines] = await Promise.all([
    bundle('./src/viewer/start.ts'),
    bundle('./src/viewer/main.tsx'),
    ...engineFiles.map((path, at) =>
      bundle(join(root, 'src/kinds', path), { globalName: `vitrine_${names[at]}`, alias: ALIASES }),
    ),
  ]);
  const elements = [elementWith({ id: engineId('main'), text: await packed(withStyles(main)) })];
  const fetched: PageScript[] = [];
  for (const [at, path] of engineFiles.entries()) {
    const name = names[at] as string;
    const text = await packed(engines[at] as Bundle);
    const script = { id: engineId(name), kind: path.split(sep)[0] as string, text, hash: hashOf(text) };
    const isInPage = IN_THE_PAGE.includes(name);
    elements.push(isInPage ? elementWith(script) : pointerTo(script));
    if (!isInPage) fetched.push(script);
  }
  const page = pageOf(start, 'Tool result', `<main></main>${elements.join('')}`);
  const hash = hashOf(page);
  // The hash is the page's version, which it compares with that of each scene.
  const html = page.replace('<html ', `<html data-version="${hash}" `);
  const bytes = checkPageSize(html);
  await writeFile(
    join(root, 'src/server/page.generated.ts'),
    `import type { PageScript } from '../protocol/page-scripts.ts';
export const html: string = ${JSON.stringify(html)};
export const fetchedEngines: PageScript[] = ${JSON.stringify(fetched)};
`,
  );
  await writeFile(join(root, 'src/protocol/page-hash.generated.ts'), `export const pageHash: string = '${hash}';\n`);
  return { bytes, inputs: [main, ...engines].flatMap(({ inputs }) => inputs) };
}
