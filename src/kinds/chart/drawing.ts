// What the chart view and its two engines agree on.
import type { JsonObject } from '../model.ts';
import type { Look } from './look.ts';

export interface Surroundings {
  look: Look;
  width: number;
  /** Gets each field's selected values, or `{ from, to }`. Nothing when the selection is cleared. */
  onSelect: ((selection: JsonObject | undefined) => void) | undefined;
  onLink(url: string): void;
}

export interface Drawing {
  /** Selects between two fractions of the x axis, or clears. Absent if the chart has no range to select. */
  selectRange?: ((range: [number, number] | undefined) => void) | undefined;
  destroy(): void;
}

export interface ChartEngine {
  draw(container: HTMLElement, spec: JsonObject, surroundings: Surroundings): Promise<Drawing>;
}
