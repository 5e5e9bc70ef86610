import type { Chart, PointElement } from 'chart.js';
import type { Stop } from '../drawing.ts';
import { seenMarks } from './chosen.ts';

/** The legend's entries, and then the marks. */
export function stopsOf(chart: Chart, zone: string | undefined): Stop[] {
  const { canvas: target, legend } = chart;
  const boxes: DOMRect[] = legend?.options.display ? Reflect.get(legend, 'legendHitBoxes') : [];
  const entries = boxes.map(({ left, top, height }, index) => ({
    x: left + height / 2,
    y: top + height / 2,
    target,
    label: () => `Legend: ${legend?.legendItems?.[index]?.text}`,
  }));
  const seen = seenMarks(chart, zone);
  const marks = chart.getSortedVisibleDatasetMetas().flatMap(({ data, controller, label: series, index: dataset }) =>
    (data as PointElement[]).flatMap((element, index) => {
      const label = (): string =>
        [series, ...Object.values(Reflect.get(controller, 'getLabelAndValue').call(controller, index))]
          .filter(Boolean)
          .join(', ');
      return seen.has(`${dataset} ${index}`) ? { ...element.getCenterPoint(), target, label } : [];
    }),
  );
  return [...entries, ...marks];
}
