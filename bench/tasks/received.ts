// Judges whether the text that a model has received holds what its task needs.
import type { Needs } from './list.ts';
import type { Row } from './workspace.ts';

/** How many characters may lie between two cells of one row. */
const GAP = 200;
const NUMBERS = /-?\d+(\.\d+)?/g;

/** "figures" means that the model was given them, and "facts" that it has only what to read or to add up. */
export function whatIsThere({ facts, figures }: Needs, text: string): 'figures' | 'facts' | undefined {
  if (figures?.every((figure) => hasFigure(text, figure))) return 'figures';
  if (facts.every((row) => hasRow(text, row))) return 'facts';
  return undefined;
}

/** The figure must be the first number after its label. */
function hasFigure(text: string, [label, value]: Row): boolean {
  return endsOf(String(label), text).some((end) => {
    const [first] = text.slice(end, end + GAP).match(NUMBERS) ?? [];
    return isClose(Number(first), Number(value));
  });
}

function hasRow(text: string, [cell, ...rest]: Row, gap = Infinity): boolean {
  if (cell === undefined) return true;
  return endsOf(cell, text, gap).some((end) => hasRow(text.slice(end), rest, GAP));
}

/** Where each occurrence ends that starts within `gap`. Text may stand as it is, or escaped for JSON or HTML. */
function endsOf(cell: string | number, text: string, gap = Infinity): number[] {
  if (typeof cell === 'number') {
    const numbers = [...text.slice(0, gap).matchAll(NUMBERS)];
    return numbers.filter(([digits]) => isClose(Number(digits), cell)).map((at) => at.index + at[0].length);
  }
  const ends: number[] = [];
  for (const form of new Set([cell, JSON.stringify(cell).slice(1, -1), cell.replaceAll("'", '&#39;')])) {
    const near = text.slice(0, gap + form.length);
    for (let at = near.indexOf(form); at >= 0; at = near.indexOf(form, at + 1)) ends.push(at + form.length);
  }
  return ends;
}

/** The judge adds in binary, so its last digits are noise. */
function isClose(one: number, other: number): boolean {
  return Math.abs(one - other) <= 1e-9 * Math.abs(other);
}
