import type { AnyContent, Kind } from '../../../content/kind.ts';
import { type ChartPayload, isChartJs, type PreparedChart } from '../types.ts';
import { recordsPacker } from './records.ts';
import { refuseNetwork } from './refuse-network.ts';

/** Loaded at the first chart, so that a server starts without it. */
const facts = (): Promise<typeof import('./facts.ts')> => import('./facts.ts');

export const chart: Kind<ChartPayload<AnyContent>, PreparedChart> = {
  keys: ['spec', 'data'],
  parse: (fields, intake) => ({
    spec: intake.required(fields, 'spec', (value) => {
      const spec = intake.packedObject(value, recordsPacker(intake));
      refuseNetwork(spec, intake);
      return spec;
    }),
    ...intake.optional(fields, 'data', (value) => intake.table(value)),
  }),
  data: ({ data }) => data,
  shrinks: ({ spec }) => !isChartJs(spec),
  summarize: async ({ spec }, room, part) => (await facts()).summarize(spec, room, part),
  grid: async ({ spec }, part) => (await facts()).recordsGrid(spec, part),
  drawn: async ({ spec }, part) => (await facts()).drawnGrid(spec, part),
  view: async ({ spec }, _room, part) => (await facts()).viewOf(spec, part),
};
