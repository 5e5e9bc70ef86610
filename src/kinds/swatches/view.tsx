import type { VNode } from 'preact';
import type { ViewProps } from '../../viewer/view-props.ts';

export function SwatchesView({ view }: ViewProps<'swatches'>): VNode {
  return <p class="plain">{JSON.stringify(view)}</p>;
}
