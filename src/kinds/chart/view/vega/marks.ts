// The marks of a Vega drawing that the person can see, pick with a click, and visit by keyboard.

import type { View } from 'vega';
import type { Json, JsonObject } from '../../../../base/json.ts';
import { indexesByName } from '../../../../ui/counterparts.ts';
import { isSeenDespite, keyAsSeen, rowsAsSeen } from '../../layers.ts';
import { seenTest } from '../../seen.ts';
import { type Limits, lossOf } from '../../vega/domains.ts';
import type { SceneLayer } from '../../vega/marks.ts';
import { type Datum, type Item, marksIn, PATHS, pointOn, rootOf } from '../../vega/scene.ts';
import type { RunningChart } from '../../vega/view.ts';
import type { Stop } from '../drawing.ts';

/** A click this near to a small mark counts as on it. */
const REACH_PIXELS = 12;
const FADED = 0.3;

/** A layer with only the marks that are seen, which are all that can be chosen. */
export interface SeenLayer extends SceneLayer {
  /** Vega's records of the others. */
  unseen: Datum[];
}

export function seenIn(layers: SceneLayer[]): SeenLayer[] {
  return layers.map((layer) => {
    const isSeen = layer.rows.map(seenTest(layer, layers));
    const seen = <Each>(all: Each[]): Each[] => all.filter((_, index) => isSeen[index]);
    const unseen = layer.records.filter((_, index) => !isSeen[index]);
    return { ...layer, rows: seen(layer.rows), items: seen(layer.items), records: seen(layer.records), unseen };
  });
}

/** Some of one layer's items, by their indexes. */
export interface LayerItems {
  layer: SceneLayer;
  indexes: number[];
}

/** Names the mark that an item is part of, in the same way in every drawing of the chart. */
export function markId(layers: SceneLayer[], layer: SceneLayer, index: number): string {
  const row = layer.rows[index] as Json[];
  return JSON.stringify([layers.indexOf(layer), layer.stack ? keyAsSeen(layer.stack, row) : row]);
}

export function marksShown({ layer, indexes }: LayerItems): JsonObject[] {
  const rows = rowsAsSeen({ ...layer, rows: indexes.map((index) => layer.rows[index] as Json[]) });
  return rows.map((row) => Object.fromEntries(layer.columns.map(({ name }, column) => [name, row[column] ?? null])));
}

export function markAt(
  view: View,
  layers: SceneLayer[],
  hit: Item | undefined,
  point: [number, number],
): string | undefined {
  const found = itemAt(view, layers, hit, point);
  return found && markId(layers, found.layer, found.index);
}

/** The mark that was hit, or of a line the point that is nearest. */
export function itemAt(
  view: View,
  layers: SceneLayer[],
  hit: Item | undefined,
  [x, y]: [number, number],
): { layer: SceneLayer; index: number } | undefined {
  const isOnPath = hit !== undefined && PATHS.includes(hit.mark.marktype);
  let nearest: { layer: SceneLayer; index: number; distance: number } | undefined;
  for (const layer of layers) {
    for (const [index, item] of layer.items.entries()) {
      if (item === hit && !isOnPath) return { layer, index };
      const [left, top] = pointOn(item, view);
      const distance = Math.hypot(left - x, hit?.mark.marktype === 'area' ? 0 : top - y);
      const isInReach = isOnPath ? item.mark === hit.mark : distance <= REACH_PIXELS;
      if (isInReach && distance < (nearest?.distance ?? Infinity)) nearest = { layer, index, distance };
    }
  }
  return nearest;
}

/** A mark has another id in another form of its chart, so those that show the same as one of `shown` count too. */
export function pickedIn(layers: SceneLayer[], picked: ReadonlySet<string>, shown: JsonObject[] = []): LayerItems[] {
  if (picked.size === 0) return [];
  const textOf = (mark: JsonObject): string => JSON.stringify(Object.entries(mark).sort());
  const wanted = new Set(shown.map(textOf));
  const all = layers.map((layer, place) => {
    const marks = indexesByName(layer.rows.map((_, index) => markId(layers, layer, index)));
    const isPicked = ([id, indexes]: [string, number[]]): boolean =>
      picked.has(id) ||
      (place === 0 && wanted.size > 0 && marksShown({ layer, indexes }).some((mark) => wanted.has(textOf(mark))));
    const indexes = [...marks].filter(isPicked).flatMap(([, each]) => each);
    return { layer, indexes: indexes.sort((one, other) => one - other) };
  });
  return all.filter(({ indexes }) => indexes.length > 0);
}

/** Gives a function that fades some items, and shows again those that it faded before. It shows once the view has run. */
export function fader(view: View): (items: Item[]) => void {
  const faded = new Map<Item, Pick<Item, 'fillOpacity' | 'strokeOpacity'>>();
  const change = (item: Item, opacities: Partial<Item>): void =>
    Reflect.get(view, 'dirty').call(view, Object.assign(item, opacities));
  return (items) => {
    for (const [item, before] of faded) change(item, before);
    faded.clear();
    for (const item of items) {
      const { fillOpacity, strokeOpacity } = item;
      faded.set(item, { fillOpacity, strokeOpacity });
      change(item, { fillOpacity: (fillOpacity ?? 1) * FADED, strokeOpacity: (strokeOpacity ?? 1) * FADED });
    }
  };
}

/** Gives a function that fades the marks that are not picked, and puts a dot on each picked point of a line. */
export function highlighter(view: View, container: HTMLElement): (picked: LayerItems[]) => void {
  const fade = fader(view);
  return (picked) => {
    for (const dot of container.querySelectorAll('.chart-dot')) dot.remove();
    const others: Item[] = [];
    for (const { layer, indexes } of picked) {
      const chosen = new Set(indexes);
      for (const [index, item] of layer.items.entries()) {
        if (PATHS.includes(item.mark.marktype)) {
          if (chosen.has(index)) container.append(dotAt(pointOn(item, view)));
        } else if (!chosen.has(index)) others.push(item);
      }
    }
    fade(others);
    void view.runAsync();
  };
}

function dotAt([x, y]: [number, number]): HTMLElement {
  const dot = Object.assign(document.createElement('div'), { className: 'chart-dot' });
  Object.assign(dot.style, { left: `${x}px`, top: `${y}px` });
  return dot;
}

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
