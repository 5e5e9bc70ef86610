// The types of a dashboard, as the server holds it and as the view gets it.
import type { Cube } from '../../data/cube.ts';
import type { LinkedTableView, Part } from '../../protocol/part.ts';

export interface DashboardPayload<Component, Table = Component> {
  components: Component[];
  /** The table of each part that has no data of its own. */
  data?: Table;
  /** The columns of `data` that get a control. */
  filters?: string[];
  title?: string;
  columns?: number;
  layout?: 'grid' | 'tabs';
}

export interface CountedTable extends LinkedTableView {
  /** How many rows it has. Absent for one that stays in a database. */
  rows?: number | undefined;
}

export interface DashboardViewData {
  parts: Part[];
  /** The parts' titles. A refresh matches parts by them, even those whose views are yet to be fetched. */
  titles?: string[];
  /** The name of each part's tab, in a dashboard of tabs. */
  tabs?: string[];
  /** The tables by which parts inside it filter one another. */
  linked?: CountedTable[] | undefined;
  /** The columns of its `data` that get a control, by the names that they are asked for by, and its own path. */
  filters?: { names: string[]; path: string } | undefined;
  title?: string;
  columns?: number;
}

/** A filter cannot name a longer value, so one is listed but cannot be picked. */
export const MAX_PICKED_LENGTH = 500;

export interface RowCount {
  rows: number;
  notes: string[];
}

export interface CountCube {
  cube: Cube;
  notes: string[];
}

export interface ValueList {
  /** Empty text stands for the empty cells. */
  values: [value: string | number, rows: number][];
  /** How many more values there are. */
  unlisted: number;
  notes: string[];
}

/** Some days, with both ends. */
export interface Preset {
  label: string;
  from: string;
  to: string;
}

export interface Range {
  /** The least and the greatest number, or the first and the last day. */
  ends: [number, number] | [string, string];
  presets: Preset[];
}
