import type { Drawing, Stop } from './drawing.ts';

/** A range moves along the x axis in this many steps. */
const STEPS = 20;

/** Works a drawing by keyboard. It sends a mark what a pointer would, so tooltips, selections and links all follow. */
export class ChartKeyboard {
  readonly hint: string;
  readonly #drawing: Drawing;
  readonly #stage: HTMLElement;
  readonly #announce: (label: string) => void;
  readonly #ring = Object.assign(document.createElement('div'), { className: 'chart-ring' });
  #range: [number, number] | undefined;
  #index = -1;
  #stop: Stop | undefined;

  constructor(drawing: Drawing, stage: HTMLElement, announce: (label: string) => void) {
    this.#drawing = drawing;
    this.#stage = stage;
    this.#announce = announce;
    this.hint = `↑ ↓ marks · Enter chooses${drawing.selectRange ? ' · ← → range, Shift resizes' : ''} · Esc clears`;
  }

  /** Whether the key meant something. */
  press({ key, shiftKey }: KeyboardEvent): boolean {
    const along = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const through = { ArrowUp: -1, ArrowDown: 1, Home: -Infinity, End: Infinity }[key] ?? along;
    if (along && this.#drawing.selectRange) this.#select(stepped(this.#range, along, shiftKey));
    else if (through) this.#visit(this.#index + through);
    else if (this.#stop && (key === 'Enter' || key === ' ')) this.#send(['mousedown', 'mouseup', 'click'], shiftKey);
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
    const stops = this.#stops();
    this.#index = Math.max(0, Math.min(stops.length - 1, index));
    this.#stop = stops[this.#index];
    if (!this.#stop) return;
    Object.assign(this.#ring.style, { left: `${this.#stop.x}px`, top: `${this.#stop.y}px` });
    this.#stage.appendChild(this.#ring).scrollIntoView({ block: 'nearest', inline: 'nearest' });
    this.#send(['pointerover', 'mouseover', 'pointermove', 'mousemove']);
    this.#announce(this.#stop.label());
  }

  #select(range: [number, number] | undefined): void {
    this.#range = range;
    this.#drawing.selectRange?.(range && [range[0] / STEPS, range[1] / STEPS]);
  }

  #clear(): void {
    this.#select(undefined);
    // Vega-Lite clears its selections on a double click.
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

function stepped(range: [number, number] | undefined, by: number, resize: boolean): [number, number] {
  if (!range) return [0, 1];
  const [from, to] = [resize ? range[0] : range[0] + by, range[1] + by];
  return from >= 0 && to <= STEPS && from < to ? [from, to] : range;
}
