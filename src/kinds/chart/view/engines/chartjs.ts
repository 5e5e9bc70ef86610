// Draws a Chart.js configuration on a canvas, and lets the person pick marks and drag a range in it.
import { BasicPlatform, type Chart, type ChartItem, type Plugin } from 'chart.js';
import { Context } from 'svgcanvas';
import { type JsonObject, listOf, objectOf } from '../../../../base/json.ts';
import { clamp } from '../../../../ui/clamp.ts';
import { runChartJs } from '../../chart-js/run.ts';
import { readSeries, seriesGrid } from '../../chart-js/series.ts';
import { carrierOf, chosenIn, highlighter, markAt, spanIn, stopsOf } from '../chart-js/chosen.ts';
import { colored, heightFor, setDefaults } from '../chart-js/style.ts';
import { type AxisRange, type Drawing, pick, type Surroundings, watchDrags } from '../drawing.ts';

/** A shorter drag is a click. */
const LEAST_DRAG_PIXELS = 5;

/** What a drawing leaves in the memory. */
interface SavedState {
  span: AxisRange | undefined;
  carry: ReturnType<typeof carrierOf>;
}

export async function draw(container: HTMLElement, spec: JsonObject, surroundings: Surroundings): Promise<Drawing> {
  const { look, locale, width, zone, memory, onSelect } = surroundings;
  setDefaults(look, locale);
  const canvas = Object.assign(document.createElement('canvas'), { width, height: heightFor(spec) });
  container.append(canvas);
  // A saved picture needs the page's colour behind its text.
  const background: Plugin = {
    id: 'background',
    beforeDraw({ ctx, width, height }) {
      ctx.fillStyle = look.surface;
      ctx.fillRect(0, 0, width, height);
    },
  };
  const saved = memory.isOfOtherData ? (memory.state as Partial<SavedState> | undefined) : undefined;
  if (saved) Object.assign(memory, { picked: new Set(), state: undefined });
  const chart = runChartJs(canvas, colored(spec, look), [
    background,
    highlighter(memory, look),
    { id: 'report', afterUpdate: (updated) => onSelect?.(chosenIn(updated, spec, memory, zone)) },
  ]);

  const choose = (span: AxisRange | undefined): void => {
    memory.state = { span };
    if (span) memory.picked.clear();
    onSelect?.(chosenIn(chart, spec, memory, zone));
    chart.draw();
  };
  if (saved?.carry) {
    const { picked, span } = saved.carry(chart);
    memory.picked = picked;
    choose(span);
  }
  const { x } = chart.scales;
  const hasRange = onSelect && x && chart.options.indexAxis !== 'y';
  const isInPlot = ({ offsetX, offsetY }: MouseEvent): boolean => chart.isPointInArea({ x: offsetX, y: offsetY });
  const endsDrag = watchDrags(container);
  canvas.onclick = (click) => {
    if (!onSelect || endsDrag(click) || !isInPlot(click)) return;
    pick(memory.picked, markAt(chart, click, zone), click);
    choose(undefined);
  };
  canvas.ondblclick = () => {
    memory.picked.clear();
    choose(undefined);
  };
  if (hasRange) {
    // A finger that drags a range must not scroll the page instead.
    canvas.style.touchAction = 'pan-y';
    canvas.onpointerdown = (down) => {
      if (!isInPlot(down)) return;
      const start = down.offsetX;
      canvas.setPointerCapture(down.pointerId);
      canvas.onpointermove = ({ offsetX: end }) => {
        if (!canvas.hasPointerCapture(down.pointerId) || Math.abs(end - start) < LEAST_DRAG_PIXELS) return;
        choose(
          [Math.min(start, end), Math.max(start, end)].map((pixel) =>
            clamp((pixel - x.left) / x.width, 0, 1),
          ) as AxisRange,
        );
      };
    };
  }

  return {
    empty: chart.data.datasets.every((_, index) => chart.getDatasetMeta(index).data.length === 0),
    chooses: onSelect !== undefined,
    axes: hasRange ? ['x'] : [],
    stops: () => stopsOf(chart, zone),
    ranges: () => ({ x: spanIn(memory) }),
    selectRanges: (ranges) => choose(ranges.x),
    grid: () => seriesGrid(readSeries(chart, zone).filter(({ isHidden }) => !isHidden)),
    toSvg: async () => svgOf(chart, colored(spec, look), [background]),
    toCanvas: async () => canvas,
    destroy() {
      memory.state = { span: spanIn(memory), carry: carrierOf(chart, memory, zone) } satisfies SavedState;
      chart.destroy();
    },
  };
}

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
