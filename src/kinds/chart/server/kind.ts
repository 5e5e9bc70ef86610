// The chart as a kind: what its dict may have, and what is refused before anything is drawn.
import type { Intake } from '../../../base/intake.ts';
import type { Json, JsonObject } from '../../../base/json.ts';
import { oneLine } from '../../../base/text.ts';
import type { Kind } from '../../../content/kind.ts';
import { withoutRows } from '../shared-rows.ts';
import { isChartJs, type PreparedChart } from '../types.ts';
import { unitsOf } from '../vega/units.ts';
import { drawnGrid, type HeldChart, recordsGrid, summarize, viewOf } from './facts.ts';
import { filteredChart } from './filtered.ts';
import { dataNodes, recordsPacker, remoteImageIn } from './records.ts';

export const chart: Kind<HeldChart, PreparedChart> = {
  keys: ['spec', 'data'],
  parse: (fields, intake) => ({
    spec: intake.required(fields, 'spec', (value) => {
      const spec = intake.packedObject(value, recordsPacker(intake));
      if (fields.data != null) refuseOwnData(spec, intake);
      refuseNetwork(spec, intake);
      return spec;
    }),
    ...intake.optional(fields, 'data', (value) => intake.table(value)),
  }),
  data: ({ data }) => data,
  takesData: ({ spec, data }) => data === undefined && !isChartJs(spec) && !hasOwnData(spec),
  shrinks: ({ spec }) => !isChartJs(spec),
  summarize,
  grid: recordsGrid,
  drawn: drawnGrid,
  view: (payload, _room, part) => viewOf(payload, part),
  page: filteredChart,
  withoutRows,
};

/** One of its layers may have data of its own, as for a rule, while the others draw a table. */
function hasOwnData(spec: JsonObject): boolean {
  const units = unitsOf(spec);
  return spec.data != null || (units.length > 0 && units.every(({ data }) => data));
}

/** For a chart that is given a table. */
function refuseOwnData(spec: JsonObject, intake: Intake): void {
  if (isChartJs(spec)) intake.fail('a Chart.js configuration has its own data, so { data } needs Vega-Lite');
  if (hasOwnData(spec)) intake.fail('it has data of its own, and is also given { data }: leave out one of them');
}

/** The view has no network, and Vega would draw an empty chart without a word. */
function refuseNetwork(spec: JsonObject, intake: Intake): void {
  const refuse = (url: Json, fix: string): never =>
    intake.fail(`it loads "${oneLine(url, 100)}", but a view has no network: inline the ${fix}`);
  for (const { url } of Object.values(dataNodes(spec)).flat()) if (url != null) refuse(url, 'data as data.values');
  const image = remoteImageIn(spec);
  if (image) refuse(image, 'image as a data: URL');
}
