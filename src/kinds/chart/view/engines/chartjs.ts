// Draws a Chart.js configuration on a canvas, and lets the person pick marks and drag a range in it.
import type { Chart, Plugin } from 'chart.js';
import { type JsonObject, objectOf } from '../../../../base/json.ts';
import { clamp } from '../../../../ui/clamp.ts';
import { formOf, turnedConfig } from '../../chart-js/form.ts';
import { runChartJs } from '../../chart-js/run.ts';
import { readSeries, seriesGrid } from '../../chart-js/series.ts';
import type { Look } from '../../look.ts';
import { KEEPS_FORM } from '../../types.ts';
import { carrierOf, chosenIn, highlighter, markAt, spanIn, stopsOf } from '../chart-js/chosen.ts';
import { fitter } from '../chart-js/fit.ts';
import { type Hidden, hiddenIn, hider, legendChanges } from '../chart-js/hidden.ts';
import { canvasOf, svgOf } from '../chart-js/pictures.ts';
import { settingsAt } from '../chart-js/settings.ts';
import { setDefaults, styled } from '../chart-js/style.ts';
import { type AxisRange, type Drawing, pick, type Surroundings, watchDrags } from '../drawing.ts';

/** A shorter drag is a click. */
const LEAST_DRAG_PIXELS = 5;

/** What a drawing leaves in the memory. */
interface SavedState {
  span: AxisRange | undefined;
  carry: ReturnType<typeof carrierOf>;
  hidden: Hidden;
  isSideways: boolean;
}

export async function draw(container: HTMLElement, spec: JsonObject, surroundings: Surroundings): Promise<Drawing> {
  const { look, locale, zone, memory, onSelect } = surroundings;
  setDefaults(look, locale);
  const saved = (memory.state ?? {}) as Partial<SavedState>;
  const { picked } = memory;
  // What was chosen may be elsewhere in this drawing, so it starts with nothing chosen.
  Object.assign(memory, { picked: new Set(), state: { hidden: saved.hidden } });
  const canvas = container.appendChild(document.createElement('canvas'));
  const pluginsFor = (config: JsonObject, hidden: Hidden | undefined, onCrowded?: () => void): Plugin[] => [
    background(look),
    hider(config, hidden),
    fitter(config, surroundings, onCrowded),
  ];
  let isCrowded = false;
  let report: (() => void) | undefined;
  const run = (config: JsonObject): Chart =>
    runChartJs(canvas, styled(config, look), [
      ...pluginsFor(config, saved.hidden, () => (isCrowded = true)),
      highlighter(memory, look),
      { id: 'report', afterUpdate: () => report?.() },
    ]);
  let chart = run(spec);
  const turned = isCrowded && mayTurn(spec) ? turnedConfig(spec) : undefined;
  if (turned) {
    chart.destroy();
    chart = run(turned);
  }
  const config = turned ?? spec;
  const isSideways = chart.options.indexAxis === 'y';
  const pluginsOfPicture = (): Plugin[] => pluginsFor(config, hiddenIn(chart, config, saved.hidden));

  report = () => {
    onSelect?.(chosenIn(chart, spec, memory, zone));
    surroundings.onLegend(legendChanges(chart, config));
  };
  const choose = (span: AxisRange | undefined): void => {
    memory.state = { span };
    if (span) memory.picked.clear();
    report();
    chart.draw();
  };
  const hasMoved = memory.isOfOtherData || isSideways !== saved.isSideways;
  const kept = hasMoved ? saved.carry?.(chart) : { picked, span: saved.span };
  if (kept && (kept.span || kept.picked.size > 0)) {
    memory.picked = kept.picked;
    choose(kept.span);
  } else report();
  const { x } = chart.scales;
  const hasRange = onSelect && x && !isSideways;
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
    // A finger that drags a range must not scroll instead, unless that is the only way to the rest of the chart.
    if (chart.width <= surroundings.width) canvas.style.touchAction = 'pan-y';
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
    look,
    empty: chart.data.datasets.every((_, index) => chart.getDatasetMeta(index).data.length === 0),
    chooses: onSelect !== undefined,
    isTurned: turned !== undefined,
    axes: hasRange ? ['x'] : [],
    stops: () => stopsOf(chart, zone),
    ranges: () => ({ x: spanIn(memory) }),
    selectRanges: (ranges) => choose(ranges.x),
    grid: () => seriesGrid(readSeries(chart, zone).filter(({ isHidden }) => !isHidden)),
    toSvg: async () => svgOf(styled(config, look), pluginsOfPicture(), chart),
    toCanvas: async () => canvasOf(styled(config, look), pluginsOfPicture()),
    destroy() {
      memory.state = {
        span: spanIn(memory),
        carry: carrierOf(chart, memory, zone),
        hidden: hiddenIn(chart, config, saved.hidden),
        isSideways,
      } satisfies SavedState;
      chart.destroy();
    },
  };
}

/** Simple bars may be drawn sideways, unless their author chose their direction or the slant of their names. */
function mayTurn(spec: JsonObject): boolean {
  const { minRotation } = settingsAt(spec.options, 'scales', 'x', 'ticks');
  return formOf(spec)?.mark === 'bar' && !objectOf(spec.options).indexAxis && !minRotation && !spec[KEEPS_FORM];
}

/** A saved picture needs the page's colour behind its text. */
function background({ surface }: Look): Plugin {
  return {
    id: 'background',
    beforeDraw({ ctx, width, height }) {
      ctx.fillStyle = surface;
      ctx.fillRect(0, 0, width, height);
    },
  };
}
