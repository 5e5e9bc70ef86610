// Where Vega's bins start and stop, and the colours and the names that they get.
import { bin as chooseBins, type Spec } from 'vega';
import { type Json, type JsonObject, listOf, objectOf } from '../../../base/json.ts';
import { NO_NAME } from '../labels.ts';

/** How Vega-Lite names the bin of the records that have no value. */
const NULL_BIN = /(!isFinite\(\+(?:datum|parent)\["(?:[^"\\]|\\.)*"\]\) \? )"null"/g;
const WITH_SIX_BINS = /^(row|column|size|color|fill|stroke|strokeWidth|shape|(fill|stroke)?[oO]pacity)$/;

/** The most bins that Vega-Lite gives a channel by default. A `bin` transform gets as many as x. */
export function maxBinsOn(channel: string): number {
  return channel === 'strokeDash' ? 4 : WITH_SIX_BINS.test(channel) ? 6 : 10;
}

/** The bins that Vega makes with these settings, which must have an `extent`. */
export function binsOf(settings: JsonObject): { start: number; stop: number; step: number } {
  const { start, stop: last, step } = chooseBins(settings);
  const stop = start + Math.ceil((last - start) / step) * step;
  const { anchor } = settings;
  const shift = typeof anchor === 'number' ? anchor - (start + step * Math.floor((anchor - start) / step)) : 0;
  return { start: start + shift, stop: stop + shift, step };
}

/** The least and the greatest value that has a bin. Nothing unless `bin` has an `extent` of numbers. */
export function endsOfBins(bin: Json | undefined, maxbins: number): [number, number] | undefined {
  const { extent, binned } = objectOf(bin);
  if (binned || listOf(extent).filter(Number.isFinite).length !== 2) return undefined;
  const { start, stop } = binsOf({ maxbins, ...objectOf(bin) });
  return [start, stop];
}

/** An expression that calls the bin of empty cells what any other group of them is called. */
export function withEmptyBinNamed(expression: string): string {
  return expression.replace(NULL_BIN, `$1'${NO_NAME}'`);
}

/**
 * Vega goes round a list of colours again when the bins outnumber them, but takes as many as it needs from a scheme.
 * Changes the scales in place. A list in the author's `config` stays a list.
 */
export function spreadRamps(scales: NonNullable<Spec['scales']>, ours: JsonObject, authors: JsonObject): void {
  for (const scale of scales.filter(({ type }) => type === 'bin-ordinal' || type === 'threshold')) {
    const name = 'range' in scale && typeof scale.range === 'string' ? scale.range : '';
    const scheme = objectOf(ours.range)[name];
    if (/^(ramp|heatmap|diverging)$/.test(name) && !objectOf(authors.range)[name])
      Object.assign(scale, { range: { scheme } });
  }
}
