// Takes off the numbers that `cat -n` and tools that read files put before each line.
import type { Work } from '../../../base/work.ts';
import { MAX_FACTS_LENGTH } from '../shape.ts';
import { BLOCK_LENGTH } from './csv-rows.ts';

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
