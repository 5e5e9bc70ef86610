// Where the view's requests for rows go: to the page itself, to the server, or through it to a database.

import { digestOf } from '../../../base/hashes.ts';
import type { JsonObject } from '../../../base/json.ts';
import { keyIndex } from '../../../data/column-info.ts';
import type { Operand } from '../../../data/query.ts';
import { cellText } from '../../../data/values/text.ts';
import { onceUnlessFailed } from '../../../ui/async.ts';
import type { PartLink } from '../../../ui/view-props.ts';
import { MAX_CELL_LENGTH, type PageRow, pageSize, type TablePage, type TableViewData } from '../types.ts';
import { operandOf } from './choices.ts';
import { openWhole } from './whole-table.ts';

const ONLY_STARTS = `The server cannot be reached, so only the first ${MAX_CELL_LENGTH} characters of each cell count.`;
const CHANGED = 'A row has moved or changed in the database since it was drawn. Select it again.';
/** Characters of keys in one request, which leaves room for the rest of its question. */
const KEYS_LENGTH = 8_000;

/** Answers the requests of pages.ts. */
export interface PageSource {
  <Answer>(request: JsonObject, signal?: AbortSignal): Promise<Answer>;
  /** For rows in a database that have no key: the requests for the pages on which they last came. */
  pagesWith?(ids: number[]): JsonObject[];
}

/** A table that has all its rows answers its own queries, and so works on a host that passes on none. */
export function sourceOf(view: TableViewData, link: PartLink): PageSource {
  if (view.live) return liveSource(view, link);
  // The signal is not passed on, since only a database's work is worth cancelling.
  if (view.rows.length < view.total) return (request) => link.page(request);
  const local: PageSource = async <Answer>(request: JsonObject) => {
    const { engine, source } = await openWhole(view);
    return (await engine.tablePage(source, request)) as Answer;
  };
  return view.rows.some(({ cut }) => cut) ? withCutCells(view, local, link.page) : local;
}

/** Cells that were too long to send can still be sorted here, since text is ordered by its start. */
function withCutCells(view: TableViewData, local: PageSource, remote: PageSource): PageSource {
  return async <Answer>(request: JsonObject) => {
    const { ids, csv, search, filters, groupBy, distribution, pivot } = request;
    if (ids || csv || groupBy || pivot || distribution !== undefined) return remote<Answer>(request);
    const answered = search || filters ? await remote<Answer>(request).catch(() => undefined) : undefined;
    if (answered) return answered;
    const page = await local<TablePage>(request);
    const notes = [...(page.notes ?? []), ...(search || filters ? [ONLY_STARTS] : [])];
    return { ...page, notes, rows: page.rows.map(({ id }) => view.rows[id]) } as Answer;
  };
}

/** How to find a row again: by its key, or else where it was. */
type RowLocator = { key: Operand } | { question: JsonObject };

/** A row as it last came. */
interface SeenRow {
  locator: RowLocator;
  /** The digest of its cells. */
  cells: number;
  /** The digest of the question that it answered, and its place in the answer. */
  question: number;
  place: number;
}

