// Tells prose, programs and logs from tables, though they have commas or even a table in them.
import { MAX_FACTS_LENGTH, MAX_TITLE_LENGTH, type Shape } from '../shape.ts';
import type { FoundTable } from '../sheet/sheet.ts';
import { isDrawn } from './drawn-rows.ts';

/** Where two would do, the earlier is the less likely to be part of a cell. */
export const DELIMITERS = { '\t': 'tabs', ';': 'semicolons', '|': 'bars', ',': 'commas' } as const;
export const SNIFFED_LENGTH = 65_536;
const SNIFFED_LINES = 50;
const MAX_SMALL_PRINT_LENGTH = 8_000;
/** Markdown with more words than this around its tables may be a guide. */
const GUIDE_LENGTH = 2_000;
/** Logs put a comma before the milliseconds. */
export const LOG_TIME: RegExp = /^\[?[\d-]+ \d\d:\d\d:\d\d,\d{3}[\] ]/m;
const CODE_LINE =
  /[{}]$|\);$|=>|^\s*((def|function|import|const|return|class|typedef|#\s?(include|define|ifn?def|endif))( |$)|\/[*/]|\*( |$)|<\/?\w+[ >])/;

/** A guide or a program that has a table in it is there to be read. An export may have more small print than rows. */
export function isMostlyWords(found: FoundTable[], text: string, rest: string, isData: boolean): boolean {
  const around = found.flatMap(({ above, below }) => [...above, ...below]);
  const wordsLength = around.reduce((sum, { length }) => sum + length, rest.length);
  const tablesLength = text.length - wordsLength;
  if (isData) return wordsLength > Math.max(tablesLength, SNIFFED_LENGTH);
  if (isSourceCode(`${around.slice(0, SNIFFED_LINES).join('\n')}\n${rest}`)) return wordsLength > tablesLength / 10;
  const clear = found.filter(({ table, hasHeader }) => hasHeader && table.headers.some(({ length }) => length < 30));
  if (clear.length === 0) return wordsLength > Math.max(tablesLength / 2, MAX_TITLE_LENGTH);
  const start = text.slice(0, SNIFFED_LENGTH);
  const isMarkdown = isDrawn(start) || start.includes('\n```');
  // Tables in Markdown are padded, and so look longer than they are.
  if (isMarkdown && wordsLength > Math.max(GUIDE_LENGTH, tablesLength / 8)) return true;
  // A spreadsheet fills its blank rows with delimiters.
  const isLarge = ({ table: { headers, rows } }: FoundTable): boolean => headers.length > 2 && rows.cells.length > 2;
  const isExport = !isMarkdown && (clear.some(isLarge) || /^[,;]{2,}\r?$/m.test(start));
  return wordsLength > Math.max(tablesLength, isExport ? MAX_SMALL_PRINT_LENGTH : MAX_FACTS_LENGTH);
}

export function isSourceCode(text: string): boolean {
  const lines = firstLines(text);
  const code = lines.filter((line) => CODE_LINE.test(line) && !/^[^=(]*[,\t;].*[{"]/.test(line.slice(0, 300)));
  return code.length > Math.max(2, lines.length / 4) && !areEven(lines);
}

/** Every line has as many commas or tabs as the first, which no program has. */
function areEven(lines: string[]): boolean {
  return [',', '\t'].some((delimiter) => {
    const [first = 0, ...others] = lines.map((line) => line.split(delimiter).length);
    return first > 1 && others.every((width) => width === first);
  });
}

function firstLines(text: string): string[] {
  return text
    .slice(0, SNIFFED_LENGTH)
    .split(/[\r\n]+/, SNIFFED_LINES)
    .filter(Boolean);
}

/** Says why lines that nearly all have one delimiter are no table. Prose has a space after its commas. */
export function lookalike(text: string): Shape | undefined {
  const lines = firstLines(text);
  if (lines.length < 3) return undefined;
  for (const [delimiter, name] of Object.entries(DELIMITERS)) {
    const parts = new RegExp(`\\S[${delimiter}]+\\S`);
    if (lines.filter((line) => parts.test(line)).length < 0.75 * lines.length || LOG_TIME.test(lines.join('\n')))
      continue;
    const widths = lines.map((line) => line.split(delimiter).length);
    const [least, most] = [Math.min(...widths), Math.max(...widths)];
    const cause =
      least < most
        ? `they have from ${least} to ${most} cells, and no header fits them`
        : 'they have no header, and too few or too unlike cells to go without one';
    return { kind: 'code', text, remark: `Its lines have ${name}, but are not read as a table, since ${cause}.` };
  }
  return undefined;
}
