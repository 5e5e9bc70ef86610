// All that the person has chosen about which rows to see, and the query that comes of it. Choices are plain JSON and name
// columns by id, so they hold for whatever data a refresh or a reload brings. Those about a column that is not there
// have no effect.

import { useMemo, useRef } from 'preact/hooks';
import type { Json } from '../../../base/json.ts';
import { messageOf, valueName } from '../../../base/text.ts';
import { isTemporal } from '../../../data/column-info.ts';
import { joined, type NamedFilter, type Narrowing } from '../../../data/narrowing.ts';
import { MAX_SORT_KEYS, type Operand, type SortKey, type TimeUnit } from '../../../data/query.ts';
import { cellText } from '../../../data/values/text.ts';
import { useSettled } from '../../../ui/async.ts';
import type { PartLink } from '../../../ui/view-props.ts';
import { MAX_CELL_LENGTH, type PageRow } from '../types.ts';
import { type Column, columnWithId, isOrdered, titleOf } from './columns.ts';
import { type ChosenFigure, figuresOf, groupQuery } from './figures.ts';
import { filtersFrom } from './filter-text.ts';
import type { ViewFilter, ViewQuery } from './query.ts';

/** A filter on a column that is named elsewhere. */
type Condition = Omit<ViewFilter, 'column'>;

/** Filters on one column that were picked and not typed, with the words that stand for them. */
export type PickedFilters = { label: string; filters: Condition[] };

export type Typed = {
  search: string;
  /** By column, while the row of filters is open. */
  filters?: Record<string, string> | undefined;
};

type Sorting = { column: string; descending: boolean };

export type Grouping = {
  column: string;
  unit?: TimeUnit | undefined;
  /** By the names of columns of the groups. */
  sortKeys?: Sorting[] | undefined;
  /** The group whose rows are shown in place of the groups. */
  opened?: PickedFilters | undefined;
};

export type Choices = {
  typed: Typed;
  /** By column, what was picked in its distribution. */
  picked: Record<string, PickedFilters>;
  sortKeys?: Sorting[] | undefined;
  grouping?: Grouping | undefined;
  /** Those of any grouping, once the person has added or removed one. */
  figures?: ChosenFigure[] | undefined;
  hidden: string[];
};

const NO_CHOICES: Choices = { typed: { search: '' }, picked: {}, hidden: [] };

/** One thing by which the person has narrowed the rows here. */
export interface Criterion {
  label: string;
  narrowing: Narrowing;
  /** The change that undoes it. */
  without(choices: Choices): Partial<Choices>;
}

/** The query, what it has of the person's own, and how its typed values were read. Or else why one cannot be. */
type Asked =
  | { query: ViewQuery; criteria: Criterion[]; notes: string[]; problem?: undefined }
  | { query?: undefined; criteria?: undefined; notes?: undefined; problem: string };

/** `outer` has the filters that come from elsewhere: from the other parts of a dashboard, or from a pivot's cell. */
function askedBy(choices: Choices, columns: Column[], outer: Narrowing): Asked {
  const { typed, picked, sortKeys, grouping } = choices;
  const groupedBy = columnWithId(columns, grouping?.column);
  const locale = columns[0]?.locale;
  const filters: ViewFilter[] = [];
  const criteria: Criterion[] = [];
  function add(column: Column, chosen: PickedFilters | undefined, without: Criterion['without']): void {
    if (!chosen?.filters.length) return;
    filters.push(...chosen.filters.map((condition) => ({ column: column.index, ...condition })));
    const named = chosen.filters.map((condition) => ({ ...condition, column: column.askedAs }));
    criteria.push({ label: `${titleOf(column)}: ${chosen.label}`, narrowing: { filters: named, locale }, without });
  }
  for (const column of columns) add(column, picked[column.id], (now) => withPicked(now, column));
  if (groupedBy)
    add(groupedBy, grouping?.opened, (now) => ({ grouping: now.grouping && { ...now.grouping, opened: undefined } }));
  const notes: string[] = [];
  try {
    for (const column of columns) {
      const text = typed.filters?.[column.id];
      if (!text) continue;
      const read = filtersFrom(text, column);
      add(column, { label: text.trim(), filters: read.filters }, (now) => withTyped(now, column, ''));
      notes.push(...read.notes);
    }
  } catch (error) {
    return { problem: messageOf(error) };
  }
  const search = typed.search.trim();
  if (search) {
    const without = (now: Choices): Partial<Choices> => ({ typed: { ...now.typed, search: '' } });
    criteria.push({ label: `Search: ${search}`, narrowing: { search, locale }, without });
  }
  const own = criteria.length > 0 ? { ...(search && { search }), filters: filters as NamedFilter[], locale } : {};
  const narrowing: ViewQuery = joined([own, outer]);
  if (groupedBy && grouping && !grouping.opened) {
    const figures = figuresOf(choices.figures, groupedBy, drawnColumns(columns, choices.hidden));
    return { notes, criteria, query: { ...narrowing, ...queryForGroups(groupedBy, grouping, figures, columns) } };
  }
  const sort = placedKeys(
    sortKeys,
    columns.map(({ id }) => id),
  );
  return { notes, criteria, query: { ...narrowing, ...(sort && { sort }) } };
}

