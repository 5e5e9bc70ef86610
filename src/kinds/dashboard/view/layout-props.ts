// What a dashboard's view gives to either of its layouts.
import type { ViewProps } from '../../../ui/view-props.ts';
import type { DashboardViewData } from '../types.ts';

export interface LayoutProps extends ViewProps<DashboardViewData> {
  /** For each part, a key that stays with it through refreshes. */
  keys: number[];
  /** For each part, the name by which it is known after a reload. */
  names: string[];
}
