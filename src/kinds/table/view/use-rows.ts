import { useEffect, useMemo, useState } from 'preact/hooks';
import { messageOf } from '../../../base/text.ts';
import type { TableViewData } from '../types.ts';
import { type PageRow, pageSize, type TablePage } from '../types.ts';
import type { Source } from './page-source.ts';
import type { ViewQuery } from './view-query.ts';

const KEPT_ROWS = 10_000;
/** While the person drags the scroll bar, the pages that fly past are not fetched. */
const SCROLL_REST_MS = 50;

/** The rows that answer one query. Replies land only in the set that asked, so a slow one cannot overwrite a newer. */
export class RowSet {
  readonly query: ViewQuery;
  total: number | undefined;
  notes: string[] = [];
  readonly #source: Source;
  readonly #pageSize: number;
  readonly #rows = new Map<number, PageRow>();
  readonly #pending = new Map<number, Promise<void>>();

  constructor(source: Source, query: ViewQuery, columns: number) {
    this.#source = source;
    this.query = query;
    this.#pageSize = pageSize(columns);
  }

  at(index: number): PageRow | undefined {
    return this.#rows.get(index);
  }

  add(offset: number, { total, rows, notes = [] }: TablePage): void {
    this.total = total;
    this.notes = notes;
    for (const [index, row] of rows.entries()) this.#rows.set(offset + index, row);
    for (const index of this.#rows.keys()) {
      if (this.#rows.size <= KEPT_ROWS) break;
      this.#rows.delete(index);
    }
  }

  async load(indexes: readonly number[]): Promise<void> {
    const missing = indexes.filter((index) => !this.#rows.has(index));
    const offsets = new Set(missing.map((index) => index - (index % this.#pageSize)));
    await Promise.all([...offsets].map((offset) => this.#pending.get(offset) ?? this.#fetch(offset)));
  }

  #fetch(offset: number): Promise<void> {
    const pending = this.#source<TablePage>({ ...this.query, offset })
      .then((page) => this.add(offset, page))
      .finally(() => this.#pending.delete(offset));
    this.#pending.set(offset, pending);
    return pending;
  }
}

export interface Rows {
  /** The last query's rows stay until the new one has an answer. */
  shown: RowSet;
  waiting: boolean;
  error: string | undefined;
  retry(): void;
  /** Fetches these rows of `shown`, once scrolling rests. Returns a function that calls it off. */
  want(indexes: readonly number[]): () => void;
}

export function useRows(view: TableViewData, source: Source, query: ViewQuery): Rows {
  const unqueried = useMemo(() => {
    const rows = new RowSet(source, {}, view.headers.length);
    rows.add(0, view);
    return rows;
  }, [source, view]);
  const wanted = useMemo(
    () => (Object.keys(query).length === 0 ? unqueried : new RowSet(source, query, view.headers.length)),
    [source, query, unqueried, view],
  );
  const [shown, setShown] = useState(unqueried);
  const [{ error }, setOutcome] = useState<{ error?: string }>({});
  const [attempt, setAttempt] = useState(0);

  useEffect(() => {
    let current = true;
    setOutcome({});
    (wanted.total === undefined ? wanted.load([0]) : Promise.resolve()).then(
      () => current && setShown(wanted),
      (failure: unknown) => current && setOutcome({ error: messageOf(failure) }),
    );
    return () => {
      current = false;
    };
  }, [wanted, attempt]);

  return {
    shown,
    waiting: shown !== wanted && error === undefined,
    error,
    retry() {
      setOutcome({});
      setAttempt(attempt + 1);
    },
    want(indexes) {
      if (error !== undefined || indexes.every((index) => shown.at(index))) return () => {};
      const load = (): unknown =>
        shown.load(indexes).then(
          () => setOutcome((before) => ({ ...before })),
          (failure: unknown) => setOutcome({ error: messageOf(failure) }),
        );
      const timer = setTimeout(load, SCROLL_REST_MS);
      return () => clearTimeout(timer);
    },
  };
}
