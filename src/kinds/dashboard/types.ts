import type { Part, RichDict } from '../../rich-content/dict.ts';

export const MAX_COLUMNS = 12;

export interface DashboardPayload {
  components: RichDict[];
  title?: string;
  columns?: number;
}

export interface DashboardModel {
  payload: DashboardPayload;
  view: { parts: Part[]; title?: string; columns?: number };
}
