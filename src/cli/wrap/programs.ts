// The programs that an entry names: whether one is this package, and which folder has the server's.
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import manifest from '../../../package.json' with { type: 'json' };
import { isBareName, wordsOf } from '../server-command.ts';

/** Our command, or our package as `npx` takes it. */
const OUR_NAME = /(^|[\\/])mcp-vitrine(@[^\\/]+|\.cmd)?$/;
const SCRIPT = /[\\/]dist[\\/]cli\.js$/;
const ENDINGS = process.platform === 'win32' ? ['', '.exe', '.cmd', '.bat'] : [''];

/** Whether this word of a command stands for mcp-vitrine, of any version and in any folder. */
export function isOurs(word: string): boolean {
  if (!SCRIPT.test(word)) return OUR_NAME.test(word);
  const folder = word.replace(SCRIPT, '');
  if (OUR_NAME.test(folder)) return true;
  // A clone may have any name, and once it has moved only the shape of its path is left.
  if (!existsSync(word)) return isAbsolute(word) && !folder.includes('node_modules');
  const theirs = join(folder, 'package.json');
  return existsSync(theirs) && JSON.parse(readFileSync(theirs, 'utf8')).name === manifest.name;
}

/** Whether npx, pnpm, Yarn or Bun fetched this script for one run, and may delete it. */
export function isInCache(script: string): boolean {
  return /[\\/](_npx|dlx(-\d+)?|bunx-[^\\/]+)[\\/](.*[\\/])?node_modules[\\/]/.test(script);
}

/** The folder on our `PATH` that has the command's program, unless the proxy would find it with the `known` folders. */
export function folderToAdd(command: string, known: string[]): string | undefined {
  const [program] = wordsOf(command);
  const hasIt = (folder: string): boolean =>
    isAbsolute(folder) && ENDINGS.some((ending) => existsSync(join(folder, program + ending)));
  if (!isBareName(program) || known.some(hasIt)) return undefined;
  const found = process.env.PATH?.split(delimiter).find(hasIt);
  // Some version managers put a link on `PATH` that lasts only as long as the shell.
  const folder = found && realpathSync(found);
  return folder === dirname(process.execPath) ? undefined : folder;
}
