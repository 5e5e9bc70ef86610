// The two columns of a call: what the person sees, and what the model gets.
// biome-ignore-all lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard.

import type { CallToolResult } from '@modelcontextprotocol/client';
import type { ComponentChildren, VNode } from 'preact';
import { count } from '../../base/text.ts';
import { Loading } from '../../ui/components.tsx';
import { modelText } from '../api.ts';
import type { ViewEvent } from './frame.tsx';

interface SidesProps {
  /** The view. */
  children: ComponentChildren;
  width: number;
  result: CallToolResult | undefined;
  events: ViewEvent[];
  /** What goes under the model's text. */
  asking?: ComponentChildren;
}

/** What the person sees, beside what the model gets. */
export function Sides({ children, width, result, events, asking }: SidesProps): VNode {
  const text = result && modelText(result);
  return (
    <div class="sides">
      <section class="stack person" style={{ width: `${width + 2}px` }}>
        <h2 class="side-title">The person sees</h2>
        {children}
      </section>
      <section class="stack model">
        <h2 class="side-title">
          The model gets
          {text !== undefined && <span class="hint size">{count(text.length, 'character')}</span>}
        </h2>
        {result && (
          <>
            <pre class={result.isError ? 'output problem' : 'output'} tabIndex={0}>
              {text}
            </pre>
            <p class="hint">
              The whole result{result._meta ? ', with its _meta,' : ''} is{' '}
              {count(JSON.stringify(result).length, 'character')}.
            </p>
          </>
        )}
        {asking}
        <div class="stack" role="log">
          {events.map(({ type, text: said }, index) => (
            <div key={index} class="stack event" data-event={type}>
              <h3 class="side-title">{type}</h3>
              <pre class="output">
                {type === 'Link' ? (
                  <a class="link" href={said} target="_blank" rel="noreferrer">
                    {said}
                  </a>
                ) : (
                  said
                )}
              </pre>
            </div>
          ))}
        </div>
      </section>
    </div>
  );
}

/** A model context replaces the one before it, as in a host. */
export function withEvent(events: ViewEvent[], event: ViewEvent): ViewEvent[] {
  return [...events.filter(({ type }) => type !== 'Model context' || type !== event.type), event].slice(-20);
}

export function Running({ onCancel }: { onCancel(): void }): VNode {
  return (
    <div class="row">
      <Loading>Running…</Loading>
      <button type="button" class="button" onClick={onCancel}>
        Cancel
      </button>
    </div>
  );
}
