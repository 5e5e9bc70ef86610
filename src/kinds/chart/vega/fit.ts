// Vega-Lite cannot fit panels or legends to a width, so a chart is measured, and narrowed or laid out again.
import type { View } from 'vega';
import type { JsonObject } from '../../../base/json.ts';
import type { Look } from '../look.ts';
import { levelNames, nameEmpties } from './labels.ts';
import { marksIn, rootOf } from './scene.ts';
import { type Layout, laidOut } from './size.ts';
import { unitsOf } from './units.ts';
import { type RunningChart, type RunOptions, runChart, scopesOf } from './view.ts';

/** Narrower than this, a legend at the side would leave little for the plot. */
const NARROW = 480;
const LEGEND_COLUMNS = 3;
const LEAST_PANEL = 110;
const LEAST_STEP = 12;
const MAX_LAYOUTS = 5;
const MAX_NARROWINGS = 4;

/** A chart that still does not fit, such as a wide grid of panels, is left as narrow as it can be read. */
export async function runFitted(
  spec: JsonObject,
  look: Look,
  width: number,
  options?: RunOptions,
): Promise<RunningChart> {
  let layout: Layout = { width, legendColumns: width < NARROW ? LEGEND_COLUMNS : undefined };
  const setsAngle = [spec.config, ...unitsOf(spec).map(({ encoding }) => encoding)].some((each) =>
    JSON.stringify(each ?? null).includes('"labelAngle"'),
  );
  const patch: RunOptions['patch'] = (compiled) => {
    if (!setsAngle) scopesOf(compiled).forEach(levelNames);
    scopesOf(compiled).forEach(nameEmpties);
    options?.patch?.(compiled);
  };
  for (let tried = 1; ; tried++) {
    const running = await runChart(laidOut(spec, layout), look, { ...options, patch });
    // Fitting the width can turn the names, which moves what is under them.
    if (JSON.stringify(running.compiled.axes ?? []).includes('namesFit')) await running.view.resize().runAsync();
    await narrow(running, width);
    const next = widthOf(running.view) > width && tried < MAX_LAYOUTS && nextLayout(running.view, layout);
    if (!next) return running;
    running.view.finalize();
    layout = next;
  }
}

function widthOf(view: View): number {
  const { left, right } = view.padding() as { left: number; right: number };
  const { x1, x2 } = rootOf(view).bounds;
  return Math.floor(x2 - Math.min(0, x1)) + left + right;
}

/** Makes every plot and band narrower by one factor, until the chart fits or they are as narrow as they may be. */
async function narrow({ view, compiled }: RunningChart, width: number): Promise<void> {
  if ((compiled.autosize as { type?: string } | undefined)?.type === 'fit-x') return;
  const signals = [...(compiled.signals ?? []), { name: 'width', value: compiled.width }];
  const sizes = signals.flatMap(({ name, ...signal }) => {
    const size = 'value' in signal && /(^|_)(width|childWidth|x_step)$/.test(name) ? signal.value : undefined;
    return typeof size === 'number' ? { name, size, least: name.endsWith('step') ? LEAST_STEP : LEAST_PANEL } : [];
  });
  // The first guess is that all of the width is plots. Later ones go by what the last change gave.
  let [factor, measured] = [1, widthOf(view)];
  let slope = measured;
  for (let turn = 0; turn < MAX_NARROWINGS && measured > width && slope > 0; turn++) {
    const change = (measured - width + 2) / slope;
    factor -= change;
    for (const { name, size, least } of sizes)
      view.signal(name, Math.max(Math.min(size, least), Math.floor(size * factor)));
    await view.resize().runAsync();
    [slope, measured] = [(measured - widthOf(view)) / change, widthOf(view)];
  }
}

function nextLayout(view: View, layout: Layout): Layout | undefined {
  const { width, legendColumns, panelColumns = Infinity } = layout;
  const marks = marksIn(rootOf(view));
  const legends = marks.filter(({ role }) => role === 'legend');
  if (legends.length > 0 && !legendColumns) return { ...layout, legendColumns: LEGEND_COLUMNS };
  const isLegendLast = legends.some(({ bounds }) => bounds.x2 >= rootOf(view).bounds.x2 - 1);
  if (isLegendLast && legendColumns && legendColumns > 1) return { ...layout, legendColumns: legendColumns - 1 };

  const panels = marks
    .filter(({ name }) => /(cell|group)$/.test(name ?? '') && !/path/.test(name ?? ''))
    .flatMap(({ items }) => items);
  const across = Math.min(panelColumns, new Set(panels.map(({ x }) => x)).size);
  const fewer = Math.max(1, Math.min(across - 1, Math.floor((across * width) / widthOf(view))));
  return across > 1 ? { ...layout, panelColumns: fewer } : undefined;
}
