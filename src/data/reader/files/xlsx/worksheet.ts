// Reads the cells of one sheet, and notes what about them a reader of the rows could not see.
import type { Intake } from '../../../../base/intake.ts';
import type { Json } from '../../../../base/json.ts';
import { count } from '../../../../base/text.ts';
import { MAX_COLUMNS } from '../../../cells/rows-reader.ts';
import type { Format } from '../../../column-info.ts';
import type { Attributes } from '../../html/tags.ts';
import { PlacedCells, SPANNED_FIGURE } from '../../sheet/placed-cells.ts';
import { cellOf, columnFormat, hasClock, hasFraction, moneyText, type NumberFormat } from './formats.ts';
import { isTrue, type WorkbookTexts, type XmlHandler } from './xml.ts';

/** What all the sheets of a workbook share. */
export interface Book {
  texts: WorkbookTexts;
  /** For each style. */
  formats: NumberFormat[];
  isFrom1904: boolean;
  /** Its writer asks for all formulas to be worked out when it is opened, so their saved values may be stand-ins. */
  isUncalculated: boolean;
}

interface Column {
  /** The last text above its first number. */
  heading?: number;
  /** That of its first number. */
  format?: NumberFormat;
  /** Its numbers differ in what their formats say. */
  isMixed?: boolean;
  hasTextBelow?: boolean;
  /** It has a text between two numbers, which may head another table. */
  isBroken?: boolean;
  /** A time in it has a fraction of a second. */
  hasFraction?: boolean;
}

/** The types of a kept cell. A number's is its style, and Excel allows fewer of those. */
const [TEXT, BOOLEAN, DOUBTFUL_ZERO] = [65_535, 65_534, 65_533];
const PLAIN: NumberFormat = { means: 'number' };

export class Worksheet implements XmlHandler {
  readonly cells: PlacedCells;
  readonly #book: Book;
  readonly #columns: Column[] = [];
  readonly #formulas = { unsaved: 0, zeros: 0, others: 0 };
  #hasHidden = false;
  #row = -1;
  #lastFilledRow = 0;
  #column = -1;
  #type = '';
  #style = 0;
  #value: string | undefined;
  #hasFormula = false;

  constructor(book: Book, intake: Intake) {
    this.cells = new PlacedCells(intake);
    this.#book = book;
  }

  /** A row or a cell that does not say where it is follows the one before it. */
  open(name: string, attributes: Attributes): void {
    if (name === 'v') return;
    if (name === 'c') {
      const { r: reference, t: type = 'n', s: style } = attributes;
      this.#column = reference ? columnOf(reference) : this.#column + 1;
      this.#type = type;
      this.#style = style ? Number(style) : 0;
      this.#value = undefined;
      this.#hasFormula = false;
    } else if (name === 'row') {
      this.#row = attributes.r ? Number(attributes.r) - 1 : this.#row + 1;
      this.#column = -1;
    } else if (name === 'f') this.#hasFormula = true;
    else if (name === 'mergeCell' && attributes.ref) this.#addSpan(attributes.ref);
    else this.#book.texts.open(name);
    if (name === 'row' || name === 'col') this.#hasHidden ||= isTrue(attributes.hidden);
  }

  close(name: string, text: string): void {
    if (name === 'v') this.#value = text;
    else if (name === 'c') this.#endCell();
    else if (name === 'is') this.#value = this.#book.texts.takeRuns();
    else this.#book.texts.close(name, text);
  }

