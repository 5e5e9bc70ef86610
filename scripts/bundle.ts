// Bundles browser code, and makes a self-contained page of it. The viewer, the preview and the benchmarks share it.
import { fileURLToPath } from 'node:url';
import { type BuildOptions, build } from 'esbuild';

export const root: string = fileURLToPath(new URL('..', import.meta.url));

export interface Bundle {
  js: string;
  css: string;
  /** The files whose code is in it. */
  inputs: string[];
}

/** Bundles browser code in memory. */
export async function bundle(entry: string, options?: BuildOptions): Promise<Bundle> {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    bundle: true,
    minify: true,
    // The bridge logs every message, and the browser would keep each result of a live view for its console.
    pure: ['console.debug'],
    format: 'iife',
    target: ['chrome123', 'safari17.5', 'firefox121'],
    legalComments: 'none',
    outdir: 'unwritten',
    ...options,
    entryPoints: [entry],
    write: false,
    metafile: true,
  });
  const text = (extension: string): string => outputFiles.find(({ path }) => path.endsWith(extension))?.text ?? '';
  const inputs = Object.values(metafile.outputs)
    .flatMap((output) => Object.entries(output.inputs))
    .flatMap(([path, { bytesInOutput }]) => (bytesInOutput > 0 ? path : []));
  return { js: asAscii(text('.js')), css: text('.css'), inputs };
}

/**
 * esbuild escapes non-ASCII characters in strings, but not in regular expressions. With even one left, a browser keeps the
 * whole script at two bytes a character, and takes longer to decode and parse it.
 */
export function asAscii(js: string): string {
  // Existing escapes are passed over whole, so that a backslash before such a character is not doubled.
  return js.replace(/\\[\0-\x7f]|\\?([^\0-\x7f])/g, (match, unit?: string) =>
    unit ? `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}` : match,
  );
}

/** One self-contained page: `body`, then the bundle's script. */
export function pageOf({ js, css }: Bundle, title: string, body: string): string {
  // `<!--` in a script changes how the HTML parser looks for its end. esbuild escapes only `</script`.
  const script = js.replaceAll('<!--', '\\x3c!--');
  return (
    '<!doctype html><html lang="en"><head><meta charset="utf-8">' +
    `<meta name="viewport" content="width=device-width,initial-scale=1"><title>${title}</title>` +
    `<style>${css}</style></head><body>${body}<script>${script}</script></body></html>`
  );
}
