// Reads a text that is HTML tables with few words around them. A web page, a template or source code stays text.
import { Intake } from '../../../base/intake.ts';
import type { Work } from '../../../base/work.ts';
import { MAX_FACTS_LENGTH, MAX_TITLE_LENGTH, type Shape, together, withCaution, withNotes } from '../shape.ts';
import { type HtmlCell, HtmlTable } from './html-table.ts';
import { type Attributes, decodeHtml, tagReader } from './tags.ts';

/** Styles may come before the first table. */
const SEARCHED_LENGTH = 200_000;
const CHARACTERS_PER_STEP = 32_768;
const MAX_TABLES = 1_000;

/** What these hold is code or state, which no cell could show. */
const NO_DATA = /^(\?|script|template|input|select|textarea|iframe|object|video|audio|canvas)$/;
/** These part the words before them from those inside. A struck price would otherwise run into the new one. */
const BREAKS = /^(br|p|div|li|dt|dd|h[1-6]|hr|pre|blockquote|title|section|figcaption|del|s|strike|ins)$/;
const PART = /^(t[rdh]|thead|tbody|tfoot|caption)$/;
const SECTION = /^(thead|tbody|tfoot)$/;
const HEADING = /^(h[1-6]|title|figcaption)$/;
const TEMPLATE_ATTRIBUTE = /^(classname|v-.*|x-for|ng-repeat|th:.*|[*:@([].*)$/;
const TEMPLATE_CELL = /^([$#]?\{\{?|\{%|<%=?) *[a-z_$.][^":]*(\}|%>)$|^%[sd]$/i;
/** Marks of code, also where a string or a call is opened just before a table. */
const CODE = /[{}`]|^(?!.*\p{L}{2} \p{L}{2}.*\.$).*(=|["'(,;]$)/mu;
const CUT_SHORT = 'The table has no end, so the text may have been cut short, even inside its last cell.';

/** A table, and the lines of words since the one before it. */
interface Found {
  table: HtmlTable;
  above: string[];
  heading: string | undefined;
  isClosed?: boolean;
}

export function* htmlShape(text: string): Work<Shape | undefined> {
  if (!/<table[\s>]/i.test(text.slice(0, SEARCHED_LENGTH))) return undefined;
  const page = new Page();
  const parser = tagReader('html', page);
  for (let at = 0; at < text.length && page.isData; at += CHARACTERS_PER_STEP) {
    parser.write(text.slice(at, at + CHARACTERS_PER_STEP));
    yield;
  }
  parser.end();
  page.end();
  if (!page.isData || page.found.some(({ table }) => table.isEmpty)) return undefined;
  const shapes: Shape[] = [];
  for (const [index, { table, above, heading, isClosed }] of page.found.entries()) {
    const title = [table.caption, heading].find((line) => line && line.length <= MAX_TITLE_LENGTH);
    const words = [...above, table.caption ?? '', ...(index === page.found.length - 1 ? page.lines : [])];
    const [first, ...others] = yield* table.shapes();
    if (!first) return undefined;
    const noted = withNotes(first, [...new Set(words.filter((line) => line && line !== title))]);
    shapes.push(
      { ...withCaution(noted, isClosed ? undefined : CUT_SHORT), ...(title && { title: title.replace(/^#+ /, '') }) },
      ...others,
    );
  }
  return together(shapes);
}

/** Follows the parser. It goes by start tags alone where it can, since nearly all end tags in a table may be left out. */
class Page {
  isData = true;
  readonly found: Found[] = [];
  /** The words since the last table. */
  lines: string[] = [];
  readonly #intake = new Intake('table');
  #heading: string | undefined;
  #wordsLength = 0;
  #table: HtmlTable | undefined;
  #cell: HtmlCell | 'caption' | undefined;
  /** As written, with a zero for each break. */
  #text = '';
  /** `#text` has a `code` element. A page that quotes code is not itself code. */
  #quotesCode = false;
  /** While inside an element that is not drawn: its name, and how many of that name are open. */
  #hidden: { name: string; depth: number } | undefined;
  /** The name of an open element that its style strikes out. */
  #struck: string | undefined;

  open(name: string, attributes: Attributes): void {
    if (NO_DATA.test(name)) this.isData = false;
    for (const key in attributes) if (TEMPLATE_ATTRIBUTE.test(key)) this.isData = false;
    if (!this.isData) return;
    if (name === 'table') this.#startTable();
    else if (this.#table && PART.test(name)) this.#startPart(this.#table, name, attributes);
    else if (this.#hidden) this.#hidden.depth += Number(name === this.#hidden.name);
    else if (name === 'img') this.#addLink(attributes.src, attributes.alt ? ` ${attributes.alt} ` : '');
    else if (name === 'style' || (this.#cell && !/^w?[bh]r$/.test(name) && isHidden(attributes)))
      this.#hidden = { name, depth: 1 };
    else if (name === 'code') this.#quotesCode = true;
    else if (name === 'sup') this.#text += '^';
    else if (name === 'a') this.#addLink(attributes.href, '');
    else if (BREAKS.test(name)) this.#break();
    else if (this.#cell && attributes.style?.includes('line-through')) {
      this.#struck = name;
      this.#break();
    }
  }

  text(text: string): void {
    if (!this.#hidden) this.#text += text;
  }

  close(name: string): void {
    if (!this.isData) return;
    if (name === 'table' && this.#table) {
      (this.found.at(-1) as Found).isClosed = true;
      this.end();
    } else if (PART.test(name)) {
      this.#endText();
      if (SECTION.test(name)) this.#table?.startSection('tbody');
    } else if (this.#hidden) {
      if (name === this.#hidden.name && --this.#hidden.depth === 0) this.#hidden = undefined;
    } else if (name === this.#struck) {
      this.#struck = undefined;
      this.#break();
    } else if (BREAKS.test(name)) {
      const linesBefore = this.lines.length;
      this.#break();
      if (HEADING.test(name) && this.lines.length > linesBefore) this.#heading = this.lines.at(-1);
    }
  }

  /** Of a table, or of the whole text. */
  end(): void {
    this.#endText();
    this.#table?.end();
    this.#table = undefined;
  }

  #startTable(): void {
    // A table inside a table lays a page out.
    if (this.#table || this.found.length === MAX_TABLES) this.isData = false;
    this.#endText();
    this.#table = new HtmlTable(this.#intake);
    const heading = this.#heading ?? this.lines.findLast((line) => /^#+ /.test(line));
    this.found.push({ table: this.#table, above: this.lines, heading });
    [this.lines, this.#heading, this.#wordsLength] = [[], undefined, 0];
  }

  #startPart(table: HtmlTable, name: string, { colspan, rowspan }: Attributes): void {
    this.#endText();
    if (name === 'caption') this.#cell = name;
    else if (name === 'tr') table.startRow();
    else if (name === 'td' || name === 'th') this.#cell = table.addCell(name === 'th', colspan, rowspan);
    else table.startSection(name);
  }

  /** An address is data too. A cell's go in a column beside it, and others after their words. */
  #addLink(written: string | undefined, words: string): void {
    this.#text += words;
    if (!written || written.startsWith('#')) return;
    if (typeof this.#cell === 'object') this.#cell.links.push(decodeHtml(written.replace(/&(?!#?\w+;)/g, '&amp;')));
    else this.#addWords([decodeHtml(written)]);
  }

  #break(): void {
    if (this.#cell) this.#text += '\0';
    else this.#endText();
  }

  #endText(): void {
    const [cell, written, quotesCode] = [this.#cell, this.#text, this.#quotesCode];
    this.#quotesCode = false;
    [this.#cell, this.#text, this.#hidden, this.#struck] = [undefined, '', undefined, undefined];
    if (!cell && written.length > SEARCHED_LENGTH) this.isData = false;
    if (!written || !this.isData) return;
    const lines = linesOf(written, cell || written.trimStart() === '' ? '\0' : /[\0\n]/);
    if (cell === 'caption') (this.#table as HtmlTable).caption = lines.join(' ');
    else if (cell) {
      cell.text = lines.join('\n');
      if (TEMPLATE_CELL.test(cell.text)) this.isData = false;
    } else if (lines.length > 0) {
      // Between a table's rows, words are the loop of a template.
      if (this.#table || (!quotesCode && CODE.test(lines.join('\n').slice(0, MAX_FACTS_LENGTH)))) this.isData = false;
      this.#addWords(lines);
    }
  }

  #addWords(lines: string[]): void {
    for (const line of lines) this.#wordsLength += line.length;
    if (this.#wordsLength > MAX_FACTS_LENGTH) this.isData = false;
    else this.lines.push(...lines);
  }
}

function isHidden({ hidden, style }: Attributes): boolean {
  return hidden !== undefined || /display: *none/i.test(style ?? '');
}

/** As a browser draws them. Spaces that do not break are kept inside a line, where they may part a number's digits. */
function linesOf(written: string, separator: string | RegExp): string[] {
  return written.split(separator).flatMap((line) => decodeHtml(line.replace(/[ \t\r\n\f]+/g, ' ')).trim() || []);
}
