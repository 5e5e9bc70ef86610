// Vega-Lite cannot fit panels, names or legends to a width, so a chart is measured, and then resized or laid out again.
import type { View } from 'vega';
import { isObject, type Json, type JsonObject, listOf, objectOf } from '../../../base/json.ts';
import { KEEPS_FORM } from '../types.ts';
import { swapped } from './form.ts';
import { type Fitter, LayoutPass, type Setting } from './layout-pass.ts';
import { legendFitters } from './legends.ts';
import { nameFitters } from './names.ts';
import { marksIn, rootOf } from './scene.ts';
import { PLOT_HEIGHT } from './theme.ts';
import { finishTitles, titleCompositeMarks, titlerOf } from './titles.ts';
import { allViews, channelsOf, sizeChannel, subviews, unitsOf } from './units.ts';
import { showUnseen } from './unseen.ts';
import { type RunningChart, type RunOptions, runChart } from './view.ts';
import { writeValues } from './wording.ts';

/** The least and the most height of a sideways bar's band, and of one that has room for two lines of a name. */
const BAND = { least: 22, wrapped: 32, most: 44 };
/** The height of a sideways bar among others in one band. */
const GROUPED_BAR = 14;
const GROUP_WIDTH = 40;
const PANEL_HEIGHT = 150;
const LEAST_PANEL = 130;
const LEAST_STEP = 12;
/** The name of a narrower panel would break within its words. */
const LEAST_HEADER = 90;
/** Panels are made no wider than this many times their size in Vega-Lite. */
const MAX_WIDENING = 4;
const MAX_LAYOUTS = 5;
const MAX_RESIZINGS = 4;

export interface FittedChart extends RunningChart {
  /** Its bars lie sideways only because their names had no room under them. */
  isTurned: boolean;
}

interface Layout {
  width: number;
  isTurned?: boolean;
  /** Wraps panels that stand side by side after this many. */
  panelColumns?: number | undefined;
}

/** A chart that still does not fit, such as a wide grid of panels, is left as narrow as it can be read. */
export async function runFitted(spec: JsonObject, setting: Setting, options?: RunOptions): Promise<FittedChart> {
  const { look, width } = setting;
  const fieldTitle = objectOf(spec.config).fieldTitle ? undefined : titlerOf(spec);
  let layout: Layout = { width };
  for (let tried = 1; ; tried++) {
    const given = layout.isTurned ? swapped(spec) : spec;
    let pass!: LayoutPass;
    let fitters: Fitter[] = [];
    const laid = laidOut(given, layout);
    if (fieldTitle) titleCompositeMarks(laid, fieldTitle);
    const running = await runChart(laid, look, {
      ...options,
      fieldTitle,
      patch(compiled, normalized) {
        pass = new LayoutPass(compiled, normalized, given, setting);
        finishTitles(pass);
        writeValues(pass);
        fitters = [...nameFitters(pass), ...legendFitters(pass)];
        showUnseen(pass);
        options?.patch?.(compiled, normalized);
      },
    });
    const lacking = await settle(running, pass, fitters);
    const next = tried < MAX_LAYOUTS && nextLayout(running, spec, layout, lacking);
    if (!next) return { ...running, isTurned: layout.isTurned === true };
    running.view.finalize();
    layout = next;
  }
}

/** Sizes the plots and fits the names, each of which changes the other. Gives the pixels that an axis of names lacks. */
async function settle(running: RunningChart, pass: LayoutPass, fitters: Fitter[]): Promise<number> {
  const { view } = running;
  await sizeBands(running, pass);
  for (let turn = 0; turn < MAX_RESIZINGS; turn++) {
    await fitPanels(running, pass);
    const changes = fitters.map((fitter) => fitter(view));
    const lacking = Math.max(0, ...changes.filter((change) => typeof change === 'number'));
    if (changes.some(Boolean)) await pass.redo(view);
    if (lacking > 0) return lacking;
    if (!changes.includes(true)) break;
  }
  await fillHeight(running, pass);
  return 0;
}

function sizeOf(view: View): { width: number; height: number } {
  const { left, right, top, bottom } = view.padding() as Record<'left' | 'right' | 'top' | 'bottom', number>;
  const { x1, x2, y1, y2 } = rootOf(view).bounds;
  return { width: Math.floor(x2 - Math.min(0, x1)) + left + right, height: y2 - Math.min(0, y1) + top + bottom };
}

/** The signals with these names that hold a plain size, with that size. */
function sizeSignals({ compiled }: RunningChart, names: RegExp): { name: string; size: number }[] {
  const signals = [
    ...(compiled.signals ?? []),
    { name: 'width', value: compiled.width },
    { name: 'height', value: compiled.height },
  ];
  return signals.flatMap(({ name, ...signal }) => {
    const size = 'value' in signal && names.test(name) ? signal.value : undefined;
    return typeof size === 'number' ? { name, size } : [];
  });
}

function setsSize({ given }: LayoutPass, side: 'width' | 'height'): boolean {
  const configured = Object.keys(objectOf(objectOf(given.config).view));
  const isFixed = (view: JsonObject): boolean => view[side] !== undefined && view[side] !== 'container';
  return allViews(given).some(isFixed) || configured.some((key) => key === 'step' || key.toLowerCase().endsWith(side));
}

