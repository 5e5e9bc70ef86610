// Keeps from a chart's marks the records that have no place in it, such as those with no date. Vega-Lite would give them
// a band of their own, or leave them undrawn and still stretch the other axis to their figure.
import { field as accessor, expressionFunction, splitAccessPath } from 'vega';
import { type JsonObject, listOf, objectOf } from '../../../base/json.ts';
import { orNothing } from './readers.ts';
import { type Datum, PATHS } from './scene.ts';
import { type Channel, channelsOf, showsInvalid, typeOf, type Unit, unitsOf, valuesOf } from './units.ts';

const PLACING = /^([xy](Offset)?|color|fill|stroke|shape|strokeDash|row|column|facet)$/;

/** What a channel asks of a record's value. */
interface Demand {
  needsValue: boolean;
}

function meets(value: unknown, { needsValue }: Demand): boolean {
  return !needsValue || (value != null && !Number.isNaN(value));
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
      if (records.every((record) => meets(read(record), demand))) continue;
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
  if (!PLACING.test(name) || def.aggregate || isConditional) return undefined;
  const isTime = Boolean(def.timeUnit) || typeOf(channel) === 'temporal';
  return isTime || leadsPath(channel, unit) ? { needsValue: true } : undefined;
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
