import type { PartLink, ViewProps } from '../../../ui/view-props.ts';
import type { TableViewData } from '../types.ts';
import { sourceOf } from './page-source.ts';
import { RowSet } from './row-set.ts';
import type { Source } from './source.ts';
import type { ViewQuery } from './view-query.ts';

/** The table as one result has it, with the way to its rows. It holds nothing of what the person has done. */
export class TableData {
  readonly view: TableViewData;
  readonly link: PartLink;
  readonly source: Source;
  /** The rows that came with the view. */
  readonly unqueried: RowSet;
  /** The rows to draw first. */
  opening: RowSet;

  constructor({ view, link }: ViewProps<TableViewData>) {
    this.view = view;
    this.link = link;
    this.source = sourceOf(view, link);
    this.unqueried = new RowSet(this.source, {}, view);
    this.unqueried.add(0, view);
    this.opening = this.unqueried;
  }

  rowsFor(query: ViewQuery): RowSet {
    const known = [this.opening, this.unqueried].find((rows) => JSON.stringify(rows.query) === JSON.stringify(query));
    return known ?? new RowSet(this.source, query, this.view);
  }

  /** Fetches the rows at these places, to be drawn first. If that fails, the view tries again and says why. */
  async openAt(query: ViewQuery, places: readonly number[]): Promise<void> {
    const rows = this.rowsFor(query);
    try {
      // Until they are counted, the rows end with their first page, and the person would lose their place.
      if (this.view.live) await rows.load([0]).then(() => rows.finish());
      await rows.load([0, ...places.filter((place) => place < (rows.total ?? this.view.total))]);
      this.opening = rows;
    } catch {}
  }
}
