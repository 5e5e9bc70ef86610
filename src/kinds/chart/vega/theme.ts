// How a Vega-Lite chart looks wherever its author has not said.
import { expressionFunction } from 'vega';
import type { Config } from 'vega-lite';
import { type JsonObject, objectOf, stringOf } from '../../../base/json.ts';
import { hexOf, type Look, paletteOf } from '../look.ts';

/** Vega starts again at the first colour after this many. */
const COLORS = 60;
/** From the least to the greatest. In both themes, a greater value stands out more from the page. */
const LIGHT_RAMP = ['#dcecf7', '#8fc1e3', '#3189c4', '#0a4a7a'];
const DARK_RAMP = ['#23384a', '#22628f', '#3f9ed8', '#b9e2fa'];
/** From the greatest loss, through zero, to the greatest gain. */
const LIGHT_SIGNED = ['#a34700', '#f0b47a', '#f1f1f3', '#8fc1e3', '#0a4a7a'];
const DARK_SIGNED = ['#ffc08a', '#a85a1a', '#34353a', '#22628f', '#b9e2fa'];
/** WCAG's least contrast for text. */
const READABLE = 4.5;

export const LABEL_SIZE = 12;
export const LINE_HEIGHT = 14;
export const PLOT_HEIGHT = 220;
/** No author would write this pattern, so it marks the times whose format is left to us. */
export const OUR_TIME_PATTERN = '%b %_d, %Y';

const contrast: (one: string, other: string) => number = expressionFunction('contrast');
const rgb: (color: string) => { r: number; g: number; b: number; opacity: number } = expressionFunction('rgb');

/** Black or white, whichever is easier to read on this colour. */
export function inkOn(color: string): string {
  return contrast('#000000', color) > contrast('#ffffff', color) ? '#000000' : '#ffffff';
}

/**
 * The page's look, or where the author has set a background, one that suits that. `paint` gives one colour over another,
 * and by default knows only the older forms of CSS colours.
 */
export function lookFor(spec: JsonObject, page: Look, paint: (under: string, over: string) => string = overlaid): Look {
  const surface = paint(page.surface, stringOf(spec.background ?? objectOf(spec.config).background) ?? page.surface);
  if (surface === page.surface) return page;
  const ink = inkOn(surface);
  const textOf = (share: number): string => {
    const softer = mixed(surface, ink, share);
    return contrast(softer, surface) >= READABLE ? softer : ink;
  };
  const line = mixed(surface, ink, 0.12);
  return { font: page.font, dark: ink === '#ffffff', surface, text: textOf(0.9), muted: textOf(0.66), line };
}

function overlaid(under: string, over: string): string {
  const { r, opacity } = rgb(over);
  return Number.isNaN(r) ? under : mixed(under, over, opacity);
}

function mixed(under: string, over: string, share: number): string {
  const [from, to] = [rgb(under), rgb(over)];
  return hexOf((['r', 'g', 'b'] as const).map((level) => from[level] + (to[level] - from[level]) * share));
}

export function rampsOf({ dark }: Look): { heatmap: string[]; ramp: string[]; diverging: string[] } {
  const heatmap = dark ? DARK_RAMP : LIGHT_RAMP;
  // A thin mark in the palest colour would not be seen.
  return { heatmap, ramp: heatmap.slice(1), diverging: dark ? DARK_SIGNED : LIGHT_SIGNED };
}

export function configOf(look: Look): Config {
  const { font, text, muted, line, surface } = look;
  const palette = paletteOf(look, COLORS);
  const labels = {
    labelColor: muted,
    labelFontSize: LABEL_SIZE,
    titleColor: muted,
    titleFontSize: LABEL_SIZE,
    titleFontWeight: 500,
  } as const;
  return {
    font,
    background: surface,
    padding: 2,
    timeFormat: OUR_TIME_PATTERN,
    view: { stroke: null, continuousHeight: PLOT_HEIGHT },
    title: {
      color: text,
      subtitleColor: muted,
      subtitleFontSize: LABEL_SIZE,
      fontSize: 14,
      fontWeight: 600,
      lineHeight: 18,
      anchor: 'start',
      frame: 'bounds',
      offset: 14,
    },
    axis: {
      ...labels,
      gridColor: line,
      domainColor: line,
      tickColor: line,
      labelPadding: 4,
      labelSeparation: 4,
      labelLineHeight: LINE_HEIGHT,
      titlePadding: 8,
    },
    axisQuantitative: { domain: false, ticks: false, labelPadding: 6 },
    axisTemporal: { grid: false },
    axisDiscrete: { ticks: false, labelPadding: 6 },
    legend: {
      ...labels,
      titlePadding: 8,
      symbolBaseFillColor: muted,
      symbolBaseStrokeColor: muted,
      symbolSize: 80,
      columnPadding: 14,
      rowPadding: 4,
      gradientThickness: 10,
      offset: 12,
    },
    header: { ...labels, labelColor: text },
    scale: { barBandPaddingInner: 0.25, bandWithNestedOffsetPaddingInner: 0.25, offsetBandPaddingInner: 0.08 },
    range: { category: palette, ...rampsOf(look) },
    mark: { color: palette[0] },
    bar: { timeUnitBandSize: 0.8 },
    arc: { stroke: surface },
    line: { strokeJoin: 'round' },
    point: { filled: true, size: 44 },
    circle: { size: 44 },
    text: { color: text },
    rule: { color: muted },
    selection: { interval: { mark: { fill: muted, fillOpacity: 0.15, stroke: muted } } },
  } as Config;
}
