import type { JsonObject } from '../../../base/json.ts';
import { isObject, objectOf } from '../../../base/json.ts';
import { unitsOf } from './units.ts';

/** Narrower than this, a legend at the side would leave little for the plot. */
const NARROW = 480;
const BAND_HEIGHT = 26;

/** A single view fills `width`, unless it asks for less. Others keep their own size, since Vega-Lite cannot fit them. */
export function fitted(spec: JsonObject, width: number): JsonObject {
  const faceted = unitsOf(spec).some(({ encoding }) => encoding.row || encoding.column || encoding.facet);
  if (faceted || !(spec.mark || spec.layer)) return spec;
  const config = objectOf(spec.config);
  const { height, ...rest } = spec;
  const sized = { ...rest, ...(height !== 'container' && height !== undefined && { height }) };
  const keepsWidth = isObject(spec.width) || (typeof spec.width === 'number' && spec.width < width * 0.75);
  if (keepsWidth) return sized;
  // Vega gives text all the room that it asks for, and the plot what is left.
  const labelLimit = Math.min(180, Math.floor(width * 0.3));
  const defaults = {
    title: { limit: width - 8 },
    axis: { labelLimit, titleLimit: Math.floor(width * 0.55) },
    legend: { labelLimit, ...(width < NARROW && { orient: 'bottom', columns: 3 }) },
    view: { step: BAND_HEIGHT },
  };
  const merged = Object.entries(defaults).map(([key, values]) => [key, { ...values, ...objectOf(config[key]) }]);
  return {
    ...sized,
    width,
    autosize: { type: 'fit-x', contains: 'padding' },
    config: { ...config, ...Object.fromEntries(merged) },
  };
}
