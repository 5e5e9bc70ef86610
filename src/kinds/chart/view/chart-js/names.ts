// Fits the names along an axis of categories: level, wrapped, slanted or on end, and says how much room they need.

import type { Chart, FontSpec, Scale } from 'chart.js';
import { toFont } from 'chart.js/helpers';
import { type JsonObject, objectOf } from '../../../../base/json.ts';
import { mayBeThinned } from '../../label-order.ts';
import { linesWithin, MAX_NAMED } from '../../labels.ts';
import { givenFor, suggest } from './settings.ts';

/** Of more names than this, a sample says how many have room. */
const MAX_MEASURED = 1_000;
const FONT_SIZES = [12, 11, 10];
const LINE_HEIGHT = 1.2;
const MAX_LINES = 4;
/** A name beside the plot may have more, unless there are so many names that no canvas would be high enough. */
const MAX_LINES_BESIDE = 6;
/** The longest line of a name that is under the plot, and of one that is beside it. */
const MAX_LENGTH = { under: 170, beside: 280 };
/** The most of a chart's width that names beside the plot may take. */
const MAX_SHARE = 0.42;
/** Words seldom fill their lines, so a name that needs more room asks for the length that would take it in this many. */
const FULL_LINES = 2.2;
const GAP = 6;
const LEAST_BAR_PIXELS = 5;

/** One way to draw all the names of an axis that runs across. */
interface Arrangement {
  rotation: number;
  size: number;
  /** The longest that a line may be. */
  length: number;
  /** The length of axis that it needs. */
  needs: number;
  /** How far it reaches to the left of the plot. */
  overhang: number;
  /** Its names are not level and take several lines, which is hard to read. */
  isAwkward: boolean;
}

export interface RoomForNames {
  /** The least length of the axis. */
  length: number;
  /** Its names would be read much better beside the plot. */
  isCrowded: boolean;
}

/** Makes a function that gives a text's width in this font. */
export function measurer({ ctx }: Chart, font: unknown): (text: string) => number {
  const { string } = toFont(font as FontSpec);
  return (text) => {
    ctx.font = string;
    return ctx.measureText(text).width;
  };
}

/** A text, or an author's list of lines, as lines of at most this length. */
export function wrapped(
  text: unknown,
  length: number,
  measure: (text: string) => number,
  most: number = MAX_LINES,
): string[] {
  return [text].flat().flatMap((line) => linesWithin(String(line ?? ''), length, most, measure));
}

/** Takes a scale's names away, so that a layout shows what room there is for them. */
export function clearNames(scale: Scale): void {
  Object.assign(scale.options, { afterFit: () => {} });
  setTicks(scale, { callback: () => '', minRotation: 0, maxRotation: 0 });
}

