import type { VNode } from 'preact';
import type { ViewProps } from '../../viewer/view-props.ts';

export function ImageView({ view }: ViewProps<'image'>): VNode {
  return <p class="plain">{JSON.stringify(view)}</p>;
}
