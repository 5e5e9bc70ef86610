// The types of a dashboard, as the server holds it and as the view gets it.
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

export interface DashboardViewData {
  parts: Part[];
  /** The parts' titles. A refresh matches parts by them, even those whose views are yet to be fetched. */
  titles?: string[];
  /** The name of each part's tab, in a dashboard of tabs. */
  tabs?: string[];
  /** The tables by which parts inside it filter one another. */
  linked?: LinkedTableView[] | undefined;
  /** The columns of its `data` that get a control, by the names that they are asked for by. */
  filters?: string[] | undefined;
  title?: string;
  columns?: number;
}
