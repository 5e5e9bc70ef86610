import type { Kind } from '../../../content/kind.ts';
import type { ChartPayload, ChartViewData } from '../types.ts';
import { isChartJs } from '../types.ts';
import { chartJsGrid, summarizeChartJs } from './chart-js-summary.ts';
import { checkDelimited } from './check-delimited.ts';
import { refuseNetwork } from './refuse-network.ts';
import { summarizeVegaLite, vegaLiteGrid } from './vega-lite-summary.ts';

export const chart: Kind<ChartPayload, ChartViewData> = {
  parse: (fields, intake) => ({
    spec: intake.required(fields, 'spec', (value) => {
      const spec = intake.jsonObject(value);
      refuseNetwork(spec, intake);
      checkDelimited(spec, intake);
      return spec;
    }),
  }),
  summarize: ({ spec }, room) => (isChartJs(spec) ? summarizeChartJs : summarizeVegaLite)(spec, room),
  grid: ({ spec }) => (isChartJs(spec) ? chartJsGrid : vegaLiteGrid)(spec),
  view: ({ spec }) => ({ spec }),
};
