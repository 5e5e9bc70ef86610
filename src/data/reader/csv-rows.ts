import { dsvFormat } from 'd3-dsv';

const RULE = /^[-+=:]*$/;

export interface CsvRows {
  /** Without blank ones and rules, and without the spaces around cells. */
  rows: string[][];
  /** The rows that follow a blank one. */
  afterGaps: Set<string[]>;
  /** The rows end early at a quote that is never closed or has text right after it. The parser would drop some of that. */
  isWhole: boolean;
}

export function csvRows(text: string, delimiter: string): CsvRows {
  const [bare, isWhole] = withoutPadding(text, delimiter);
  const all = dsvFormat(delimiter).parseRows(bare);
  const afterGaps = new Set<string[]>();
  const rows = all.filter((row, index) => {
    if (row.some(Boolean)) return !(row.every((cell) => RULE.test(cell)) && row.some((cell) => cell.length > 2));
    afterGaps.add(all[index + 1] ?? row);
    return false;
  });
  return { rows, afterGaps, isWhole };
}

function withoutPadding(text: string, delimiter: string): [bare: string, isWhole: boolean] {
  const [start, end] = [`(?<=^|[${delimiter}])`, `(?=[${delimiter}]|$)`];
  const marks = new RegExp(`${start} *(?:("[^"]*(?:""[^"]*)*") *${end}|("))|${start} +|(?<! ) +${end}`, 'gm');
  let [bare, copied] = ['', 0];
  for (const { 0: found, 1: quoted = '', 2: stray, index } of text.matchAll(marks)) {
    if (stray) return [bare + text.slice(copied, index), false];
    if (found === quoted) continue;
    bare += text.slice(copied, index) + quoted;
    copied = index + found.length;
  }
  return [bare + text.slice(copied), true];
}