  /** They can be read once. */
  rows(): Iterable<Json[]> {
    const { texts, formats, isFrom1904 } = this.#book;
    const formatted = this.formatsByHeading();
    const hasFormat = this.#columns.map((column) => Boolean(formatted.get(this.#headingOf(column))));
    const read = (value: number, type: number, column: number): Json => {
      if (type === TEXT) return texts.at(value) || null;
      if (type === BOOLEAN) return value === 1;
      if (type === DOUBTFUL_ZERO) return this.#formulas.others > 0 ? 0 : null;
      const format = formats[type] ?? PLAIN;
      if (format.means === 'money' && !hasFormat[column]) return moneyText(value, format);
      return cellOf(value, format, isFrom1904, this.#columns[column]?.hasFraction ? 1 : 1000);
    };
    return this.cells.rows(read, true);
  }

  /**
   * Each heading above numbers, with the format that suits all of them if there is one. Money that gets no format is
   * written as text, so that no currency is lost.
   */
  formatsByHeading(): Map<string, Format | undefined> {
    const found = new Map<string, Format | undefined>();
    for (const column of this.#columns) {
      const heading = column ? this.#headingOf(column) : '';
      if (!heading || !column.format) continue;
      const isEven = !column.isMixed && !(column.isBroken && column.format.means === 'money');
      const format = isEven ? columnFormat(column.format) : undefined;
      const agrees = !found.has(heading) || JSON.stringify(found.get(heading)) === JSON.stringify(format);
      found.set(heading, agrees ? format : undefined);
    }
    return found;
  }

  /** What is in doubt about its figures, once the rows are read. */
  cautions(): string[] {
    const { unsaved, zeros, others } = this.#formulas;
    const empty = unsaved + (others > 0 ? 0 : zeros);
    const fix = 'Saving the file in a spreadsheet program works them out.';
    return [
      empty > 0 && `The sheet has ${count(empty, 'formula')} with no saved value, which count as empty. ${fix}`,
      others > 0 && zeros > 0 && `The sheet has ${count(zeros, 'formula')} saved as 0, perhaps never worked out.`,
      this.#hasHidden && 'The sheet has hidden rows or columns, which are included.',
      this.cells.hasSpannedFigure && SPANNED_FIGURE,
    ].filter((caution) => caution !== false);
  }

  #headingOf({ heading }: Column): string {
    return heading === undefined ? '' : this.#book.texts.at(heading).trim().replace(/\s+/g, ' ');
  }

  #endCell(): void {
    const [type, value, { texts, isUncalculated }] = [this.#type, this.#value, this.#book];
    if (this.#hasFormula) {
      // The saved value of a formula may be an empty text.
      if (value === undefined || (value === '' && type !== 'str')) this.#formulas.unsaved++;
      else if (!isUncalculated || type !== 'n' || Number(value) !== 0) this.#formulas.others++;
      else {
        this.#formulas.zeros++;
        this.#add(0, DOUBTFUL_ZERO);
        return;
      }
    }
    if (!value) return;
    const number = type === 'n' || type === 's' ? Number(value) : NaN;
    if (type === 'b') this.#add(Number(isTrue(value)), BOOLEAN);
    else if (type === 'n' && Number.isFinite(number)) this.#addNumber(number, value);
    else if (type !== 's') this.#add(texts.add(value), TEXT);
    else if (number >= 0 && number < texts.sharedCount) this.#add(number, TEXT);
    else throw new Error('a cell names a text that is missing');
  }

  #addNumber(number: number, written: string): void {
    // A program may write an id with more digits than a double holds.
    if (Math.abs(number) > Number.MAX_SAFE_INTEGER && /^-?\d+$/.test(written)) {
      this.#add(this.#book.texts.add(written), TEXT);
      return;
    }
    const format = this.#book.formats[this.#style] ?? PLAIN;
    const column = this.#add(number, Math.min(this.#style, DOUBTFUL_ZERO - 1));
    column.format ??= format;
    column.isMixed ||= format !== column.format && unitOf(format) !== unitOf(column.format);
    column.isBroken ||= column.hasTextBelow === true;
    if (hasClock(format)) column.hasFraction ||= hasFraction(number);
  }

  #add(value: number, type: number): Column {
    const [row, index] = [this.#row, this.#column];
    if (!(row >= this.#lastFilledRow && row < 2 ** 31 && index >= 0 && index < MAX_COLUMNS)) {
      throw new Error('a cell is out of place');
    }
    this.#lastFilledRow = row;
    this.cells.add(row, index, value, type);
    this.#columns[index] ??= {};
    const column = this.#columns[index];
    if (type === TEXT && column.format) column.hasTextBelow = true;
    else if (type === TEXT) column.heading = value;
    return column;
  }

  #addSpan(range: string): void {
    const [first = '', last = first] = range.split(':');
    this.cells.addSpan({ top: rowOf(first), left: columnOf(first), bottom: rowOf(last), right: columnOf(last) });
  }
}

function unitOf(format: NumberFormat): string {
  return format.means === 'money' ? `${format.currency} ${format.entry}` : format.means;
}

/** From a reference such as `AB12`, counted from 0. */
function columnOf(reference: string): number {
  let column = 0;
  for (let at = 0; at < reference.length && reference.charCodeAt(at) > 64; at++) {
    column = 26 * column + (reference.charCodeAt(at) & 31);
  }
  return column - 1;
}

function rowOf(reference: string): number {
  return Number(reference.replace(/^\D+/, '')) - 1;
}
