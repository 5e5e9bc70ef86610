import type { Json, JsonObject } from '../../../../base/json.ts';
import { keyAsSeen, rowsAsSeen } from '../../layers.ts';
import type { SceneLayer } from '../../vega/marks.ts';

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
