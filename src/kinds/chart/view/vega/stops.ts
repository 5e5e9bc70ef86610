import type { View } from 'vega';
import type { Stop } from '../drawing.ts';

/** The parts of Vega's scenegraph that are read here. Its own types leave most of them out. */
interface Mark {
  marktype: string;
  role: string;
  name?: string;
  interactive: boolean;
  items: Item[];
}

interface Item {
  x?: number;
  y?: number;
  bounds: { x1: number; x2: number; y1: number; y2: number };
  startAngle?: number;
  endAngle?: number;
  innerRadius?: number;
  outerRadius?: number;
  description?: string;
  datum?: { label?: string };
  items?: Mark[];
  _svg?: Element;
}

/** Each of these is one shape through all of its items. */
const PATHS = ['line', 'area', 'trail'];

/** The legend entries that select, and then the marks. */
export function vegaStops(view: View, container: HTMLElement): Stop[] {
  const surface = container.querySelector('svg, canvas') as Element;
  const legend: Stop[] = [];
  const marks: Stop[] = [];
  const visit = (siblings: Mark[], left: number, top: number): void => {
    // A selection of the nearest mark listens on invisible cells around the marks.
    const cells = siblings.flatMap(({ name, items }) => (name?.endsWith('voronoi') ? items : []));
    const cellOf = new Map<unknown, Item>(cells.map((cell) => [cell.datum, cell]));
    for (const { marktype, role, interactive, items } of siblings) {
      for (const item of PATHS.includes(marktype) ? items.slice(0, 1) : items) {
        if (marktype === 'group') visit(item.items ?? [], left + (item.x ?? 0), top + (item.y ?? 0));
        const inLegend = role === 'legend-symbol' && interactive;
        const label = inLegend ? `Legend: ${item.datum?.label}` : role === 'mark' && item.description;
        if (!label) continue;
        const [x, y] = pointOn(item, marktype);
        const target = (cellOf.get(item) ?? item)._svg ?? surface;
        (inLegend ? legend : marks).push({ x: left + x, y: top + y, target, label: () => label });
      }
    }
  };
  const padding = view.padding() as { left: number; top: number };
  const [x, y] = view.origin();
  visit([Reflect.get(view.scenegraph(), 'root')], padding.left + x, padding.top + y);
  return [...legend, ...marks];
}

function pointOn(item: Item, marktype: string): [number, number] {
  const { x = 0, y = 0, bounds, startAngle = 0, endAngle = 0, innerRadius = 0, outerRadius = 0 } = item;
  if (PATHS.includes(marktype)) return [x, y];
  if (marktype !== 'arc') return [(bounds.x1 + bounds.x2) / 2, (bounds.y1 + bounds.y2) / 2];
  const [angle, radius] = [(startAngle + endAngle) / 2, (innerRadius + outerRadius) / 2];
  return [x + radius * Math.sin(angle), y - radius * Math.cos(angle)];
}
