import type { ComponentType } from 'preact';
import type { ViewProps } from '../viewer/view-props.ts';
import { ChartView } from './chart/view.tsx';
import { DashboardView } from './dashboard/view.tsx';
import { FormView } from './form/view.tsx';
import { GalleryView } from './gallery/view.tsx';
import { ImageView } from './image/view.tsx';
import { MarkdownView } from './markdown/view.tsx';
import { MetricsView } from './metrics/view.tsx';
import type { KindName } from './model.ts';
import { SwatchesView } from './swatches/view.tsx';
import { TableView } from './table/view.tsx';
import { TreeView } from './tree/view.tsx';

export const views: { readonly [Name in KindName]: ComponentType<ViewProps<Name>> } = {
  chart: ChartView,
  dashboard: DashboardView,
  form: FormView,
  gallery: GalleryView,
  image: ImageView,
  markdown: MarkdownView,
  metrics: MetricsView,
  swatches: SwatchesView,
  table: TableView,
  tree: TreeView,
};
