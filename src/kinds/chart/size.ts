import { isObject, objectOf } from '../json.ts';
import type { JsonObject } from '../model.ts';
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
  const legend = { ...(width < NARROW && { orient: 'bottom', columns: 3, symbolDirection: 'horizontal' }), ...objectOf(config.legend) };
  return {
    ...sized,
    width,
    autosize: { type: 'fit-x', contains: 'padding' },
    config: { ...config, legend, view: { step: BAND_HEIGHT, ...objectOf(config.view) } },
  };
}
