// Works out the facts of a trend, and the few points that are enough to draw it.
import type { Trend, TrendPoint } from './types.ts';

/** A longer trend is cut into this many steps, each of which is a pixel or two wide in a tile. */
const MAX_STEPS = 100;

/** Nothing for a list that has no number. */
export function trendOf(values: readonly (number | null)[]): Trend | undefined {
  const points = values.flatMap((value, index): TrendPoint[] => (value === null ? [] : [[index, value]]));
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last) return undefined;
  const [lowest, highest] = extremesOf(points);
  return {
    length: values.length,
    gaps: values.length - points.length,
    first: first[1],
    last: last[1],
    lowest: lowest[1],
    highest: highest[1],
    stretches: stretchesOf(points, Math.ceil(values.length / MAX_STEPS)),
  };
}

/** Each step keeps its lowest and highest point, so no spike is lost. A step without a number breaks the line. */
function stretchesOf(points: TrendPoint[], stepLength: number): TrendPoint[][] {
  const steps = new Map<number, TrendPoint[]>();
  for (const point of points) {
    const step = Math.floor(point[0] / stepLength);
    if (!steps.has(step)) steps.set(step, []);
    steps.get(step)?.push(point);
  }
  const stretches: TrendPoint[][] = [];
  for (const [step, inStep] of steps) {
    const kept = [...extremesOf(inStep), points[0], points.at(-1)];
    if (!steps.has(step - 1)) stretches.push([]);
    stretches.at(-1)?.push(...inStep.filter((point) => kept.includes(point)));
  }
  return stretches;
}

function extremesOf(points: TrendPoint[]): [lowest: TrendPoint, highest: TrendPoint] {
  return [
    points.reduce((lowest, point) => (point[1] < lowest[1] ? point : lowest)),
    points.reduce((highest, point) => (point[1] > highest[1] ? point : highest)),
  ];
}
