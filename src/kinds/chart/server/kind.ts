import type { Kind } from '../../../content/kind.ts';
import type { ChartPayload, ChartViewData } from '../types.ts';
import { isChartJs } from '../types.ts';
import { unitsOf } from '../units.ts';
import { chartJsGrid, summarizeChartJs } from './chart-js-summary.ts';
import { checkDelimited } from './check-delimited.ts';
import { refuseNetwork } from './refuse-network.ts';
import { vegaLiteGrid } from './vega-lite-grid.ts';

export const chart: Kind<ChartPayload, ChartViewData> = {
  parse: (fields, intake) => ({
    spec: intake.required(fields, 'spec', (value) => {
      const spec = intake.jsonObject(value);
      const units = unitsOf(spec);
      refuseNetwork(spec, units, intake);
      checkDelimited(units, intake);
      return spec;
    }),
  }),
  async summarize({ spec }, room, { zones }) {
    if (isChartJs(spec)) return summarizeChartJs(spec, room);
    // Loaded at the first chart, so that a server starts without the code that types columns.
    const { summarizeVegaLite } = await import('./vega-lite-summary.ts');
    return summarizeVegaLite(spec, room, zones);
  },
  grid: ({ spec }) => (isChartJs(spec) ? chartJsGrid : vegaLiteGrid)(spec),
  view: ({ spec }) => ({ spec }),
};
