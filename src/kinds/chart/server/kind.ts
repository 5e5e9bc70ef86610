import type { Intake } from '../../../base/intake.ts';
import { type Json, type JsonObject, objectOf, own, stringOf } from '../../../base/json.ts';
import { oneLine } from '../../../base/text.ts';
import type { AnyContent, Kind } from '../../../content/kind.ts';
import { type ChartPayload, isChartJs, type PreparedChart } from '../types.ts';
import { unescaped, unitsOf } from '../vega/units.ts';
import { dataNodes, recordsOf, recordsPacker } from './records.ts';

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

/** The view has no network, and Vega would draw an empty chart without a word. */
export function refuseNetwork(root: JsonObject, intake: Intake): void {
  const refuse = (url: Json, fix: string): never =>
    intake.fail(`it loads "${oneLine(url, 100)}", but a view has no network: inline the ${fix}`);
  const { views, lookups } = dataNodes(root);
  for (const { url } of [...views, ...lookups]) if (url != null) refuse(url, 'data as data.values');

  for (const { spec, encoding, data } of unitsOf(root).filter(({ mark }) => mark === 'image')) {
    const { field, value } = objectOf(encoding.url);
    const records = (typeof field === 'string' && data && recordsOf(data, root)) || [];
    const inData = Array.from({ length: records.length }, (_, row) =>
      cellOf(records.at(row) as JsonObject, String(field)),
    );
    const remote = [value, objectOf(spec.mark).url, ...inData].find(isRemote);
    if (remote) refuse(remote, 'image as a data: URL');
  }
}

function cellOf(record: JsonObject, field: string): Json | undefined {
  const inside = (value: Json | undefined, step: string): Json | undefined => own(objectOf(value), step);
  return own(record, unescaped(field)) ?? field.split('.').reduce(inside, record);
}

function isRemote(url: Json | undefined): boolean {
  return /^\s*(https?:|file:|\/\/)/i.test(stringOf(url) ?? '');
}
