// Answers a linked chart's view: with its records among the rows that the other parts leave, or with a cube of them.
import type { Fields } from '../../../base/intake.ts';
import type { PartAccess } from '../../../content/kind.ts';
import { placesAmong, readAmong, readStepKeys } from '../../../data/read-linked.ts';
import type { TableSource } from '../../../data/table-source.ts';
import type { ChartCube, FilteredChart } from '../types.ts';
import { basisOf, type HeldChart } from './facts.ts';
import { type Cubing, TooManyRows } from './rows.ts';

/**
 * With `by` the answer is a cube, or null if the chart has none by those keys. With `places` it is those of the rows, for
 * a view that has a record for each.
 */
export async function filteredChart(
  held: HeldChart,
  request: Fields,
  part: PartAccess,
  signal: AbortSignal | undefined,
): Promise<FilteredChart | ChartCube | number[] | null> {
  if (request.places && part.data && !(await part.table()).live)
    return placesAmong(await part.table(), request, { signal });
  const basis = await basisOf(held, part);
  const table = untilAborted(await part.table(), signal);
  const among = readAmong(request, table.columns);
  const { prepareAmong } = await import('./prepare/prepare.ts');
  if (request.by == null) return prepareAmong(basis, table, among);
  if (!basis.hasCube) return null;
  const cubing: Cubing = { by: readStepKeys(request.by, table.columns), runs: [], records: 0 };
  try {
    const { records, notes, spec } = await prepareAmong(basis, table, among, cubing);
    const isWhole = !spec && cubing.records === records.length;
    return isWhole ? { records, runs: cubing.runs, hasNotes: notes.length > 0 } : null;
  } catch (error) {
    if (error instanceof TooManyRows) return null;
    throw error;
  }
}

/** The same table, whose work stops when the view no longer wants it. */
function untilAborted(table: TableSource, signal: AbortSignal | undefined): TableSource {
  const { columns, live, cautions } = table;
  const numbers = table.numbers?.bind(table);
  return {
    columns,
    live,
    cautions,
    count: () => table.count({ signal }),
    profile: (column) => table.profile(column, { signal }),
    query: (query, asking) => table.query(query, { ...asking, signal }),
    rows: (ids) => table.rows(ids, { signal }),
    ...(numbers && { numbers: (query) => numbers(query, { signal }) }),
  };
}
