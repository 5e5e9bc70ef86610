// Reads one table's rows, from its header to where it ends.
import type { Intake } from '../../../base/intake.ts';
import { count } from '../../../base/text.ts';
import type { Work } from '../../../base/work.ts';
import { type TableShape, withCaution } from '../shape.ts';
import { type Layout, MAX_LINES_ABOVE } from './layout.ts';
import { LineJudge } from './line-judge.ts';
import { isComment, isPageLine, type Line, type Lines } from './lines.ts';
import { RowPacker } from './row-packer.ts';

const CELLS_PER_STEP = 8_192;
/** A line that needs a closer look costs as much as this many plain cells. */
const CLOSER_LOOK_CELLS = 64;
const ROW_COUNT = /^\(?\d+ rows?\b/;

export class TableRows {
  /** Comments and other lines of words among the rows. */
  readonly notes: string[] = [];
  readonly #lines: Lines;
  readonly #layout: Layout;
  readonly #above: string[];
  readonly #judge: LineJudge;
  readonly #packer: RowPacker;
  /** Rows among the others that have one word or name and nothing else. */
  #labelRows = 0;
  #pages = 1;

  /** `lines` must be at the table's first row. `above` is what stood over its header. */
  constructor(lines: Lines, layout: Layout, above: string[], intake: Intake) {
    this.#lines = lines;
    this.#layout = layout;
    this.#above = above;
    this.#judge = new LineJudge(lines, layout);
    this.#packer = new RowPacker(lines, layout, intake);
  }

  /** Gives one table, unless several stand side by side, and leaves the lines after its last row. */
  *read(): Work<TableShape[]> {
    for (let goesOn = true; goesOn; yield) {
      goesOn = this.#readSome();
      this.#packer.pack();
    }
    const { facts: own, caution } = this.#layout;
    const facts = this.#pages > 1 ? { ...own, 'printed pages': this.#pages } : own;
    const rows = count(this.#labelRows, 'row has', 'rows have');
    const headings = this.#labelRows > 0 && `${rows} only a label, as a heading has, so a count may be too high.`;
    const doubts = [caution, headings].filter(Boolean).join(' ');
    const tables = yield* this.#packer.build();
    return tables.map((table) =>
      withCaution(facts ? { ...table, facts: { ...facts, ...table.facts } } : table, doubts),
    );
  }

  /** One step's rows. Gives false at the end of the table. */
  #readSome(): boolean {
    const lines = this.#lines;
    for (let cells = 0; cells < CELLS_PER_STEP; cells += this.#layout.names.length) {
      const row = lines.row();
      if (!row) return false;
      if (this.#judge.isPlain(row)) {
        this.#packer.add(row);
        lines.skip();
      } else {
        const passed = lines.passed;
        if (!this.#readOddLines()) return false;
        cells += CLOSER_LOOK_CELLS * (lines.passed - passed);
      }
      if (lines.isAtEndOfRead) break;
    }
    return true;
  }

  /** Deals with the lines up to the next that has several cells. Gives false if the table ends among them. */
  #readOddLines(): boolean {
    const [lines, judge] = [this.#lines, this.#judge];
    const gap: Line[] = [];
    let next = lines.peek();
    for (; next && gap.length < MAX_LINES_ABOVE && judge.isGap(next); next = lines.peek(gap.length)) gap.push(next);
    const words = gap.filter((line) => line.hasText);
    if (!next) return this.#end(gap, 'notes');
    if (judge.isHeader(next)) return this.#readRepeatedHeader(gap, words);
    if (judge.startsTable(next, gap)) return this.#end(gap, 'table');
    const isApart = gap.some(({ filled }) => filled === 0) || words.some((line) => judge.isNote(line));
    if (isApart && next.filled > 0 && !judge.goesOnAfter(gap)) return this.#end(gap, 'notes');

    const width = this.#layout.names.length;
    for (const line of words) {
      const isNote = isComment(line) || (line.row.length < width && judge.isNote(line));
      if (isNote) this.#note(line);
      else this.#packer.add(line.row);
      if (!isNote && width > 2 && line.filled === 1 && !line.hasFigure) this.#labelRows++;
    }
    lines.skip(gap.length);
    if (judge.isGap(next)) return true;
    this.#packer.add(next.row);
    lines.skip();
    return true;
  }

  /** Joined files and printed pages repeat the header. Under a new title, it starts another table. */
  #readRepeatedHeader(gap: Line[], words: Line[]): boolean {
    const isTitle = (line: Line): boolean => this.#isNew(line) && !ROW_COUNT.test(line.text);
    if (words.some(isTitle)) return this.#end(gap, 'table');
    for (const line of words) this.#note(line);
    if (words.some(isPageLine)) this.#pages++;
    const lines = this.#lines;
    lines.skip(gap.length);
    for (const { cells } of this.#layout.header) if (lines.peek()?.cells[0] === cells[0]) lines.skip();
    return true;
  }

  /** Lines that follow the last row with no break are short rows, unless they read as notes or title what follows. */
  #end(gap: Line[], following: 'table' | 'notes'): false {
    const title =
      following === 'table' && gap.every(({ filled }) => filled > 0) && gap.findLast(({ isRule }) => !isRule);
    for (const line of gap) {
      if (!line.hasText || line === title || this.#judge.isNote(line)) break;
      this.#packer.add(line.row);
      this.#lines.skip();
    }
    return false;
  }

  #note(line: Line): void {
    if (this.#isNew(line)) this.notes.push(line.text);
  }

  /** It is not what each printed page repeats. */
  #isNew(line: Line): boolean {
    return !isPageLine(line) && !this.#above.includes(line.text);
  }
}
