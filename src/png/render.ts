import { type ResvgRenderOptions, renderAsync } from '@resvg/resvg-js';
import type { ChartRenderer } from '../delivery/model-images.ts';
import { isChartJs } from '../kinds/chart/types.ts';
import { fitted } from '../kinds/chart/vega/size.ts';
import { vegaView } from '../kinds/chart/vega/view.ts';
import type { PngOptions } from './options.ts';

const WIDTH = 640;
/** Models scale larger images down. */
const MAX_PIXELS = 1_500;
const FAMILIES = 'Inter, Helvetica, Arial, Segoe UI, Noto Sans, DejaVu Sans, Liberation Sans, sans-serif';
const COLORS = { dark: false, text: '#1b1b1f', muted: '#5b5d66', line: '#e3e3e6', surface: '#ffffff' };

export async function makeRenderer({ fontFiles, fontFamily = FAMILIES }: PngOptions): Promise<ChartRenderer> {
  const font = { fontFiles: [...(fontFiles ?? [])], loadSystemFonts: !fontFiles };
  const settings: ResvgRenderOptions = { font, logLevel: 'off' };
  await requireFont(fontFamily, settings);
  return async (spec) => {
    if (isChartJs(spec)) return undefined;
    const view = vegaView(
      { ...fitted(spec, WIDTH), padding: 16 },
      { ...COLORS, font: fontFamily },
      { renderer: 'none' },
    );
    const svg = await view.toSVG().finally(() => view.finalize());
    const [, width, height] = / width="([\d.]+)" height="([\d.]+)"/.exec(svg) ?? [];
    const zoom = Math.min(2, MAX_PIXELS / Math.max(Number(width), Number(height)));
    return (await renderAsync(svg, { ...settings, fitTo: { mode: 'zoom', value: zoom } })).asPng();
  };
}

/** Without a font resvg drops all text and says nothing, so a letter is drawn first. */
async function requireFont(family: string, settings: ResvgRenderOptions): Promise<void> {
  const letter = `<text y="16" font-family="${family.replace(/["<&]/g, '')}">x</text>`;
  const { pixels } = await renderAsync(
    `<svg xmlns="http://www.w3.org/2000/svg" width="20" height="20">${letter}</svg>`,
    settings,
  );
  if (!pixels.some(Boolean)) throw new Error('mcp-vitrine/png found no font. Install one, or pass fontFiles.');
}