/** Rows in a database have no lasting numbers, so a request for some rows becomes one for their keys. */
function liveSource(view: TableViewData, link: PartLink): PageSource {
  const column = keyIndex(view.headers, view.key);
  const seen = new Map(seenRowsIn({}, view.rows));

  function seenRowsIn({ offset = 0, ...asked }: JsonObject, rows: PageRow[]): [id: number, SeenRow][] {
    const question = digestOf(JSON.stringify(asked));
    return rows.map(({ id, cells }, index) => {
      const hasKey = column >= 0 && cellText(cells[column]).length < MAX_CELL_LENGTH;
      const place = Number(offset) + index;
      const locator = hasKey ? { key: operandOf(cells[column]) } : { question: { ...asked, offset: place } };
      return [id, { locator, cells: digestOf(JSON.stringify(cells)), question, place }];
    });
  }

  // The page's first request has a short timeout, which a database may exceed. So one that does no work goes first.
  const untilReady = onceUnlessFailed(() => link.page({ ready: true }));
  const remote: PageSource = async <Answer>(request: JsonObject, signal?: AbortSignal) => {
    await untilReady();
    return link.page<Answer>(request, signal);
  };

  const keysOf = (ids: number[]): Operand[] =>
    ids.flatMap((id) => (seen.get(id)?.locator as { key?: Operand } | undefined)?.key ?? []);

  /**
   * A key that comes again with other cells, or in another place, is of a row that has changed or else of a second row.
   * Only the database knows which, and it refuses a question about a key that repeats.
   */
  async function remember(rows: [id: number, SeenRow][], signal: AbortSignal | undefined): Promise<void> {
    const doubted = rows.flatMap(([id, now]) => {
      const before = seen.get(id) ?? now;
      // Another page may come while this one is checked.
      seen.set(id, before);
      const hasMoved = before.question === now.question && before.place !== now.place;
      return hasMoved || before.cells !== now.cells ? id : [];
    });
    for (const question of byKey(column, keysOf(doubted))) await remote({ ...question, count: true }, signal);
    for (const [id, row] of rows) seen.set(id, row);
  }

  async function wholeRows(ids: number[]): Promise<TablePage> {
    const asked = byKey(column, keysOf(ids)).map((question) => ({ ...question, whole: ids.length }));
    const found = await answersTo(asked, remote);
    for (const place of ids.map((id) => seen.get(id)?.locator)) {
      if (place && 'question' in place) found.push(...(await remote<TablePage>({ ...place.question, whole: 1 })).rows);
    }
    const byId = new Map(found.map((row) => [row.id, row]));
    if (!ids.every((id) => byId.has(id))) throw new Error(CHANGED);
    return { total: ids.length, rows: ids.map((id) => byId.get(id) as PageRow) };
  }

  async function countAmong(ids: number[], { filters = [], ...question }: JsonObject): Promise<TablePage> {
    const keys = keysOf(ids);
    if (keys.length < ids.length) throw new Error('Without a key, these rows cannot be found again.');
    let total = 0;
    for (const among of byKey(column, keys)) {
      total += (await remote<TablePage>({ ...question, filters: [filters, among.filters].flat() })).total;
    }
    return { total, rows: [] };
  }

  function pagesWith(ids: number[]): JsonObject[] {
    const size = pageSize(view.headers.length);
    const pages = ids.flatMap((id) => {
      const { locator, place } = seen.get(id) as SeenRow;
      return 'question' in locator ? JSON.stringify({ ...locator.question, offset: place - (place % size) }) : [];
    });
    return [...new Set(pages)].map((page) => JSON.parse(page));
  }

  const source: PageSource = async <Answer>({ ids, ...request }: JsonObject, signal?: AbortSignal) => {
    if (ids) return (request.count ? countAmong(ids as number[], request) : wholeRows(ids as number[])) as Answer;
    const answer = await remote<Answer & Partial<TablePage>>(request, signal);
    if (!request.groupBy && !request.pivot) await remember(seenRowsIn(request, answer.rows ?? []), signal);
    return answer;
  };
  return Object.assign(source, { pagesWith });
}

/** As few questions as keep the rows that have these keys. */
export function byKey(column: number, keys: Operand[]): { filters: JsonObject[] }[] {
  const longest = Math.max(1, ...keys.map((key) => JSON.stringify(key).length + 1));
  const size = Math.max(1, Math.floor(KEYS_LENGTH / longest));
  const questions: { filters: JsonObject[] }[] = [];
  for (let start = 0; start < keys.length; start += size) {
    questions.push({ filters: [{ column, op: 'exactly', value: keys.slice(start, start + size) }] });
  }
  return questions;
}

/** The rows of all pages of each question. */
export async function answersTo(questions: JsonObject[], source: PageSource): Promise<PageRow[]> {
  const found: PageRow[] = [];
  for (const question of questions) {
    for (let offset = 0, more = true; more; ) {
      const { rows, total } = await source<TablePage>({ ...question, offset });
      found.push(...rows);
      offset += rows.length;
      more = rows.length > 0 && offset < total;
    }
  }
  return found;
}
