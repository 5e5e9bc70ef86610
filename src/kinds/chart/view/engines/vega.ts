import { Error as ERROR_LEVEL, logger, type View } from 'vega';
import type { Json, JsonObject } from '../../../../base/json.ts';
import { isObject, listOf, objectOf, stringOf } from '../../../../base/json.ts';
import { fitted } from '../../vega/size.ts';
import { subviews, unitsOf } from '../../vega/units.ts';
import { vegaView } from '../../vega/view.ts';
import type { Drawing, Surroundings } from '../drawing.ts';
import { vegaStops } from '../vega/stops.ts';
import { tooltipHandler } from '../vega/tooltip.ts';

/** SVG keeps text sharp and readable by assistive tools, but slows down past this many records. */
const MAX_SVG_RECORDS = 3_000;
const BRUSHED_MARKS = ['line', 'area', 'point', 'circle', 'square', 'tick', 'bar'];

export async function draw(
  container: HTMLElement,
  given: JsonObject,
  { look, width, onSelect, onLink }: Surroundings,
): Promise<Drawing> {
  const spec = withTooltips(fitted(onSelect ? withBrush(given) : given, width));
  const records = unitsOf(given).reduce((sum, unit) => sum + unit.records.length, 0);
  // Vega logs a failure in its dataflow and carries on.
  const failures: unknown[] = [];
  const log = Object.assign(logger(ERROR_LEVEL), { error: (failure: unknown) => failures.push(failure) });
  const view = vegaView(spec, look, {
    container,
    hover: true,
    renderer: records > MAX_SVG_RECORDS ? 'canvas' : 'svg',
    logger: log,
    tooltip: tooltipHandler(),
  });
  await view.runAsync();
  if (failures.length > 0) {
    view.finalize();
    throw failures[0];
  }

  // Vega gives a brush, or a mark with no items, a role but no name.
  for (const unnamed of container.querySelectorAll('[role="graphics-symbol"]:not([aria-label])'))
    unnamed.setAttribute('aria-hidden', 'true');

  view.addEventListener(
    'click',
    (_, item) => item && 'href' in item && typeof item.href === 'string' && onLink(item.href),
  );
  const selections = selectionsOf(spec).filter(({ name }) => hasSignal(view, name));
  for (const { name } of selections) {
    view.addSignalListener(name, () => {
      const fields = selections.flatMap((each) => selectedFields(view, each));
      onSelect?.(fields.length > 0 ? Object.fromEntries(fields) : undefined);
    });
  }
  // The brush's signal in pixels takes a suffix if a field is itself named x.
  const brush = selections
    .flatMap(({ name }) => [`${name}_x_1`, `${name}_x`])
    .find((signal) => hasSignal(view, signal));
  return {
    // Vega can also make data of its own, which `records` does not count.
    empty: records === 0 && Array.isArray(objectOf(given.data).values),
    stops: () => vegaStops(view, container),
    selectRange: brush
      ? (range) =>
          view
            .signal(
              brush,
              (range ?? [0, 0]).map((end) => end * view.width()),
            )
            .runAsync()
      : undefined,
    destroy: () => view.finalize(),
  };
}

function withTooltips(spec: JsonObject): JsonObject {
  const config = objectOf(spec.config);
  return { ...spec, config: { ...config, mark: { tooltip: true, ...objectOf(config.mark) } } };
}

/** A plain chart along a continuous x axis gets a range to drag, unless its author gave it parameters. */
function withBrush(spec: JsonObject): JsonObject {
  const { x, row, column, facet } = objectOf(spec.encoding);
  const { type, field, aggregate, bin, timeUnit } = objectOf(x);
  const mark = stringOf(spec.mark) ?? stringOf(objectOf(spec.mark).type) ?? '';
  const continuous = type === 'temporal' || (type === 'quantitative' && mark !== 'bar');
  const plain = !(spec.params || row || column || facet || aggregate || bin || timeUnit);
  if (!(field && continuous && plain && BRUSHED_MARKS.includes(mark))) return spec;
  return { ...spec, params: [{ name: 'range', select: { type: 'interval', encodings: ['x'] } }] };
}

interface SelectionParameter {
  name: string;
  isRange: boolean;
}

/** Selections that follow the pointer or pan the axes are not choices, so the model does not hear of them. */
function selectionsOf(spec: JsonObject): SelectionParameter[] {
  const own = listOf(spec.params).flatMap((parameter) => {
    const { name, select, bind } = objectOf(parameter);
    const passing = bind === 'scales' || /over|move/.test(stringOf(objectOf(select).on) ?? '');
    return select && typeof name === 'string' && !passing
      ? [{ name, isRange: (objectOf(select).type ?? select) === 'interval' }]
      : [];
  });
  return [...own, ...subviews(spec).flatMap(selectionsOf)];
}

function selectedFields(view: View, { name, isRange }: SelectionParameter): [string, Json][] {
  const fields = Object.entries<unknown[] | Set<unknown>>(view.signal(name) ?? {}).filter(
    ([field]) => field !== 'vlPoint',
  );
  return fields.map(([field, chosen]) => {
    if (field === '_vgsid_') return ['records', markedRecords(view, new Set(chosen))];
    const values = [...chosen];
    const continuous =
      isRange && values.length === 2 && values.every((value) => typeof value === 'number' || value instanceof Date);
    const [from, to] = continuous ? values.toSorted((one, other) => Number(one) - Number(other)).map(toJson) : [];
    return [field, from === undefined || to === undefined ? values.map(toJson) : { from, to }];
  });
}

/** A selection with no fields holds Vega's own ids, which mean nothing outside it. */
function markedRecords(view: View, ids: Set<unknown>): Json[] {
  const found = new Map<unknown, Json>();
  const visit = ({ datum, items = [] }: { datum?: JsonObject; items?: object[] }): void => {
    if (isObject(datum) && ids.has(datum._vgsid_)) found.set(datum._vgsid_, toJson({ ...datum, _vgsid_: undefined }));
    items.forEach(visit);
  };
  visit(Reflect.get(view.scenegraph(), 'root'));
  return [...found.values()];
}

function toJson(value: unknown): Json {
  return typeof value === 'number' && !Number.isInteger(value)
    ? Number(value.toPrecision(6))
    : JSON.parse(JSON.stringify(value) ?? 'null');
}

function hasSignal(view: View, name: string): boolean {
  try {
    view.signal(name);
    return true;
  } catch {
    return false;
  }
}
