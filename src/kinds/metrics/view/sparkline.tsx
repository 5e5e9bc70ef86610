// Draws a trend as a small line, which stretches to the size of its tile.
import type { VNode } from 'preact';
import type { Trend, TrendPoint } from '../types.ts';

/** The width and height of the drawing in its own units. */
const SIZE = 100;
/** The lowest value is drawn this far down. At the very foot it would pass for zero. */
const LINE_HEIGHT = 80;

export function Sparkline({ trend, name }: { trend: Trend; name: string }): VNode {
  const { length, lowest, highest, stretches } = trend;
  const x = ([index]: TrendPoint): string => (SIZE * shareOf(index, 0, length - 1)).toFixed(1);
  const y = ([, value]: TrendPoint): string => (LINE_HEIGHT * shareOf(value, highest, lowest)).toFixed(1);
  const lineOf = (points: TrendPoint[]): string => `M${points.map((point) => `${x(point)} ${y(point)}`).join('L')}`;
  const areaOf = (points: TrendPoint[]): string => `${lineOf(points)}V${SIZE}H${x(points[0] as TrendPoint)}z`;
  // A line of no length is drawn as a dot, which stays round however the drawing is stretched.
  const dotted = stretches.filter((points) => points.length === 1 || points === stretches.at(-1));
  const dots = dotted.map((points) => `${lineOf(points.slice(-1))}h0`);
  // A period that is not over would pass for a fall, so the line to it is dashed.
  const lastStretch = stretches.at(-1) ?? [];
  const isDashed = trend.endsInPart && lastStretch.length > 1;
  const solid = isDashed ? [...stretches.slice(0, -1), lastStretch.slice(0, -1)] : stretches;
  return (
    <svg class="sparkline" viewBox={`0 0 ${SIZE} ${SIZE}`} preserveAspectRatio="none" role="img">
      <title>{name}</title>
      <path class="sparkline-area" d={solid.map(areaOf).join('')} />
      <path d={solid.map(lineOf).join('')} />
      {isDashed && <path class="sparkline-part" d={lineOf(lastStretch.slice(-2))} />}
      <path class="sparkline-dots" d={dots.join('')} />
    </svg>
  );
}

/** Where a value lies between two ends, or the middle if they are the same. Halves keep a huge range finite. */
function shareOf(value: number, start: number, end: number): number {
  const range = end / 2 - start / 2;
  return range === 0 ? 0.5 : (value / 2 - start / 2) / range;
}
