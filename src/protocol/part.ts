// A part is one drawable piece of a result, as the server sends it to the page, with the buttons and refreshes that it
// may carry.
import type { JsonObject } from '../base/json.ts';
import type { ColumnInfo } from '../data/column-info.ts';

/** The most columns that a dashboard may have, and so the widest `span`. */
export const MAX_SPAN = 12;

/** No view refreshes itself again sooner than this. */
export const LEAST_REST_MS = 100;

/** A call that the view makes when the person asks for it. */
export interface ToolCall<Arguments = JsonObject> {
  tool: string;
  arguments?: Arguments;
}

/** A button that calls `tool` with `arguments` plus `selection`, the array of selected items. */
export interface Action<Arguments = JsonObject> extends ToolCall<Arguments> {
  label: string;
  /** It runs only with exactly one item selected, or with at least one. */
  needs?: 'one' | 'some' | undefined;
  /** Asked inside the view before it runs. `{count}` stands for the number of selected items. */
  confirm?: string | undefined;
  /** Draws the button as a warning. */
  danger?: boolean | undefined;
  /** Afterwards, runs the refresh of this part, else of the nearest around it, else of those inside it. */
  refresh?: boolean | undefined;
  /**
   * Shows the result in place of the whole view, with a trail that leads back. Enter or a double click on a row runs
   * the first such action for that row alone.
   */
  navigate?: boolean | undefined;
}

/** A call whose result replaces a part. With `everyMs` or `on`, the view makes it unasked. */
export interface Refresh<Arguments = JsonObject, Uri = string> extends ToolCall<Arguments> {
  /** The rest between the end of one refresh and the start of the next, from 100 ms to a day. */
  everyMs?: number | undefined;
  /** Refreshes whenever `vitrine.notifyUpdated` is called with this URI. */
  on?: Uri | undefined;
}

/** Keys that any kind may carry. */
export interface Controls {
  actions?: Action[];
  refresh?: Refresh;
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

/** A table by which some parts of a result filter one another. */
export interface LinkedTableView<WholeView = unknown> {
  /** The paths of those parts. A dashboard that has the table as its `data` is among them. */
  members: string[];
  columns: readonly ColumnInfo[];
  /** Its view as a table with every row, if it is so small that the page filters it with no server. */
  whole?: WholeView | undefined;
}
