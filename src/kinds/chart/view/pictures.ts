// Saves a chart as a picture. The notes under the chart go into it, since they say what its figures leave out or assume.

import { download } from '../../../ui/requests.ts';
import { linesWithin } from '../labels.ts';
import type { Drawing } from './drawing.ts';
import { DENSITY } from './drawing.ts';

const FONT_SIZE = 12;
const LINE_HEIGHT = 17;
const MARGIN = 4;
const MAX_LINES = 60;

export const SAVERS: Record<string, (drawing: Drawing, name: string, notes: string) => Promise<void>> = {
  PNG: async (drawing, name, notes) =>
    download(name, 'png', 'image/png', { blob: (await pngOf(drawing, notes)).split(',')[1] as string }),
  SVG: async (drawing, name, notes) => download(name, 'svg', 'image/svg+xml', { text: await svgOf(drawing, notes) }),
};

/** The notes' lines, each with its baseline, and the height of the chart with them. */
function placed(
  notes: string,
  { look }: Drawing,
  width: number,
  top: number,
): { lines: [string, number][]; height: number } {
  const pen = document.createElement('canvas').getContext('2d') as CanvasRenderingContext2D;
  pen.font = `${FONT_SIZE}px ${look.font}`;
  const lines = linesWithin(notes, width - 2 * MARGIN, MAX_LINES, (line) => pen.measureText(line).width);
  return {
    lines: lines.map((line, at) => [line, top + (at + 1) * LINE_HEIGHT]),
    height: top + lines.length * LINE_HEIGHT + 2 * MARGIN,
  };
}

async function pngOf(drawing: Drawing, notes: string): Promise<string> {
  const chart = await drawing.toCanvas();
  if (!notes) return chart.toDataURL();
  const { font, muted, surface } = drawing.look;
  const { lines, height } = placed(notes, drawing, chart.width / DENSITY, chart.height / DENSITY);
  const canvas = Object.assign(document.createElement('canvas'), { width: chart.width, height: height * DENSITY });
  const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
  pen.drawImage(chart, 0, 0);
  Object.assign(pen, { fillStyle: surface }).fillRect(0, chart.height, canvas.width, canvas.height);
  Object.assign(pen, { fillStyle: muted, font: `${FONT_SIZE}px ${font}` }).scale(DENSITY, DENSITY);
  for (const [line, y] of lines) pen.fillText(line, MARGIN, y);
  return canvas.toDataURL();
}

async function svgOf(drawing: Drawing, notes: string): Promise<string> {
  const chart = await drawing.toSvg();
  if (!notes) return chart;
  const { font, muted, surface } = drawing.look;
  const svg = new DOMParser().parseFromString(chart, 'image/svg+xml').documentElement;
  const [width = 0, top = 0] = ['width', 'height'].map((side) => Number(svg.getAttribute(side)));
  const { lines, height } = placed(notes, drawing, width, top);
  const set = (element: Element, attributes: object): Element => {
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
    return element;
  };
  const add = (tag: string, attributes: object): Element =>
    svg.appendChild(set(document.createElementNS(svg.namespaceURI, tag), attributes));
  set(svg, { height, viewBox: `0 0 ${width} ${height}` });
  add('rect', { y: top, width, height: height - top, fill: surface });
  for (const [line, y] of lines)
    add('text', { x: MARGIN, y, fill: muted, 'font-family': font, 'font-size': FONT_SIZE }).append(line);
  return new XMLSerializer().serializeToString(svg);
}
