import { BasicPlatform, type ChartItem } from 'chart.js';
import { type JsonObject, objectOf } from '../../../../base/json.ts';
import { runChartJs } from '../../chart-js/run.ts';
import { readSeries, type Series } from '../../chart-js/series.ts';
import type { PreparedChart } from '../../types.ts';

/** Has Chart.js read a configuration with nothing to draw on. Throws what the view would show. */
export function parseSeries({ spec = {}, zone }: PreparedChart): Series[] {
  // Every method of this context does nothing, except that text has a width.
  const context = new Proxy({}, { get: (_, key) => (key === 'canvas' ? canvas : () => ({ width: 0 })) });
  const canvas = { width: 640, height: 280, getContext: () => context };
  const options = { ...objectOf(spec.options), plugins: { legend: false, tooltip: false, filler: false } };
  const config: JsonObject = structuredClone({ ...spec, options });
  const skip = (): false => false;
  const chart = runChartJs(
    canvas as unknown as ChartItem,
    config,
    [{ id: 'parse', beforeDatasetsUpdate: skip, beforeRender: skip }],
    BasicPlatform,
  );
  try {
    return readSeries(chart, zone);
  } finally {
    chart.destroy();
  }
}
