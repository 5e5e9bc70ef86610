// Writes a width and a layout into a specification. Only a single view can be told to fill a width: see fit.ts.
import { isObject, type Json, type JsonObject, listOf, objectOf } from '../../../base/json.ts';
import { subviews, unitsOf } from './units.ts';

const BAND_HEIGHT = 26;

export interface Layout {
  width: number;
  /** Puts legends under the plot, in this many columns. */
  legendColumns?: number | undefined;
  /** Wraps panels that stand side by side after this many. */
  panelColumns?: number | undefined;
}

/** A single view fills the width, unless it asks for less. */
export function laidOut(given: JsonObject, { width, legendColumns, panelColumns }: Layout): JsonObject {
  const spec = rearranged(given, panelColumns);
  const isFaceted = unitsOf(spec).some(({ encoding }) => encoding.row || encoding.column || encoding.facet);
  const keepsWidth = isObject(spec.width) || (typeof spec.width === 'number' && spec.width < width * 0.75);
  const fills = !isFaceted && Boolean(spec.mark || spec.layer) && !keepsWidth;
  // Vega gives text all the room that it asks for, and the plot what is left.
  const labelLimit = Math.min(180, Math.floor(width * 0.3));
  const below = legendColumns && {
    orient: 'bottom',
    columns: legendColumns,
    labelLimit: Math.min(180, Math.floor(width * 0.5)),
    gradientLength: Math.min(200, Math.floor(width * 0.5)),
    layout: { bottom: { direction: 'vertical' } },
  };
  const defaults = {
    title: { limit: width - 8 },
    axis: { labelLimit, titleLimit: Math.floor(width * 0.55) },
    legend: { labelLimit, titleLimit: Math.floor(width * 0.5), ...below },
    view: fills ? { step: BAND_HEIGHT } : {},
  };
  const config = objectOf(spec.config);
  const merged = Object.entries(defaults).map(([key, values]) => [key, { ...values, ...objectOf(config[key]) }]);
  return {
    ...spec,
    ...(fills && { width, autosize: { type: 'fit-x', contains: 'padding' } }),
    config: { ...config, ...Object.fromEntries(merged) },
  };
}

/** A view with its panels wrapped, and no size that needs a container of its own. */
function rearranged(given: JsonObject, columns: number | undefined): JsonObject {
  const inner = subviews(given);
  const visit = (value: Json): Json =>
    inner.includes(value as JsonObject) ? rearranged(value as JsonObject, columns) : value;
  const entries = Object.entries(given).filter(
    ([key, value]) => !(value === 'container' && /^(width|height)$/.test(key)),
  );
  const spec: JsonObject = Object.fromEntries(
    entries.map(([key, value]) => [key, Array.isArray(value) ? value.map(visit) : visit(value)]),
  );
  return columns ? wrapped(spec, columns) : spec;
}

/** A grid of rows and columns cannot be wrapped. */
function wrapped(spec: JsonObject, most: number): JsonObject {
  const { hconcat, ...rest } = spec;
  const columns = Math.min(most, Number(spec.columns ?? most));
  const { column, ...encoding } = objectOf(spec.encoding);
  const [facet, repeat] = [objectOf(spec.facet), objectOf(spec.repeat)];
  const isRow = (mapping: JsonObject): boolean => Object.keys(mapping).join() === 'column';
  if (hconcat) return { ...rest, concat: hconcat, columns };
  if (isRow(facet)) return { ...spec, facet: facet.column as Json, columns };
  if (isRow(repeat)) {
    const view = JSON.stringify(spec.spec).replaceAll('{"repeat":"column"}', '{"repeat":"repeat"}');
    return { ...spec, repeat: listOf(repeat.column), spec: JSON.parse(view), columns };
  }
  const panels = encoding.row ? undefined : objectOf(column ?? encoding.facet);
  if (panels?.field) {
    return {
      ...spec,
      encoding: { ...encoding, facet: { ...panels, columns: Math.min(most, Number(panels.columns ?? most)) } },
    };
  }
  return spec.concat || facet.field || Array.isArray(spec.repeat) ? { ...spec, columns } : spec;
}
