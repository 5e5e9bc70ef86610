import type { VNode } from 'preact';
import type { ViewProps } from '../../viewer/view-props.ts';

export function ChartView({ view }: ViewProps<'chart'>): VNode {
  return <p class="plain">{JSON.stringify(view)}</p>;
}
