import type { JsonObject } from '../../../base/json.ts';
import type { TableSource } from '../../../data/table-source.ts';
import { loadEngine } from '../../../ui/engines.ts';
import type { PartLink } from '../../../ui/view-props.ts';
import { MAX_CELL_LENGTH, type TablePage, type TableViewData } from '../types.ts';
import type * as Engine from './engines/table.ts';
import { liveSource } from './live-source.ts';
import type { Source } from './source.ts';

const ONLY_STARTS = `The server cannot be reached, so only the first ${MAX_CELL_LENGTH} characters of each cell count.`;

/** A table that has all its rows answers its own queries, and so works on a host that passes on none. */
export function sourceOf(view: TableViewData, link: PartLink): Source {
  if (view.live) return liveSource(view, link);
  // The signal is not passed on, since only a database's work is worth cancelling.
  if (view.rows.length < view.total) return (request) => link.page(request);
  let source: TableSource | undefined;
  const local: Source = async <Answer>(request: JsonObject) => {
    const { sourceOfView, tablePage } = await loadEngine<typeof Engine>('table');
    source ??= sourceOfView(view);
    return (await tablePage(source, request)) as Answer;
  };
  return view.rows.some(({ cut }) => cut) ? withCutCells(view, local, link.page) : local;
}

/** Cells that were too long to send can still be sorted here, since text is ordered by its start. */
function withCutCells(view: TableViewData, local: Source, remote: Source): Source {
  return async <Answer>(request: JsonObject) => {
    const { ids, csv, search, filters, groupBy, distribution } = request;
    if (ids || csv || groupBy || distribution !== undefined) return remote<Answer>(request);
    const answered = search || filters ? await remote<Answer>(request).catch(() => undefined) : undefined;
    if (answered) return answered;
    const page = await local<TablePage>(request);
    const notes = [...(page.notes ?? []), ...(search || filters ? [ONLY_STARTS] : [])];
    return { ...page, notes, rows: page.rows.map(({ id }) => view.rows[id]) } as Answer;
  };
}
