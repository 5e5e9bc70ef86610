// All that the person has chosen about which rows to see, and the query that comes of it. Choices are plain JSON and name
// columns by id, so they hold for whatever data a refresh or a reload brings. Those about a column that is not there
// have no effect.

import { useMemo, useRef } from 'preact/hooks';
import type { Json } from '../../../base/json.ts';
import { messageOf, oneLine } from '../../../base/text.ts';
import { isTemporal } from '../../../data/column-info.ts';
import type { Operand, TimeUnit } from '../../../data/query.ts';
import { cellText } from '../../../data/values/text.ts';
import { useSettled } from '../../../ui/async.ts';
import type { PartLink } from '../../../ui/view-props.ts';
import { MAX_CELL_LENGTH, type PageRow } from '../types.ts';
import { type Column, columnWithId, isOrdered } from './columns.ts';
import { type Figure, figuresOf, groupQuery } from './figures.ts';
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
  /** By the name of a column of the groups. */
  sort?: Sorting | undefined;
  /** The group whose rows are shown in place of the groups. */
  opened?: PickedFilters | undefined;
};

export type Choices = {
  typed: Typed;
  /** By column, what was picked in its distribution. */
  picked: Record<string, PickedFilters>;
  sort?: Sorting | undefined;
  grouping?: Grouping | undefined;
  /** Those of any grouping, once the person has added or removed one. */
  figures?: Figure[] | undefined;
  hidden: string[];
};

const NO_CHOICES: Choices = { typed: { search: '' }, picked: {}, hidden: [] };

/** The query and how its typed values were read, or else why one cannot be. */
type Asked =
  | { query: ViewQuery; notes: string[]; problem?: undefined }
  | { query?: undefined; notes?: undefined; problem: string };

function askedBy(choices: Choices, columns: Column[]): Asked {
  const { typed, picked, sort, grouping } = choices;
  const groupedBy = columnWithId(columns, grouping?.column);
  const filtersOn = ({ index }: Column, chosen: PickedFilters | undefined): ViewFilter[] =>
    chosen?.filters.map((condition) => ({ column: index, ...condition })) ?? [];
  const filters = columns.flatMap((column) => filtersOn(column, picked[column.id]));
  if (groupedBy) filters.push(...filtersOn(groupedBy, grouping?.opened));
  const notes: string[] = [];
  try {
    for (const column of columns) {
      const text = typed.filters?.[column.id];
      if (!text) continue;
      const read = filtersFrom(text, column);
      filters.push(...read.filters);
      notes.push(...read.notes);
    }
  } catch (error) {
    return { problem: messageOf(error) };
  }
  const search = typed.search.trim();
  const narrowing = {
    ...(search && { search }),
    ...(filters.length > 0 && { filters }),
    ...((search || filters.length > 0) && { locale: columns[0]?.locale }),
  };
  if (groupedBy && grouping && !grouping.opened) {
    const figures = figuresOf(choices.figures, groupedBy, drawnColumns(columns, choices.hidden));
    return { notes, query: { ...narrowing, ...queryForGroups(groupedBy, grouping, figures, columns) } };
  }
  const sortedBy = columnWithId(columns, sort?.column);
  const order = sort && sortedBy && { column: sortedBy.index, descending: sort.descending };
  return { notes, query: { ...narrowing, ...(order && { sort: order }) } };
}

function queryForGroups(by: Column, { unit, sort }: Grouping, figures: Figure[], columns: Column[]): ViewQuery {
  const { name, aggregate } = groupQuery(by, figures, columns);
  const sorted = [name, ...aggregate.map(({ as }) => as)].indexOf(sort?.column as string);
  const chosen = sort && sorted >= 0 ? { column: sorted, descending: sort.descending } : undefined;
  const order = chosen ?? (isOrdered(by) ? undefined : { column: 1, descending: true });
  return {
    groupBy: [{ column: by.index, ...(unit && isTemporal(by) && { unit }), as: name }],
    aggregate,
    ...(order && { sort: order }),
  };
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

/** A header sorts upwards, then downwards, and then not at all. */
export function nextSort(sort: Sorting | undefined, column: string): Sorting | undefined {
  if (sort?.column !== column) return { column, descending: false };
  return sort.descending ? undefined : { column, descending: true };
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

/** `key` is the column that writes the group's value. Spaces around it would tell two groups apart unseen. */
export function valueLabel(row: PageRow, key: Column): string {
  const text = key.textIn(row);
  return text === '' ? '(empty)' : oneLine(text === text.trim() ? text : JSON.stringify(text), 60);
}

const TYPING_REST_MS = 200;

export interface Choosing {
  choices: Choices;
  change(change: Partial<Choices>): void;
  /** The columns that are not hidden. */
  drawn: Column[];
  /** What the rows should answer. It waits for typing to rest, and stays as it was while a filter cannot be read. */
  query: ViewQuery;
  problem: string | undefined;
  notes: string[];
  /** As things stand this moment, with some choices changed. */
  askedNow(change?: Partial<Choices>): Asked;
  /** What `query` will be once a refresh has given these columns. */
  queryFor(columns: Column[]): ViewQuery;
}

export function useChoices(link: PartLink, columns: Column[]): Choosing {
  const state = link.state('choices', NO_CHOICES);
  const choices = state.value;
  const typed = useSettled(choices.typed, TYPING_REST_MS);
  const settled = useMemo(() => ({ ...choices, typed }), [choices, typed]);
  const { query, problem, notes = [] } = useMemo(() => askedBy(settled, columns), [settled, columns]);

  const lastReadable = useRef(NO_CHOICES);
  if (query) lastReadable.current = settled;
  const queryFor = (given: Column[]): ViewQuery =>
    askedBy(settled, given).query ?? askedBy(lastReadable.current, given).query ?? {};
  const current = query ?? queryFor(columns);
  return {
    choices,
    change(change) {
      state.value = { ...state.value, ...change };
    },
    drawn: useMemo(() => drawnColumns(columns, choices.hidden), [columns, choices.hidden]),
    // Rows are fetched whenever this is a new object.
    query: useMemo(() => current, [JSON.stringify(current)]),
    problem,
    notes,
    askedNow: (change) => askedBy({ ...choices, ...change }, columns),
    queryFor,
  };
}
