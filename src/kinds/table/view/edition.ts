import type { ViewProps } from '../../../ui/view-props.ts';
import type { TableViewData } from '../types.ts';
import { type Source, sourceOf } from './page-source.ts';
import { RowSet } from './row-set.ts';
import type { ViewQuery } from './view-query.ts';

/** The table as one result has it. Each refresh gives another. */
export interface Edition extends ViewProps<TableViewData> {
  source: Source;
  /** The rows that came with the view. */
  unqueried: RowSet;
  /** The rows to draw first. */
  opening: RowSet;
}

export function editionOf({ view, link }: ViewProps<TableViewData>): Edition {
  const source = sourceOf(view, link);
  const unqueried = new RowSet(source, {}, view);
  unqueried.add(0, view);
  return { view, link, source, unqueried, opening: unqueried };
}

export function rowsFor({ view, source, unqueried, opening }: Edition, query: ViewQuery): RowSet {
  const known = [opening, unqueried].find((rows) => JSON.stringify(rows.query) === JSON.stringify(query));
  return known ?? new RowSet(source, query, view);
}

/** With the rows at these places fetched. If they cannot be, the view tries again and says why. */
export async function openedAt(edition: Edition, query: ViewQuery, places: readonly number[]): Promise<Edition> {
  const opening = rowsFor(edition, query);
  const loading = opening.load([0, ...places.filter((place) => place < edition.view.total)]);
  return loading.then(
    () => ({ ...edition, opening }),
    () => edition,
  );
}
