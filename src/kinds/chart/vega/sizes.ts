// Changes the sizes of a running chart's plots and bands until it fits its room, with no need to compile it again.
import type { View } from 'vega';
import { type JsonObject, objectOf } from '../../../base/json.ts';
import type { Fitter, LayoutPass } from './layout-pass.ts';
import { marksIn, rootOf } from './scene.ts';
import { PLOT_HEIGHT } from './theme.ts';
import { allViews } from './units.ts';
import type { RunningChart } from './view.ts';

/** The least and the most height of a sideways bar's band, and of one that has room for two lines of a name. */
const BAND = { least: 22, wrapped: 32, most: 44 };
export const PANEL_HEIGHT = 150;
const LEAST_PANEL = 130;
export const LEAST_STEP = 12;
/** The name of a narrower panel would break within its words. */
const LEAST_HEADER = 90;
/** Panels are made no wider than this many times their size in Vega-Lite. */
const MAX_WIDENING = 4;
const MAX_RESIZINGS = 4;

/** Sizes the plots and fits the names, each of which changes the other. Gives the pixels that an axis of names lacks. */
export async function settle(running: RunningChart, pass: LayoutPass, fitters: Fitter[]): Promise<number> {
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

export function sizeOf(view: View): { width: number; height: number } {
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

export function fillsWidth({ compiled }: RunningChart): boolean {
  return (compiled.autosize as { type?: string } | undefined)?.type === 'fit-x';
}
