// The types of a dashboard, as the server holds it and as the view gets it.
import type { Part } from '../../protocol/part.ts';

export interface DashboardPayload<Component> {
  components: Component[];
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
  title?: string;
  columns?: number;
}
