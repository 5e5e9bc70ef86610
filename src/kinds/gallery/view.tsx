import type { VNode } from 'preact';
import type { ViewProps } from '../../viewer/view-props.ts';

export function GalleryView({ view }: ViewProps<'gallery'>): VNode {
  return <p class="plain">{JSON.stringify(view)}</p>;
}
