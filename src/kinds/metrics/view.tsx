import type { VNode } from 'preact';
import type { ViewProps } from '../../viewer/view-props.ts';

export function MetricsView({ view }: ViewProps<'metrics'>): VNode {
  return <p class="plain">{JSON.stringify(view)}</p>;
}
