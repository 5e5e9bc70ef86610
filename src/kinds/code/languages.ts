// What the name of a language means: which grammar highlights it, and whether it is source, a diff, a log or plain text.
import type { Format } from './types.ts';

/** The highlighter's name for each grammar, with the other names and file extensions that mean it. */
const GRAMMARS: Record<string, string> = {
  bash: 'sh shell zsh',
  c: 'h',
  cpp: 'c++ cc cxx hpp',
  csharp: 'c# cs',
  css: '',
  go: 'golang',
  ini: 'cfg',
  java: '',
  javascript: 'js mjs cjs',
  json: 'jsonc jsonl ndjson',
  jsx: '',
  kotlin: 'kt kts',
  markdown: 'md',
  markup: 'html htm xml svg',
  php: '',
  python: 'py python3',
  ruby: 'rb',
  rust: 'rs',
  sql: '',
  toml: '',
  tsx: '',
  typescript: 'ts mts cts',
  yaml: 'yml',
};

export const GRAMMAR_NAMES: string[] = Object.keys(GRAMMARS);

export function grammarOf(language: string | undefined): string | undefined {
  const name = bareName(language);
  return name
    ? GRAMMAR_NAMES.find((grammar) => `${grammar} ${GRAMMARS[grammar]}`.split(' ').includes(name))
    : undefined;
}

export function formatOf(language: string | undefined): Format {
  const name = bareName(language);
  if (name === 'diff' || name === 'patch') return 'diff';
  if (name === 'log') return 'log';
  return grammarOf(name) ? 'source' : 'plain';
}

/** What the model and the person call text of each format. */
export const NOUNS: Record<Format, string> = { source: 'Code', diff: 'Diff', log: 'Log', plain: 'Text' };

function bareName(language = ''): string {
  return language.trim().toLowerCase().replace(/^\./, '');
}
