// Finds the files that a command runs. Imports are read off the text, so one that is computed is missed.
import { readFileSync, realpathSync, type Stats, statSync } from 'node:fs';
import { basename, dirname, extname, join, resolve, sep } from 'node:path';
import { isCode } from './file-kinds.ts';

const MAX_FILES = 1_000;
const MAX_READ_BYTES = 2_000_000;
const PACKAGE_MANAGER = /^(npm|pnpm|yarn|bun)(\.\w+)?$/;
const SCRIPT_ENDINGS = ['.ts', '.tsx', '.js', '.jsx', '.json'];
const SCRIPT_IMPORT = /\b(?:from|import|require)\s*\(?\s*['"](\.\.?(?:\/[^'"\n]*)?)['"]/g;
const PYTHON_IMPORT = /^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([^)]{0,2000}\)|[\w, .]+)/gm;

/** The code that the command names, itself or through a script of `package.json`. */
export function entryFiles(commandLine: string[]): string[] {
  const words = [...commandLine, ...scriptWords(commandLine)].map((word) => word.replace(/^--[\w-]+=/, ''));
  const files = words.flatMap((word, index) => {
    if (words[index - 1] === '-m') return pythonFiles('.', `${word}.__main__`);
    // A program that was built here has no ending to tell it by.
    const isProgram = index === 0 && /^\.\.?[\\/]/.test(word);
    return (isProgram || isCode(word)) && statOf(word)?.isFile() ? [word] : [];
  });
  return files.map((file) => realpathSync(file)).filter(isOwn);
}

/** The entries, and all that they import by relative paths. */
export function withImports(entries: string[]): Set<string> {
  const files = new Set(entries);
  const pythonRoots = new Set([resolve(), ...entries.map((entry) => dirname(entry))]);
  // A set's iterator also visits what is added on the way.
  for (const file of files) {
    const imported = extname(file) === '.py' ? pythonImports(file, [...pythonRoots]) : scriptImports(file);
    for (const each of imported) if (files.size < MAX_FILES && isOwn(each)) files.add(each);
  }
  return files;
}

export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

/** Nothing for a file that is missing, unreadable or large. */
export function textOf(path: string): string | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= MAX_READ_BYTES ? readFileSync(path, 'latin1') : undefined;
  } catch {
    return undefined;
  }
}

function isOwn(file: string): boolean {
  return !file.split(sep).includes('node_modules');
}

function scriptWords(commandLine: string[]): string[] {
  if (!commandLine.some((word) => PACKAGE_MANAGER.test(basename(word)))) return [];
  try {
    const { scripts } = JSON.parse(readFileSync('package.json', 'utf8'));
    return commandLine.flatMap((word) => (Object.hasOwn(scripts, word) ? scripts[word].split(/[\s'";&]+/) : []));
  } catch {
    return [];
  }
}

function scriptImports(file: string): string[] {
  return [...(textOf(file) ?? '').matchAll(SCRIPT_IMPORT)].flatMap(([, specifier = '']) => {
    const path = resolve(dirname(file), Buffer.from(specifier, 'latin1').toString());
    const candidates = [
      path,
      // TypeScript imports a file by the name of its output.
      ...['.$1ts', '.tsx'].map((ending) => path.replace(/\.([cm]?)jsx?$/, ending)),
      ...SCRIPT_ENDINGS.flatMap((ending) => [path + ending, join(path, `index${ending}`)]),
    ];
    return candidates.find((candidate) => statOf(candidate)?.isFile()) ?? [];
  });
}

function pythonImports(file: string, roots: string[]): string[] {
  return [...(textOf(file) ?? '').matchAll(PYTHON_IMPORT)].flatMap(([, from = '', list = '']) => {
    const depth = from.length - from.replace(/^\.+/, '').length;
    const folders = depth > 0 ? [resolve(file, '../'.repeat(depth))] : roots;
    const modules = list.split(',').map((item) => `${from}.${/[\w.]+/.exec(item)?.[0] ?? ''}`);
    return folders.flatMap((folder) => modules.flatMap((module) => pythonFiles(folder, module)));
  });
}

/** The files of a dotted name, and of the packages on the way to it. */
function pythonFiles(folder: string, module: string): string[] {
  const steps = module.split('.').filter(Boolean);
  return steps
    .map((_, index) => resolve(folder, ...steps.slice(0, index + 1)))
    .flatMap((path) => [`${path}.py`, join(path, '__init__.py')])
    .filter((path) => statOf(path)?.isFile());
}
