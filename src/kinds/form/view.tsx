import type { VNode } from 'preact';
import type { ViewProps } from '../../viewer/view-props.ts';

export function FormView({ view }: ViewProps<'form'>): VNode {
  return <p class="plain">{JSON.stringify(view)}</p>;
}
