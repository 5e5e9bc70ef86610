// Reads a text that wraps one or more documents: files one after another, fenced blocks between words, or numbered
// lines.
import type { Work } from '../../../base/work.ts';
import { asTitle, MAX_FACTS_LENGTH, MAX_TITLE_LENGTH, partsOf, type Shape, together, withNotes } from '../shape.ts';
import { BLOCK_LENGTH } from './csv-rows.ts';

const PATH = String.raw`(?:[A-Z]:)?[^\n,;|\t"{}:]{0,300}\.[A-Za-z]\w{0,7}`;
/** A file's name as tools write it above its text: `a.csv:`, `==> a.csv <==`, `--- a.csv ---` or `File: a.csv`. */
const FILE_LINE = new RegExp(
  `^(?:(?:File|Path): (${PATH}):?|(?:==>|[-=]{2,}) *(?:File: )?(${PATH}) *(?:<==|[-=]{2,})|(${PATH}):)\r?\n`,
  'gm',
);
const FENCE_LINE = /^```(\w*)[ \t]*\r?$/gm;
const MAX_FILES = 1_000;
const MAX_FENCES = 2_000;
const DATA_LANGUAGE = /^(json[lc]?|ndjson|[ctp]sv|te?xt|plaintext|markdown|md|html|)$/i;
const FENCE_SEARCH_LENGTH = 4_000;

/** Gives nothing for plain text, and code for text that only looks like data. `name` is its file's, if it has one. */
type ReadText = (text: string, name?: string) => Work<Shape | undefined>;

/** Each file is read by itself, and has its name as its title. Nothing unless the most of the text is in tables. */
export function* filesShape(text: string, read: ReadText): Work<Shape | undefined> {
  if (text.slice(0, 400).trimStart().search(FILE_LINE) !== 0) return undefined;
  const names = [...text.matchAll(FILE_LINE)];
  if (names.length < 2 || names.length > MAX_FILES) return undefined;
  const parts: Shape[] = [];
  let tablesLength = 0;
  for (const [index, { 0: line, 1: labelled, 2: framed, 3: bare, index: start }] of names.entries()) {
    const name = (labelled ?? framed ?? (bare as string)).trim();
    const whole = text.slice(start + line.length, names[index + 1]?.index);
    const body = whole.slice(0, whole.length - (/\n-{3,}\s*$/.exec(whole.slice(-100))?.[0].length ?? 0));
    const own = partsOf((yield* read(body, name)) ?? { kind: 'code', text: body });
    if (own.some(({ kind }) => kind === 'table')) tablesLength += whole.length + line.length;
    parts.push(...own.map((part) => ({ ...part, title: part.title ? `${name}: ${part.title}` : name })));
  }
  return tablesLength >= text.length / 2 ? together(parts) : { kind: 'code', text };
}

/** The words before a block are its title or its notes. Nothing unless the most of the text is data in fences. */
export function* fencedShape(text: string, read: ReadText): Work<Shape | undefined> {
  if (!/^```/m.test(text.slice(0, FENCE_SEARCH_LENGTH))) return undefined;
  const blocks: { shape: Shape; words: string[] }[] = [];
  let [end, dataLength] = [0, 0];
  const fences: RegExpExecArray[] = [];
  for (const fence of text.matchAll(FENCE_LINE)) if (fences.push(fence) > MAX_FENCES) return undefined;
  for (let at = 0; at + 1 < fences.length; at += 2) {
    const [{ 0: opening, 1: language = '', index }, closing] = fences.slice(at) as [RegExpExecArray, RegExpExecArray];
    const body = text.slice(index + opening.length + 1, closing.index);
    const shape = DATA_LANGUAGE.test(language) ? yield* read(body, `.${language}`) : undefined;
    if (!shape || shape.kind === 'code') continue;
    blocks.push({ shape, words: linesOf(text.slice(end, index)) });
    end = closing.index + closing[0].length;
    dataLength += end - index;
  }
  if (blocks.length === 0 || text.length - dataLength > Math.max(dataLength, MAX_FACTS_LENGTH)) return undefined;
  const parts = blocks.flatMap(({ shape, words }, index): Shape[] => {
    const title = blocks.length > 1 && (words.at(-1)?.length ?? Infinity) <= MAX_TITLE_LENGTH ? words.pop() : undefined;
    if (index === blocks.length - 1) words.push(...linesOf(text.slice(end)));
    const [first, ...others] = partsOf(shape) as [Shape, ...Shape[]];
    const named = title ? { ...first, title: [asTitle(title), first.title].filter(Boolean).join(': ') } : first;
    if (named.kind === 'table') return [withNotes(named, words), ...others];
    return [named, ...others, ...(words.length > 0 ? [{ kind: 'code' as const, text: words.join('\n') }] : [])];
  });
  return together(parts);
}

function linesOf(text: string): string[] {
  return text.split(/[\r\n]/).flatMap((line) => line.trim() || []);
}

// Takes off the numbers that `cat -n` and tools that read files put before each line.

/** A tool may say a line or two first. Before a tab, only its padding tells a line's number from a column of ids. */
const START = /^((?:.*\r?\n){0,2}?) *(\d+)[\t→].*\r?\n( +\d+\t| *\d+→)/;
/** An empty line may have lost its tab. */
const NUMBER = /^ *(\d+)(?:[\t→]|(?=\r?\n|$))/;

/** Nothing unless the numbers count up by one, to the end of the text or to a few words below it. */
export function* withoutLineNumbers(text: string): Work<{ text: string; firstLine: number } | undefined> {
  const [, above = '', first] = START.exec(text.slice(0, BLOCK_LENGTH)) ?? [];
  // A header with tabs has a name for the numbers, so they are data.
  if (first === undefined || above.includes('\t')) return undefined;
  const blocks = [above];
  let expected = Number(first);
  for (let at = above.length; at < text.length; yield) {
    const end = text.indexOf('\n', at + BLOCK_LENGTH) + 1 || text.length;
    const lines: string[] = [];
    for (const line of text.slice(at, end).split(/(?<=\n)/)) {
      const [prefix = '', number] = NUMBER.exec(line) ?? [];
      if (number === undefined ? text.length - at > MAX_FACTS_LENGTH : Number(number) !== expected++) return undefined;
      lines.push(line.slice(prefix.length));
      at += line.length;
    }
    blocks.push(lines.join(''));
  }
  return { text: blocks.join(''), firstLine: Number(first) };
}
