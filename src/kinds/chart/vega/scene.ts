// The parts of Vega's scenegraph that we read. Its own types leave most of them out.
import type { View } from 'vega';

export type Datum = Record<string, unknown>;

export interface Mark {
  marktype: string;
  role: string;
  name?: string;
  interactive: boolean;
  clip?: unknown;
  bounds: Item['bounds'];
  items: Item[];
  group: Item | null;
}

export interface Item {
  mark: Mark;
  datum?: Datum;
  x?: number;
  y?: number;
  x2?: number;
  y2?: number;
  width?: number;
  height?: number;
  bounds: { x1: number; x2: number; y1: number; y2: number };
  startAngle?: number;
  endAngle?: number;
  innerRadius?: number;
  outerRadius?: number;
  defined?: boolean;
  description?: string;
  text?: string | string[];
  align?: string;
  angle?: number;
  href?: string;
  opacity?: number | undefined;
  fillOpacity?: number | undefined;
  strokeOpacity?: number | undefined;
  items?: Mark[];
  fill?: unknown;
  stroke?: unknown;
  context?: {
    signals: Record<string, { value: unknown } | undefined>;
    scales: Record<string, { value: RunningScale } | undefined>;
    data: Record<string, { values: { value: Datum[] } } | undefined>;
  };
  _svg?: Element;
}

export interface RunningScale {
  (value: unknown): unknown;
  domain(): unknown[];
}

/** Each of these is one shape through all of its items. */
export const PATHS: readonly string[] = ['line', 'area', 'trail'];

export function rootOf(view: View): Mark {
  return Reflect.get(view.scenegraph(), 'root');
}

/** Every mark, in the order of drawing. */
export function marksIn(mark: Mark): Mark[] {
  return mark.marktype === 'group' ? [mark, ...mark.items.flatMap(({ items = [] }) => items.flatMap(marksIn))] : [mark];
}

/** The groups that an item is in, from the nearest. */
export function groupsAround({ mark: { group } }: Item): Item[] {
  return group ? [group, ...groupsAround(group)] : [];
}

/** A point on an item, in pixels from the drawing's corner. */
export function pointOn(item: Item, view: View): [number, number] {
  const padding = view.padding() as { left: number; top: number };
  const offsets = [[padding.left, padding.top], view.origin(), ...groupsAround(item).map(({ x, y }) => [x, y])];
  return offsets.reduce<[number, number]>(([x, y], [left = 0, top = 0]) => [x + left, y + top], pointInGroup(item));
}

function pointInGroup(item: Item): [number, number] {
  const { x = 0, y = 0, bounds, startAngle = 0, endAngle = 0, innerRadius = 0, outerRadius = 0, mark } = item;
  if (PATHS.includes(mark.marktype)) return [x, y];
  if (mark.marktype !== 'arc') return [(bounds.x1 + bounds.x2) / 2, (bounds.y1 + bounds.y2) / 2];
  const [angle, radius] = [(startAngle + endAngle) / 2, (innerRadius + outerRadius) / 2];
  return [x + radius * Math.sin(angle), y - radius * Math.cos(angle)];
}
