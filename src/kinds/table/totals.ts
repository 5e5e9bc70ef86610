import type { Json } from '../../base/json.ts';
import type { ColumnInfo } from '../../data/column-info.ts';
import { type Aggregate, canAggregate, type Query } from '../../data/query.ts';
import type { AnswerRow, Asking, TableSource } from '../../data/table-source.ts';
import { wrongType } from '../../data/type-errors.ts';
import { pageRow } from './page-rows.ts';
import type { TablePage } from './types.ts';

type Among = Omit<Query, 'offset' | 'limit'>;
type Totals = Pick<TablePage, 'totals' | 'notes'>;

/** The figures that the author asked for, over the rows that a query keeps. */
export async function declaredTotals(source: TableSource, among: Among, asking?: Asking): Promise<Totals> {
  const figures: (Aggregate | undefined)[] = [];
  const refusals: string[] = [];
  for (const [column, info] of source.columns.entries()) {
    const { total: op, name } = info;
    if (op && canAggregate(op, info)) figures[column] = { op, column, name };
    else if (op) refusals.push(wrongType(info, `it has no ${op}`).message);
  }
  const { totals, notes = [] } = await totalsOf(source, among, figures, asking);
  return { ...(totals && { totals }), ...(refusals.length + notes.length > 0 && { notes: [...refusals, ...notes] }) };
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
  const amounts = places.map((place) => row.amounts?.[place] ?? NaN);
  const columns = places.map((place) => answer.columns[Math.max(0, place)] as ColumnInfo);
  return { totals: pageRow({ id: -1, cells, shown: cells, amounts }, columns), notes: answer.notes };
}
