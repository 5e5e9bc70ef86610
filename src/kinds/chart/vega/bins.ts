// Mends the colours and the names that Vega gives to bins.
import type { Spec } from 'vega';
import { type JsonObject, objectOf } from '../../../base/json.ts';
import { NO_NAME } from '../labels.ts';

/** How Vega-Lite names the bin of the records that have no value. */
const NULL_BIN = /(!isFinite\(\+(?:datum|parent)\["(?:[^"\\]|\\.)*"\]\) \? )"null"/g;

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
