// Counts the records that the `extent` of a chart's bins leaves out, since no gap shows that they are missing.
import type { JsonObject } from '../../../../base/json.ts';
import { count, oneLine } from '../../../../base/text.ts';
import type { Condition } from '../../../../data/query.ts';
import { endsOfBins, maxBinsOn } from '../../vega/bins.ts';
import { channelsOf, isPlacing, transformsOf, type Unit, unescaped, unitsOf } from '../../vega/units.ts';
import type { Dataset } from '../dataset.ts';
import { canonicalPath } from '../records.ts';
import { counted, type Rows } from '../rows.ts';
import { compileTransforms } from './compile.ts';
import type { Preparation } from './resolve-fields.ts';

/** Bins whose ends the author has set, and the transforms that come before them. */
interface Cut {
  field: string;
  ends: [number, number];
  before: JsonObject[];
}

/** It must come before pooling, which gives all bins an extent. */
export async function cutBinNotes(
  { root, datasets, uses }: Preparation,
  read: ReadonlyMap<Dataset, Rows>,
): Promise<string[]> {
  const notes: string[] = [];
  for (const unit of unitsOf(root)) {
    const dataset = unit.data && datasets.get(unit.data);
    const given = dataset && read.get(dataset);
    if (!given) continue;
    for (const { field, ends, before } of cutsOf(unit)) {
      const { rows, rest } = await compileTransforms(given, before, uses);
      const outside = rest.length === 0 ? await countOutside(rows, field, ends) : undefined;
      if (outside === 0) continue;
      // Only Vega can tell what is left after a transform that a query cannot do.
      const records = outside === undefined ? 'any record' : count(outside, 'record');
      const range = ends.map((end) => end.toLocaleString('en-US', { maximumSignificantDigits: 13 })).join(' to ');
      notes.push(`The bins leave out ${records} whose "${oneLine(unescaped(field), 60)}" is outside ${range}.`);
    }
  }
  return notes;
}

function cutsOf(unit: Unit): Cut[] {
  const transforms = transformsOf(unit);
  const cutBy = ({ field, bin }: JsonObject, maxbins: number, earlier: JsonObject[]): Cut[] => {
    const ends = endsOfBins(bin, maxbins);
    // These two only add a field to each record.
    const before = earlier.filter((each) => !each.bin && !each.timeUnit);
    return ends && typeof field === 'string' ? [{ field, ends, before }] : [];
  };
  const channels = channelsOf(unit).filter(isPlacing);
  return [
    ...transforms.flatMap((each, at) => cutBy(each, maxBinsOn('x'), transforms.slice(0, at))),
    ...channels.flatMap(({ name, def }) => cutBy(def, maxBinsOn(name), transforms)),
  ];
}

async function countOutside(rows: Rows, path: string, [start, stop]: Cut['ends']): Promise<number | undefined> {
  const field = rows.fields.get(canonicalPath(path));
  if (field?.info.type !== 'number') return undefined;
  const { column } = field;
  const outside: Condition = {
    or: [
      { column, op: '<', values: [start] },
      { column, op: '>', values: [stop] },
    ],
  };
  return (await counted({ ...rows, where: [...rows.where, outside] })).length;
}
