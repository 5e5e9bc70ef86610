// Fits the names of categories along an axis and over a panel. A name cannot be guessed from its neighbours,
// so it is wrapped or turned, and never left out while the chart can make room for it.

import type { Axis, GroupMark, SignalRef, Title } from 'vega';
import { mayBeThinned, runOneWay } from '../label-order.ts';
import { MAX_NAMED } from '../labels.ts';
import { type Fitter, isAcross, type LayoutPass, labelText, setLabels } from './layout-pass.ts';
import type { Item } from './scene.ts';
import { LABEL_SIZE, LINE_HEIGHT } from './theme.ts';
import { scopesOf } from './view.ts';

/** What a name on its end takes along the axis, in the smallest type. */
const LEAST_BAND = 12;
const LEAST_SLANTED_BAND = 22;
const GAP = 6;
const TURNED_LENGTH = 150;

export function nameFitters(pass: LayoutPass): Fitter[] {
  const scopes = scopesOf(pass.compiled);
  const banded = scopes.flatMap(({ scales = [] }) => scales.filter(({ type }) => type === 'band' || type === 'point'));
  for (const scope of scopes) wrapHeader(pass, scope as GroupMark);
  return scopes
    .flatMap(({ axes = [] }) => axes)
    .filter((axis) => axis.labels !== false && banded.some(({ name }) => name === axis.scale))
    .map((axis) => (isAcross(axis) ? fitAcross : fitDown)(pass, axis));
}

interface NameStyle {
  /** As a negative number of degrees. */
  angle: number;
  fontSize: number;
  width: number;
  lines: number;
  /** Names that would touch are left out. */
  isThinned: boolean;
}

/** The names along an axis, and the pixels from one to the next. */
interface Band {
  names: string[];
  step: number;
  /** They are times, or numbers in even steps, so those that are left out can be guessed. */
  areInOrder: boolean;
}

/** Has the axis draw its names in a style that `choose` picks once they are laid out. */
function styleNames(pass: LayoutPass, axis: Axis, first: NameStyle, choose: (band: Band) => NameStyle): Fitter {
  const isSet = (...keys: string[]): boolean => pass.isSet('axis', axis.scale, ...keys);
  const along = isAcross(axis) ? 'x' : 'y';
  const isOfTimes = pass.channelsOn(axis.scale).some(({ def }) => def.timeUnit);
  const nameOf = new Map<unknown, string>();
  const hasOwnLimit = isSet('labelLimit');
  let style = first;
  const linesOf = (name: unknown, value: unknown): unknown => {
    nameOf.set(value, [name].flat().join(' '));
    if (Array.isArray(name) || hasOwnLimit) return name;
    return pass.wrap(name, style.width, style.lines, style);
  };
  const text = pass.call(linesOf, labelText(axis), 'datum.value');
  // Vega centres the first line on the tick, and not the whole name.
  const rise = (lines: unknown): number =>
    along === 'x' && style.angle === 0 ? 0 : (([lines].flat().length - 1) * -LINE_HEIGHT) / 2;
  setLabels(axis, { text, dy: pass.call(rise, text.signal) });
  if (!hasOwnLimit) axis.labelLimit = 0;
  if (!isSet('labelFontSize')) axis.labelFontSize = pass.call(() => style.fontSize);
  if (!isSet('labelOverlap')) axis.labelOverlap = pass.call(() => style.isThinned);
  if (along === 'x' && !isSet('labelAngle', 'labelAlign', 'labelBaseline')) {
    const [away, level] = axis.orient === 'top' ? ['left', 'bottom'] : ['right', 'top'];
    axis.labelAngle = pass.call(() => style.angle);
    axis.labelAlign = pass.call(() => (style.angle === 0 ? 'center' : away));
    axis.labelBaseline = pass.call(() => (style.angle === 0 ? level : 'middle'));
  }

  const labelsIn = pass.watchLabels(axis);
  return (view) => {
    const copies = labelsIn(view).filter((items) => items.length > 0);
    if (copies.length === 0) return false;
    const values = (copies[0] as Item[]).map(({ datum }) => datum?.value);
    const present = values.filter((value) => value != null);
    const steps = copies.map(([one, next]) => Math.abs(Number(next?.[along]) - Number(one?.[along])) || Infinity);
    const band = {
      names: [...new Set(copies.flat().map(({ datum }) => nameOf.get(datum?.value) ?? ''))],
      step: Math.min(...steps, along === 'x' ? pass.setting.width / 2 : Infinity),
      areInOrder: isOfTimes ? runOneWay(present.map(Number)) : mayBeThinned(present.map(String), pass.setting.locale),
    };
    const before = JSON.stringify(style);
    style = choose(band);
    const lacking = (LEAST_BAND - band.step) * values.length;
    const needsRoom = along === 'x' && !band.areInOrder && values.length <= MAX_NAMED && lacking > 1;
    return needsRoom && !isSet('labelOverlap', 'labelAngle', 'values') ? lacking : JSON.stringify(style) !== before;
  };
}