/** Sets the ticks of a scale that has been laid out without its names, in a chart of which `width` pixels are in sight. */
export function fitNames(scale: Scale, spec: JsonObject, width: number): RoomForNames {
  const given = givenFor(scale, spec, 'ticks');
  const labels: unknown[] = scale.getLabels().slice(scale.min, scale.max + 1);
  const fontOf = (size: number): JsonObject => ({ size, ...objectOf(given.font) });
  const setLines = (size: number, length: number, most?: number): ((value: number) => string[]) => {
    const measure = measurer(scale.chart, fontOf(size));
    const known: string[][] = [];
    const callback = (value: number): string[] =>
      (known[value] ??= wrapped(scale.getLabelForValue(value), length, measure, most));
    setTicks(scale, { callback, font: fontOf(size) });
    return callback;
  };
  const isTooMany =
    labels.length > MAX_NAMED || (scale.isHorizontal() && mayBeThinned(labels.map(String), scale.chart.options.locale));
  const isThinned = Boolean(given.autoSkip ?? (given.maxTicksLimit || isTooMany));
  suggest(scale, spec, 'ticks', { autoSkip: isThinned, autoSkipPadding: scale.isHorizontal() ? 2 * GAP : 2 });
  const { minRotation = 0, maxRotation = 0 } = given;
  setTicks(scale, { minRotation, maxRotation });
  if (labels.length > MAX_MEASURED) suggest(scale, spec, 'ticks', { sampleSize: MAX_MEASURED });
  const [size = 0] = FONT_SIZES;
  const forBars = barsSideBySide(scale) * LEAST_BAR_PIXELS;

  if (!scale.isHorizontal()) {
    // The scale has been laid out with no names, so its width is that of its title and its padding.
    const length = Math.min(Math.min(scale.maxWidth, width * MAX_SHARE + GAP) - scale.width, MAX_LENGTH.beside);
    const linesAt = setLines(
      size,
      length,
      isTooMany ? 1 : labels.length > MAX_NAMED / 2 ? MAX_LINES : MAX_LINES_BESIDE,
    );
    if (isThinned && isTooMany) return { length: 0, isCrowded: false };
    const lines = Math.max(1, ...labels.map((_, at) => linesAt(scale.min + at).length));
    const row = Math.max(lines * Number(fontOf(size).size) * LINE_HEIGHT + GAP, forBars * 2);
    return { length: labels.length * row, isCrowded: false };
  }
  if (isThinned && (isTooMany || given.maxTicksLimit)) {
    setLines(size, Math.min(scale.width / 3, MAX_LENGTH.under));
    return { length: 0, isCrowded: false };
  }

  const [least, most] = [Number(minRotation), Number(given.maxRotation ?? 90)];
  const all = [0, 45, 90].flatMap((angle) =>
    FONT_SIZES.map((each) => arrange(scale, labels, Math.max(least, Math.min(angle, most)), fontOf(each))),
  );
  const fitting = all.find(({ needs }) => needs <= scale.width);
  // A chart that must grow anyway can afford the usual size of type.
  const chosen = fitting ?? (all.at(-FONT_SIZES.length) as Arrangement);
  setLines(chosen.size, chosen.length);
  const afterFit = (): void => {
    // Chart.js leaves room for the first name only, but a longer one after it may reach further.
    scale.paddingLeft = Math.max(scale.paddingLeft, chosen.overhang);
  };
  suggest(scale, spec, undefined, { afterFit });
  setTicks(scale, { minRotation: chosen.rotation, maxRotation: chosen.rotation });
  if (isThinned) return { length: 0, isCrowded: false };
  const length = Math.max(chosen.needs, labels.length * forBars);
  return { length, isCrowded: length > scale.width || chosen.isAwkward };
}

function arrange(scale: Scale, labels: unknown[], rotation: number, font: JsonObject): Arrangement {
  const [measure, size] = [measurer(scale.chart, font), Number(font.size)];
  const widestOf = (texts: string[]): number => texts.reduce((most, text) => Math.max(most, measure(text)), 0);
  const band = Math.floor(scale.width / labels.length);
  if (rotation === 0) {
    const lines = labels.flat().map(String);
    const words = lines.flatMap((line) => line.replace(/[-–_/]/g, '$& ').split(' '));
    const isTooLong = (line: string): boolean => wrapped(line, band - GAP, measure, MAX_LINES + 1).length > MAX_LINES;
    const forLines = lines.some(isTooLong) ? Math.max(band, widestOf(lines) / FULL_LINES) : 0;
    const least = Math.ceil(Math.min(Math.max(widestOf(words), forLines), MAX_LENGTH.under));
    const length = Math.max(least, band - GAP);
    return { rotation, size, length, needs: (least + GAP) * labels.length, overhang: 0, isAwkward: false };
  }
  const names = labels.map((label) => wrapped(label, MAX_LENGTH.under, measure));
  const lines = Math.max(...names.map(({ length }) => length));
  const radians = (Math.abs(rotation) * Math.PI) / 180;
  const step = (lines * size * LINE_HEIGHT + (lines > 1 ? GAP : 0)) / Math.sin(radians);
  const overhang = Math.max(...names.map((name, at) => widestOf(name) * Math.cos(radians) + size - at * step));
  const needs = step * labels.length + Math.max(overhang - scale.left, 0);
  return { rotation, size, length: MAX_LENGTH.under, needs, overhang, isAwkward: lines > 1 };
}

/** How many bars share each category's room. */
function barsSideBySide(scale: Scale): number {
  const bars = scale.getMatchingVisibleMetas('bar');
  return Reflect.get(scale.options, 'stacked') ? new Set(bars.map(({ stack }) => stack)).size : bars.length;
}

function setTicks({ options }: Scale, ticks: object): void {
  Object.assign(Reflect.get(options, 'ticks'), ticks);
}
