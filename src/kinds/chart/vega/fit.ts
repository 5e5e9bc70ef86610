// Vega-Lite cannot fit panels or legends to a width, so a chart is measured, and narrowed or laid out again.
import { expressionFunction, type GroupMark, type Spec, type View } from 'vega';
import { isObject, type Json, type JsonObject, listOf, objectOf } from '../../../base/json.ts';
import type { Look } from '../look.ts';
import { marksIn, rootOf } from './scene.ts';
import { subviews, unitsOf } from './units.ts';
import { type RunningChart, type RunOptions, runChart, scopesOf } from './view.ts';

const BAND_HEIGHT = 26;
/** A wide letter at the axes' font size. */
const LETTER_PIXELS = 7.5;
const GAP_PIXELS = 6;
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

interface Layout {
  width: number;
  /** Puts legends under the plot, in this many columns. */
  legendColumns?: number | undefined;
  /** Wraps panels that stand side by side after this many. */
  panelColumns?: number | undefined;
}

/** Writes a layout into a specification. Only a single view can be told to fill the width, unless it asks for less. */
function laidOut(given: JsonObject, { width, legendColumns, panelColumns }: Layout): JsonObject {
  const spec = rearranged(given, panelColumns);
  const isFaceted = unitsOf(spec).some(({ encoding }) => encoding.row || encoding.column || encoding.facet);
  const keepsWidth = isObject(spec.width) || (typeof spec.width === 'number' && spec.width < width * 0.75);
  const fills = !isFaceted && Boolean(spec.mark || spec.layer) && !keepsWidth;
  // Vega gives text all the room that it asks for, and the plot what is left.
  const labelLimit = Math.min(180, Math.floor(width * 0.3));
  const below = legendColumns && {
    orient: 'bottom',
    columns: legendColumns,
    labelLimit: Math.min(180, Math.floor(width * 0.5)),
    gradientLength: Math.min(200, Math.floor(width * 0.5)),
    layout: { bottom: { direction: 'vertical' } },
  };
  const defaults = {
    title: { limit: width - 8 },
    axis: { labelLimit, titleLimit: Math.floor(width * 0.55) },
    legend: { labelLimit, titleLimit: Math.floor(width * 0.5), ...below },
    view: fills ? { step: BAND_HEIGHT } : {},
  };
  const config = objectOf(spec.config);
  const merged = Object.entries(defaults).map(([key, values]) => [key, { ...values, ...objectOf(config[key]) }]);
  return {
    ...spec,
    ...(fills && { width, autosize: { type: 'fit-x', contains: 'padding' } }),
    config: { ...config, ...Object.fromEntries(merged) },
  };
}

/** A view with its panels wrapped, and no size that needs a container of its own. */
function rearranged(given: JsonObject, columns: number | undefined): JsonObject {
  const inner = subviews(given);
  const visit = (value: Json): Json =>
    inner.includes(value as JsonObject) ? rearranged(value as JsonObject, columns) : value;
  const entries = Object.entries(given).filter(
    ([key, value]) => !(value === 'container' && /^(width|height)$/.test(key)),
  );
  const spec: JsonObject = Object.fromEntries(
    entries.map(([key, value]) => [key, Array.isArray(value) ? value.map(visit) : visit(value)]),
  );
  return columns ? wrapped(spec, columns) : spec;
}

/** A grid of rows and columns cannot be wrapped. */
function wrapped(spec: JsonObject, most: number): JsonObject {
  const { hconcat, ...rest } = spec;
  const columns = Math.min(most, Number(spec.columns ?? most));
  const { column, ...encoding } = objectOf(spec.encoding);
  const [facet, repeat] = [objectOf(spec.facet), objectOf(spec.repeat)];
  const isRow = (mapping: JsonObject): boolean => Object.keys(mapping).join() === 'column';
  if (hconcat) return { ...rest, concat: hconcat, columns };
  if (isRow(facet)) return { ...spec, facet: facet.column as Json, columns };
  if (isRow(repeat)) {
    const view = JSON.stringify(spec.spec).replaceAll('{"repeat":"column"}', '{"repeat":"repeat"}');
    return { ...spec, repeat: listOf(repeat.column), spec: JSON.parse(view), columns };
  }
  const panels = encoding.row ? undefined : objectOf(column ?? encoding.facet);
  if (panels?.field) {
    return {
      ...spec,
      encoding: { ...encoding, facet: { ...panels, columns: Math.min(most, Number(panels.columns ?? most)) } },
    };
  }
  return spec.concat || facet.field || Array.isArray(spec.repeat) ? { ...spec, columns } : spec;
}

expressionFunction('namesFit', (names: unknown[], [from = 0, to = 0]: number[]) =>
  names.every((name) => String(name).length * LETTER_PIXELS + GAP_PIXELS <= Math.abs(to - from) / names.length),
);

/** Vega-Lite stands every name along the x axis on end. They are easier to read level, wherever they have the room. */
function levelNames({ axes = [] }: Spec | GroupMark): void {
  for (const axis of axes) {
    if (axis.orient !== 'bottom' || axis.labelAngle !== 270 || axis.format || axis.encode?.labels) continue;
    const scale = JSON.stringify(axis.scale);
    const either = (level: string | number, onEnd: unknown): { signal: string } => ({
      signal: `namesFit(domain(${scale}), range(${scale})) ? ${JSON.stringify(level)} : ${JSON.stringify(onEnd)}`,
    });
    Object.assign(axis, {
      labelAngle: either(0, axis.labelAngle),
      labelAlign: either('center', axis.labelAlign),
      labelBaseline: either('top', axis.labelBaseline),
    });
  }
}

/** Vega would call the group of empty cells `null`, or if it is a month, January. */
function nameEmpties({ axes = [], legends = [] }: Spec | GroupMark): void {
  for (const guide of [...axes, ...legends]) {
    const { labels } = guide.encode ?? {};
    if (labels?.update?.text || ('labels' in guide && guide.labels === false)) continue;
    const text = { signal: "isValid(datum.value) ? datum.label : '(empty)'" };
    guide.encode = { ...guide.encode, labels: { ...labels, update: { ...labels?.update, text } } };
  }
}
