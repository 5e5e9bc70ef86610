// Fetches the rows to draw as the query changes, as the person scrolls, and when a refresh brings other data.
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { count, messageOf, withSeparators } from '../../../base/text.ts';
import { type Async, useAsync } from '../../../ui/async.ts';
import type { PartLink, ViewProps } from '../../../ui/view-props.ts';
import type { TableViewData } from '../types.ts';
import type { ViewQuery } from './query.ts';
import { RowSet } from './row-set.ts';
import { type PageSource, sourceOf } from './source.ts';

/** While the person drags the scroll bar, the pages that fly past are not fetched. */
const SCROLL_REST_MS = 50;

/** The table as one result has it, with the way to its rows. It holds nothing of what the person has done. */
export class TableData {
  readonly view: TableViewData;
  readonly link: PartLink;
  readonly source: PageSource;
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
    } catch {
      // It then opens on the rows that came with it.
    }
  }
}

export interface Rows {
  /** The last query's rows stay until the new one has an answer. */
  shown: RowSet;
  /** It is not that of the latest query, which is either awaited or has failed. */
  stale: boolean;
  waiting: boolean;
  error: string | undefined;
  retry(): void;
  /** The count and the totals that a first page did not wait for. The rows can be read meanwhile, or without them. */
  figures: Pick<Async<void>, 'error' | 'retry'>;
  /** The places that were last wanted. */
  inView(): readonly number[];
  /** Fetches these rows of `shown`, once scrolling rests. Returns a function that calls it off. */
  want(indexes: readonly number[]): () => void;
}

export function useRows(data: TableData, query: ViewQuery): Rows {
  const wanted = useMemo(() => data.rowsFor(query), [data, query]);
  const [answered, setShown] = useState(data.opening);
  const shown = answered.source === data.source ? answered : data.opening;
  const inView = useRef<readonly number[]>([]);
  const [{ error }, setOutcome] = useState<{ error?: string }>({});
  const [attempt, setAttempt] = useState(0);

  useEffect(() => {
    const wanting = new AbortController();
    const { signal } = wanting;
    setOutcome((before) => (before.error === undefined ? before : {}));
    (wanted.total === undefined ? wanted.load([0], signal) : Promise.resolve()).then(
      () => signal.aborted || setShown(wanted),
      (failure: unknown) => signal.aborted || setOutcome({ error: messageOf(failure) }),
    );
    return () => wanting.abort();
  }, [wanted, attempt]);

  const finish = useMemo(
    () => (shown.pending ? (signal: AbortSignal) => shown.finish(signal) : undefined),
    [shown, shown.pending],
  );
  const figures = useAsync(finish);

  return {
    shown,
    figures,
    stale: shown !== wanted,
    waiting: shown !== wanted && error === undefined,
    error,
    retry() {
      setOutcome({});
      setAttempt(attempt + 1);
    },
    inView: () => inView.current,
    want(indexes) {
      inView.current = indexes;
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

/** Such as `40 of 900 rows`, or `12 groups, from 900 rows`. */
export function extentOf({ query, total = 0, totals, uncounted }: RowSet, { view, unqueried }: TableData): string {
  const matched = query.groupBy ? (totals?.cells[1] as number) : total;
  const isNarrowed = Boolean(query.search || query.filters);
  if (uncounted) return `more than ${count(total - 1, isNarrowed ? 'matching row' : 'row')}`;
  const all = unqueried.total ?? 0;
  // A live table may have grown since it was counted.
  const isPart = view.live ? isNarrowed && !unqueried.uncounted && matched < all : matched !== all;
  const noun = view.live && isNarrowed && matched !== all ? 'matching row' : 'row';
  const rows = isPart ? `${withSeparators(matched)} of ${count(all, 'row')}` : count(matched, noun);
  return query.groupBy ? `${count(total, 'group')}, from ${rows}` : rows;
}