function queryForGroups(
  by: Column,
  { unit, sortKeys }: Grouping,
  figures: ChosenFigure[],
  columns: Column[],
): ViewQuery {
  const { name, aggregate } = groupQuery(by, figures, columns);
  const chosen = placedKeys(sortKeys, [name, ...aggregate.map(({ as }) => as)]);
  const sort = chosen ?? (isOrdered(by) ? undefined : [{ column: 1, descending: true }]);
  return {
    groupBy: [{ column: by.index, ...(unit && isTemporal(by) && { unit }), as: name }],
    aggregate,
    ...(sort && { sort }),
  };
}

/** The keys whose columns are among these, each with its column's place. Nothing if none is. */
function placedKeys(keys: Sorting[] | undefined, columns: string[]): SortKey[] | undefined {
  const placed = keys?.map(({ column, descending }) => ({ column: columns.indexOf(column), descending }));
  const found = placed?.filter(({ column }) => column >= 0);
  return found?.length ? found : undefined;
}

/** Those that neither the author nor the person has hidden. If other data leaves none such, the person's do not count. */
function drawnColumns(columns: Column[], hidden: string[]): Column[] {
  const ids = new Set(hidden);
  const offered = columns.filter((column) => !column.hidden);
  const drawn = offered.filter(({ id }) => !ids.has(id));
  return drawn.length > 0 ? drawn : offered;
}

/** What is picked once this is picked in a column, or nothing is. */
export function withPicked({ picked }: Choices, { id }: Column, filters?: PickedFilters): Pick<Choices, 'picked'> {
  const { [id]: _, ...others } = picked;
  return { picked: filters ? { ...others, [id]: filters } : others };
}

/** What is typed once this is typed over a column. */
export function withTyped({ typed }: Choices, { id }: Column, text: string): Pick<Choices, 'typed'> {
  return { typed: { ...typed, filters: { ...typed.filters, [id]: text } } };
}

/**
 * A header sorts upwards, then downwards, and then not at all. With `adds` the other keys stay, and a new one comes
 * after them, or in place of the last if there is no room.
 */
export function nextSort(keys: Sorting[], column: string, adds: boolean): Sorting[] {
  const kept = adds || keys.length === 1 ? keys : [];
  const own = kept.find((key) => key.column === column);
  if (!own) return [...(adds ? kept.slice(0, MAX_SORT_KEYS - 1) : []), { column, descending: false }];
  if (own.descending) return kept.filter((key) => key !== own);
  return kept.with(kept.indexOf(own), { column, descending: true });
}

/** A group's value, which is the first cell of its row. */
export function groupValue({ cells: [cell] }: PageRow): Operand {
  return operandOf(cell);
}

export function operandOf(cell: Json | undefined): Operand {
  return typeof cell === 'number' && Math.abs(cell) <= Number.MAX_SAFE_INTEGER ? cell : cellText(cell);
}

/** Keeps the rows of one group, and no others. */
export function groupFilter(row: PageRow, unit?: TimeUnit): Condition {
  const value = groupValue(row);
  const text = String(value);
  if (row.cut && text.length >= MAX_CELL_LENGTH - 1) return { op: 'starts with', value: text.slice(0, -1) };
  return unit && /^\d{4,5}(-|$)/.test(text) ? { op: '=', value } : { op: 'exactly', value: [value] };
}

/** `key` is the column that writes the group's value. */
export function valueLabel(row: PageRow, key: Column): string {
  return valueName(key.textIn(row), 60);
}

const TYPING_REST_MS = 200;

export interface Choosing {
  choices: Choices;
  change(change: Partial<Choices> | ((choices: Choices) => Partial<Choices>)): void;
  /** The columns that are not hidden. */
  drawn: Column[];
  /** What the rows should answer. It waits for typing to rest, and stays as it was while a filter cannot be read. */
  query: ViewQuery;
  /** What `query` has of the person's own search and filters. */
  criteria: Criterion[];
  problem: string | undefined;
  notes: string[];
  /** As things stand this moment, with some choices changed. */
  askedNow(change?: Partial<Choices>): Asked;
  /** What `query` will be once a refresh has given these columns. */
  queryFor(columns: Column[]): ViewQuery;
}

export function useChoices(link: PartLink, columns: Column[], outer: Narrowing): Choosing {
  const state = link.state('choices', NO_CHOICES);
  const choices = state.value;
  const typed = useSettled(choices.typed, TYPING_REST_MS);
  const settled = useMemo(() => ({ ...choices, typed }), [choices, typed]);
  const asked = useMemo(() => askedBy(settled, columns, outer), [settled, columns, outer]);
  const { problem, notes = [] } = asked;

  const lastReadable = useRef(NO_CHOICES);
  if (asked.query) lastReadable.current = settled;
  const readableFor = (given: Column[]): Asked =>
    [settled, lastReadable.current].map((each) => askedBy(each, given, outer)).find(({ query }) => query) ??
    askedBy(NO_CHOICES, given, outer);
  const { query: current = {}, criteria = [] } = asked.query ? asked : readableFor(columns);
  return {
    choices,
    change(change) {
      state.value = { ...state.value, ...(typeof change === 'function' ? change(state.value) : change) };
    },
    criteria,
    drawn: useMemo(() => drawnColumns(columns, choices.hidden), [columns, choices.hidden]),
    // Rows are fetched whenever this is a new object.
    query: useMemo(() => current, [JSON.stringify(current)]),
    problem,
    notes,
    askedNow: (change) => askedBy({ ...choices, ...change }, columns, outer),
    queryFor: (given) => readableFor(given).query ?? {},
  };
}
