// Lays a legend out over the plot, with all of its entries in as few rows as fit. What the author has set stays.

import type { Legend } from 'vega';
import { MAX_ENTRIES_ON_TOP } from '../labels.ts';
import {
  type Fitter,
  GUIDE_TITLE_FONT,
  isAcross,
  type LayoutPass,
  labelText,
  scaleOf,
  setLabels,
} from './layout-pass.ts';
import { scopesOf } from './view.ts';

const MAX_ENTRIES = 300;
/** More entries than this are wrapped so that they fit two columns. */
const MAX_IN_ONE_COLUMN = 6;
const SYMBOL_ROOM = 16;
const COLUMN_GAP = 14;

export function legendFitters(pass: LayoutPass): Fitter[] {
  return scopesOf(pass.compiled).flatMap(({ legends = [] }) => legends.flatMap((each) => fitLegend(pass, each) ?? []));
}

function fitLegend(pass: LayoutPass, legend: Legend): Fitter | undefined {
  const isSet = (...keys: string[]): boolean => pass.isSet('legend', scaleOf(legend), ...keys);
  const { width } = pass.setting;
  const isOver = !isSet('orient') || isAcross(legend);
  if (!isSet('symbolLimit')) legend.symbolLimit = MAX_ENTRIES;
  if (isOver && !isSet('direction')) legend.direction = 'horizontal';
  if ('gradientLength' in legend || legend.type === 'gradient') {
    if (!isSet('orient')) legend.orient = 'top';
    if (isOver && !isSet('gradientLength')) legend.gradientLength = Math.min(200, Math.floor(width * 0.5));
    return undefined;
  }

  let place = { orient: 'top', columns: 1, titleOrient: 'top', nameWidth: Math.min(320, width * 0.3) };
  const hasOwnLimit = isSet('labelLimit');
  const names = new Map<unknown, unknown>();
  const linesOf = (name: unknown, room: number): unknown =>
    Array.isArray(name) || hasOwnLimit ? name : pass.wrap(name, room, 3);
  const write = (name: unknown, value: unknown): unknown => {
    names.set(value, name);
    return linesOf(name, place.nameWidth);
  };
  setLabels(legend, { text: pass.call(write, labelText(legend), 'datum.value') });
  if (!hasOwnLimit) legend.labelLimit = 0;
  if (!isOver) return undefined;

  if (!isSet('orient')) legend.orient = pass.call(() => place.orient);
  if (!isSet('titleOrient')) legend.titleOrient = pass.call(() => place.titleOrient);
  if (!isSet('columns', 'direction'))
    Object.assign(legend, { columns: pass.call(() => place.columns), gridAlign: 'each' });
  const labelsIn = pass.watchLabels(legend);
  return (view) => {
    const items = labelsIn(view).flat();
    // A legend starts where the plot does.
    const room = width - view.origin()[0] - SYMBOL_ROOM / 2;
    const start = Math.max(SYMBOL_ROOM, ...items.map(({ x = 0 }) => x));
    const layOut = (nameWidth: number): Columns & { nameWidth: number } => {
      const widths = items.map(({ datum }) => {
        const lines = [linesOf(names.get(datum?.value), nameWidth)].flat();
        return start + Math.max(...lines.map((line) => pass.widthOf(String(line))));
      });
      return { ...mostColumns(widths, room), nameWidth };
    };
    const whole = layOut(Math.min(320, room - start));
    const isTall = whole.columns === 1 && items.length > MAX_IN_ONE_COLUMN;
    const { columns, taken, nameWidth } = isTall ? layOut((room - COLUMN_GAP) / 2 - start) : whole;
    const title = typeof legend.title === 'string' ? pass.widthOf(legend.title, GUIDE_TITLE_FONT) : Infinity;
    const before = JSON.stringify(place);
    place = {
      // Just over the plot, the circles of a legend of sizes would pass for marks.
      orient: items.length > MAX_ENTRIES_ON_TOP || scaleOf(legend) === legend.size ? 'bottom' : 'top',
      columns,
      titleOrient: columns === items.length && taken + COLUMN_GAP + title <= room ? 'left' : 'top',
      nameWidth,
    };
    return JSON.stringify(place) !== before;
  };
}

interface Columns {
  columns: number;
  /** Their width together. */
  taken: number;
}

/** Entries fill each row in turn, and each column is as wide as its widest. */
function mostColumns(widths: number[], room: number): Columns {
  for (let columns = Math.max(1, Math.min(widths.length, Math.floor(room / SYMBOL_ROOM))); ; columns--) {
    const widest = widths.slice(0, columns);
    for (const [at, each] of widths.entries()) widest[at % columns] = Math.max(each, widest[at % columns] as number);
    const taken = widest.reduce((sum, each) => sum + each + COLUMN_GAP, -COLUMN_GAP);
    if (taken <= room || columns === 1) return { columns, taken };
  }
}
