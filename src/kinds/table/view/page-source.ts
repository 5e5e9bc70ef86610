import type { JsonObject } from '../../../base/json.ts';
import type { TableSource } from '../../../data/table-source.ts';
import { loadEngine } from '../../../ui/engines.ts';
import type { PartLink } from '../../../ui/view-props.ts';
import type { TableViewData } from '../types.ts';
import type * as Engine from './engines/table.ts';

export type Source = <Answer>(request: JsonObject) => Promise<Answer>;

/** A table that arrived whole answers its own queries, and so works on a host that passes on none. */
export function sourceOf(view: TableViewData, link: PartLink): Source {
  if (view.rows.length < view.total || view.rows.some(({ cut }) => cut)) return link.page;
  let source: TableSource | undefined;
  return async <Answer>(request: JsonObject) => {
    const { sourceOfView, tablePage } = await loadEngine<typeof Engine>('table');
    source ??= sourceOfView(view);
    return (await tablePage(source, request)) as Answer;
  };
}
