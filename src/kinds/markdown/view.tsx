import type { VNode } from 'preact';
import type { ViewProps } from '../../viewer/view-props.ts';

export function MarkdownView({ view }: ViewProps<'markdown'>): VNode {
  return <p class="plain">{JSON.stringify(view)}</p>;
}
