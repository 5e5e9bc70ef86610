// Prism's grammars add themselves to a global, and each must come after those that it builds on.
import 'prismjs/components/prism-core.js';
import 'prismjs/components/prism-markup.js';
import 'prismjs/components/prism-css.js';
import 'prismjs/components/prism-clike.js';
import 'prismjs/components/prism-javascript.js';
import 'prismjs/components/prism-typescript.js';
import 'prismjs/components/prism-jsx.js';
import 'prismjs/components/prism-tsx.js';
import 'prismjs/components/prism-markup-templating.js';
import 'prismjs/components/prism-php.js';
import 'prismjs/components/prism-c.js';
import 'prismjs/components/prism-cpp.js';
import 'prismjs/components/prism-csharp.js';
import 'prismjs/components/prism-java.js';
import 'prismjs/components/prism-kotlin.js';
import 'prismjs/components/prism-go.js';
import 'prismjs/components/prism-rust.js';
import 'prismjs/components/prism-python.js';
import 'prismjs/components/prism-ruby.js';
import 'prismjs/components/prism-bash.js';
import 'prismjs/components/prism-sql.js';
import 'prismjs/components/prism-json.js';
import 'prismjs/components/prism-yaml.js';
import 'prismjs/components/prism-toml.js';
import 'prismjs/components/prism-ini.js';
import 'prismjs/components/prism-markdown.js';
import type { Grammar, Token, TokenStream } from 'prismjs';
import type { Work } from '../../../../base/work.ts';
import type { StyledRange } from '../../types.ts';

declare const Prism: typeof import('prismjs');

/** A longer line is not highlighted, since a grammar's time can grow with the square of its length. */
const MAX_LINE_LENGTH = 1_000;
/** This much of either end of an overlong line is still read, in case a string or a comment opens or closes there. */
const READ_ENDS = 100;
/** Characters read at once. Half are kept, so a string or a comment of up to half this length is always seen whole. */
const WINDOW = 32_000;
/** After a window that took this long, the rest of the text is left plain. */
const MAX_WINDOW_MS = 1_500;
/** A grammar cannot be interrupted, so text is first tried in samples of this length. Ordinary ones take a few ms. */
const SAMPLE = 4_000;
const MAX_SAMPLE_MS = 40;

const CLASSES = {
  comment: 'comment prolog doctype cdata blockquote',
  string: 'string char attr-value regex url string-literal template-string code-snippet scalar',
  keyword: 'keyword atrule important tag directive instruction title',
  literal: 'number boolean constant symbol null nil entity datetime',
  function: 'function decorator annotation macro selector',
  type: 'class-name builtin namespace',
  property: 'property attr-name key variable',
  plain: 'interpolation script style',
};
const CLASS_BY_TYPE = new Map(
  Object.entries(CLASSES).flatMap(([name, types]) => types.split(' ').map((type) => [type, name] as const)),
);

/** The spans of each line. They come from tokens, so no HTML is ever made. */
export function* highlight(lines: readonly string[], grammarName: string): Work<StyledRange[][]> {
  const grammar = Prism.languages[grammarName] as Grammar;
  const read = lines.map((line) =>
    line.length > MAX_LINE_LENGTH ? `${line.slice(0, READ_ENDS)} ${line.slice(-READ_ENDS)}` : line,
  );
  const spans: StyledRange[][] = [];
  read.length = yield* countHarmless(read, grammar);
  while (spans.length < read.length) {
    const began = performance.now();
    const end = endAfter(read, spans.length, WINDOW);
    const tokens = Prism.tokenize(read.slice(spans.length, end).join('\n'), grammar);
    for (const line of spansByLine(tokens, end < read.length ? WINDOW / 2 : Infinity)) spans.push(line);
    if (performance.now() - began > MAX_WINDOW_MS) break;
    yield;
  }
  return lines.map((line, index) => (line.length > MAX_LINE_LENGTH ? [] : (spans[index] ?? [])));
}

/** How many lines come before the first sample that the grammar is slow on. */
function* countHarmless(lines: string[], grammar: Grammar): Work<number> {
  for (let start = 0, end = 0; start < lines.length; start = end) {
    end = endAfter(lines, start, SAMPLE);
    const sample = lines.slice(start, end).join('\n');
    // One slow try may be the machine's fault, or the grammar's first use.
    for (let tries = 1; ; tries++) {
      const began = performance.now();
      Prism.tokenize(sample, grammar);
      const took = performance.now() - began;
      yield;
      if (took <= MAX_SAMPLE_MS) break;
      if (tries === 4 || took > MAX_WINDOW_MS / 2) return start;
    }
  }
  return lines.length;
}

/** The end of the lines from `start` that make up about `length` characters. */
function endAfter(lines: string[], start: number, length: number): number {
  let end = start;
  for (let left = length; end < lines.length && left > 0; ) left -= (lines[end++] as string).length + 1;
  return end;
}

/** It stops at the first line break after `enough` characters that is inside no token. */
function spansByLine(tokens: (string | Token)[], enough: number): StyledRange[][] {
  const lines: StyledRange[][] = [[]];
  let [column, length] = [0, 0];
  const addText = (text: string, token: string | undefined): void => {
    length += text.length;
    for (const [index, piece] of text.split('\n').entries()) {
      if (index > 0) {
        lines.push([]);
        column = 0;
      }
      if (piece && token && token !== 'plain') lines.at(-1)?.push([column, column + piece.length, { token }]);
      column += piece.length;
    }
  };
  const add = (stream: TokenStream, outer: string | undefined): void => {
    if (typeof stream === 'string') addText(stream, outer);
    else if (Array.isArray(stream)) for (const each of stream) add(each, outer);
    else add(stream.content, classOf(stream) ?? outer);
  };
  for (const token of tokens) {
    add(token, undefined);
    if (length > enough && typeof token === 'string' && token.includes('\n')) return lines.slice(0, -1);
  }
  return lines;
}

function classOf({ type, alias }: Token): string | undefined {
  return [type, alias ?? []]
    .flat()
    .map((name) => CLASS_BY_TYPE.get(name))
    .find(Boolean);
}
