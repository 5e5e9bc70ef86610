// Keeps from a chart's marks the records that have no place in it, such as those with no date or outside all bins.
// Vega-Lite would give them a band of their own, or leave them undrawn and still stretch the other axis to their figure.
import { field as accessor, expressionFunction, splitAccessPath } from 'vega';
import { type JsonObject, listOf, objectOf } from '../../../base/json.ts';
import { endsOfBins, maxBinsOn } from './bins.ts';
import { orNothing } from './readers.ts';
import { type Datum, PATHS } from './scene.ts';
import { type Channel, channelsOf, isPlacing, showsInvalid, typeOf, type Unit, unitsOf, valuesOf } from './units.ts';

/** What a channel asks of a record's value. */
interface Demand {
  needsValue: boolean;
  ends: [number, number] | undefined;
}

function meets(value: unknown, { needsValue, ends }: Demand): boolean {
  if (value == null || Number.isNaN(value)) return !needsValue;
  return !ends || !(Number(value) < ends[0] || Number(value) > ends[1]);
}

expressionFunction('meetsDemand', meets);

/** Changes a specification in place. A unit whose records all have a place stays as it is. */
export function leaveOutPlaceless(root: JsonObject): void {
  for (const unit of unitsOf(root).filter((each) => !showsInvalid(each, root))) {
    const records = listOf(valuesOf(unit.data ?? {}, root)) as Datum[];
    for (const channel of channelsOf(unit)) {
      const { field } = channel.def;
      const demand = demandOf(channel, unit);
      if (!demand || typeof field !== 'string') continue;
      const read = orNothing(accessor(field));
      // A field that a transform makes is in none of these, so nothing is known of it.
      if (records.map(read).every((value) => value !== undefined && meets(value, demand))) continue;
      // A panel is made before its unit's transforms run.
      const view = (unit.facets.includes(channel) && unit.path.findLast(({ facet }) => facet)) || unit.spec;
      const filter = `meetsDemand(${valueAt(field)}, ${JSON.stringify(demand)})`;
      view.transform = [...listOf(view.transform), { filter }];
    }
  }
}

function demandOf(channel: Channel, unit: Unit): Demand | undefined {
  const { name, def } = channel;
  const isConditional = objectOf(unit.encoding[name]).condition !== undefined && !objectOf(unit.encoding[name]).field;
  if (!isPlacing(channel) || isConditional) return undefined;
  const isTime = Boolean(def.timeUnit) || typeOf(channel) === 'temporal';
  const needsValue = isTime || leadsPath(channel, unit);
  const ends = isTime ? undefined : endsOfBins(def.bin, maxBinsOn(name));
  return needsValue || ends ? { needsValue, ends } : undefined;
}

/** Whether a line or an area of aggregates runs along this axis of numbers. */
function leadsPath(channel: Channel, { mark, encoding }: Unit): boolean {
  const across = objectOf(encoding[{ x: 'y', y: 'x' }[channel.name] ?? '']);
  return PATHS.includes(mark) && typeOf(channel) === 'quantitative' && Boolean(across.aggregate);
}

/** The expression for a field. An aggregate writes a nested one under its whole path. */
function valueAt(field: string): string {
  const steps = splitAccessPath(field);
  const read = (names: string[]): string => `datum${names.map((name) => `[${JSON.stringify(name)}]`).join('')}`;
  const nested = steps.map((_, at) => read(steps.slice(0, at + 1))).join(' && ');
  const flat = read([steps.join('.')]);
  return steps.length > 1 ? `isValid(${flat}) ? ${flat} : ${nested}` : flat;
}
