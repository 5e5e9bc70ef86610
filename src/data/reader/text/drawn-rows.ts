// Cuts a table that is drawn for people to read, as in Markdown or a terminal, into rows.
import { BLOCK_LENGTH, type TextRows } from './csv-rows.ts';

/** A line with a bar has a rule under it. */
export function isDrawnWithBars(start: string): boolean {
  const isRule = (line = ''): boolean => /^[-─+:|├┼┤ ]+\r?$/.test(line) && /[-─]/.test(line) && /[|+┼]/.test(line);
  return /[|│]/.test(start) && start.split('\n').some((line, at, lines) => /[|│]/.test(line) && isRule(lines[at + 1]));
}

/** The rows of a table that is drawn with bars and rules, as in Markdown or a terminal. A quote means nothing there. */
export class BarRows implements TextRows {
  readonly delimiter = '|';
  readonly #text: string;
  #at = 0;

  constructor(text: string) {
    this.#text = text;
  }

  read(): string[][] | undefined {
    const [text, start] = [this.#text, this.#at];
    if (start >= text.length) return undefined;
    this.#at = text.indexOf('\n', start + BLOCK_LENGTH) + 1 || text.length;
    return text.slice(start, this.#at).replace(/\n$/, '').split('\n').map(cellsBetweenBars);
  }

  after(rows: number): string {
    let at = 0;
    for (let row = 0; row < rows; row++) at = this.#text.indexOf('\n', at) + 1 || this.#text.length;
    return this.#text.slice(at);
  }
}

function cellsBetweenBars(line: string): string[] {
  const cells = line.split(/(?<!\\)[|│]/);
  // In a terminal, a first cell that is empty has its spaces before the bar.
  const hasOuterBars = cells.length > 2 && (cells[0] as string).length < 3 && !cells[0]?.trim();
  if (hasOuterBars) cells.shift();
  if (hasOuterBars && !cells.at(-1)?.trim()) cells.pop();
  return cells.map((cell) =>
    cell
      .trim()
      .replaceAll('\\|', '|')
      .replace(/^(\*\*|__)([^*_]+)\1$/, '$2'),
  );
}
