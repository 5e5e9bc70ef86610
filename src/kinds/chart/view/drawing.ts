// What the chart view and its two engines agree on, and the handling of clicks and colours that they share.
import type { Json, JsonObject } from '../../../base/json.ts';
import type { Grid } from '../../../data/table-source.ts';
import { hexOf, type Look } from '../look.ts';
import type { Linkable } from '../types.ts';
import type { LinkKey, Pick } from './picks.ts';

/** A pointer that moved further than this since it went down was dragged. */
export const CLICK_PIXELS = 4;

/** The canvas of a saved picture has this many pixels for each of the page's. */
export const DENSITY = 2;

export type Axis = 'x' | 'y';
/** Fractions of an axis, from the left or the top. */
export type AxisRange = [from: number, to: number];
export type Ranges = { [Name in Axis]?: AxisRange | undefined };

/** What the person has chosen in a chart. */
export interface Chosen {
  /** Each selected field's values, or `{ from, to }`. */
  fields: JsonObject;
  /** The same, with times as people write them. */
  readable: JsonObject;
  /** What each chosen mark shows. */
  marks: JsonObject[];
  /** The author's records behind those marks. Absent if the view does not have them all. */
  records: Json[] | undefined;
}

/** Outlives a drawing, so that the next one, in another size or theme, shows the same choices. */
export interface Memory {
  picked: Set<string>;
  /** It was left by a drawing of other data, where the same place may have another mark. */
  isOfOtherData?: boolean;
  /** The engine's own. */
  state?: unknown;
}

export interface Surroundings {
  look: Look;
  locale: string;
  width: number;
  /** The height to fill, in fullscreen. Without one, the chart takes what it needs. */
  height: number | undefined;
  zone: string | undefined;
  isReduced: boolean;
  memory: Memory;
  /** Gets nothing when the selection is cleared. Absent if a selection has no use. */
  onSelect: ((chosen: Chosen | undefined) => void) | undefined;
  /** Gets what the person has done in the legend, such as `hidden "North"`, or an empty text. */
  onLegend(changes: string): void;
  onLink(url: string): void;
  /** Present if the chart is linked to other parts. */
  linked: LinkedSurroundings | undefined;
}

export interface LinkedSurroundings {
  fields: Linkable['fields'];
  /** Gets all that the person has picked, which shows only once it comes back through `showPicks`. */
  onPick(picks: Pick[], isDragging: boolean): void;
}

/** The side of a drawing that other parts filter, and by which it filters them. */
export interface LinkedDrawing {
  /** What a mark, or a range of marks, is picked by. */
  keys: LinkKey[];
  showPicks(picks: Pick[]): void;
  /** Draws these records, or with none those of all rows. With `fitsAxes`, the axes of figures follow them. */
  showRecords(records: JsonObject[] | undefined, fitsAxes: boolean): void;
  /** The first change of records takes several times as long as a later one, so this makes one with the same records. */
  warmUp(): void;
  /** Sentences on where the marks that are drawn now do not show what their figures say. */
  caveats(): string[];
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
  /** What it is drawn in, which its own background may have changed. */
  look: Look;
  /** Whether it has no marks. */
  empty: boolean;
  /** Its bars lie sideways only because their names had no room under them. */
  isTurned?: boolean;
  /** Whether a click on a mark selects it. */
  chooses: boolean;
  /** The axes that a range can be selected on. */
  axes: Axis[];
  stops(): Stop[];
  ranges(): Ranges;
  /** An axis that is left out is taken whole. With none, the range is cleared. */
  selectRanges(ranges: Ranges): void;
  /** For a range that keeps to steps: moves it by one of them, or moves only its end. */
  stepRange?(axis: Axis, by: number, resize: boolean): void;
  linked?: LinkedDrawing;
  /** What it draws now, as the model reads it. */
  grid(): Grid & { rows: Json[][] };
  toSvg(): Promise<string>;
  toCanvas(): Promise<HTMLCanvasElement>;
  /** Leaves its state in the memory. */
  destroy(): void;
}

export interface ChartEngine {
  draw(container: HTMLElement, spec: JsonObject, surroundings: Surroundings): Promise<Drawing>;
}

/** A click picks one mark, or unpicks the only one. With Shift, Ctrl or Command it adds or removes. */
export function pick(picked: Set<string>, id: string | undefined, { shiftKey, ctrlKey, metaKey }: MouseEvent): void {
  const adds = shiftKey || ctrlKey || metaKey;
  const removes = id !== undefined && picked.has(id) && (adds || picked.size === 1);
  if (!adds) picked.clear();
  if (removes) picked.delete(id);
  else if (id !== undefined) picked.add(id);
}

/** Gives a test for whether a click inside `element` only ends a drag. */
export function watchDrags(element: HTMLElement): (click: MouseEvent) => boolean {
  let down: MouseEvent | undefined;
  // A brush cancels `pointerdown`, so that no `mousedown` follows. The keyboard sends only `mousedown`.
  for (const type of ['pointerdown', 'mousedown'] as const)
    element.addEventListener(type, (event) => (down = event), true);
  return ({ clientX, clientY }) =>
    Math.hypot(clientX - (down?.clientX ?? clientX), clientY - (down?.clientY ?? clientY)) > CLICK_PIXELS;
}

/** One colour over another, in hex. A host or an author may give colours in any form that CSS has, which only the browser reads. */
export function painted(under: string, over: string): string {
  const pen = document
    .createElement('canvas')
    .getContext('2d', { willReadFrequently: true }) as CanvasRenderingContext2D;
  for (const fillStyle of [under, over]) Object.assign(pen, { fillStyle }).fillRect(0, 0, 1, 1);
  return hexOf([...pen.getImageData(0, 0, 1, 1).data.subarray(0, 3)]);
}
