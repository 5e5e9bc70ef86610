// Sends the filter bar's requests to the server, or answers them in the page for a table that it has whole.
import type { JsonObject } from '../../../base/json.ts';
import type { PartLink } from '../../../ui/view-props.ts';
import type { TableViewData } from '../../table/types.ts';
import { openWhole } from '../../table/view/whole-table.ts';
import type { LinkedTable } from './linked-part.tsx';

/** Answers the requests of pages.ts. */
export type AskTable = <Answer>(request: object, signal: AbortSignal) => Promise<Answer>;

/** `index` is the table's among those that the dashboard links. Without it, the table is the dashboard's `data`. */
export function askingOf(table: LinkedTable, link: PartLink, index?: number): AskTable {
  const whole = table.whole as TableViewData | undefined;
  return async <Answer>(request: object, signal: AbortSignal) => {
    if (!whole)
      return link.page<Answer>({ ...request, ...(index !== undefined && { table: index }) } as JsonObject, signal);
    const { engine, source } = await openWhole(whole);
    return (await engine.barPage(source, { ...request }, whole.zones ?? { timeZone: 'UTC' })) as Answer;
  };
}
