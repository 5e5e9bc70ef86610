import type { Json, JsonObject } from '../../../base/json.ts';
import { isObject, listOf, objectOf, stringOf } from '../../../base/json.ts';
import { count, heading, listWithin, oneLine } from '../../../base/text.ts';
import type { Grid } from '../../../data/grid.ts';
import { titleOf } from '../types.ts';
import { extremes } from './extremes.ts';

interface Series {
  name: string;
  points: [label: Json, value: Json][];
}

export function summarizeChartJs(spec: JsonObject, room: number): string {
  const all = seriesOf(spec);
  const first = `${heading('Chart', titleOf(spec))}: ${oneLine(spec.type ?? 'mixed', 20)}, ${count(all.length, 'series', 'series')}.`;
  return listWithin(first, all, room, ({ name, points }) => {
    const ends = [points[0], points.at(-1)].map((point) => oneLine(point?.[0] ?? '', 40));
    const span = points.length > 1 ? ` from ${ends.join(' to ')}` : '';
    const facts = extremes(
      points,
      ([, value]) => value,
      ([label]) => label,
    );
    return `- ${oneLine(name, 60)}: ${count(points.length, 'point')}${span}${facts ? `, ${facts}` : ''}`;
  });
}

export function chartJsGrid(spec: JsonObject): Grid {
  const rows = seriesOf(spec).flatMap(({ name, points }) => points.map((point) => [name, ...point]));
  return { headers: ['series', 'label', 'value'], rows };
}

function seriesOf(spec: JsonObject): Series[] {
  const { labels, datasets } = objectOf(spec.data);
  const [along, across] = objectOf(spec.options).indexAxis === 'y' ? ['y', 'x'] : ['x', 'y'];
  const toPoint = (datum: Json, index: number): [Json, Json] => {
    const label = listOf(labels)[index];
    if (isObject(datum)) return [datum[along] ?? label ?? index, datum[across] ?? datum.value ?? null];
    return Array.isArray(datum) && label === undefined ? [datum[0] ?? null, datum[1] ?? null] : [label ?? index, datum];
  };
  return listOf(datasets).map((dataset, index) => {
    const { label, data } = objectOf(dataset);
    return {
      name: stringOf(label) ?? `Series ${index + 1}`,
      points: isObject(data) ? Object.entries(data) : listOf(data).map(toPoint),
    };
  });
}
