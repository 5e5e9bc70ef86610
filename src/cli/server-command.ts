// How the command that starts a stdio server is read, and where its program is looked for.
import { existsSync } from 'node:fs';
import { delimiter, dirname } from 'node:path';

/** Where a program is looked for if there is no `PATH` at all. */
const DEFAULT_PATH = '/usr/bin:/bin';

/**
 * The program and the arguments in a command. Cursor lets one string hold both, as in `npx -y server`. A path may have
 * spaces too, so the string is split only if it names no file and its first word can be a program.
 */
export function wordsOf(command: string): [string, ...string[]] {
  const words = command.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  const [program, ...args] = words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
  if (!program || existsSync(command)) return [command];
  return isBareName(program) || existsSync(program) ? [program, ...args] : [command];
}

/** Whether the program is one that is looked for on `PATH`. */
export function isBareName(program: string): boolean {
  return !/[\\/]/.test(program);
}

/**
 * Adds these folders to the `PATH` that the server gets, and Node's own, which `npx` and its like need. They come last,
 * so that a program that the host would have found is still the one that runs.
 */
export function extendPath(folders: string[]): void {
  const given = (process.env.PATH ?? DEFAULT_PATH).split(delimiter);
  const all = new Set([...given, ...folders, dirname(process.execPath)]);
  process.env.PATH = [...all].filter(Boolean).join(delimiter);
}
