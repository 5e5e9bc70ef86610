import type { ChartModel } from '../kinds/chart/types.ts';
import type { DashboardModel } from '../kinds/dashboard/types.ts';
import type { FormModel } from '../kinds/form/types.ts';
import type { GalleryModel } from '../kinds/gallery/types.ts';
import type { ImageModel } from '../kinds/image/types.ts';
import type { MarkdownModel } from '../kinds/markdown/types.ts';
import type { MetricsModel } from '../kinds/metrics/types.ts';
import type { SwatchesModel } from '../kinds/swatches/types.ts';
import type { TableModel } from '../kinds/table/types.ts';
import type { TreeModel } from '../kinds/tree/types.ts';

export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

/**
 * Every kind, with what an author gives (`payload`) and what the viewer gets (`view`).
 * A kind listed here does not compile until registry.ts and views.ts have it too.
 */
export interface Models {
  chart: ChartModel;
  dashboard: DashboardModel;
  form: FormModel;
  gallery: GalleryModel;
  image: ImageModel;
  markdown: MarkdownModel;
  metrics: MetricsModel;
  swatches: SwatchesModel;
  table: TableModel;
  tree: TreeModel;
}

export type KindName = keyof Models;
export type Payload<Name extends KindName> = Models[Name]['payload'];
export type View<Name extends KindName> = Models[Name]['view'];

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

/** The JSON form of rich content. */
export type RichDict<Name extends KindName = KindName> = {
  [Each in Name]: { kind: Each } & Payload<Each> & Controls;
}[Name];

/** One drawable piece of a result. Without `view` it did not fit, and is fetched by its path. */
export interface Part<Name extends KindName = KindName> extends Controls {
  kind: Name;
  /** Child indexes from the root, joined by dots; the root's is empty. */
  path: string;
  view?: View<Name>;
}

/** Rows under headers: a table, or any other kind as the model reads it. */
export interface Grid {
  headers: string[];
  rows: Json[][];
}
