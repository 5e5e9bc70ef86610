// Works out what comes with the first page of an answer: its size, its totals and its notes.
import type { Json } from '../../base/json.ts';
import { messageOf, oneLine } from '../../base/text.ts';
import { type Attempt, patienceOf } from '../../base/time-limit.ts';
import type { ColumnInfo } from '../../data/column-info.ts';
import { checkFigure, figureText, termsOf, totalFigures } from '../../data/figures.ts';
import { quotedName, tellsOfRatio } from '../../data/messages.ts';
import type { Aggregate, AggregateOperator, Figure, Query } from '../../data/query.ts';
import type { Answer, AnswerRow, Asking, TableSource } from '../../data/table-source.ts';
import { pageRow } from './page-rows.ts';
import type { TablePage } from './types.ts';

type Among = Omit<Query, 'offset' | 'limit'>;
type Totals = Pick<TablePage, 'totals' | 'notes'>;

/** The figures that the author asked for, over the rows that a query keeps. */
export async function declaredTotals(source: TableSource, among: Among, asking?: Asking): Promise<Totals> {
  const figures: (Aggregate | undefined)[] = [];
  const refusals: string[] = [];
  const { columns } = source;
  for (const [place, figure] of totalFigures(columns).entries()) {
    if (!figure) continue;
    try {
      checkFigure(figure, columns);
      figures[place] = { ...figure, name: (columns[place] as ColumnInfo).name };
    } catch (refusal) {
      refusals.push(messageOf(refusal));
    }
  }
  const { totals, notes = [] } = await totalsOf(source, among, figures, asking);
  return { ...(totals && { totals }), ...(refusals.length + notes.length > 0 && { notes: [...refusals, ...notes] }) };
}

/** A total for the model, such as `sum 12`. A ratio comes with those of the totals' `notes` that are about it. */
export function totalText(total: AggregateOperator | Figure, value: string, notes: readonly string[]): string {
  if (typeof total === 'string') return `${total} ${value}`;
  const names = termsOf(total).flatMap(({ column }) => (column === undefined ? [] : quotedName({ name: column })));
  const own = notes.filter((note) => total.per && tellsOfRatio(note) && names.every((name) => note.includes(name)));
  return [`${oneLine(figureText(total), 80)} ${value}`, ...own.map((note) => note.slice(0, -1))].join('; ');
}

/** One row, with each figure in its place among `figures`. */
export async function totalsOf(
  source: TableSource,
  { ids, search, filters, locale }: Among,
  figures: readonly (Aggregate | undefined)[],
  asking?: Asking,
): Promise<Totals> {
  const aggregates = figures.filter((figure) => figure !== undefined);
  if (aggregates.length === 0) return {};
  const grouping = { keys: [], aggregates, having: [] };
  const answer = await source.query({ ids, search, filters, locale, grouping, offset: 0, limit: 1 }, asking);
  const row = answer.rows[0] as AnswerRow;
  let next = 0;
  const places = Array.from(figures, (figure) => (figure ? next++ : -1));
  const cells = places.map((place): Json => row.cells[place] ?? null);
  const numbers = places.map((place) => row.numbers?.[place] ?? NaN);
  const columns = places.map((place) => answer.columns[Math.max(0, place)] as ColumnInfo);
  return { totals: pageRow({ id: -1, cells, shown: cells, numbers }, columns), notes: answer.notes };
}

/** How long rows that have come from a database wait for their figures. */
export const PATIENCE_MS = 500;

export type Figures = Omit<TablePage, 'rows'>;

/** Of a live table, what is slow is left `pending`, and the view then asks for it with `waits`. */
export async function figuresFor(
  source: TableSource,
  query: Query,
  page: Answer,
  { signal: outer, waits }: Asking & { waits?: boolean } = {},
): Promise<Figures> {
  const { grouping } = query;
  const attempt: Attempt = source.live && !grouping && !waits ? patienceOf(PATIENCE_MS, outer) : (work) => work(outer);
  const [counted = page, totalled] = await Promise.all([
    page.uncounted && attempt((signal) => source.query({ ...query, sort: undefined, offset: 0, limit: 0 }, { signal })),
    attempt((signal) =>
      grouping
        ? totalsOf(source, query, [...grouping.keys.map(() => undefined), ...grouping.aggregates], { signal })
        : declaredTotals(source, query, { signal }),
    ),
  ]);
  const { total, uncounted } = counted;
  const notes = [...new Set([...notesUnder(source, query, counted), ...(totalled?.notes ?? [])])];
  return {
    total,
    ...(uncounted && { uncounted }),
    ...((uncounted || !totalled) && { pending: true }),
    ...(totalled?.totals && { totals: totalled.totals }),
    ...(notes.length > 0 && { notes }),
  };
}

/** A table's cautions are drawn above it. They come again under it only with groups and totals. */
export function notesUnder({ cautions }: TableSource, { grouping }: Query, { notes }: Answer): string[] {
  return notes.filter((note) => grouping || !cautions?.includes(note));
}
