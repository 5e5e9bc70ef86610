import picomatch from 'picomatch';
import { describe } from '../base/intake.ts';
import { oneLine } from '../base/text.ts';
import { faultInHiding, faultInServing } from './glob-faults.ts';
import { readingsOf } from './glob-readings.ts';

export interface FolderRules {
  /** Globs, from the folder, of the files to serve. One that starts with `!` hides, as in `exclude`. Default: all. */
  include?: string | readonly string[];
  /** Globs of files and folders to hide, in any case. One without a slash applies at any depth. */
  exclude?: string | readonly string[];
  /** Serves names that start with a dot. Default false. */
  dotfiles?: boolean;
}

/** Takes a path from the folder, with forward slashes. */
type PathTest = (path: string) => boolean;

export interface Rules {
  /** Whether this file or folder is hidden by its own path. The folders above it are not looked at. */
  hides: PathTest;
  includes: PathTest;
}

/** One `!` or an odd run of them. `!(a|b)` is a pattern of its own. */
const NEGATION = /^(?:\.\/)?!(?:!!)*(?![!(])/;

/** Throws a `TypeError` for a glob that cannot be honoured. `roots` are the folder's absolute paths. */
export function compileRules({ include, exclude = [], dotfiles }: FolderRules, roots: readonly string[]): Rules {
  const included = include === undefined ? undefined : checked('include', include);
  const excluded = checked('exclude', exclude);
  const wanted = included?.filter((glob) => !NEGATION.test(glob)) ?? [];
  for (const glob of wanted) refuseIf(faultInServing(glob, wanted.length === 1, roots[0] as string), glob);
  const unwanted = included?.filter((glob) => NEGATION.test(glob)).map((glob) => glob.replace(NEGATION, '')) ?? [];
  const hiders = [...excluded, ...unwanted].map((glob) => hider(glob, roots));
  return {
    hides: (path) => (!dotfiles && nameOf(path)[0] === '.') || hiders.some((hides) => hides(path)),
    includes: included ? asWritten(wanted.length > 0 ? wanted : included) : () => true,
  };
}

function hider(glob: string, roots: readonly string[]): PathTest {
  const anywhere =
    (test: PathTest): PathTest =>
    (path) =>
      test(path) || test(nameOf(path));
  const exact = anywhere(asWritten([glob]));
  refuseIf(faultInHiding(glob, roots[0] as string), glob);
  if (NEGATION.test(glob)) return exact;
  const readings = readingsOf(glob, roots);
  refuseIf(readings.length === 0 && 'it leads out of the folder', glob);
  // A range of letters is there to tell the cases apart.
  const flags = /\[[^\]]*([a-z]-[a-z]|:upper:|:lower:)/i.test(glob) ? 's' : 'si';
  const tests = readings.map(({ glob: reading, anchored }) => {
    const test = picomatch(reading, { dot: true, nonegate: true, flags });
    return anchored ? test : anywhere(test);
  });
  return (path) => exact(path) || tests.some((test) => test(path.normalize()));
}

function asWritten(globs: string[]): PathTest {
  return picomatch(
    globs.map((glob) => glob.replace(/\/$/, '/**')),
    { dot: true },
  );
}

function checked(option: string, given: string | readonly string[]): string[] {
  return [given].flat().map((glob: unknown) => {
    if (typeof glob !== 'string' || glob.replace(NEGATION, '').trim() === '') {
      throw new TypeError(`${option} takes globs, not ${describe(glob)}.`);
    }
    return glob;
  });
}

function refuseIf(fault: string | false | undefined, glob: string): void {
  if (fault) throw new TypeError(`Invalid glob "${oneLine(glob, 200)}": ${fault}.`);
}

function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}
