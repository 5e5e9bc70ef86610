import type { JsonObject } from '../../../base/json.ts';
import { rowNumbers } from '../../../data/row-numbers.ts';
import { type PageRow, pageSize, type TablePage, type TableViewData } from '../types.ts';
import { Seams } from './seams.ts';
import type { Source } from './source.ts';
import type { ViewQuery } from './view-query.ts';

const KEPT_ROWS = 10_000;
/** A table that changes all the time must not be fetched without end. */
const RELOAD_REST_MS = 2_000;
const MOVED = 'Rows have come or gone since these were drawn, so the range was not selected. Select it again.';

/** The rows that answer one query. Replies land only in the set that asked, so a slow one cannot overwrite a newer. */
export class RowSet {
  readonly query: ViewQuery;
  total: number | undefined;
  /** There are at least `total` rows. */
  uncounted = false;
  /** Its count or its totals are still to be fetched. */
  pending = false;
  notes: string[] = [];
  totals: PageRow | undefined;
  /** Counts the pages that have come. */
  arrivals = 0;
  readonly source: Source;
  readonly #keyColumn: number;
  readonly #isLive: boolean;
  readonly #pageSize: number;
  readonly #rows = new Map<number, PageRow>();
  readonly #fetches = new Map<number, Promise<void>>();
  #seams = new Seams();
  #reloadedAt = -Infinity;
  /** The row that was last fetched alone, where a range may start. */
  #pointedAt: [place: number, id: number | undefined] = [-1, undefined];

  constructor(source: Source, query: ViewQuery, { headers, key, live }: TableViewData) {
    this.#isLive = live !== undefined;
    this.source = source;
    this.query = query;
    this.#pageSize = pageSize(query.aggregate ? 1 + query.aggregate.length : headers.length);
    this.#keyColumn = query.groupBy ? 0 : headers.indexOf(key as string);
  }

  at(index: number): PageRow | undefined {
    return this.#rows.get(index);
  }

  fetched(): PageRow[] {
    return [...this.#rows.values()];
  }

  /** Where the row at a place in an earlier set is in this one, if it has a key and has been fetched. */
  placeOf(earlier: RowSet, place: number): number | undefined {
    const key = JSON.stringify(earlier.at(place)?.cells[earlier.#keyColumn]);
    return key
      ? [...this.#rows].find(([, { cells }]) => JSON.stringify(cells[this.#keyColumn]) === key)?.[0]
      : undefined;
  }

  add(offset: number, page: TablePage): void {
    const { total, uncounted, pending, rows, notes = [], totals } = page;
    this.arrivals++;
    if (!uncounted || total > (this.total ?? 0)) [this.total, this.uncounted] = [total, uncounted === true];
    if (offset === 0) [this.notes, this.totals] = [notes, totals];
    // A later page may show that rows have come since they were counted.
    this.pending = offset === 0 ? pending === true : this.pending || this.uncounted;
    if (!this.#seams.add(offset, page) && performance.now() - this.#reloadedAt > RELOAD_REST_MS) {
      this.#forget();
      this.#seams.add(offset, page);
    }
    for (const [index, row] of rows.entries()) this.#rows.set(offset + index, row);
    for (const index of this.#rows.keys()) {
      if (this.#rows.size <= KEPT_ROWS) break;
      this.#rows.delete(index);
    }
  }

  /** Fetches what is `pending`. */
  async finish(signal?: AbortSignal): Promise<void> {
    if (this.pending) this.add(0, await this.source<TablePage>({ ...this.query, figures: true }, signal));
  }

  /** The rows at these neighbouring places, fetched if need be. Rejects if they are no longer what the person chose. */
  async fetch(indexes: readonly number[]): Promise<PageRow[]> {
    const [before, seams] = [indexes.map((index) => this.at(index)), this.#seams];
    await this.load(indexes);
    // A row that was here may have made room for those that came.
    const rows = indexes.flatMap((index, place) => before[place] ?? this.at(index) ?? []);
    const [first = -1, lowest] = [indexes[0], Math.min(...indexes)];
    if (indexes.length === 1) this.#pointedAt = [first, rows[0]?.id];
    const hasMoved = this.#pointedAt[0] === first && this.#pointedAt[1] !== rows[0]?.id;
    if (!hasMoved && indexes.every((index) => index === lowest || (seams === this.#seams && seams.holdAt(index))))
      return rows;
    this.#forget();
    this.#pointedAt = [-1, undefined];
    throw new Error(MOVED);
  }

  /** How many of these rows the search and the filters keep. */
  async countAmong(ids: readonly number[]): Promise<number> {
    const { search, filters, locale, groupBy } = this.query;
    if (!groupBy) {
      const here = new Set([...this.#rows.values()].map(({ id }) => id));
      const known = ids.filter((id) => here.has(id)).length;
      if (known === ids.length || here.size === this.total) return known;
    }
    const among: JsonObject = this.#isLive ? { ids: [...ids] } : { rows: rowNumbers(ids) };
    const question = { search, filters, locale, ...among, count: true } as JsonObject;
    return (await this.source<TablePage>(question)).total;
  }

  async load(indexes: readonly number[], signal?: AbortSignal): Promise<void> {
    const missing = indexes.filter((index) => !this.#rows.has(index));
    const offsets = new Set(missing.map((index) => index - (index % this.#pageSize)));
    await Promise.all([...offsets].map((offset) => this.#fetches.get(offset) ?? this.#fetch(offset, signal)));
  }

  /** The rows that are wanted are then fetched again, and counted again. */
  #forget(): void {
    this.#rows.clear();
    [this.#seams, this.#reloadedAt, this.pending] = [new Seams(), performance.now(), true];
  }

  #fetch(offset: number, signal: AbortSignal | undefined): Promise<void> {
    const fetching = this.source<TablePage>({ ...this.query, offset }, signal)
      .then((page) => this.add(offset, page))
      .finally(() => this.#fetches.delete(offset));
    this.#fetches.set(offset, fetching);
    return fetching;
  }
}
