import { Chart, type ChartConfiguration, type Plugin, type PointElement, registerables } from 'chart.js';
import 'chartjs-adapter-date-fns';
import type { Json, JsonObject } from '../../../../base/json.ts';
import { listOf, objectOf } from '../../../../base/json.ts';
import { type Look, paletteOf } from '../../look.ts';
import type { Drawing, Stop, Surroundings } from '../drawing.ts';

const HEIGHT = 280;
const ONE_COLOR_A_POINT = ['pie', 'doughnut', 'polarArea'];

Chart.register(...registerables);

export async function draw(
  container: HTMLElement,
  spec: JsonObject,
  { look, width, onSelect }: Surroundings,
): Promise<Drawing> {
  Chart.defaults.set({ color: look.muted, borderColor: look.line, font: { family: look.font } });
  Chart.defaults.set('scale', { grid: { color: look.line }, ticks: { maxRotation: 0, backdropColor: look.surface } });
  Chart.defaults.set('plugins.title', { color: look.text, align: 'start', font: { size: 14, weight: 600 } });
  Chart.defaults.set('plugins.legend', { position: 'bottom', labels: { boxWidth: 10, boxHeight: 10 } });

  const canvas = Object.assign(document.createElement('canvas'), { width, height: HEIGHT });
  container.append(canvas);
  const { type, data, options } = structuredClone(spec);
  const datasets = listOf(objectOf(data).datasets).map((dataset, index) =>
    colored(objectOf(dataset), index, type, look),
  );
  let band: [number, number] | undefined;
  const shade: Plugin = {
    id: 'band',
    afterDraw({ ctx, chartArea }) {
      ctx.fillStyle = look.line;
      if (band) ctx.fillRect(band[0], chartArea.top, band[1] - band[0], chartArea.height);
    },
  };
  const config = {
    type,
    data: { ...objectOf(data), datasets },
    options: { ...objectOf(options), responsive: false, animation: false },
    plugins: [shade],
  };
  const chart = new Chart(canvas, config as unknown as ChartConfiguration);
  const { x } = chart.scales;
  const empty = datasets.every((_, index) => chart.getDatasetMeta(index).data.length === 0);
  const drawing = { empty, stops: () => stopsOf(chart), destroy: () => chart.destroy() };
  if (!x || !onSelect || chart.options.indexAxis === 'y') return drawing;

  const select = (pixels: number[] | undefined): void => {
    const [from = 0, to = 0] = (pixels ?? [])
      .map((pixel) => Math.max(x.left, Math.min(x.right, pixel)))
      .sort((one, other) => one - other);
    band = to - from > 2 ? [from, to] : undefined;
    const label = (pixel: number): Json => {
      const value = x.getValueForPixel(pixel) ?? 0;
      if (x.type === 'category') return x.getLabelForValue(Math.max(x.min, Math.min(x.max, value)));
      return x.type.startsWith('time') ? new Date(value).toISOString() : Number(value.toPrecision(6));
    };
    onSelect(band && { x: { from: label(from), to: label(to) } });
    chart.draw();
  };
  canvas.onpointerdown = ({ offsetX: start, offsetY, pointerId }) => {
    if (offsetY < chart.chartArea.top || offsetY > chart.chartArea.bottom) return;
    canvas.setPointerCapture(pointerId);
    canvas.onpointermove = ({ offsetX }) => canvas.hasPointerCapture(pointerId) && select([start, offsetX]);
    select(undefined);
  };
  return { ...drawing, selectRange: (range) => select(range?.map((end) => x.left + end * x.width)) };
}

/** The legend's entries, and then the marks. */
function stopsOf(chart: Chart): Stop[] {
  const { canvas: target, legend } = chart;
  const boxes: DOMRect[] = legend?.options.display ? Reflect.get(legend, 'legendHitBoxes') : [];
  const entries = boxes.map(({ left, top, height }, index) => ({
    x: left + height / 2,
    y: top + height / 2,
    target,
    label: () => `Legend: ${legend?.legendItems?.[index]?.text}`,
  }));
  const marks = chart.getSortedVisibleDatasetMetas().flatMap(({ data, controller, label: series }) =>
    (data as PointElement[]).flatMap((element, index) => {
      const label = (): string =>
        [series, ...Object.values(Reflect.get(controller, 'getLabelAndValue').call(controller, index))]
          .filter(Boolean)
          .join(', ');
      return element.skip ? [] : { ...element.getCenterPoint(), target, label };
    }),
  );
  return [...entries, ...marks];
}

/** The palette fills in for a dataset that names no colour. */
function colored(dataset: JsonObject, index: number, chartType: Json | undefined, look: Look): JsonObject {
  if (dataset.backgroundColor || dataset.borderColor) return dataset;
  const palette = paletteOf(look);
  const type = String(dataset.type ?? chartType);
  if (ONE_COLOR_A_POINT.includes(type)) return { backgroundColor: palette, borderColor: look.surface, ...dataset };
  const color = palette[index % palette.length] as string;
  return { borderColor: color, backgroundColor: dataset.fill || type === 'radar' ? `${color}44` : color, ...dataset };
}
