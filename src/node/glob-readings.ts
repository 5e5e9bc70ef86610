// People write globs in the manner of gitignore, of a shell and of Windows, and picomatch matches nothing for what it
// reads otherwise. A glob that hides is therefore read in every such way, and a file is hidden if any reading fits.
import { existsSync, realpathSync } from 'node:fs';
import { join, posix, relative, sep } from 'node:path';
import picomatch from 'picomatch';

export interface Reading {
  glob: string;
  /** It starts at the folder, even if it has no slash. */
  anchored: boolean;
}

/** `roots` are the folder's absolute paths: as it was given, and with links followed. */
export function readingsOf(glob: string, roots: readonly string[]): Reading[] {
  const spellings = new Set([glob, glob.replaceAll('\\', '/')].flatMap(choicesOf).map(withSlipsMended));
  const placed = [...spellings].flatMap((spelling) => placings(spelling, roots));
  return placed.flatMap(({ glob, anchored }) => literalForms(glob).map((form) => ({ glob: form, anchored })));
}

/** `{/a,b/}` is two globs, each with a start and an end of its own. */
function choicesOf(glob: string): string[] {
  return /^{[^{}]*}$/.test(glob)
    ? [
        glob,
        ...glob
          .slice(1, -1)
          .split(',')
          .filter((choice) => choice.trim()),
      ]
    : [glob];
}

/** Without stray spaces and dots, and with `{key}` and `**.key` as they are meant. */
function withSlipsMended(glob: string): string {
  return posix.normalize(
    glob
      .trim()
      .normalize()
      .replace(/{[^{}]*,[^{}]*}/g, (choices) => choices.replace(/\s*([{,}])\s*/g, '$1'))
      .replace(/(^|\/)\*\*(?=[^/*])/g, '$1**/*')
      .replace(/\/$/, '/**'),
  );
}

/** A glob may start from the folder, from the top of the disk, or from the working directory. */
function placings(glob: string, roots: readonly string[]): Reading[] {
  const [first = ''] = glob.split('/');
  const fromHere = roots.some((root) => first !== '..' && existsSync(join(root, first)))
    ? []
    : roots.map((root) => `${slashed(relative('', root))}/`).filter((start) => glob.startsWith(start));
  const below = [
    ...roots.flatMap((root) => belowRoot(glob, slashed(root))),
    ...fromHere.map((start) => glob.slice(start.length)),
  ];
  const anchored = [...below, ...(first === '' ? [glob.slice(1)] : [])].filter(Boolean);
  return [
    ...(first === '' || first === '..' ? [] : [{ glob, anchored: false }]),
    ...anchored.map((each) => ({ glob: each, anchored: true })),
  ];
}

/** What is left of an absolute glob after each start of it that names the root. */
function belowRoot(glob: string, root: string): string[] {
  if (!/^(\/|[a-z]:\/)/i.test(glob)) return [];
  const segments = glob.split('/');
  return segments.flatMap((_, index) => {
    const start = segments.slice(0, index).join('/');
    if (!start || !namesRoot(start, root)) return [];
    return segments.slice(start.endsWith('/**') ? index - 1 : index).join('/');
  });
}

function namesRoot(glob: string, root: string): boolean {
  return existsSync(glob) ? slashed(realpathSync.native(glob)) === root : picomatch.isMatch(root, glob, { dot: true });
}

/** Names such as `(admin)`, `[...slug]` and `{{project}}` are glob syntax too, so each sort is taken both ways. */
function literalForms(glob: string): string[] {
  const forms = new Set([glob, glob.replace(/{([^{},]+)}/g, '$1')]);
  for (const marks of [/(?<!\\)[()]/g, /(?<!\\)[[\]]/g, /(?<!\\)[{}]/g]) {
    for (const form of [...forms]) forms.add(form.replace(marks, '\\$&'));
  }
  return [...forms];
}

function slashed(path: string): string {
  return path.replaceAll(sep, '/');
}
