// Finds what was chosen in a Chart.js chart again after a refresh.

import type { Chart } from 'chart.js';
import { clamp } from '../../../../ui/clamp.ts';
import { counterparts } from '../../../../ui/counterparts.ts';
import { readSeries } from '../../chart-js/series.ts';
import type { Memory, Span } from '../drawing.ts';
import { spanIn } from './chosen.ts';

/** Gives a function for the same choices in a chart of other data: marks by series and label, and a range by value. */
export function carrierOf(
  chart: Chart,
  memory: Memory,
  zone: string | undefined,
): (other: Chart) => { picked: Set<string>; span: Span | undefined } {
  const picked = new Set(memory.picked);
  const marksIn = (drawn: Chart): { id: string; name: string }[] =>
    (picked.size > 0 ? readSeries(drawn, zone) : []).flatMap(({ index, name, points }) =>
      points.map((point) => ({ id: `${index} ${point.index}`, name: JSON.stringify([name, point.label]) })),
    );
  const before = marksIn(chart);
  const moveSpan = spanCarrier(chart, spanIn(memory));
  return (other) => {
    const after = marksIn(other);
    const moves = counterparts(
      before.map(({ name }) => name),
      after.map(({ name }) => name),
    );
    const found = [...moves].flatMap(([from, to]) => (picked.has(before[from]?.id ?? '') ? (after[to]?.id ?? []) : []));
    return { picked: new Set(found), span: moveSpan(other) };
  };
}

/** On an axis of names, a range only means the same if the names are the same. */
function spanCarrier({ scales: { x } }: Chart, span: Span | undefined): (other: Chart) => Span | undefined {
  if (!x || !span) return () => undefined;
  const names = x.type === 'category' ? JSON.stringify(x.getLabels()) : undefined;
  const values = span.map((end) => x.getValueForPixel(x.left + end * x.width) ?? 0);
  return ({ scales: { x: to } }) => {
    if (to?.type !== x.type) return undefined;
    if (names) return names === JSON.stringify(to.getLabels()) ? span : undefined;
    const [start = 0, end = 0] = values.map((value) => clamp((to.getPixelForValue(value) - to.left) / to.width, 0, 1));
    return start < end ? [start, end] : undefined;
  };
}