/** Names are level if they fit, in up to three lines. Else those in order are thinned, and the others are turned. */
function fitAcross(pass: LayoutPass, axis: Axis): Fitter {
  const level: NameStyle = { angle: 0, fontSize: LABEL_SIZE, width: TURNED_LENGTH, lines: 1, isThinned: true };
  const givenAngle = pass.isSet('axis', axis.scale, 'labelAngle') ? -Math.abs(Number(axis.labelAngle) || 0) : undefined;
  // Turning the names changes the room that they have. They never turn back, so that the choice comes to rest.
  let steepest = 0;
  return styleNames(pass, axis, { ...level, width: LEAST_BAND * 2, angle: givenAngle ?? 0 }, (band) => {
    const { names, step, areInOrder } = band;
    const width = step - GAP;
    const isWhole = (name: string): boolean =>
      name.split(/(?<=[\s/_–-])/).every((word) => pass.widthOf(word.trim()) <= width) &&
      !String(pass.wrap(name, width, 3)).includes('…');
    const mayBeLevel = givenAngle === undefined ? steepest === 0 : givenAngle === 0;
    if (mayBeLevel && names.length <= MAX_NAMED && names.every(isWhole))
      return { ...level, width, lines: 3, isThinned: false };
    if (givenAngle === 0 && !areInOrder && step > LEAST_SLANTED_BAND * 2) return { ...level, width, lines: 3 };
    if (givenAngle !== undefined)
      return { ...level, angle: givenAngle, isThinned: givenAngle === 0 || step < LEAST_BAND };
    if (areInOrder) return level;
    // A slanted name reaches to the left of its bar, which takes room from the plot.
    const reach = Math.max(...names.slice(0, 2).map((name) => Math.min(TURNED_LENGTH, pass.widthOf(name)))) * 0.7;
    const maySlant = step >= LEAST_SLANTED_BAND && reach < pass.setting.width * 0.2;
    steepest = Math.min(steepest, maySlant ? -45 : -90);
    const lines = Math.min(2, linesIn(step * Math.sin((-steepest * Math.PI) / 180)));
    const isCut = (name: string): boolean => String(pass.wrap(name, TURNED_LENGTH, lines)).includes('…');
    pass.cutsNames = names.length <= MAX_NAMED && names.some(isCut);
    return { ...turnedStyle(step), angle: steepest, width: TURNED_LENGTH, lines };
  });
}

/** How many lines a name may have, where the next is this many pixels away. */
function linesIn(step: number): number {
  return Math.max(1, Math.min(3, Math.floor((step - 2) / LINE_HEIGHT)));
}

function turnedStyle(step: number): Pick<NameStyle, 'fontSize' | 'isThinned'> {
  const isThinned = step < LEAST_BAND - 0.1;
  return { fontSize: isThinned || step > LINE_HEIGHT ? LABEL_SIZE : 10, isThinned };
}

function fitDown(pass: LayoutPass, axis: Axis): Fitter {
  const width = Math.min(240, Math.floor(pass.setting.width * 0.38));
  const first: NameStyle = { angle: 0, fontSize: LABEL_SIZE, width, lines: 2, isThinned: false };
  return styleNames(pass, axis, first, ({ step, areInOrder }) => {
    if (linesIn(step) > 1) return { ...first, lines: linesIn(step) };
    return { ...first, lines: 1, ...(areInOrder ? { isThinned: true } : turnedStyle(step)) };
  });
}

/** The name of a panel is no longer than the side that it runs along. */
function wrapHeader(pass: LayoutPass, { title, role, name = '' }: GroupMark): void {
  const header = title as Title | undefined;
  const { signal } = (header?.text ?? {}) as SignalRef;
  if (!header || !signal || header.style !== 'guide-label' || 'limit' in header) return;
  const size = `${name.replace(/(row_header|column_header|cell)$/, '')}child_${role === 'row-header' ? 'height' : 'width'}`;
  const runsAlong = header.angle === undefined && pass.compiled.signals?.some((each) => each.name === size);
  const wrap = (text: unknown, room: number): unknown => (Array.isArray(text) ? text : pass.wrap(text, room + GAP, 3));
  header.text = pass.call(wrap, signal, runsAlong ? size : String(TURNED_LENGTH));
}
