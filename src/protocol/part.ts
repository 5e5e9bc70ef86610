import type { JsonObject } from '../base/json.ts';

/** The most columns that a dashboard may have, and so the widest `span`. */
export const MAX_SPAN = 12;

/** A call that the view makes when the person asks for it. */
export interface ToolCall<Arguments = JsonObject> {
  tool: string;
  arguments?: Arguments;
}

/** A button that calls `tool` with `arguments` plus `selection`, the array of selected items. */
export interface Action<Arguments = JsonObject> extends ToolCall<Arguments> {
  label: string;
}

/** Keys that any kind may carry. */
export interface Controls {
  actions?: Action[];
  refresh?: ToolCall;
  /** Columns taken in a dashboard. */
  span?: number;
}

/** One drawable piece of a result. Without `view` it did not fit, and is fetched by its path. */
export interface Part<View = unknown> extends Controls {
  kind: string;
  /** Child indexes from the root, joined by dots; the root's is empty. */
  path: string;
  view?: View;
}
