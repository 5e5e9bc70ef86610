import type { Json, JsonObject } from '../../../../base/json.ts';
import { keyAsSeen, rowsAsSeen } from '../../layers.ts';
import { seenTest } from '../../seen.ts';
import type { SceneLayer } from '../../vega/marks.ts';
import type { Datum } from '../../vega/scene.ts';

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
