import type { ComponentChild, VNode } from 'preact';
import { rangesIn } from '../document/search.ts';
import type { Look, Range, Row, Span } from '../types.ts';
import { colorStyle } from './colors.ts';
import type { Listing } from './listing.ts';

/** What a search has marked. */
export interface Marking {
  pattern: RegExp | undefined;
  currentRow: number | undefined;
}

export function drawRow(listing: Listing, index: number, { pattern, currentRow }: Marking): VNode {
  const row = listing.at(index);
  const numbers = listing.edition.view.diff ? [row?.old, row?.new] : [row?.line];
  return (
    <div
      key={index}
      class="code-row"
      data-row={index}
      data-tone={row?.level ?? row?.change}
      data-opens={row?.opens}
      data-continues={row?.continues}
      data-current={index === currentRow || undefined}
    >
      <span class="code-gutter">
        {numbers.map((number) => (
          <span class="code-number">{row?.continues ? undefined : number}</span>
        ))}
      </span>
      <span class="code-text">{row && drawText(row, pattern ? hitsIn(listing, index, row, pattern) : [])}</span>
    </div>
  );
}

/** A hit may run from one piece of a long line into the next, so it may start before the row or end after it. */
function hitsIn(listing: Listing, index: number, { text, continues }: Row, pattern: RegExp): Range[] {
  const before = (continues && listing.at(index - 1)?.text) || '';
  const next = listing.at(index + 1);
  return [...rangesIn(before + text + (next?.continues ? next.text : ''), pattern)]
    .map(([start, end]): Range => [Math.max(0, start - before.length), Math.min(text.length, end - before.length)])
    .filter(([start, end]) => start < end);
}

function drawText({ text, spans = [] }: Row, hits: Range[]): ComponentChild[] {
  const drawn: ComponentChild[] = [];
  let place = 0;
  for (const [start, end] of hits) {
    drawn.push(drawSpans(text, spans, place, start), <mark>{text.slice(start, end)}</mark>);
    place = end;
  }
  return [...drawn, drawSpans(text, spans, place, text.length)];
}

function drawSpans(text: string, spans: Span[], from: number, to: number): ComponentChild[] {
  const drawn: ComponentChild[] = [];
  let place = from;
  for (const [spanStart, spanEnd, look] of spans) {
    const [start, end] = [Math.max(spanStart, from), Math.min(spanEnd, to)];
    if (start >= end) continue;
    if (start > place) drawn.push(text.slice(place, start));
    drawn.push(
      <span class={classOf(look)} style={colorStyle(look)}>
        {text.slice(start, end)}
      </span>,
    );
    place = end;
  }
  return place < to ? [...drawn, text.slice(place, to)] : drawn;
}

function classOf({ token, decorations = [] }: Look): string {
  return (token ? [token] : decorations).map((name) => `code-${name}`).join(' ');
}
