import type { VNode } from 'preact';
import type { ViewProps } from '../../viewer/view-props.ts';

export function TreeView({ view }: ViewProps<'tree'>): VNode {
  return <p class="plain">{JSON.stringify(view)}</p>;
}
