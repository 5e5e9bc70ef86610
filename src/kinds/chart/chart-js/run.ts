// Starts Chart.js on a prepared configuration. The server and the viewer share it.
import {
  type BasicPlatform,
  Chart,
  type ChartConfiguration,
  type ChartItem,
  type Plugin,
  registerables,
} from 'chart.js';
import { type JsonObject, objectOf } from '../../../base/json.ts';
import { moveAdapterToUtc } from './utc-adapter.ts';

Chart.register(...registerables);
moveAdapterToUtc();

/** Chart.js writes on the configuration that it is given. */
export function runChartJs(
  canvas: ChartItem,
  { type, data, options }: JsonObject,
  plugins: Plugin[],
  platform?: typeof BasicPlatform,
): Chart {
  const config = {
    type,
    data,
    options: { ...objectOf(options), responsive: false, animation: false },
    plugins,
    platform,
  };
  try {
    return new Chart(canvas, config as unknown as ChartConfiguration);
  } catch (error) {
    // A chart that fails half way is still in Chart.js's list of all charts.
    for (const [id, chart] of Object.entries(Chart.instances))
      if (chart.config.plugins === plugins) delete Chart.instances[id];
    throw error;
  }
}
