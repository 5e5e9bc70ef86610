// Lets the keyboard visit a chart's marks, choose them, and move a range along an axis.
import { clamp } from '../../../ui/clamp.ts';
import type { Axis, AxisRange, Drawing, Stop } from './drawing.ts';

/** A range moves along an axis in this many steps. */
const STEPS = 20;

/** Works a drawing by keyboard. It sends a mark what a pointer would, so tooltips, selections and links all follow. */
export class ChartKeyboard {
  readonly hint: string;
  readonly #drawing: Drawing;
  readonly #stage: HTMLElement;
  readonly #announce: (label: string) => void;
  readonly #ring = Object.assign(document.createElement('div'), { className: 'chart-ring' });
  #index: number;
  #stop: Stop | undefined;

  /** It goes on from where the keyboard of the drawing `before` was. */
  constructor(drawing: Drawing, stage: HTMLElement, announce: (label: string) => void, before?: ChartKeyboard) {
    this.#index = before ? before.#index : -1;
    this.#drawing = drawing;
    this.#stage = stage;
    this.#announce = announce;
    const { chooses, axes } = drawing;
    const ranges = axes.length > 0 && `← → ${axes.length > 1 ? 'and PgUp PgDn ' : ''}range, Shift resizes`;
    this.hint = ['↑ ↓ marks', chooses && 'Enter chooses', ranges, (chooses || ranges) && 'Esc clears']
      .filter(Boolean)
      .join(' · ');
    if (before?.isOnStop) this.#mark(this.#index);
  }

  get isOnStop(): boolean {
    return this.#stop !== undefined;
  }

  /** Whether the key meant something. */
  press({ key, shiftKey, repeat }: KeyboardEvent): boolean {
    const chooses = key === 'Enter' || key === ' ';
    if (chooses && repeat) return true;
    const along = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const through = { ArrowUp: -1, ArrowDown: 1, Home: -Infinity, End: Infinity }[key] ?? along;
    const across = { PageUp: -1, PageDown: 1 }[key];
    const [first, second] = this.#drawing.axes;
    if (along && first) this.#move(first, along, shiftKey);
    else if (across && second) this.#move(second, across, shiftKey);
    else if (through) this.#visit(this.#index + through);
    else if (this.#stop && chooses) this.#send(['mousedown', 'mouseup', 'click'], shiftKey);
    else if (key === 'Escape') this.#clear();
    else return false;
    return true;
  }

  leave(): void {
    this.#send(['pointerout', 'mouseout']);
    this.#stop = undefined;
    this.#ring.remove();
  }

  /** Asked for each time, since a selection may add or remove marks. A value outside its scale has no place. */
  #stops(): Stop[] {
    return this.#drawing.stops().filter(({ x, y }) => Number.isFinite(x + y));
  }

  #visit(index: number): void {
    this.leave();
    this.#mark(index);
    if (!this.#stop) return;
    this.#ring.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    this.#send(['pointerover', 'mouseover', 'pointermove', 'mousemove']);
    this.#announce(this.#stop.label());
  }

  #mark(index: number): void {
    const stops = this.#stops();
    this.#index = clamp(index, 0, stops.length - 1);
    this.#stop = stops[this.#index];
    if (!this.#stop) return;
    Object.assign(this.#ring.style, { left: `${this.#stop.x}px`, top: `${this.#stop.y}px` });
    this.#stage.append(this.#ring);
  }

  #move(axis: Axis, by: number, resize: boolean): void {
    if (this.#drawing.stepRange) return void this.#drawing.stepRange(axis, by, resize);
    const ranges = this.#drawing.ranges();
    this.#drawing.selectRanges({ ...ranges, [axis]: stepped(ranges[axis], by, resize) });
  }

  #clear(): void {
    this.#drawing.selectRanges({});
    // A double click clears the marks that are selected.
    this.#stop ??= this.#stops().at(-1);
    this.#send(['dblclick']);
    this.leave();
    this.#index = -1;
  }

  #send(types: string[], shiftKey = false): void {
    if (!this.#stop) return;
    const { x, y, target } = this.#stop;
    const { left, top } = this.#stage.getBoundingClientRect();
    for (const type of types) {
      target.dispatchEvent(new PointerEvent(type, { bubbles: true, clientX: left + x, clientY: top + y, shiftKey }));
    }
  }
}

/** A range over the whole axis has nowhere to move, so it starts again. */
function stepped(span: AxisRange | undefined, by: number, resize: boolean): AxisRange {
  const [start = 0, end = STEPS] = span?.map((fraction) => Math.round(fraction * STEPS)) ?? [];
  if (!span || (!resize && end - start === STEPS)) return [0, 1 / STEPS];
  const [from, to] = [resize ? start : start + by, end + by];
  return from >= 0 && to <= STEPS && from < to ? [from / STEPS, to / STEPS] : span;
}
