// The types of rich content in its JSON form, which is called a dict.
import type { ChartPayload } from '../kinds/chart/types.ts';
import type { CodePayload } from '../kinds/code/types.ts';
import type { DashboardPayload } from '../kinds/dashboard/types.ts';
import type { FormPayload } from '../kinds/form/types.ts';
import type { GalleryPayload } from '../kinds/gallery/types.ts';
import type { ImagePayload } from '../kinds/image/types.ts';
import type { JsonPayload } from '../kinds/json/types.ts';
import type { MarkdownPayload } from '../kinds/markdown/types.ts';
import type { MetricsPayload } from '../kinds/metrics/types.ts';
import type { OwnPayload } from '../kinds/own/types.ts';
import type { PivotPayload } from '../kinds/pivot/types.ts';
import type { SwatchesPayload } from '../kinds/swatches/types.ts';
import type { TablePayload } from '../kinds/table/types.ts';
import type { TreePayload } from '../kinds/tree/types.ts';
import type { Controls } from '../protocol/part.ts';

/** An interface, since an alias may not refer to itself through `RichDict`. */
export interface DashboardOfDicts extends DashboardPayload<RichDict, TableDict> {}

type TableDict = { kind: 'table' } & TablePayload & Controls;

/** The part of a dashboard that shows the dashboard's `data`. */
export interface DataPart extends Controls {
  kind: 'table';
  title?: string;
}

/** Every built-in kind, with the keys of its dict. A kind listed here does not compile until it is registered too. */
export interface Payloads {
  chart: ChartPayload<TableDict>;
  code: CodePayload;
  dashboard: DashboardOfDicts;
  form: FormPayload;
  gallery: GalleryPayload;
  image: ImagePayload;
  json: JsonPayload;
  markdown: MarkdownPayload;
  metrics: MetricsPayload<TableDict>;
  pivot: PivotPayload<TableDict>;
  swatches: SwatchesPayload;
  table: TablePayload;
  tree: TreePayload;
}

export type KindName = keyof Payloads;

/** The JSON form of rich content. A name that is not built in is of an author's kind. */
export type RichDict<Name extends string = KindName> = {
  [Each in Name]: { kind: Each } & (Each extends KindName ? Payloads[Each] : OwnPayload) & Controls;
}[Name];
