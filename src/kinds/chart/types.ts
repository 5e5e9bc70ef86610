import { type JsonObject, objectOf, stringOf } from '../../base/json.ts';

export interface ChartPayload {
  spec: JsonObject;
}

/** A chart as the summary, the view and the PNG renderer all draw it. */
export interface PreparedChart {
  /** Absent if the chart is too large to draw. */
  spec?: JsonObject;
  /** The zone that its instants are written in, if it has any. */
  zone?: string;
  /** Its records are fewer than the author's, and stand for them. */
  isReduced?: true;
  /** Sentences on what the author must mend. */
  problems?: string[];
  /** Sentences on what the drawing leaves out or assumes. */
  notes?: string[];
}

/** In a prepared record or dataset: the cells that the author wrote otherwise. */
export const GIVEN = '$given';
/** In a prepared record: it stands for many. In a channel: the name of the figure that such records hold. */
export const POOLED = '$pooled';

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
