// Turns the `include` and `exclude` globs of a served folder into tests of a path. A glob that is misread would serve a
// private file, so one that hides is read in every likely way, and one that is a likely mistake is refused.
import { existsSync, realpathSync } from 'node:fs';
import { join, posix, relative, resolve, sep } from 'node:path';
import picomatch from 'picomatch';
import { describe } from '../base/intake.ts';
import { oneLine } from '../base/text.ts';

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
  const hidingTests = [...excluded, ...unwanted].map((glob) => hidingTest(glob, roots));
  return {
    hides: (path) => (!dotfiles && nameOf(path)[0] === '.') || hidingTests.some((hides) => hides(path)),
    includes: included ? asWritten(wanted.length > 0 ? wanted : included) : () => true,
  };
}

function hidingTest(glob: string, roots: readonly string[]): PathTest {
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

/** A pattern that finds a glob which would not do what it seems to say, and what to write instead. */
type Fault = [pattern: RegExp, advice: string];

const FAULTS_OF_ANY: Fault[] = [[/(?<!\\)\[!.*]/, 'write [^a] for "any character but a"']];

const FAULTS_IN_HIDING: Fault[] = [
  ...FAULTS_OF_ANY,
  [/\S\s*\n\s*\S|^[^{]*\*[^{]*([,;]\s*\*|\s\*\.)/, 'give several globs as an array'],
  [
    /^\s*\[\s*["']|^[^\s*]+\s+\*\.\w+$/,
    'give several globs as an array, and write a space that is part of a name as [ ]',
  ],
  [/^(~|\$HOME|\$PWD|\${\w+}|%\w+%)[/\\]/, 'nothing is expanded, so write the path from the folder'],
  [/^[a-z][\w+.-]+:\/\//i, 'it is a URI, so write the path from the folder'],
  [/(?<!\\){[^}]*,[^}]*$/, 'a "{" is not closed'],
];

const LIST_ADVICE = 'give several globs as an array, and write a comma that is part of a name as [,]';
const ESCAPE_ADVICE = 'brackets are glob syntax, so write a folder of that name as \\(admin\\) or \\[...slug\\]';

/** `(admin)` and `[...slug]` are refused, not also read as plain names: a guess must never serve more files. */
const FAULTS_IN_SERVING: Fault[] = [...FAULTS_OF_ANY, [/(^|\/)(\([^()|/]+\)|\[\.\.\.\w+])(\/|$)/, ESCAPE_ADVICE]];

/** An escaped character, or a group inside which a separator is glob syntax. */
const QUOTED = /\\.|\[[^\]]*]|{(?:[^{}]|{[^{}]*})*}|\([^,]*\)/g;

/** What is wrong with a glob that hides files, if anything. `root` is the folder's path. */
function faultInHiding(glob: string, root: string): string | undefined {
  return firstAdvice(FAULTS_IN_HIDING, glob) ?? (isList(glob, root) ? LIST_ADVICE : undefined);
}

/** Whether it is several names in one string, and not one name that has a separator in it. */
function isList(glob: string, root: string): boolean {
  const exists = (path: string): boolean => [resolve, join].some((place) => existsSync(place(root, path)));
  const segments = glob.split('/');
  // Where a start of the glob is a real path, its separators are part of a name.
  const real = segments.findLastIndex((_, index) => exists(segments.slice(0, index + 1).join('/')));
  const rest = segments.slice(real + 1).join('/');
  if (/[,;|]/.test(rest.replace(QUOTED, ''))) return true;
  // Many names have a space or a colon, so those separate only names that are in the folder.
  const names = glob.split(/[\s:]+/).filter(Boolean);
  return rest !== '' && names.length > 1 && names.every((name) => exists(name.replace(/\/\*.*/, '')));
}

/** What is wrong with a glob that serves files, if anything. `alone` says that it is the only one. */
function faultInServing(glob: string, alone: boolean, root: string): string | undefined {
  const [, group] = /^!(\([^/]+\))(?:\/|$)/.exec(glob) ?? [];
  if (group && (!alone || existsSync(join(root, group)))) {
    return `it serves all but ${group}, and hides nothing. To hide, use exclude; to serve, start it with "./"`;
  }
  return firstAdvice(FAULTS_IN_SERVING, glob);
}

function firstAdvice(faults: Fault[], glob: string): string | undefined {
  return faults.find(([pattern]) => pattern.test(glob))?.[1];
}

/**
 * One way to understand a glob. People write globs in the manner of gitignore, of a shell and of Windows, and picomatch
 * matches nothing for what it reads otherwise. So a file is hidden if any reading of a glob fits it.
 */
interface Reading {
  glob: string;
  /** It starts at the folder, even if it has no slash. */
  anchored: boolean;
}

/** `roots` are the folder's absolute paths: as it was given, and with links followed. */
function readingsOf(glob: string, roots: readonly string[]): Reading[] {
  const spellings = new Set([glob, glob.replaceAll('\\', '/')].flatMap(choicesOf).map(withTyposMended));
  const placed = [...spellings].flatMap((spelling) => startingPoints(spelling, roots));
  return placed.flatMap(({ glob, anchored }) => literalForms(glob).map((form) => ({ glob: form, anchored })));
}

/** `{/a,b/}` is two globs, each with a start and an end of its own. */
function choicesOf(glob: string): string[] {
  if (!/^{[^{}]*}$/.test(glob)) return [glob];
  const choices = glob.slice(1, -1).split(',');
  return [glob, ...choices.filter((choice) => choice.trim())];
}

/** Removes needless spaces and dots, and reads `**.key` and `folder/` as they are meant. */
function withTyposMended(glob: string): string {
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
function startingPoints(glob: string, roots: readonly string[]): Reading[] {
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
