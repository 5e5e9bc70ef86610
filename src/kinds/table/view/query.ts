// The question that the view asks of a table, and how the model is told of it.
import type { JsonObject } from '../../../base/json.ts';
import { heading } from '../../../base/text.ts';
import { askedNames } from '../../../data/column-info.ts';
import { withColumns } from '../../../data/figures.ts';
import type { NamedFilter, Narrowing } from '../../../data/narrowing.ts';
import type { Figure, SortKey, TimeUnit } from '../../../data/query.ts';
import { withReadCall } from '../../../ui/describe-picks.ts';
import type { Description } from '../../../ui/view-props.ts';
import type { TableViewData } from '../types.ts';

/** The table's own filters have their columns by index. Those of other parts, and of a pivot's cell, have them by name. */
export type ViewFilter = Omit<NamedFilter, 'column'> & { column: number | string };
export type ViewAggregate = Figure<number> & { as: string };

/** The rows that the person asks for, as the arguments of the model's tool but with columns by index. */
export type ViewQuery = {
  search?: string | string[];
  filters?: ViewFilter[];
  /** With a search or a filter. */
  locale?: string;
  groupBy?: [{ column: number; unit?: TimeUnit; as: string }];
  aggregate?: ViewAggregate[];
  sort?: SortKey[];
};

/** Tells the model which rows the person is looking at, as the call that gives the same. `extent` says how many. */
export function describeQuery(
  query: ViewQuery,
  extent: string,
  { headers, title, pivot }: TableViewData,
  address: JsonObject | undefined,
): Description | undefined {
  const { search, filters, groupBy, sort } = query;
  const done = [search && 'searched', filters && 'filtered', groupBy && 'grouped', sort && 'sorted'].filter(Boolean);
  if (done.length === 0) return undefined;
  const verbs = done.join(', ').replace(/, (\w+)$/, ' and $1');
  const noun = pivot ? 'rows of the pivot' : 'table';
  const first = `The person has ${verbs} the ${heading(noun, title)}, and sees ${extent}.`;
  return withReadCall(first, address, withNames(query, headers));
}

/** The question, as the model would ask it, that keeps the same rows in any order. */
export function predicateOf({ sort, ...narrowing }: ViewQuery, { headers }: TableViewData): JsonObject {
  return withNames(narrowing, headers);
}

/** What keeps the rows of a query, before any grouping. */
export function narrowingOf({ search, filters, locale }: ViewQuery, view: TableViewData): Narrowing {
  return withNames({ ...(search && { search }), ...(filters && { filters }), ...(locale && { locale }) }, view.headers);
}

function withNames({ filters, groupBy, aggregate, sort, ...rest }: ViewQuery, headers: string[]): JsonObject {
  const names = askedNames(headers);
  // An empty name may be read as none.
  const nameOf = (column: number | string): string | number => (typeof column === 'number' && names[column]) || column;
  const named = <Item extends { column?: number | string }>(item: Item): JsonObject => ({
    ...(item as JsonObject),
    ...(item.column !== undefined && { column: nameOf(item.column) }),
  });
  const figures = (aggregate ?? []).map((figure) => ({ ...withColumns(figure, nameOf), as: figure.as }));
  const answer = groupBy && [...groupBy, ...(aggregate ?? [])];
  return {
    ...rest,
    ...(filters && { filters: filters.map(named) }),
    ...(groupBy && { groupBy: groupBy.map(named), aggregate: figures }),
    ...(sort && { sort: sort.map((key) => ({ ...key, column: answer?.[key.column]?.as ?? nameOf(key.column) })) }),
  };
}