/** A few sideways bars are about as high together as any other plot, and many are as low as their names allow. */
async function sizeBands(running: RunningChart, pass: LayoutPass): Promise<void> {
  const { view } = running;
  if (sizeSignals(running, /^y_step$/).length === 0 || setsSize(pass, 'height')) return;
  const labels = marksIn(rootOf(view)).flatMap(({ role, items }) => (role === 'axis-label' ? items : []));
  const least = labels.some(({ align, text }) => align === 'right' && Array.isArray(text)) ? BAND.wrapped : BAND.least;
  const hasPanels = pass.units.some(({ facets, encoding }) => facets.length > 0 || encoding.row || encoding.facet);
  const even = (hasPanels ? PANEL_HEIGHT : PLOT_HEIGHT) / view.scale('y').domain().length;
  await view
    .signal('y_step', Math.floor(Math.max(least, Math.min(BAND.most, even))))
    .resize()
    .runAsync();
}

/** Makes a single plot higher, until the chart has the height that it is to fill. */
async function fillHeight(running: RunningChart, pass: LayoutPass): Promise<void> {
  const { view } = running;
  const spare = (pass.setting.height ?? 0) - sizeOf(view).height;
  const [signal] = sizeSignals(running, /^(height|y_step)$/);
  if (spare <= 0 || !signal || !view.height() || setsSize(pass, 'height')) return;
  const size = view.signal(signal.name) * (1 + spare / view.height());
  await view
    .signal(signal.name, Math.floor(signal.name === 'height' ? size : Math.min(size, 2 * BAND.most)))
    .resize()
    .runAsync();
}

/**
 * Changes the width of every plot and band by one factor, until the chart fits or they are as narrow as they may be. They
 * are made wider only if the author has set no width.
 */
async function fitPanels(running: RunningChart, pass: LayoutPass): Promise<void> {
  const { view } = running;
  if (fillsWidth(running)) return;
  const { width } = pass.setting;
  const sizes = sizeSignals(running, /(^|_)(width|childWidth|x_step)$/);
  const most = setsSize(pass, 'width') ? 1 : MAX_WIDENING;
  const step = sizes.find(({ name }) => name.endsWith('step'));
  const isOfPanels = step && running.compiled.signals?.some(({ name }) => name === 'child_width');
  const forHeader = isOfPanels ? (LEAST_HEADER * view.signal(step.name)) / view.signal('child_width') : 0;
  const leastStep = Math.min((step?.size ?? 0) * most, Math.max(LEAST_STEP, forHeader));
  // The first guess is that all of the width is plots. Later ones go by what the last change gave.
  let factor = Math.min(...sizes.map(({ name, size }) => view.signal(name) / size));
  let measured = sizeOf(view).width;
  let slope = measured / factor;
  const isOff = (): boolean => measured > width || (measured < width * 0.96 && factor < most);
  for (let turn = 0; turn < MAX_RESIZINGS && isOff() && slope > 0; turn++) {
    const change = Math.max((measured - width + 2) / slope, factor - most);
    factor -= change;
    for (const { name, size } of sizes) {
      const least = name.endsWith('step') ? leastStep : Math.min(size, LEAST_PANEL);
      view.signal(name, Math.max(least, Math.floor(size * factor)));
    }
    await view.resize().runAsync();
    [slope, measured] = [(measured - sizeOf(view).width) / change, sizeOf(view).width];
  }
}

function fillsWidth({ compiled }: RunningChart): boolean {
  return (compiled.autosize as { type?: string } | undefined)?.type === 'fit-x';
}

/** Nothing if the chart fits, or no other layout would help. */
function nextLayout(running: RunningChart, spec: JsonObject, layout: Layout, lacking: number): Layout | undefined {
  const { view } = running;
  const { width, panelColumns = Infinity } = layout;
  if (fillsWidth(running)) {
    if (lacking === 0) return undefined;
    return mayTurn(spec) ? { width, isTurned: true } : { width: width + Math.ceil(lacking) + LEAST_STEP };
  }
  if (sizeOf(view).width <= width) return undefined;
  const panels = marksIn(rootOf(view))
    .filter(({ name }) => /(cell|group)$/.test(name ?? '') && !/path/.test(name ?? ''))
    .flatMap(({ items }) => items);
  const across = Math.min(panelColumns, new Set(panels.map(({ x }) => x)).size);
  const fewer = Math.max(1, Math.min(across - 1, Math.floor((across * width) / sizeOf(view).width)));
  return across > 1 ? { width, panelColumns: fewer } : undefined;
}

/** Whether it is a plain chart of upright bars, whose author has said nothing that holds only for those. */
function mayTurn(spec: JsonObject): boolean {
  const [unit] = unitsOf(spec);
  if (unit?.spec !== spec || unit.mark !== 'bar' || spec[KEEPS_FORM]) return false;
  return sizeChannel(unit, channelsOf(unit))?.name === 'y' && !spec.params && spec.height === undefined;
}

/** Writes a layout into a specification. Only a single view can be told to fill the width, unless it asks for less. */
function laidOut(given: JsonObject, { width, panelColumns }: Layout): JsonObject {
  const spec = rearranged(given, panelColumns);
  const units = unitsOf(spec);
  const isFaceted = units.some(
    ({ facets, encoding }) => facets[0] || encoding.row || encoding.column || encoding.facet,
  );
  const keepsWidth = isObject(spec.width) || (typeof spec.width === 'number' && spec.width < width * 0.75);
  const fills = !isFaceted && Boolean(spec.mark || spec.layer) && !keepsWidth;
  const below = { direction: 'vertical', margin: 6 };
  const defaults = {
    legend: { layout: { top: below, bottom: below } },
    view: {
      ...(units.some(({ encoding }) => encoding.yOffset) && { step: GROUPED_BAR }),
      // Otherwise the step is that of the bars within a band, and has no signal by which it could be changed.
      ...(!fills &&
        units.some(({ encoding }) => encoding.xOffset) && { discreteWidth: { step: GROUP_WIDTH, for: 'position' } }),
      ...(isFaceted && { continuousHeight: PANEL_HEIGHT }),
    },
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
