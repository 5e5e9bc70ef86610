// What the page has of a text, and how it gets more: the whole of a small text, or a large one's rows a page at a time.
import { memo } from '../../../base/kept.ts';
import { runInSlices, runNow } from '../../../base/work.ts';
import { loadEngine } from '../../../ui/engines.ts';
import type { ViewProps } from '../../../ui/view-props.ts';
import { type CodeDocument, documentOf, indexText } from '../document/document.ts';
import { findRow, type Levels, PAGE_ROWS, rowsFrom, type SearchStep } from '../document/rows.ts';
import { grammarOf } from '../languages.ts';
import type { CodeViewData, Found, Row, StyledRange } from '../types.ts';
import type * as Engine from './engines/syntax.ts';

const KEPT_ROWS = 10_000;

/** As much of one result's text as the page has loaded. */
export interface LoadedText extends ViewProps<CodeViewData> {
  /** With the whole text here, the page answers for itself, and so works on a host that passes on no calls. */
  document: CodeDocument | undefined;
  /** The highlighting of each line of the document. */
  syntax?: StyledRange[][] | undefined;
  /** Whether `completed` has nothing to add. */
  isComplete: boolean;
}

/** What can be drawn at once. */
export function textAtHand({ view, link }: ViewProps<CodeViewData>): LoadedText {
  const document = view.text === undefined ? undefined : open(view.text, view.language);
  return { view, link, document, isComplete: !grammarOf(view.language) && (!view.isSmall || document !== undefined) };
}

/** Adds the whole of a small text, and the highlighting. If the text cannot be fetched, it is read in pages instead. */
export async function completed(loaded: LoadedText): Promise<LoadedText> {
  if (loaded.isComplete) return loaded;
  const { view, link } = loaded;
  const fetchWhole = async (): Promise<CodeDocument> => open(await link.page({ whole: true }), view.language);
  const document = loaded.document ?? (view.isSmall ? await fetchWhole().catch(() => undefined) : undefined);
  if (!document) {
    const rows = await highlighted(view.rows, view.language);
    return { ...loaded, view: { ...view, rows }, isComplete: true };
  }
  const texts = Array.from({ length: document.lines.count }, (_, index) => document.lines.at(index));
  return { view, link, document, syntax: await syntaxOf(texts, view.language), isComplete: true };
}

/** A page of rows is read by itself, so a comment that began on the page before is not known. */
async function highlighted(rows: Row[], language: string | undefined): Promise<Row[]> {
  const texts = rows.map(({ text, continues }, index) => (continues || rows[index + 1]?.continues ? '' : text));
  const syntax = await syntaxOf(texts, language);
  return syntax ? rows.map((row, index) => ({ ...row, spans: syntax[index] })) : rows;
}

/** Text is still worth reading if its grammar fails. */
async function syntaxOf(texts: string[], language: string | undefined): Promise<StyledRange[][] | undefined> {
  const grammar = grammarOf(language);
  if (!grammar) return undefined;
  return loadEngine<typeof Engine>('syntax')
    .then(({ highlight }) => runInSlices(highlight(texts, grammar)))
    .catch(() => undefined);
}

function open(text: string, language: string | undefined): CodeDocument {
  return documentOf({ text, language }, runNow(indexText({ text, language })));
}

const listingsOf = memo((_: LoadedText) => new Map<string, Listing>());

/** Gives the same listing each time, so that rows which were fetched ahead of a refresh are there when it is drawn. */
export function listingOf(loaded: LoadedText, levels: Levels): Listing {
  const listings = listingsOf(loaded);
  const listing = listings.get(levels.join()) ?? new Listing(loaded, levels);
  listings.set(levels.join(), listing);
  return listing;
}

/** The rows of one text at some levels. Replies land only in the listing that asked. */
export class Listing {
  readonly loaded: LoadedText;
  readonly levels: Levels;
  readonly rowCount: number;
  readonly lineCount: number;
  readonly #rows = new Map<number, Row>();
  readonly #pending = new Map<number, Promise<void>>();

  constructor(loaded: LoadedText, levels: Levels) {
    const { view } = loaded;
    const listed = levels.length > 0 ? view.levels?.filter(({ level }) => levels.includes(level)) : undefined;
    this.loaded = loaded;
    this.levels = levels;
    this.rowCount = listed?.reduce((sum, { rows }) => sum + rows, 0) ?? view.rowCount;
    this.lineCount = listed?.reduce((sum, { lines }) => sum + lines, 0) ?? view.lineCount;
    if (!listed && !loaded.document) this.#add(0, view.rows);
  }

  /** Nothing for a row that must first be loaded. */
  at(index: number): Row | undefined {
    const { document, syntax } = this.loaded;
    if (document && !this.#rows.has(index) && index >= 0 && index < this.rowCount) {
      const rows = runNow(rowsFrom(document, this.levels, pageStart(index), Infinity));
      this.#add(pageStart(index), syntax ? rows.map((row) => ({ ...row, spans: syntax[row.line - 1] })) : rows);
    }
    return this.#rows.get(index);
  }

  /** Fetches those that are missing of the rows from `from` up to `to`. */
  async load(from: number, to: number): Promise<void> {
    for (let index = Math.max(0, from); index < Math.min(to, this.rowCount); index++) {
      if (!this.at(index) && !this.#rows.has(pageStart(index))) await this.#fetch(pageStart(index));
      // A page of long rows ends early.
      if (!this.at(index)) await this.#fetch(index);
    }
  }

  find(step: SearchStep): Promise<Found> {
    const { document, link } = this.loaded;
    if (document) return runInSlices(findRow(document, this.levels, step));
    return link.page({ levels: [...this.levels], ...step });
  }

  #fetch(offset: number): Promise<void> {
    const { link, view } = this.loaded;
    const pending =
      this.#pending.get(offset) ??
      link
        .page<Row[]>({ levels: [...this.levels], offset })
        .then(async (rows) => this.#add(offset, await highlighted(rows, view.language)))
        .finally(() => this.#pending.delete(offset));
    this.#pending.set(offset, pending);
    return pending;
  }

  #add(offset: number, rows: Row[]): void {
    for (const [index, row] of rows.entries()) {
      // The oldest go first, so a row that comes again must count as new.
      this.#rows.delete(offset + index);
      this.#rows.set(offset + index, row);
    }
    for (const index of this.#rows.keys()) {
      if (this.#rows.size <= KEPT_ROWS) break;
      this.#rows.delete(index);
    }
  }
}

function pageStart(index: number): number {
  return index - (index % PAGE_ROWS);
}
