// The selections in a specification, and what each holds: its marks, and its fields with the values that the author's
// data has.
import { field as accessor, expressionFunction, type TimeUnit, utcFloor, type View } from 'vega';
import { type Json, type JsonObject, listOf, objectOf, stringOf } from '../../../../base/json.ts';
import { clockOf, instantOf, rangeText, timeWriter } from '../../clock.ts';
import { rounded } from '../../layers.ts';
import { orNothing, type Reader } from '../../vega/readers.ts';
import type { Datum } from '../../vega/scene.ts';
import { allViews, channelsOf, nameIn, sizeChannel, typeOf, unescaped, unitsOf } from '../../vega/units.ts';
import type { Surroundings } from '../drawing.ts';
import type { LayerItems, SeenLayer } from './marks.ts';
import { sourcesOf, withoutOurKeys } from './records.ts';

const OURS = '$ours';
const BRUSHED_MARKS = ['line', 'area', 'point', 'circle', 'square', 'tick', 'bar'];

export interface SelectionParameter {
  name: string;
  isRange: boolean;
  /** It follows the pointer or pans the axes. That is no choice, so the model does not hear of it. */
  isTransient: boolean;
  /** Its values are chosen by name, in a legend or a control, and not through marks. */
  isBound: boolean;
  /** The specification had no selection, and was given this range. */
  isOurs: boolean;
  /** The views that declare it. */
  views: JsonObject[];
}

export function selectionsOf(spec: JsonObject): SelectionParameter[] {
  const found = new Map<string, SelectionParameter>();
  for (const view of allViews(spec)) {
    for (const { name, select, bind } of listOf(view.params).map(objectOf)) {
      if (!select || typeof name !== 'string') continue;
      const isTransient = bind === 'scales' || /over|move/.test(stringOf(objectOf(select).on) ?? '');
      const isRange = (objectOf(select).type ?? select) === 'interval';
      found.set(name, {
        name,
        isRange,
        isTransient: isTransient && (!isRange || bind === 'scales'),
        isBound: Boolean(bind),
        isOurs: OURS in objectOf(select),
        views: [...(found.get(name)?.views ?? []), view],
      });
    }
  }
  return [...found.values()];
}

/** A plain chart along a continuous x axis gets a range to drag, unless its author gave it parameters. */
export function withBrush(spec: JsonObject): JsonObject {
  const { x, row, column, facet } = objectOf(spec.encoding);
  const { field, aggregate, bin } = objectOf(x);
  const type = typeOf({ name: 'x', def: objectOf(x) });
  const mark = stringOf(spec.mark) ?? stringOf(objectOf(spec.mark).type) ?? '';
  // A range goes by a record's own value, which is not where a sideways bar or a stacked area lies.
  const isSideways = unitsOf(spec).some((unit) => sizeChannel(unit, channelsOf(unit))?.name === 'x');
  const continuous = type === 'temporal' || (type === 'quantitative' && !isSideways);
  const plain = !(spec.params || row || column || facet || aggregate || bin);
  if (!(field && continuous && plain && BRUSHED_MARKS.includes(mark))) return spec;
  return { ...spec, params: [{ name: 'range', select: { type: 'interval', encodings: ['x'], [OURS]: true } }] };
}

export const RECORD_ID = '_vgsid_';
const CALENDAR: TimeUnit[] = ['year', 'month', 'date', 'hours', 'minutes', 'seconds', 'milliseconds'];

type TimeContext = Pick<Surroundings, 'zone' | 'isReduced'>;
/** A field's selected values in two forms: as a program takes them, and as a person reads them. */
type Written = [exact: Json, readable: Json];

export interface SelectionContents {
  items: LayerItems[];
  fields: JsonObject;
  readable: JsonObject;
}

/** Nothing while the selection is empty. */
export function selectedIn(
  view: View,
  layers: SeenLayer[],
  selection: SelectionParameter,
  context: TimeContext,
): SelectionContents | undefined {
  const name = nameIn('', selection.name);
  const entries = Object.entries<Iterable<unknown>>(view.signal(name) ?? {}).filter(([field]) => field !== 'vlPoint');
  if (entries.length === 0) return undefined;
  const test = expressionFunction(
    entries.some(([field]) => field === RECORD_ID) ? 'vlSelectionIdTest' : 'vlSelectionTest',
  );
  const isIn = (record: Datum | undefined): boolean =>
    test.call({ context: Reflect.get(view, '_runtime') }, `${name}_store`, record);
  const own = layers.filter(({ unit }) => selection.views.includes(unit.spec));
  const periods = selection.isOurs ? periodsOfBars(own) : undefined;
  const items = own.map((layer) => ({
    layer,
    indexes: layer.records.flatMap((record, at) => (isIn(periods?.atMiddle(record) ?? record) ? at : [])),
  }));
  const records = items.flatMap(({ layer, indexes }) => indexes.map((index) => layer.records[index] as Datum));
  const unseen = selection.isBound ? [] : own.flatMap((layer) => layer.unseen.filter(isIn));
  const readers = [...own, ...layers].flatMap((layer) => layer.readers);

  const [fields, readable]: [JsonObject, JsonObject] = [{}, {}];
  for (const [field, chosen] of entries) {
    if (field === RECORD_ID) {
      fields.records = records.map((record) => plainRecord(record, readers, context.zone));
      continue;
    }
    const reader = readers.find(({ key }) => key === unescaped(field));
    const isSpan =
      selection.isRange &&
      [...chosen].length === 2 &&
      [...chosen].every((end) => typeof end === 'number' || end instanceof Date);
    const values = isSpan
      ? (periods?.endsOf(records) ?? [...chosen].sort((one, other) => Number(one) - Number(other)))
      : withoutUnseen([...chosen], field, records, unseen);
    if (values.length === 0 && unseen.length > 0) return undefined;
    const key = reader?.givenName ?? field;
    [fields[key], readable[unescaped(key)]] =
      reader?.units && !reader.units.includes('year')
        ? cyclicTimes(values, isSpan, reader, records, context)
        : plainValues(values, isSpan, reader, context.zone);
    // A mark for a period is in a range or out of it as a whole.
    if (isSpan && reader?.units && records.length > 0) {
      const inOrder = records.toSorted((one, other) => Number(reader.value(one)) - Number(reader.value(other)));
      readable[unescaped(key)] = span(inOrder.map(reader.cell));
    }
  }
  return { items, fields, readable };
}

