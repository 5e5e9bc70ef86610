// The brush of a linked chart. It keeps to the chart's steps, since the other parts have their figures by those.
import type { View } from 'vega';
import { clamp } from '../../../../ui/clamp.ts';
import { type Axis, CLICK_PIXELS } from '../drawing.ts';
import { hasRanges, isPicked, isSameKey, type LinkKey, type Pick } from '../picks.ts';
import type { Slot } from './link-keys.ts';

/** A drag that starts this near to an end of the brush moves that end. */
const GRIP_PIXELS = 6;

export interface BrushedAxis {
  axis: Axis;
  key: LinkKey;
  slots: Slot[];
}

/** The indexes of the first and the last slot. */
type Span = [first: number, last: number];

export class StepBrush {
  readonly #container: HTMLElement;
  readonly #view: View;
  readonly #axes: () => BrushedAxis[];
  readonly #onPick: (picks: Pick[], isDragging: boolean) => void;
  readonly #outline = Object.assign(document.createElement('div'), { className: 'chart-brush' });
  #picks: Pick[] = [];

  constructor(
    container: HTMLElement,
    view: View,
    axes: () => BrushedAxis[],
    onPick: (picks: Pick[], isDragging: boolean) => void,
  ) {
    this.#container = container;
    this.#view = view;
    this.#axes = axes;
    this.#onPick = onPick;
    container.dataset.brushes = '';
    container.addEventListener('pointerdown', (down) => down.button === 0 && this.#follow(down), true);
  }

  show(picks: Pick[]): void {
    this.#picks = picks;
    const spans = this.#axes().flatMap((each) => {
      const span = this.#spanOn(each);
      return span ? { axis: each.axis, from: each.slots[span[0]]?.from ?? 0, to: each.slots[span[1]]?.to ?? 0 } : [];
    });
    if (spans.length === 0) return void this.#outline.remove();
    const [left, top] = this.#corner();
    const x = spans.find(({ axis }) => axis === 'x') ?? { from: 0, to: this.#view.width() };
    const y = spans.find(({ axis }) => axis === 'y') ?? { from: 0, to: this.#view.height() };
    this.#outline.style.cssText = `left:${left + x.from}px;top:${top + y.from}px;width:${x.to - x.from}px;height:${y.to - y.from}px`;
    if (!this.#outline.isConnected) this.#container.append(this.#outline);
  }

  /** Moves the range by one step, or with `resize` only its end. Where there is none, it starts at the first step. */
  step(axis: Axis, by: number, resize: boolean): void {
    const along = this.#axes().find((each) => each.axis === axis);
    if (!along?.slots.length) return;
    const span = this.#spanOn(along);
    const next: Span = span ? [resize ? span[0] : span[0] + by, span[1] + by] : [0, 0];
    if (next[0] >= 0 && next[0] <= next[1] && next[1] < along.slots.length) this.#pick([along], [next], false);
  }

  /** Nothing unless the picked steps are neighbours. */
  #spanOn({ key, slots }: BrushedAxis): Span | undefined {
    const pick = this.#picks.find((each) => each.key.column === key.column && each.key.unit === key.unit);
    const picked = slots.map(({ step }) => pick !== undefined && isPicked(pick, step));
    const [first, last] = [picked.indexOf(true), picked.lastIndexOf(true)];
    return first >= 0 && picked.slice(first, last).every(Boolean) ? [first, last] : undefined;
  }

  /** The plot's corner, from that of the drawing. */
  #corner(): [number, number] {
    const { left, top } = this.#view.padding() as { left: number; top: number };
    const [x, y] = this.#view.origin();
    return [left + x, top + y];
  }

