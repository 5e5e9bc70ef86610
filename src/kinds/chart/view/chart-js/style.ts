// Fills in what a Chart.js configuration leaves open, from the page's look.
import { Chart, type Scale } from 'chart.js';
import { color as parseColor } from 'chart.js/helpers';
import type { Json, JsonObject } from '../../../../base/json.ts';
import { listOf, objectOf } from '../../../../base/json.ts';
import { clip } from '../../../../base/text.ts';
import { type Look, paletteOf } from '../../look.ts';

const HEIGHT = 280;
const ONE_COLOR_A_POINT = ['pie', 'doughnut', 'polarArea'];
/** What a category's name needs across its line of text. */
const LABEL_PIXELS = 15;
const LABEL_LENGTH = 28;
/** The most names that a chart is made taller for. */
const MAX_NAMED = 100;
/** What the title, the legend and the other axis take. */
const FRAME_PIXELS = 90;

/** Chart.js reads its defaults while it draws, so they are set before each drawing. */
export function setDefaults(look: Look, locale: string | undefined): void {
  Chart.defaults.set({ locale, color: look.muted, borderColor: look.line, font: { family: look.font } });
  Chart.defaults.set('scale', { grid: { color: look.line }, ticks: { maxRotation: 0, backdropColor: look.surface } });
  Chart.defaults.set('scales.category.ticks', {
    maxRotation: 90,
    // A name cannot be guessed from its neighbours, so none is skipped while all have room.
    autoSkip: ({ scale }: { scale: Scale }) =>
      (scale.max - scale.min + 1) * LABEL_PIXELS > (scale.isHorizontal() ? scale.maxWidth : scale.maxHeight),
    callback(this: Scale, value: number) {
      const label = this.getLabelForValue(value);
      return typeof label === 'string' ? clip(label, LABEL_LENGTH) : label;
    },
  });
  Chart.defaults.set('plugins.title', { color: look.text, align: 'start', font: { size: 14, weight: 600 } });
  Chart.defaults.set('plugins.legend', { position: 'bottom', labels: { boxWidth: 10, boxHeight: 10 } });
  Chart.defaults.set('plugins.colors', { enabled: false });
}

/** Bars that lie on their side get a line for each name. */
export function heightFor({ data, options }: JsonObject): number {
  const { labels, datasets } = objectOf(data);
  const names = Math.max(listOf(labels).length, listOf(objectOf(listOf(datasets)[0]).data).length);
  const isOnSide = objectOf(options).indexAxis === 'y' && names <= MAX_NAMED;
  return Math.max(HEIGHT, isOnSide ? names * (LABEL_PIXELS + 5) + FRAME_PIXELS : 0);
}

/** A copy in which the palette fills in for each colour that a dataset does not name. */
export function colored(spec: JsonObject, look: Look): JsonObject {
  const copy = structuredClone(spec);
  const data = objectOf(copy.data);
  const datasets = listOf(data.datasets).map(objectOf);
  const palette = paletteOf(look, datasets.length);
  return {
    ...copy,
    data: {
      ...data,
      datasets: datasets.map((dataset, index) => withColors(dataset, palette[index] as string, copy.type, look)),
    },
  };
}

function withColors(dataset: JsonObject, color: string, chartType: Json | undefined, look: Look): JsonObject {
  const type = String(dataset.type ?? chartType);
  if (ONE_COLOR_A_POINT.includes(type)) {
    return { backgroundColor: paletteOf(look, listOf(dataset.data).length), borderColor: look.surface, ...dataset };
  }
  const own = dataset.borderColor ?? dataset.backgroundColor ?? color;
  const isArea = (dataset.fill || type === 'radar') && typeof own === 'string';
  return { borderColor: own, backgroundColor: isArea ? translucent(own) : own, ...dataset };
}

function translucent(color: string): string {
  return parseColor(color).alpha(0.27).rgbString() ?? color;
}
