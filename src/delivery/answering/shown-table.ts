// Makes the table that the person is shown for a question: the source's own rows, a narrower statement, or a copy.
import { footprintOf } from '../../base/memory.ts';
import { type AnyContent, type HeldStatement, STATEMENT } from '../../content/kind.ts';
import type { ContentPart } from '../../content/parts.ts';
import { tellsOfLoss } from '../../data/messages.ts';
import { isFiltered, type Query } from '../../data/query.ts';
import type { PackedTable } from '../../kinds/table/server/parse.ts';
import { liveTable } from '../../rich-content/live-table.ts';
import { RichContent, richContentOf } from '../../rich-content/rich-content.ts';
import { asCaution, copiedTable, declarationOf, doubtsOf, fetchAnswer, withLongPeriodsAsText } from './answer-table.ts';
import { type ChartQuestion, isPaged } from './charts/chart-of-answer.ts';

/** A longer answer from a database stays there too. */
const MAX_COPIED_ROWS = 1_000;

export interface ShownQuestion extends ChartQuestion {
  /** The part that the question is about. */
  part: ContentPart;
  /** Given if its rows stay in a database. */
  held: HeldStatement | undefined;
}

export interface Shown {
  content: RichContent;
  /** Those of the question. */
  notes: string[];
  /** What the summary of the content says of itself. */
  doubts: string[];
  /** Tell the model where this is not what it asked for. */
  changes?: string[];
  /** It shows the facts that came with the rows, so the message need not. */
  hasFacts?: boolean;
}

/** What differs for a table from which a dashboard or a pivot is worked out. */
export interface AsData {
  /** Doubts about all figures of its rows. */
  cautions: string[];
}

/** With `asData`, the rows of a database stay there however few they are, unless they are grouped or paged. */
export async function tableOfAnswer(
  question: ShownQuestion,
  title: string | undefined,
  asData?: AsData,
): Promise<Shown> {
  const { source, query, key, sql, held, signal } = question;
  const { live } = source;
  const mayStay = live && !query.grouping && query.limit > MAX_COPIED_ROWS;
  const mustStay = mayStay && asData && !isPaged(query);
  const firstRows = mayStay ? Math.min(MAX_COPIED_ROWS, live.maxRows) : undefined;
  const { answer, columns, eachRow } = await fetchAnswer(source, query, signal, firstRows);
  const { notes } = answer;
  const drawn = query.columns ? columns.map((column) => ({ ...column, hidden: undefined })) : columns;
  const added = asData?.cautions ?? [];
  const doubts = asCaution([...new Set([...added, ...doubtsOf(source, query, notes, columns)])]);
  if (mayStay && (answer.uncounted || mustStay) && held) {
    const declared = [...new Map(drawn.map((column) => [column.name, declarationOf(column)])).values()];
    const options = { title, columns: declared, key: declared.find(({ name }) => name === key)?.name };
    const cautions = asCaution([...new Set([...added, ...(source.cautions ?? [])])]);
    const content = liveTable({ ...held, statement: live.narrowed(query) }, options, cautions);
    return { content, notes, doubts: [...cautions, ...doubts.filter((doubt) => !tellsOfLoss(doubt))] };
  }
  // The whole answer to SQL is a table of its own already.
  const {
    headers,
    rows,
    columns: declared,
  } = sql && asksForAll(query) ? sql : await copiedTable(withLongPeriodsAsText(drawn, query), eachRow);
  const facts = doubts.length > 0 ? { caution: doubts.join(' ') } : undefined;
  const content = RichContent.fromDict({ kind: 'table', headers, rows, columns: declared, title, facts });
  return { content, notes, doubts };
}

/**
 * The source's own table, without its title and its controls. No cell is copied. Nothing unless the question is for all
 * of a table as it is.
 */
export async function sharedTable(
  { part, source, query, held }: ShownQuestion,
  { cautions }: AsData,
): Promise<RichContent | undefined> {
  const { content: own } = part.data ?? part;
  if (own.kind !== 'table' || !asksForAll(query) || source !== (await part.table())) return undefined;
  const {
    actions: _actions,
    refresh: _refresh,
    span: _span,
    title: _title,
    ...table
  } = own as AnyContent & PackedTable;
  const caution = asCaution([...new Set([...cautions, ...(source.cautions ?? [])])]);
  const content = {
    ...table,
    ...(cautions.length > 0 && { facts: { ...table.facts, caution } }),
    ...(held && { [STATEMENT]: held }),
  };
  // Its rows have been held against the limit on size already.
  const counts = { size: 0, tables: new Map([[table.rows, 0]]), ...footprintOf(content, Infinity) };
  return richContentOf({ content, ownKinds: new Set(), ...counts });
}

function asksForAll(query: Query): boolean {
  const { ids, grouping, sort, columns } = query;
  return !(isFiltered(query) || isPaged(query) || ids || grouping || sort || columns);
}
