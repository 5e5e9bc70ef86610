import type { Kind } from '../../../content/kind.ts';
import type { ChartPayload, ChartViewData } from '../types.ts';
import { isChartJs } from '../types.ts';
import { unitsOf } from '../units.ts';
import { chartJsGrid, summarizeChartJs } from './chart-js-summary.ts';
import { checkDelimited } from './check-delimited.ts';
import { refuseNetwork } from './refuse-network.ts';
import { summarizeVegaLite, vegaLiteGrid } from './vega-lite-summary.ts';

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
  summarize: ({ spec }, room, { zones }) =>
    isChartJs(spec) ? summarizeChartJs(spec, room) : summarizeVegaLite(spec, room, zones),
  grid: ({ spec }) => (isChartJs(spec) ? chartJsGrid : vegaLiteGrid)(spec),
  view: ({ spec }) => ({ spec }),
};