interface Periods {
  /** The record with its time moved to the middle of its bar. */
  atMiddle(record: Datum): Datum;
  /** The first and the last moment of these records' periods. Nothing if there are no records. */
  endsOf(records: Datum[]): number[] | undefined;
}

/** The bar of a month lies after the day that names it, so a range takes the bars whose middles it covers. */
function periodsOfBars(layers: SeenLayer[]): Periods | undefined {
  const [layer] = layers;
  const reader = layer?.readers[layer.columns.findIndex(({ channels }) => channels.includes('x'))];
  if (layer?.mark !== 'bar' || !reader?.units || objectOf(layer.unit.encoding.x).bandPosition === 0) return undefined;
  const startOf = (record: Datum): number => Number(reader.value(record));
  const endOf = (record: Datum): number => Number(record[`${reader.key}_end`] ?? startOf(record));
  return {
    atMiddle: (record) => ({ ...record, [reader.key]: (startOf(record) + endOf(record)) / 2 }),
    endsOf: (records) =>
      records.length > 0 ? [Math.min(...records.map(startOf)), Math.max(...records.map(endOf)) - 1] : undefined,
  };
}

/** Vega also selects marks that are not seen. This drops the values of a field that only they have. */
function withoutUnseen(values: unknown[], field: string, seen: Datum[], unseen: Datum[]): unknown[] {
  if (unseen.length === 0) return values;
  const read = orNothing(accessor(field));
  const valuesIn = (records: Datum[]): Set<unknown> => new Set(records.map((record) => read(record)?.valueOf()));
  const [shown, hidden] = [valuesIn(seen), valuesIn(unseen)];
  return values.filter((value) => shown.has(value?.valueOf()) || !hidden.has(value?.valueOf()));
}

export function plainValues(
  values: unknown[],
  isSpan: boolean,
  reader: Reader | undefined,
  zone: string | undefined,
): Written {
  if (!(reader?.isTime || values.some((value) => value instanceof Date))) {
    const plain = isSpan ? span(values.map((end) => rounded(Number(end)))) : values.map(plainValue);
    return [plain, plain];
  }
  const [exact, clocks] = [values.map((value) => timeLike(value, value, zone)), values.map(clockOf)];
  if (isSpan) return [span(exact), rangeText(clocks[0] as number, clocks[1] as number, reader?.type === 'date', zone)];
  return [exact, clocks.map(reader ? (clock) => reader.cell({ [reader.key]: clock }) : timeWriter(clocks, zone))];
}

/** Vega puts a month with no year in 2012, so the real periods are found from the records, and else only named. */
function cyclicTimes(
  values: unknown[],
  isSpan: boolean,
  reader: Reader,
  records: Datum[],
  { zone, isReduced }: TimeContext,
): Written {
  const labels = values.map((value) => reader.cell({ [reader.key]: value }));
  const { units = [], field } = reader;
  const finest = Math.max(...units.map((unit) => CALENDAR.indexOf(unit.startsWith('day') ? 'date' : unit)));
  const floor = utcFloor(finest < 0 ? ['year', ...units] : CALENDAR.slice(0, finest + 1));
  const starts = (isReduced ? [] : records)
    .flatMap(sourcesOf)
    .map((record) => Number(floor(new Date(clockOf(field(record) ?? null)))));
  const periods = [...new Set(starts.filter(Number.isFinite))].sort((one, other) => one - other);
  const exact = periods.length > 0 ? periods.map((period) => timeLike(period, values[0], zone)) : labels;
  return isSpan ? [span(exact), span(labels)] : [exact, labels];
}

function span(values: Json[]): JsonObject {
  return { from: values[0] ?? null, to: values.at(-1) ?? null };
}

/** The instant of a clock, as a number if `sample` is one and else as text. */
function timeLike(clock: unknown, sample: unknown, zone: string | undefined): Json {
  if (Number.isNaN(clockOf(clock))) return null;
  const instant = instantOf(Math.round(clockOf(clock)), zone);
  return typeof sample === 'number' ? instant : new Date(instant).toISOString();
}

function plainRecord(record: Datum, readers: Reader[], zone: string | undefined): JsonObject {
  const entries = Object.entries(withoutOurKeys(record)).map(([key, value]) => {
    const isTime = typeof value !== 'string' && readers.some((reader) => reader.key === key && reader.isTime);
    return [key, isTime ? timeLike(value, value, zone) : plainValue(value)];
  });
  return Object.fromEntries(entries);
}

function plainValue(value: unknown): Json {
  const text = JSON.stringify(value, (_, inner) => (inner?.constructor === Object ? withoutOurKeys(inner) : inner));
  return JSON.parse(text ?? 'null');
}
