// Decides how many tiles go in each row, from the room that their figures need.

const GAP = 12;
const LEAST_TILE_WIDTH = 136;
/** A tile's padding and border, on both sides together. */
const TILE_EDGES = 26;
const MAX_COLUMNS = 8;
const MAX_FIGURE_LENGTH = 24;
/** A tile widens sooner than draw its value smaller than this. */
const LEAST_VALUE_SIZE = 18;
const CHANGE_SIZE = 12;
/** The icons and the padding around a change. */
const CHANGE_EDGES = 40;

/** It errs on the wide side, since a line breaks only between words. */
const LABEL_LETTER_WIDTH = 8;
const MAX_LABEL_LINES = 3;

/** A figure stays on one line, and its tile widens for it. */
export function isFigure(text: string): boolean {
  return text.length <= MAX_FIGURE_LENGTH && /\p{Nd}/u.test(text);
}

/** The width of the widest figure, in ems. It errs on the wide side, since the font is the host's. */
export function widestFigure(texts: string[]): number {
  const widthOf = (letter: string): number => (/[\s.,:'’]/.test(letter) ? 0.4 : /[\d$€£a-z-]/.test(letter) ? 0.7 : 1);
  return Math.max(1, ...texts.filter(isFigure).map((text) => [...text].reduce((sum, each) => sum + widthOf(each), 0)));
}

/** How many tiles fit side by side, given the widest value and the widest change in ems. */
export function tilesAcross(width: number, value: number, change: number): number {
  const content = Math.max(value * LEAST_VALUE_SIZE, change * CHANGE_SIZE + CHANGE_EDGES);
  const fitting = Math.floor((width + GAP) / (Math.max(LEAST_TILE_WIDTH, content + TILE_EDGES) + GAP));
  return Math.max(1, Math.min(MAX_COLUMNS, fitting));
}

/** The lines that the longest of the changes' labels takes, with so many tiles side by side. */
export function labelLines(width: number, across: number, labels: string[]): number {
  const room = Math.max(LEAST_TILE_WIDTH, (width + GAP) / across - GAP) - TILE_EDGES;
  const longest = Math.max(1, ...labels.map(({ length }) => length));
  return Math.min(MAX_LABEL_LINES, Math.ceil((longest * LABEL_LETTER_WIDTH) / room));
}

/**
 * For each tile, the number of tiles that its row is divided among. Rows differ by at most one tile, so five are three
 * and two. A tile that is left alone keeps the width of the others, and three that would leave one make a column.
 */
export function rowDivisions(total: number, across: number): number[] {
  const rows = total === 3 && across === 2 ? total : Math.ceil(total / across);
  const fullest = Math.ceil(total / rows);
  const inShorterRows = (rows * fullest - total) * (fullest - 1);
  return Array.from({ length: total }, (_, index) =>
    index < total - inShorterRows || fullest === 2 ? fullest : fullest - 1,
  );
}
