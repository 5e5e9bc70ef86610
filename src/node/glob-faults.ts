// Globs that seem to say one thing and would serve another. Each fault says what to write instead.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';

type Fault = [pattern: RegExp, advice: string];

const ANY: Fault[] = [[/(?<!\\)\[!.*]/, 'write [^a] for "any character but a"']];

const HIDING: Fault[] = [
  ...ANY,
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
const SERVING: Fault[] = [...ANY, [/(^|\/)(\([^()|/]+\)|\[\.\.\.\w+])(\/|$)/, ESCAPE_ADVICE]];

/** An escaped character, or a group inside which a separator is glob syntax. */
const QUOTED = /\\.|\[[^\]]*]|{(?:[^{}]|{[^{}]*})*}|\([^,]*\)/g;

/** `root` is the folder's path. */
export function faultInHiding(glob: string, root: string): string | undefined {
  return firstAdvice(HIDING, glob) ?? (isList(glob, root) ? LIST_ADVICE : undefined);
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

/** `alone` says that no other glob serves. `root` is the folder's path. */
export function faultInServing(glob: string, alone: boolean, root: string): string | undefined {
  const [, group] = /^!(\([^/]+\))(?:\/|$)/.exec(glob) ?? [];
  if (group && (!alone || existsSync(join(root, group)))) {
    return `it serves all but ${group}, and hides nothing. To hide, use exclude; to serve, start it with "./"`;
  }
  return firstAdvice(SERVING, glob);
}

function firstAdvice(faults: Fault[], glob: string): string | undefined {
  return faults.find(([pattern]) => pattern.test(glob))?.[1];
}
