import { BasicPlatform, type Chart, type ChartItem, type Plugin } from 'chart.js';
import { Context } from 'svgcanvas';
import type { JsonObject } from '../../../../base/json.ts';
import { listOf, objectOf } from '../../../../base/json.ts';
import { runChartJs } from '../../chart-js/run.ts';

/** Draws `spec` again on a context that writes SVG, with what the person has hidden in `shown` left out. */
export function svgOf(shown: Chart, spec: JsonObject, plugins: Plugin[]): string {
  const { width, height } = shown;
  const context = new Context({ width, height });
  const canvas = { width, height, getContext: () => context };
  Object.assign(context, { canvas });
  // A real canvas skips an arc with no angles, which Chart.js asks for at the tip of a slice.
  const arc = context.arc.bind(context);
  context.arc = (...given) => given.some(Number.isNaN) || arc(...given);
  for (const [index, dataset] of listOf(objectOf(spec.data).datasets).entries()) {
    // A line with segments is drawn call by call, and not as a Path2D, which the context cannot read.
    Object.assign(objectOf(dataset), { hidden: !shown.isDatasetVisible(index), segment: {} });
  }
  const hide: Plugin = {
    id: 'hide',
    beforeUpdate: (chart) => void Reflect.set(chart, '_hiddenIndices', Reflect.get(shown, '_hiddenIndices')),
  };
  const chart = runChartJs(
    canvas as unknown as ChartItem,
    { ...spec, options: { ...objectOf(spec.options), devicePixelRatio: 1 } },
    [hide, ...plugins],
    BasicPlatform,
  );
  const svg = context.getSerializedSvg();
  chart.destroy();
  return svg;
}
