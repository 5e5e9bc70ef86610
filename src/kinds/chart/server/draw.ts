import { type JsonObject, objectOf } from '../../../base/json.ts';
import type { Layer } from '../layers.ts';
import { PLAIN_LOOK } from '../look.ts';
import { layersAsSeen } from '../seen.ts';
import { readLayers } from '../vega/marks.ts';
import { runChart, scopesOf } from '../vega/view.ts';

/** Runs a prepared chart through Vega, and reads the marks. */
export async function drawLayers(spec: JsonObject, zone: string | undefined): Promise<Layer[]> {
  const running = await runChart({ ...spec, config: { ...objectOf(spec.config), aria: false } }, PLAIN_LOOK, {
    // Axes and legends take most of a small chart's time, and change no mark's value.
    patch(compiled) {
      for (const scope of scopesOf(compiled)) Object.assign(scope, { axes: [], legends: [] });
    },
  });
  try {
    return layersAsSeen(readLayers(running, zone));
  } finally {
    running.view.finalize();
  }
}
