// Finds the tables among rows of cells, as a spreadsheet, a page or a text has them, and gives each the words around it.
import { Intake } from '../../../base/intake.ts';
import type { Json } from '../../../base/json.ts';
import { keepCompiled } from '../../../base/packed.ts';
import { count } from '../../../base/text.ts';
import type { Work } from '../../../base/work.ts';
import { asTitle, MAX_TITLE_LENGTH, type TableShape, withNotes } from '../shape.ts';
import { columnLayoutOf, type Layout, layoutOf } from './layout.ts';
import { type Line, Lines } from './lines.ts';
import { TableRows } from './table-rows.ts';

const MAX_TABLES = 1_000;
const CELLS_PER_READ = 4_096;
const MAX_LEGEND_ROWS = 40;
const LEGEND_TITLE = /^\W*(legende?|légende|leyenda|key|(foot)?notes?|symbols|zeichenerklärung)\W*$/i;

const NO_LAYOUT: Layout = { start: 0, rowsStart: 0, header: [], names: [], figures: [], sample: [] };

keepCompiled(new TableRows(new Lines({ read: () => undefined }), NO_LAYOUT, [], new Intake('table')));

/** The rows may differ in length, and are read once. No cell is lost: if no table is found, all rows are one. */
export function* tablesOfRows(rows: Iterable<Json[]>): Work<TableShape[]> {
  const iterator = rows[Symbol.iterator]();
  const read = (): Json[][] | undefined => {
    const some: Json[][] = [];
    for (let cells = 0; cells < CELLS_PER_READ; ) {
      const { done, value } = iterator.next();
      if (done) break;
      some.push([...value]);
      cells += value.length + 1;
    }
    return some.length > 0 ? some : undefined;
  };
  const lines = new Lines({ read });
  while (lines.peek()?.filled === 0) lines.skip();
  if (!lines.peek()) return [];
  const layout = layoutOf(lines, true) ?? columnLayoutOf(lines, true) ?? plainLayout(lines);
  const found = yield* tablesIn(lines, layout, new Intake('table'));
  return withWordsAround(found, yield* lines.textsToEnd());
}

/** A table, and the lines of words that stood above it and among or below its rows. */
export interface FoundTable {
  table: TableShape;
  /** It has a header that fits its rows. */
  hasHeader: boolean;
  above: string[];
  below: string[];
}

/** Reads tables for as long as one follows another, the first of them with this layout. */
export function* tablesIn(lines: Lines, first: Layout, intake: Intake): Work<FoundTable[]> {
  const found: FoundTable[] = [];
  const above: string[] = [];
  for (let layout: Layout | undefined = first; layout; layout = nextLayout(lines, layout)) {
    if (found.length === MAX_TABLES) intake.fail(`it has more than the limit of ${count(MAX_TABLES, 'table')}`);
    const { passed } = lines;
    const between = Array.from({ length: layout.start }, (_, at) => lines.peek(at) as Line);
    // Words that follow a table with no break are about that table, and those after a break about the next.
    const firstBreak = between.findIndex(({ filled }) => filled === 0);
    const ownEnd = found.length > 0 ? Math.max(0, firstBreak) : 0;
    found.at(-1)?.below.push(...textsOf(between.slice(0, ownEnd)));
    above.push(...textsOf(between.slice(ownEnd)));
    lines.skip(layout.rowsStart);
    const rows = new TableRows(lines, layout, above, intake);
    const [tables, below] = [yield* rows.read(), rows.notes];
    const hasHeader = layout.header.length > 0 && !layout.caution;
    // What looked like a header may turn out to have only notes under it.
    if (tables[0]?.rows.cells.length === 0 && layout.sample.length > 0) above.push(...textsOf(layout.header), ...below);
    else found.push(...tables.map((table) => ({ table, hasHeader, above: above.splice(0), below: below.splice(0) })));
    if (lines.passed === passed) break;
  }
  found.at(-1)?.below.push(...above);
  return found;
}

/** The words become notes. Among several tables each needs a title: the last heading above it, or else the last line. */
export function withWordsAround(found: FoundTable[], atEnd: string[]): TableShape[] {
  return found.map(({ table, above, below }, index) => {
    const short = found.length > 1 ? above.filter(({ length }) => length <= MAX_TITLE_LENGTH) : [];
    const title = short.findLast((line) => /^#+ /.test(line)) ?? short.at(-1);
    const notes = [above.filter((line) => line !== title), below, index === found.length - 1 ? atEnd : []].flat();
    return { ...withNotes(table, notes), ...(title && { title: asTitle(title) }) };
  });
}

function nextLayout(lines: Lines, last: Layout): Layout | undefined {
  const layout = layoutOf(lines, false);
  return layout && isLegend(layout, last, lines) ? undefined : layout;
}

/** A few lines that explain the last table's codes are notes on it, and no table of their own. */
function isLegend({ names, figures, header, sample, start, rowsStart }: Layout, last: Layout, lines: Lines): boolean {
  if (sample.length > MAX_LEGEND_ROWS) return false;
  const above = Array.from({ length: start }, (_, at) => lines.peek(at) as Line);
  if (above.some(({ text }) => LEGEND_TITLE.test(text))) return true;
  if (header.length === 0) return sample.length < 3 || (names.length < 3 && !figures[1]);
  const hasTitle = Boolean(above.at(-1)?.filled) || lines.peek(rowsStart - 1)?.isRule;
  return !hasTitle && names.length === 2 && !figures[1] && last.names.length > 2 && last.figures.includes(true);
}

/** For a sheet in which nothing looks like a table. */
function plainLayout(lines: Lines): Layout {
  const sample = Array.from({ length: 200 }, (_, at) => lines.peek(at)).filter((line) => line !== undefined);
  const names = new Array<string>(Math.max(...sample.map(({ extent }) => extent))).fill('');
  return { ...NO_LAYOUT, names, figures: names.map(() => false), sample };
}

function textsOf(lines: Line[]): string[] {
  return lines.flatMap((line) => (line.hasText ? line.text : []));
}
