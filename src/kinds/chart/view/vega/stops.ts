import { isSeenDespite } from '../../layers.ts';
import { type Limits, lossOf } from '../../vega/domains.ts';
import { type Item, marksIn, PATHS, pointOn, rootOf } from '../../vega/scene.ts';
import type { RunningChart } from '../../vega/view.ts';
import type { Stop } from '../drawing.ts';

/** The legend entries that select, and then the marks. */
export function stopsOf({ view, limits }: RunningChart, container: HTMLElement): Stop[] {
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
    .filter((item) => item.description && item.defined !== false && isInSight(item, limits.get(item.mark.name ?? '')));
  return [
    ...entries.map((item) => stopAt(item, `Legend: ${item.datum?.label}`)),
    ...described.map((item) => stopAt(item, item.description as string)),
  ];
}

/** A mark that has no colour, or that its scales have no room for, is nothing to stop at. */
function isInSight(item: Item, limits: Limits | undefined): boolean {
  if (!item.fill && !item.stroke && item.mark.marktype !== 'image') return false;
  return isSeenDespite(limits && lossOf(item, limits));
}
