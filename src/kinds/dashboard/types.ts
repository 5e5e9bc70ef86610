import type { Part } from '../../protocol/part.ts';

export interface DashboardPayload<Component> {
  components: Component[];
  title?: string;
  columns?: number;
}

export interface DashboardViewData {
  parts: Part[];
  /** Of the parts, by which a refresh knows them again. A part that is yet to be fetched has no other name. */
  titles?: string[];
  title?: string;
  columns?: number;
}
