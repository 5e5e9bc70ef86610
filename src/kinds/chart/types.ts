import type { JsonObject } from '../../base/json.ts';
import { objectOf, stringOf } from '../../base/json.ts';

export interface ChartPayload {
  spec: JsonObject;
}

export type ChartViewData = ChartPayload;

/** A Chart.js configuration has a `type` or a list of datasets at the top. Vega-Lite has neither. */
export function isChartJs({ type, data, mark }: JsonObject): boolean {
  return !mark && (typeof type === 'string' || Array.isArray(objectOf(data).datasets));
}

export function titleOf(spec: JsonObject): string {
  const title = isChartJs(spec) ? objectOf(objectOf(spec.options).plugins).title : spec.title;
  return [objectOf(title).text ?? title]
    .flat()
    .flatMap((line) => stringOf(line) ?? [])
    .join(' ');
}
