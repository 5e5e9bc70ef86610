// Draws one row: its line numbers, its highlighting or terminal colours, and the hits of a search.
import type { ComponentChild, VNode } from 'preact';
import { rangesIn } from '../document/search.ts';
import type { Rgb, Row, StyledRange, TextRange, TextStyle } from '../types.ts';
import type { Listing } from './listing.ts';

/** A little worse than the page's own, to leave room for a host's theme and a row's tint. */
const LIGHT_SURFACE: Rgb = [232, 232, 232];
const DARK_SURFACE: Rgb = [58, 58, 58];
const BLACK: Rgb = [0, 0, 0];
const LEAST_CONTRAST = 4.5;
/** Above this luminance, black stands out more than white does. */
const MIDDLE_LUMINANCE = 0.179;

/** What a search has marked. */
export interface Marking {
  pattern: RegExp | undefined;
  currentRow: number | undefined;
}

export function drawRow(listing: Listing, index: number, { pattern, currentRow }: Marking): VNode {
  const row = listing.at(index);
  const numbers = listing.loaded.view.diff ? [row?.old, row?.new] : [row?.line];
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
function hitsIn(listing: Listing, index: number, { text, continues }: Row, pattern: RegExp): TextRange[] {
  const before = (continues && listing.at(index - 1)?.text) || '';
  const next = listing.at(index + 1);
  return [...rangesIn(before + text + (next?.continues ? next.text : ''), pattern)]
    .map(([start, end]): TextRange => [Math.max(0, start - before.length), Math.min(text.length, end - before.length)])
    .filter(([start, end]) => start < end);
}

function drawText({ text, spans = [] }: Row, hits: TextRange[]): ComponentChild[] {
  const drawn: ComponentChild[] = [];
  let place = 0;
  for (const [start, end] of hits) {
    drawn.push(drawSpans(text, spans, place, start), <mark>{text.slice(start, end)}</mark>);
    place = end;
  }
  return [...drawn, drawSpans(text, spans, place, text.length)];
}

function drawSpans(text: string, spans: StyledRange[], from: number, to: number): ComponentChild[] {
  const drawn: ComponentChild[] = [];
  let place = from;
  for (const [spanStart, spanEnd, style] of spans) {
    const [start, end] = [Math.max(spanStart, from), Math.min(spanEnd, to)];
    if (start >= end) continue;
    if (start > place) drawn.push(text.slice(place, start));
    drawn.push(
      <span class={classOf(style)} style={colorStyle(style)}>
        {text.slice(start, end)}
      </span>,
    );
    place = end;
  }
  return place < to ? [...drawn, text.slice(place, to)] : drawn;
}

function classOf({ token, decorations = [] }: TextStyle): string {
  return (token ? [token] : decorations).map((name) => `code-${name}`).join(' ');
}

/** A terminal's colours were chosen for some other background, so each is moved until it can be read on ours. */
function colorStyle({ color, background }: TextStyle): Record<string, string> | undefined {
  if (background) {
    const unstated: Rgb = luminance(background) > MIDDLE_LUMINANCE ? BLACK : [255, 255, 255];
    return { color: css(legible(color ?? unstated, background)), background: css(background) };
  }
  return color && { color: `light-dark(${css(legible(color, LIGHT_SURFACE))}, ${css(legible(color, DARK_SURFACE))})` };
}

function legible(color: Rgb, background: Rgb): Rgb {
  const behind = luminance(background);
  const extreme = behind > MIDDLE_LUMINANCE ? 0 : 255;
  for (let step = 0; ; step++) {
    const mixed = color.map((channel) => Math.round(channel + ((extreme - channel) * step) / 20)) as Rgb;
    const ratio = (luminance(mixed) + 0.05) / (behind + 0.05);
    if (step === 20 || Math.max(ratio, 1 / ratio) >= LEAST_CONTRAST) return mixed;
  }
}

/** Relative luminance, as WCAG defines it. */
function luminance([red, green, blue]: Rgb): number {
  const linear = (channel: number): number =>
    channel <= 10 ? channel / 3294.6 : ((channel / 255 + 0.055) / 1.055) ** 2.4;
  return 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue);
}

function css(color: Rgb): string {
  return `rgb(${color.join(' ')})`;
}
