// Rows in a database have no lasting numbers, so a request for some rows becomes one for their keys.

import type { JsonObject } from '../../../base/json.ts';
import type { Operand } from '../../../data/query.ts';
import { cellText } from '../../../data/values/text.ts';
import { onceUnlessFailed } from '../../../ui/once.ts';
import type { PartLink } from '../../../ui/view-props.ts';
import { MAX_CELL_LENGTH, type PageRow, type TablePage, type TableViewData } from '../types.ts';
import { answersTo, byKey } from './by-key.ts';
import { operandOf } from './choices.ts';
import type { Source } from './source.ts';

const CHANGED = 'A row has moved or changed in the database since it was drawn. Select it again.';

/** How to find a row again: by its key, or else where it was. */
type Whereabouts = { key: Operand } | { question: JsonObject };

export function liveSource(view: TableViewData, link: PartLink): Source {
  const column = view.headers.indexOf(view.key as string);
  const seen = new Map<number, Whereabouts>();

  function remember(request: JsonObject, rows: PageRow[]): void {
    for (const [index, { id, cells }] of rows.entries()) {
      const hasKey = column >= 0 && cellText(cells[column]).length < MAX_CELL_LENGTH;
      const offset = Number(request.offset ?? 0) + index;
      seen.set(id, hasKey ? { key: operandOf(cells[column]) } : { question: { ...request, offset } });
    }
  }

  // The page's first request has a short timeout, which a database may exceed. So one that does no work goes first.
  const untilReady = onceUnlessFailed(() => link.page({ ready: true }));
  const remote: Source = async <Answer>(request: JsonObject, signal?: AbortSignal) => {
    await untilReady();
    return link.page<Answer>(request, signal);
  };

  const keysOf = (ids: number[]): Operand[] => ids.flatMap((id) => (seen.get(id) as { key?: Operand })?.key ?? []);

  async function wholeRows(ids: number[]): Promise<TablePage> {
    const asked = byKey(column, keysOf(ids)).map((question) => ({ ...question, whole: ids.length }));
    const found = await answersTo(asked, remote);
    for (const place of ids.map((id) => seen.get(id))) {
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

  remember({}, view.rows);
  return async <Answer>({ ids, ...request }: JsonObject, signal?: AbortSignal) => {
    if (ids) return (request.count ? countAmong(ids as number[], request) : wholeRows(ids as number[])) as Answer;
    const answer = await remote<Answer & Partial<TablePage>>(request, signal);
    if (!request.groupBy) remember(request, answer.rows ?? []);
    return answer;
  };
}
