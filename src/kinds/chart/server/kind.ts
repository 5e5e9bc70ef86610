import type { Kind } from '../../../content/kind.ts';
import type { ChartPayload, ChartViewData } from '../types.ts';
import { isChartJs } from '../types.ts';
import { unitsOf } from '../vega/units.ts';
import { checkDelimited } from './check-delimited.ts';
import { refuseNetwork } from './refuse-network.ts';

// Summaries and grids are loaded at the first chart, so that a server starts without them.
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
    if (isChartJs(spec)) return (await import('./chart-js-summary.ts')).summarizeChartJs(spec, room);
    const { summarizeVegaLite } = await import('./vega-lite-summary.ts');
    return summarizeVegaLite(spec, room, zones);
  },
  async grid({ spec }) {
    if (isChartJs(spec)) return (await import('./chart-js-summary.ts')).chartJsGrid(spec);
    return (await import('./vega-lite-grid.ts')).vegaLiteGrid(spec);
  },
  view: ({ spec }) => ({ spec }),
};