  #follow(down: PointerEvent): void {
    const { left, top } = this.#container.getBoundingClientRect();
    const corner = this.#corner();
    const pixelOf = ({ clientX, clientY }: PointerEvent, axis: Axis): number =>
      axis === 'x' ? clientX - left - corner[0] : clientY - top - corner[1];
    const isOver = (axis: Axis, length: number): boolean =>
      pixelOf(down, axis) >= -GRIP_PIXELS && pixelOf(down, axis) <= length + GRIP_PIXELS;
    const axes = this.#axes().filter(({ slots }) => slots.length > 0);
    if (axes.length === 0 || !isOver('x', this.#view.width()) || !isOver('y', this.#view.height())) return;

    const before = this.#picks;
    const spans = axes.map((each) => this.#spanOn(each));
    const grips = axes.map((each, at) => gripAt(each.slots, spans[at], pixelOf(down, each.axis)));
    const isFresh = grips.includes('outside');
    const isMoved = grips.every((grip) => grip === 'inside');
    const spanAt = (event: PointerEvent, { axis, slots }: BrushedAxis, at: number): Span => {
      const [start, now] = [slotAt(slots, pixelOf(down, axis)), slotAt(slots, pixelOf(event, axis))];
      const [first, last] = spans[at] ?? [start, start];
      if (isMoved) {
        const by = clamp(now - start, -first, slots.length - 1 - last);
        return [first + by, last + by];
      }
      if (!isFresh && grips[at] === 'inside') return [first, last];
      const anchor = isFresh ? start : grips[at] === 'first' ? last : first;
      return [Math.min(anchor, now), Math.max(anchor, now)];
    };

    let isDragging = false;
    const listening = new AbortController();
    const onPointer = (event: PointerEvent): void => {
      if (event.pointerId !== down.pointerId) return;
      const isOver = event.type !== 'pointermove';
      if (isOver) listening.abort();
      // The browser has taken a finger's drag for scrolling.
      if (event.type === 'pointercancel') return void (isDragging && this.#onPick(before, false));
      if (!isDragging && Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) <= CLICK_PIXELS) return;
      if (!isDragging && !isOver) this.#container.setPointerCapture(down.pointerId);
      isDragging = true;
      this.#pick(
        axes,
        axes.map((each, at) => spanAt(event, each, at)),
        !isOver,
      );
    };
    for (const type of ['pointermove', 'pointerup', 'pointercancel'] as const)
      addEventListener(type, onPointer, { capture: true, signal: listening.signal });
  }

  /** What is picked by other keys, as in the legend, stays. */
  #pick(axes: BrushedAxis[], spans: Span[], isDragging: boolean): void {
    const picks = axes.map(({ key, slots }, at): Pick => {
      const [first, last] = spans[at] as Span;
      const steps = slots.slice(first, last + 1).map(({ step }) => step);
      return hasRanges(key) ? rangeOver(key, steps) : { key, values: steps };
    });
    const others = this.#picks.filter(({ key }) => !axes.some((each) => isOnSameAxis(each.key, key)));
    this.#onPick([...others, ...picks], isDragging);
  }
}

/** A refresh may give an axis other steps, and a range in the old ones must not stay beside one in the new. */
export function isOnSameAxis(one: LinkKey, other: LinkKey): boolean {
  return isSameKey(one, other) || (one.column === other.column && hasRanges(one) && hasRanges(other));
}

/** The range from the least of these steps to the greatest. */
export function rangeOver(key: LinkKey, steps: Slot['step'][]): Pick {
  const sorted = steps.toSorted((one, other) => Number(one > other) - Number(one < other));
  return { key, from: sorted[0] as Slot['step'], to: sorted.at(-1) as Slot['step'] };
}

function slotAt(slots: Slot[], pixel: number): number {
  return Math.max(
    0,
    slots.findLastIndex(({ from }) => from <= pixel),
  );
}

function gripAt(slots: Slot[], span: Span | undefined, pixel: number): 'first' | 'last' | 'inside' | 'outside' {
  if (!span) return 'outside';
  const [from, to] = [slots[span[0]]?.from ?? 0, slots[span[1]]?.to ?? 0];
  if (pixel < from - GRIP_PIXELS || pixel > to + GRIP_PIXELS) return 'outside';
  // A narrow brush keeps its middle for moving.
  const reach = Math.min(GRIP_PIXELS, (to - from) / 4);
  return pixel < from + reach ? 'first' : pixel > to - reach ? 'last' : 'inside';
}
