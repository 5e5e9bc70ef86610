// Lets the person pick marks in a chart whose author declared no selection.
import type { View } from 'vega';
import type { SceneLayer } from '../../vega/marks.ts';
import { type Item, PATHS, pointOn } from '../../vega/scene.ts';
import { type LayerItems, markId } from './marks.ts';

/** A click this near to a small mark counts as on it. */
const REACH_PIXELS = 12;
const FADED = 0.3;

/** The mark that was hit, or of a line the point that is nearest. */
export function markAt(
  view: View,
  layers: SceneLayer[],
  hit: Item | undefined,
  [x, y]: [number, number],
): string | undefined {
  const isOnPath = hit !== undefined && PATHS.includes(hit.mark.marktype);
  let nearest: { layer: SceneLayer; index: number; distance: number } | undefined;
  for (const layer of layers) {
    for (const [index, item] of layer.items.entries()) {
      if (item === hit && !isOnPath) return markId(layers, layer, index);
      const [left, top] = pointOn(item, view);
      const distance = Math.hypot(left - x, hit?.mark.marktype === 'area' ? 0 : top - y);
      const isInReach = isOnPath ? item.mark === hit.mark : distance <= REACH_PIXELS;
      if (isInReach && distance < (nearest?.distance ?? Infinity)) nearest = { layer, index, distance };
    }
  }
  return nearest && markId(layers, nearest.layer, nearest.index);
}

export function pickedIn(layers: SceneLayer[], picked: ReadonlySet<string>): LayerItems[] {
  if (picked.size === 0) return [];
  const all = layers.map((layer) => ({
    layer,
    indexes: [...layer.rows.keys()].filter((index) => picked.has(markId(layers, layer, index))),
  }));
  return all.filter(({ indexes }) => indexes.length > 0);
}

/** Gives a function that fades the marks that are not picked, and puts a dot on each picked point of a line. */
export function highlighter(view: View, container: HTMLElement): (picked: LayerItems[]) => void {
  const faded = new Map<Item, Pick<Item, 'fillOpacity' | 'strokeOpacity'>>();
  const change = (item: Item, opacities: Partial<Item>): void =>
    Reflect.get(view, 'dirty').call(view, Object.assign(item, opacities));
  return (picked) => {
    for (const [item, before] of faded) change(item, before);
    faded.clear();
    for (const dot of container.querySelectorAll('.chart-dot')) dot.remove();
    for (const { layer, indexes } of picked) {
      const chosen = new Set(indexes);
      for (const [index, item] of layer.items.entries()) {
        const { fillOpacity, strokeOpacity, mark } = item;
        if (PATHS.includes(mark.marktype)) {
          if (chosen.has(index)) container.append(dotAt(pointOn(item, view)));
        } else if (!chosen.has(index)) {
          faded.set(item, { fillOpacity, strokeOpacity });
          change(item, { fillOpacity: (fillOpacity ?? 1) * FADED, strokeOpacity: (strokeOpacity ?? 1) * FADED });
        }
      }
    }
    void view.runAsync();
  };
}

function dotAt([x, y]: [number, number]): HTMLElement {
  const dot = Object.assign(document.createElement('div'), { className: 'chart-dot' });
  Object.assign(dot.style, { left: `${x}px`, top: `${y}px` });
  return dot;
}
