import type { Part } from '../../protocol/part.ts';

export interface DashboardPayload<Component> {
  components: Component[];
  title?: string;
  columns?: number;
}

export interface DashboardViewData {
  parts: Part[];
  title?: string;
  columns?: number;
}
