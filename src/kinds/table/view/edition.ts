import type { ViewProps } from '../../../ui/view-props.ts';
import type { TableViewData } from '../types.ts';
import { sourceOf } from './page-source.ts';
import { RowSet } from './row-set.ts';
import type { Source } from './source.ts';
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
  // Until they are counted, the rows end with their first page, and the person would lose their place.
  const counting = edition.view.live && opening.load([0]).then(() => opening.finish());
  const loadPlaces = (): Promise<void> =>
    opening.load([0, ...places.filter((place) => place < (opening.total ?? edition.view.total))]);
  const loading = counting ? counting.then(loadPlaces) : loadPlaces();
  return loading.then(
    () => ({ ...edition, opening }),
    () => edition,
  );
}
