import type { VNode } from 'preact';
import type { ViewProps } from '../../viewer/view-props.ts';

export function TableView({ view }: ViewProps<'table'>): VNode {
  return <p class="plain">{JSON.stringify(view)}</p>;
}
