// A table's first rows, by which its header and its columns are judged.
import type { Line, Lines } from './lines.ts';

export const SAMPLE = 200;
/** A wide table's sample has fewer rows, so that judging it takes a few milliseconds. */
const SAMPLE_CELLS = 1_000;
const LEAST_SAMPLE = 12;

/** A line that a program adds to its rows. */
export function isComment({ start, filled, cells }: Line): boolean {
  return (
    (filled === 1 && /^(#(?!\d|N\/A)|\[?(\.\.\.|…)|\(?\d+ rows?\b.{0,30}$)/.test(start)) ||
    (/^# /.test(start) && !cells.some((cell) => /^[-\d.]+$/.test(cell)))
  );
}

/** The head or the foot of a printed page. */
export function isPageLine({ cells }: Line): boolean {
  return cells.some((cell) => /\b(page|seite|página|pagina):? \d+/i.test(cell));
}

/** Words that were split at their commas, as in `Showing 600 of 9,000 rows`. */
export function isSentence(line: Line): boolean {
  const start = line.start.slice(0, 200);
  const isWorded = /^(\.\.\.|…)/.test(start) || (/ .* /.test(start) && /\p{L}.* \d|\d \p{L}|: /u.test(start));
  return isWorded && !line.hasFigure && (line.filled === 1 || line.isSpaced || line.filled === 2);
}

/** The first rows from this place on, up to a gap after which the lines are of another sort. */
export function rowsFrom(lines: Lines, from: number): Line[] {
  const rows: Line[] = [];
  let [isAfterGap, alone] = [false, [] as Line[]];
  for (let at = from; rows.length < SAMPLE && at < from + 3 * SAMPLE; at++) {
    const line = lines.peek(at);
    if (!line || (rows.length >= LEAST_SAMPLE && rows.length * line.extent > SAMPLE_CELLS)) break;
    if (line.isRule || isComment(line)) continue;
    const last = rows.at(-1);
    if (line.extent < 2 && !(line.row.length > 1 && line.hasFigure)) {
      // A title after a blank line may start another table.
      if (isAfterGap && line.filled > 0 && rows.length > 2) break;
      isAfterGap = true;
      if (line.filled > 0 && line.row.length === 1) alone.push(line);
      continue;
    }
    if (last) {
      const [isOtherWidth, isOtherSort] = [line.row.length !== last.row.length, line.hasFigure !== last.hasFigure];
      const isWider = line.extent > 2 && rows.every(({ extent }) => extent <= 2);
      if (isAfterGap && (isOtherWidth || isOtherSort || isWider)) break;
      if (!line.hasFigure && (isWider || (isOtherWidth && isOtherSort)) && last.hasFigure) break;
    }
    rows.push(...alone, line);
    [isAfterGap, alone] = [false, []];
  }
  return rows;
}

export function shareOf(rows: Line[], holds: (row: Line) => unknown): number {
  return rows.filter(holds).length / rows.length;
}

/** How far at least half of the rows reach. */
export function usualExtent(rows: Line[]): number {
  return rows.map(({ extent }) => extent).sort((one, other) => one - other)[rows.length >> 1] ?? 0;
}

export function hasEvenRows(rows: Line[], share: number): boolean {
  const lengths = rows.map(({ row }) => row.length).sort((one, other) => one - other);
  return shareOf(rows, ({ row }) => row.length === lengths[rows.length >> 1]) >= share;
}

export function figureColumns(rows: Line[], width: number): boolean[] {
  return Array.from({ length: width }, (_, column) => {
    const having = (kind: string): number => shareOf(rows, ({ kinds }) => kinds[column] === kind);
    return having('figure') > 0 && having('figure') >= having('word');
  });
}
