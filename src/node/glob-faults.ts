// Globs that seem to say one thing and would serve another. Each fault says what to write instead.
import { existsSync } from 'node:fs';
import { join } from 'node:path';

type Fault = [pattern: RegExp, advice: string];

const ANY: Fault[] = [[/(?<!\\)\[!.*]/, 'write [^a] for "any character but a"']];

const HIDING: Fault[] = [
  ...ANY,
  [/\S\s*\n\s*\S|^[^{]*\*[^{]*([,;]\s*\*|\s\*\.)/, 'give several globs as an array'],
  [/^(~|\$HOME|\$PWD|\${\w+}|%\w+%)[/\\]/, 'nothing is expanded, so write the path from the folder'],
  [/^[a-z][\w+.-]+:\/\//i, 'it is a URI, so write the path from the folder'],
  [/(?<!\\){[^}]*,[^}]*$/, 'a "{" is not closed'],
];

const ESCAPE_ADVICE = 'brackets are glob syntax, so write a folder of that name as \\(admin\\) or \\[...slug\\]';

/** `(admin)` and `[...slug]` are refused, not also read as plain names: a guess must never serve more files. */
const SERVING: Fault[] = [...ANY, [/(^|\/)(\([^()|/]+\)|\[\.\.\.\w+])(\/|$)/, ESCAPE_ADVICE]];

export function faultInHiding(glob: string): string | undefined {
  return firstAdvice(HIDING, glob);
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
