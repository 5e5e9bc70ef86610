import { runInSlices, runNow } from '../../../base/work.ts';
import { loadEngine } from '../../../ui/engines.ts';
import type { ViewProps } from '../../../ui/view-props.ts';
import { type CodeDocument, documentOf, indexText } from '../document/document.ts';
import { grammarOf } from '../languages.ts';
import type { CodeViewData, Row, Span } from '../types.ts';
import type * as Engine from './engines/syntax.ts';

/** The text as one result has it. A refresh brings another edition. */
export interface Edition extends ViewProps<CodeViewData> {
  /** With the whole text here, the page answers for itself, and so works on a host that passes on no calls. */
  document: CodeDocument | undefined;
  /** By line of the document. */
  syntax?: Span[][] | undefined;
  /** Whether `completed` has nothing to add. */
  isComplete: boolean;
}

/** What can be drawn at once. */
export function editionOf({ view, link }: ViewProps<CodeViewData>): Edition {
  const document = view.text === undefined ? undefined : open(view.text, view.language);
  return { view, link, document, isComplete: !grammarOf(view.language) && (!view.isSmall || document !== undefined) };
}

/** With the whole of a small text, and its highlighting. It never rejects: pages will be asked for, and say why not. */
export async function completed(edition: Edition): Promise<Edition> {
  if (edition.isComplete) return edition;
  const { view, link } = edition;
  const fetchWhole = async (): Promise<CodeDocument> => open(await link.page({ whole: true }), view.language);
  const document = edition.document ?? (view.isSmall ? await fetchWhole().catch(() => undefined) : undefined);
  if (!document) {
    const rows = await highlighted(view.rows, view.language);
    return { ...edition, view: { ...view, rows }, isComplete: true };
  }
  const texts = Array.from({ length: document.lines.count }, (_, index) => document.lines.at(index));
  return { view, link, document, syntax: await syntaxOf(texts, view.language), isComplete: true };
}

/** A page of rows is read by itself, so a comment that began on the page before is not known. */
export async function highlighted(rows: Row[], language: string | undefined): Promise<Row[]> {
  const texts = rows.map(({ text, continues }, index) => (continues || rows[index + 1]?.continues ? '' : text));
  const syntax = await syntaxOf(texts, language);
  return syntax ? rows.map((row, index) => ({ ...row, spans: syntax[index] })) : rows;
}

/** Text is still worth reading if its grammar fails. */
async function syntaxOf(texts: string[], language: string | undefined): Promise<Span[][] | undefined> {
  const grammar = grammarOf(language);
  if (!grammar) return undefined;
  return loadEngine<typeof Engine>('syntax')
    .then(({ highlight }) => runInSlices(highlight(texts, grammar)))
    .catch(() => undefined);
}

function open(text: string, language: string | undefined): CodeDocument {
  return documentOf({ text, language }, runNow(indexText({ text, language })));
}
