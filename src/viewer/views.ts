// The component that draws each kind.
import type { ComponentType, VNode } from 'preact';
import { ChartView } from '../kinds/chart/view/view.tsx';
import { CodeView } from '../kinds/code/view/view.tsx';
import { DashboardView } from '../kinds/dashboard/view/view.tsx';
import { FormView } from '../kinds/form/view/view.tsx';
import { GalleryView } from '../kinds/gallery/view/view.tsx';
import { ImageView } from '../kinds/image/view/view.tsx';
import { JsonView } from '../kinds/json/view/view.tsx';
import { MarkdownView } from '../kinds/markdown/view/view.tsx';
import { MetricsView } from '../kinds/metrics/view/view.tsx';
import { OwnView } from '../kinds/own/view/view.tsx';
import { SwatchesView } from '../kinds/swatches/view/view.tsx';
import { TableView } from '../kinds/table/view/view.tsx';
import { TreeView } from '../kinds/tree/view/view.tsx';
import type { KindName } from '../rich-content/dict.ts';
import type { DrawnPart, ViewProps } from '../ui/view-props.ts';

const views: Readonly<Record<KindName, (props: ViewProps<never>) => VNode>> = {
  chart: ChartView,
  code: CodeView,
  dashboard: DashboardView,
  form: FormView,
  gallery: GalleryView,
  image: ImageView,
  json: JsonView,
  markdown: MarkdownView,
  metrics: MetricsView,
  pivot: TableView,
  swatches: SwatchesView,
  table: TableView,
  tree: TreeView,
};

/** Nothing for a built-in kind that is newer than this page. */
export function viewOf({ kind, view }: DrawnPart): ComponentType<ViewProps<unknown>> | undefined {
  return ('own' in Object(view) ? OwnView : views[kind as KindName]) as ComponentType<ViewProps<unknown>> | undefined;
}
