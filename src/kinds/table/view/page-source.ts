import type { JsonObject } from '../../../base/json.ts';
import type { PartLink } from '../../../ui/view-props.ts';
import { tablePage } from '../pages.ts';
import type { TableViewData } from '../types.ts';

export type Source = <Answer>(request: JsonObject) => Promise<Answer>;

/** A table that arrived whole answers its own queries, and so works on a host that passes on none. */
export function sourceOf({ headers, rows, total }: TableViewData, link: PartLink): Source {
  if (rows.length < total || rows.some(({ cut }) => cut)) return link.page;
  const grid = { headers, rows: rows.map(({ cells }) => cells) };
  return async <Answer>(request: JsonObject) => tablePage(grid, request) as Answer;
}
