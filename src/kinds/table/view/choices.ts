// All that the person has chosen about which rows to see, and the query that comes of it.
import type { Json } from '../../../base/json.ts';
import { messageOf, oneLine } from '../../../base/text.ts';
import type { Operand, Sort, TimeUnit } from '../../../data/query.ts';
import { cellText } from '../../../data/values/text.ts';
import { MAX_CELL_LENGTH, type PageRow } from '../types.ts';
import type { Column } from './columns.ts';
import { type Figure, figuresOf, groupQuery, isOrdered } from './figures.ts';
import { filtersFrom } from './filter-text.ts';
import type { ViewFilter, ViewQuery } from './view-query.ts';

/** Filters that were picked and not typed, with the words that stand for them. */
export interface PickedFilters {
  label: string;
  filters: ViewFilter[];
}

export interface Typed {
  search: string;
  /** By column, while the row of filters is open. */
  filters?: Record<number, string> | undefined;
}

export interface Grouping {
  column: number;
  unit?: TimeUnit | undefined;
  /** By the name of a column of the groups, since its place changes as figures come and go. */
  sort?: { name: string; descending: boolean } | undefined;
  /** The group whose rows are shown in place of the groups. */
  opened?: PickedFilters | undefined;
}

export interface Choices {
  typed: Typed;
  /** By column, what was picked in its distribution. */
  picked: Record<number, PickedFilters | undefined>;
  sort?: Sort | undefined;
  grouping?: Grouping | undefined;
  /** Those of any grouping, once the person has added or removed one. */
  figures?: Figure[] | undefined;
  hidden: ReadonlySet<number>;
}

export const NO_CHOICES: Choices = { typed: { search: '' }, picked: {}, hidden: new Set() };

/** The query and how its typed values were read, or else why one cannot be. */
export type Asked =
  | { query: ViewQuery; notes: string[]; problem?: undefined }
  | { query?: undefined; notes?: undefined; problem: string };

export function askedBy(choices: Choices, columns: Column[]): Asked {
  const { typed, picked, sort, grouping } = choices;
  const filters = [...Object.values(picked), grouping?.opened].flatMap((each) => each?.filters ?? []);
  const notes: string[] = [];
  try {
    for (const [index, text] of Object.entries(typed.filters ?? {})) {
      const read = filtersFrom(text, columns[Number(index)] as Column);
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
  if (!grouping || grouping.opened) return { query: { ...narrowing, ...(sort && { sort }) }, notes };

  const { column, unit } = grouping;
  const by = columns[column] as Column;
  const figures = figuresOf(choices.figures, column, drawnColumns(columns, choices.hidden));
  const { name, aggregate } = groupQuery(by, figures, columns);
  const sorted = [name, ...aggregate.map(({ as }) => as)].indexOf(grouping.sort?.name as string);
  const chosen = grouping.sort && sorted >= 0 ? { column: sorted, descending: grouping.sort.descending } : undefined;
  const order = chosen ?? (isOrdered(by) ? undefined : { column: 1, descending: true });
  return {
    notes,
    query: {
      ...narrowing,
      groupBy: [{ column, ...(unit && { unit }), as: name }],
      aggregate,
      ...(order && { sort: order }),
    },
  };
}

/** Those that neither the author nor the person has hidden. */
export function drawnColumns(columns: Column[], hidden: Choices['hidden']): Column[] {
  return columns.filter((each) => !each.hidden && !hidden.has(each.index));
}

/** A header sorts upwards, then downwards, and then not at all. */
export function nextSort(sort: Sort | undefined, column: number): Sort | undefined {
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
export function groupFilter(row: PageRow, column: number, unit?: TimeUnit): ViewFilter {
  const value = groupValue(row);
  const text = String(value);
  if (row.cut && text.length >= MAX_CELL_LENGTH - 1) return { column, op: 'starts with', value: text.slice(0, -1) };
  return unit && /^\d{4}(-|$)/.test(text) ? { column, op: '=', value } : { column, op: 'exactly', value: [value] };
}

/** `key` is the column that writes the group's value. Spaces around it would tell two groups apart unseen. */
export function valueLabel(row: PageRow, key: Column): string {
  const text = key.textIn(row);
  return text === '' ? '(empty)' : oneLine(text === text.trim() ? text : JSON.stringify(text), 60);
}
