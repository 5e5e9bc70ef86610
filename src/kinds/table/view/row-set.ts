// Holds the pages of one query's answer, and notices when a database's rows have moved between two of them.

import { type JsonObject, sortedJson } from '../../../base/json.ts';
import { rowNumbers } from '../../../data/arguments.ts';
import { keyIndex } from '../../../data/column-info.ts';
import { type PageRow, pageSize, type TablePage, type TableViewData } from '../types.ts';
import { recordMaker } from './columns.ts';
import type { ViewQuery } from './query.ts';
import type { PageSource } from './source.ts';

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
  readonly source: PageSource;
  readonly #keyColumn: number;
  readonly #recordOf: (row: PageRow) => JsonObject;
  readonly #isLive: boolean;
  readonly #pageSize: number;
  readonly #rows = new Map<number, PageRow>();
  readonly #fetches = new Map<number, Promise<void>>();
  #seams = new Seams();
  #reloadedAt = -Infinity;
  /** The row that was last fetched alone, where a range may start. */
  #pointedAt: { place: number; id: number | undefined } | undefined;

  constructor(source: PageSource, query: ViewQuery, { headers, key, live }: TableViewData) {
    this.#isLive = live !== undefined;
    this.source = source;
    this.query = query;
    this.#pageSize = pageSize(query.aggregate ? 1 + query.aggregate.length : headers.length);
    this.#keyColumn = query.groupBy ? 0 : keyIndex(headers, key);
    this.#recordOf = recordMaker(headers);
  }

  at(index: number): PageRow | undefined {
    return this.#rows.get(index);
  }

  fetched(): PageRow[] {
    return [...this.#rows.values()];
  }

  /** The place from which a range may start, if the person has pointed at one. */
  get anchor(): number[] {
    return this.#pointedAt ? [this.#pointedAt.place] : [];
  }

  /**
   * Where the row at a place in an earlier set is in this one, by its key or else by all its cells. If it is not found,
   * the place stays, but a range starts from the row that is there now only if that is in sight.
   */
  follow(earlier: RowSet, place: number, isInSight: boolean): number {
    const row = earlier.at(place);
    const name = row && earlier.#nameOf(row);
    const alike = [...this.#rows].flatMap(([at, each]) => (this.#nameOf(each) === name ? at : []));
    const [nearest] = alike.sort((one, other) => Math.abs(one - place) - Math.abs(other - place));
    const found = nearest ?? place;
    const id = nearest !== undefined || isInSight ? this.at(found)?.id : undefined;
    if (earlier.#pointedAt?.place === place) this.#pointedAt = { place: found, id };
    return found;
  }

  add(offset: number, page: TablePage): void {
    const { total, uncounted, pending, rows, notes = [], totals } = page;
    this.arrivals++;
    if (!uncounted || total > (this.total ?? 0)) {
      this.total = total;
      this.uncounted = uncounted === true;
    }
    if (offset === 0) {
      this.notes = notes;
      this.totals = totals;
    }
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
    const before = indexes.map((index) => this.at(index));
    const seams = this.#seams;
    await this.load(indexes);
    // A row that was here may have made room for those that came.
    const rows = indexes.flatMap((index, place) => before[place] ?? this.at(index) ?? []);
    const [first = -1] = indexes;
    if (indexes.length === 1) this.#pointedAt = { place: first, id: rows[0]?.id };
    // A page that is fetched again may have other rows in the places that were drawn.
    const isReplaced = before.some((row, place) => row && row.id !== (this.at(indexes[place] as number) ?? row).id);
    const hasStartMoved = this.#pointedAt?.place === first && this.#pointedAt.id !== rows[0]?.id;
    const lowest = Math.min(...indexes);
    const isUnbroken = indexes.every((index) => index === lowest || (seams === this.#seams && seams.holdAt(index)));
    if (!isReplaced && !hasStartMoved && isUnbroken) return rows;
    this.#forget();
    this.#pointedAt = undefined;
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

  #nameOf(row: PageRow): string {
    return sortedJson(this.#keyColumn < 0 ? this.#recordOf(row) : (row.cells[this.#keyColumn] ?? null));
  }

  /** The rows that are wanted are then fetched again, and counted again. */
  #forget(): void {
    this.#rows.clear();
    this.#seams = new Seams();
    this.#reloadedAt = performance.now();
    this.pending = true;
  }

  #fetch(offset: number, signal: AbortSignal | undefined): Promise<void> {
    const fetching = this.source<TablePage>({ ...this.query, offset }, signal)
      .then((page) => this.add(offset, page))
      .finally(() => this.#fetches.delete(offset));
    this.#fetches.set(offset, fetching);
    return fetching;
  }
}

/**
 * Pages of a live table are of different moments. Each names the row after its last, and where the next page starts
 * with another, rows have come or gone before it: the two then overlap, or leave a gap.
 */
class Seams {
  /** By the place where two pages meet, the id that each says is there. */
  readonly #before = new Map<number, number>();
  readonly #after = new Map<number, number>();

  /** Gives whether the page fits those beside it. */
  add(offset: number, { rows, nextId }: TablePage): boolean {
    const end = offset + rows.length;
    if (rows[0]) this.#after.set(offset, rows[0].id);
    if (nextId !== undefined) this.#before.set(end, nextId);
    return this.holdAt(offset) && this.holdAt(end);
  }

  holdAt(place: number): boolean {
    const [before, after] = [this.#before.get(place), this.#after.get(place)];
    return before === undefined || after === undefined || before === after;
  }
}
