// How a Vega-Lite chart looks wherever its author has not said.
import type { Config } from 'vega-lite';
import { type Look, paletteOf } from '../look.ts';

/** Vega starts again at the first colour after this many. */
const COLORS = 60;

export function configOf(look: Look): Config {
  const { font, text, muted, line, surface } = look;
  const palette = paletteOf(look, COLORS);
  const labels = {
    labelColor: muted,
    labelFontSize: 12,
    titleColor: muted,
    titleFontSize: 12,
    titleFontWeight: 500,
  } as const;
  return {
    font,
    background: surface,
    padding: 2,
    view: { stroke: null, continuousHeight: 220 },
    title: {
      color: text,
      subtitleColor: muted,
      fontSize: 14,
      fontWeight: 600,
      anchor: 'start',
      frame: 'bounds',
      offset: 12,
    },
    axis: {
      ...labels,
      gridColor: line,
      domainColor: line,
      tickColor: line,
      labelPadding: 4,
      titlePadding: 8,
      labelOverlap: true,
    },
    axisQuantitative: { domain: false, ticks: false, tickCount: 6, labelPadding: 6 },
    legend: labels,
    header: labels,
    range: { category: palette },
    mark: { color: palette[0] },
    text: { color: text },
    rule: { color: muted },
    selection: { interval: { mark: { fill: muted, fillOpacity: 0.15, stroke: muted } } },
  } as Config;
}
