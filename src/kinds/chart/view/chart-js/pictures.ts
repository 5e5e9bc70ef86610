// Draws a Chart.js chart once more, away from the page, as a picture to save. It has no selection and no tooltip.

import { BasicPlatform, type ChartItem, type Plugin } from 'chart.js';
import { Context } from 'svgcanvas';
import { type JsonObject, objectOf } from '../../../../base/json.ts';
import { runChartJs } from '../../chart-js/run.ts';
import { DENSITY } from '../drawing.ts';

/** A line with a style for its segments is drawn call by call, and not as a Path2D, which cannot be written as SVG. */
const DIRECT_LINES: Plugin = {
  id: 'direct',
  beforeDatasetDraw(_, { meta: { dataset: line } }) {
    if (line) line.options = { ...line.options, segment: line.options.segment ?? {} };
  },
};

export function canvasOf(config: JsonObject, plugins: Plugin[]): HTMLCanvasElement {
  const canvas = document.createElement('canvas');
  const chart = runChartJs(canvas, withDensity(config, DENSITY), plugins, BasicPlatform);
  // A chart clears its canvas when it is destroyed.
  const copy = Object.assign(document.createElement('canvas'), { width: canvas.width, height: canvas.height });
  copy.getContext('2d')?.drawImage(canvas, 0, 0);
  chart.destroy();
  return copy;
}

/** The size must be the one that the chart will take, since the context that writes SVG cannot change its own. */
export function svgOf(
  config: JsonObject,
  plugins: Plugin[],
  { width, height }: { width: number; height: number },
): string {
  const context = new Context({ width, height });
  const canvas = { width, height, getContext: () => context };
  Object.assign(context, { canvas });
  // A real canvas skips an arc with no angles, which Chart.js asks for at the tip of a slice.
  const arc = context.arc.bind(context);
  context.arc = (...given) => given.some(Number.isNaN) || arc(...given);
  spellColorsPlainly(context);
  const chart = runChartJs(
    canvas as unknown as ChartItem,
    withDensity(config, 1),
    [...plugins, DIRECT_LINES],
    BasicPlatform,
  );
  const svg = context.getSerializedSvg();
  chart.destroy();
  return svg;
}

function withDensity(config: JsonObject, devicePixelRatio: number): JsonObject {
  return { ...config, options: { ...objectOf(config.options), devicePixelRatio } };
}

/** The context reads a see-through colour only as `rgba(0, 0, 0, 0.5)`, which is how a real canvas spells it. */
function spellColorsPlainly(context: CanvasRenderingContext2D): void {
  const pen = document.createElement('canvas').getContext('2d') as CanvasRenderingContext2D;
  for (const key of ['fillStyle', 'strokeStyle'] as const) {
    let color = context[key];
    const set = (given: string): void => {
      pen[key] = given;
      color = String(pen[key]).startsWith('rgba') || String(given).startsWith('rgb') ? pen[key] : given;
    };
    Object.defineProperty(context, key, { get: () => color, set });
  }
}
