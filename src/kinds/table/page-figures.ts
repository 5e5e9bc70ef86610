// What comes with the first page of an answer: its size, its totals and its notes.
import { type Attempt, patienceOf } from '../../base/time-limit.ts';
import type { Query } from '../../data/query.ts';
import type { Answer, Asking, TableSource } from '../../data/table-source.ts';
import { declaredTotals, totalsOf } from './totals.ts';
import type { TablePage } from './types.ts';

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
  const notes = [...new Set([...counted.notes, ...(totalled?.notes ?? [])])];
  return {
    total,
    ...(uncounted && { uncounted }),
    ...((uncounted || !totalled) && { pending: true }),
    ...(totalled?.totals && { totals: totalled.totals }),
    ...(notes.length > 0 && { notes }),
  };
}
