// Finds what was chosen in a Chart.js chart again after a refresh.

import type { Chart } from 'chart.js';
import { clamp } from '../../../../ui/clamp.ts';
import { soleCounterparts } from '../../../../ui/counterparts.ts';
import type { Memory, Span } from '../drawing.ts';
import { markNames, spanIn } from './chosen.ts';

/** Gives a function for the same choices in a chart of other data: marks by their names, and a range by value. */
export function carrierOf(
  chart: Chart,
  memory: Memory,
  zone: string | undefined,
): (other: Chart) => { picked: Set<string>; span: Span | undefined } {
  const picked = new Set(memory.picked);
  const marksIn = (drawn: Chart): Map<string, string> => (picked.size > 0 ? markNames(drawn, zone) : new Map());
  const before = marksIn(chart);
  const moveSpan = spanCarrier(chart, spanIn(memory));
  return (other) => {
    const after = marksIn(other);
    const [oldIds, newIds] = [[...before.keys()], [...after.keys()]];
    const moves = [...soleCounterparts([...before.values()], [...after.values()])];
    const found = moves.flatMap(([from, to]) => (picked.has(oldIds[from] as string) ? (newIds[to] as string) : []));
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
