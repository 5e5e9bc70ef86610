import type { VNode } from 'preact';
import type { ViewProps } from '../../../ui/view-props.ts';
import type { CodeViewData } from '../types.ts';

export function CodeView({ view }: ViewProps<CodeViewData>): VNode {
  return <p class="plain">{view.text}</p>;
}
