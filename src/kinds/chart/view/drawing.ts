// What the chart view and its two engines agree on.
import type { JsonObject } from '../../../base/json.ts';
import type { Look } from '../look.ts';

export interface Surroundings {
  look: Look;
  width: number;
  /** Gets each field's selected values, or `{ from, to }`. Nothing when the selection is cleared. */
  onSelect: ((selection: JsonObject | undefined) => void) | undefined;
  onLink(url: string): void;
}

/** A mark or a legend entry that the keyboard can visit. */
export interface Stop {
  /** A point on it, in pixels from the drawing's corner. */
  x: number;
  y: number;
  /** The element that a pointer on it would hit. */
  target: Element;
  label(): string;
}

export interface Drawing {
  /** Whether it was given no data at all. */
  empty: boolean;
  stops(): Stop[];
  /** Selects between two fractions of the x axis, or clears. Absent if the chart has no range to select. */
  selectRange?: ((range: [number, number] | undefined) => void) | undefined;
  destroy(): void;
}

export interface ChartEngine {
  draw(container: HTMLElement, spec: JsonObject, surroundings: Surroundings): Promise<Drawing>;
}
