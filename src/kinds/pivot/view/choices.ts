// All that the person has chosen about a pivot. It is plain JSON that names columns and groups, so it holds for whatever
// data a refresh or a reload brings.
import { useMemo } from 'preact/hooks';
import type { JsonObject } from '../../../base/json.ts';
import { oneLine } from '../../../base/text.ts';
import { readColumn } from '../../../data/arguments.ts';
import { termsOf, withColumns } from '../../../data/figures.ts';
import { groupFilters, type NamedFilter } from '../../../data/narrowing.ts';
import type { Figure } from '../../../data/query.ts';
import type { PartLink } from '../../../ui/view-props.ts';
import { MAX_CELL_LENGTH, type TableViewData } from '../../table/types.ts';
import { operandOf } from '../../table/view/choices.ts';
import type { Column } from '../../table/view/columns.ts';
import { type ChosenFigure, figureName, figuresOf } from '../../table/view/figures.ts';
import { withExactNames } from '../names.ts';
import {
  type Axis,
  type Display,
  type GroupedField,
  type GroupName,
  type Layout,
  layoutOf,
  MAX_VALUES,
  type PivotValue,
} from '../types.ts';

export type Spec = Layout & Display;

/** A cell or a header. It has a group for each of the outer fields on each axis, and the total has none. */
export type Picked = Record<Axis, { field: GroupedField; name: GroupName }[]> & { label: string };

type Choices = {
  /** Once the person has made or rearranged it. Until then it follows the author's, also through a refresh. */
  layout?: Layout | undefined;
  display?: Display | undefined;
  /** By axis, whether groups start collapsed, and the names of those that are the other way, as JSON. */
  folds?: Partial<Record<Axis, { isCollapsed: boolean; except: string[] }>>;
  picked?: Picked | undefined;
  /** The rows behind what is picked are shown in place of the pivot. */
  isOpened?: boolean;
  isArranging?: boolean;
};

export interface PivotChoosing extends Pick<Choices, 'folds' | 'picked'> {
  /** Nothing for a table that is not pivoted. */
  spec: Spec | undefined;
  isOpened: boolean;
  isArranging: boolean;
  /** Whether the fields and values are still the author's. */
  hasFirstLayout: boolean;
  isChanged: boolean;
  /** Those that keep the rows of what is picked. */
  filters: NamedFilter[];
  notes: string[];
  change(change: Partial<Spec>): void;
  set(change: Choices): void;
  /** Back to the plain table, or to the author's pivot. */
  reset(): void;
}

export function usePivotChoices(link: PartLink, { pivot: first }: TableViewData, columns: Column[]): PivotChoosing {
  const state = link.state<JsonObject>('pivot', {});
  const choices = state.value as Choices;
  const set = (change: Choices): void => {
    state.value = { ...state.value, ...change } as JsonObject;
  };
  const given = choices.layout ?? first?.spec;
  const known = useMemo(() => given && withKnownColumns(given, columns), [given, columns]);
  const { shading, shares, sort } = choices.display ?? first?.spec ?? {};
  const spec = useMemo(() => known && { ...known.layout, shading, shares, sort }, [known, shading, shares, sort]);
  const isIn = (axis: Axis): boolean | undefined =>
    choices.picked?.[axis].every(({ field }, level) => isSame(field, spec?.[axis][level]));
  const picked = spec && isIn('rows') && isIn('columns') ? choices.picked : undefined;
  return {
    spec,
    folds: choices.folds,
    picked,
    isOpened: Boolean(picked && choices.isOpened),
    isArranging: Boolean(choices.isArranging),
    hasFirstLayout: !choices.layout,
    isChanged: Boolean(choices.layout ?? choices.display),
    filters: useMemo(() => (picked ? [...picked.rows, ...picked.columns].flatMap(filtersOf) : []), [picked]),
    notes: known?.notes ?? [],
    change: (change) => set(changed(spec as Spec, change, choices)),
    set,
    reset() {
      state.value = first ? { isArranging: true } : {};
    },
  };
}

function isSame(one: unknown, other: unknown): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}

function filtersOf({ field, name }: Picked[Axis][number]): NamedFilter[] {
  const isCut = typeof name === 'string' && name.length >= MAX_CELL_LENGTH - 1 && name.endsWith('…');
  if (isCut) return [{ column: field.column, op: 'starts with', value: name.slice(0, -1) }];
  return groupFilters(field, operandOf(name));
}

/** A sort follows its value to a new place. It ends when its value or its column goes, and so do folds and a pick. */
function changed(before: Spec, change: Partial<Spec>, { folds }: Choices): Choices {
  const { rows, columns, values, shading, shares, sort } = { ...before, ...change };
  if (!(change.rows ?? change.columns ?? change.values)) return { display: { shading, shares, sort } };
  const value = values.indexOf(before.values[sort?.value ?? 0] as PivotValue);
  const keepsSort = sort && value >= 0 && !(change.columns && sort.column?.length);
  return {
    layout: { rows, columns, values },
    display: { shading, shares, sort: keepsSort ? { ...sort, value } : undefined },
    folds: { ...(!change.rows && { rows: folds?.rows }), ...(!change.columns && { columns: folds?.columns }) },
    ...((change.rows ?? change.columns) && { picked: undefined }),
  };
}

/** The layout with each column by its exact name, and without those that this data does not have. */
function withKnownColumns({ rows, columns, values }: Layout, table: Column[]): { layout: Layout; notes: string[] } {
  const names = table.map(({ askedAs }) => askedAs);
  const notes = new Set<string>();
  function isKnown({ column }: { column?: string }): boolean {
    try {
      return column === undefined || readColumn(column, names) >= 0;
    } catch {
      notes.add(`This data has no column "${oneLine(column ?? '', 60)}", so the pivot leaves it out.`);
      return false;
    }
  }
  const known = layoutOf({
    rows: rows.filter(isKnown),
    columns: columns.filter(isKnown),
    values: values.filter((value) => termsOf(value).every(isKnown)),
  });
  return { layout: withExactNames(known, names), notes: [...notes] };
}

/** A column's own total keeps its name, and if it is a ratio the format of the cells that it is the whole of. */
export function figureOf(op: ChosenFigure['op'], column: Column): PivotValue {
  if (op !== 'total') return { op, column: column.askedAs };
  const total = column.totalled as Figure<Column>;
  const format = total.per && column.type === 'number' && !column.unit && column.format;
  return {
    ...withColumns(total, ({ askedAs }) => askedAs),
    label: figureName(op, column),
    ...(format && { format: format as Intl.NumberFormatOptions }),
  };
}

/**
 * The pivot that a table starts with. Its rows are the person's groups, or else the first column of words that repeat, and
 * its values are the figures that groups would have.
 */
export function firstLayout(
  { rows }: TableViewData,
  drawn: Column[],
  by: { column: Column; unit?: GroupedField['unit'] } | undefined,
  chosen: ChosenFigure[] | undefined,
): Layout {
  const repeats = ({ type, index }: Column): boolean =>
    (type === 'text' || type === 'boolean') && new Set(rows.map(({ cells }) => cells[index])).size <= rows.length / 2;
  const column = by?.column ?? drawn.find(repeats);
  const figures = figuresOf(chosen, column, drawn).slice(0, MAX_VALUES);
  return layoutOf({
    rows: column ? [{ column: column.askedAs, ...(by?.unit && { unit: by.unit }) }] : [],
    values: figures.map(({ op, column: id }) => figureOf(op, drawn.find((each) => each.id === id) as Column)),
  });
}
