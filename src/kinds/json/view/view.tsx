import type { VNode } from 'preact';
import type { ViewProps } from '../../../ui/view-props.ts';
import type { JsonViewData } from '../types.ts';

export function JsonView({ view }: ViewProps<JsonViewData>): VNode {
  return <p class="plain">{view.text}</p>;
}
