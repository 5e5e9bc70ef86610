import type { View } from 'vega';
import { groupsAround, type Item, marksIn, PATHS, pointOn, rootOf } from '../../vega/scene.ts';
import type { Stop } from '../drawing.ts';

/** A point may lie on the end of an axis, give or take a rounding error. */
const EDGE_PIXELS = 0.01;

/** The legend entries that select, and then the marks. */
export function stopsOf(view: View, container: HTMLElement): Stop[] {
  const surface = container.querySelector('svg, canvas') as Element;
  const marks = marksIn(rootOf(view));
  // A selection of the nearest mark listens on invisible cells around the marks.
  const cells = marks.flatMap(({ name, items }) => (name?.endsWith('voronoi') ? items : []));
  const cellOf = new Map<unknown, Item>(cells.map((cell) => [cell.datum, cell]));
  const stopAt = (item: Item, label: string): Stop => {
    const [x, y] = pointOn(item, view);
    const drawn = PATHS.includes(item.mark.marktype) ? item.mark.items[0] : item;
    return { x, y, target: (cellOf.get(item) ?? drawn)?._svg ?? surface, label: () => label };
  };
  const entries = marks.flatMap(({ role, interactive, items }) =>
    role === 'legend-symbol' && interactive ? items : [],
  );
  const described = marks
    .flatMap(({ role, items }) => (role === 'mark' ? items : []))
    .filter((item) => item.description && item.defined !== false && isInSight(item));
  return [
    ...entries.map((item) => stopAt(item, `Legend: ${item.datum?.label}`)),
    ...described.map((item) => stopAt(item, item.description as string)),
  ];
}

/** A mark that has no colour, or is clipped away, is nothing to stop at. */
function isInSight(item: Item): boolean {
  const { mark, x = 0, y = 0, width = 0, height = 0, fill, stroke } = item;
  if (!fill && !stroke && mark.marktype !== 'image') return false;
  const plot = [item, ...groupsAround(item)].find((each) => each.mark.clip)?.mark.group;
  if (!plot || mark.marktype === 'shape') return true;
  const overlaps = (one: number, other: number, size = 0): boolean =>
    Math.max(one, other) >= -EDGE_PIXELS && Math.min(one, other) <= size + EDGE_PIXELS;
  return overlaps(x, item.x2 ?? x + width, plot.width) && overlaps(y, item.y2 ?? y + height, plot.height);
}
