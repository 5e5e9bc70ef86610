// Draws a Vega-Lite chart as SVG, and has resvg turn that into a PNG.
import { type ResvgRenderOptions, renderAsync } from '@resvg/resvg-js';
import { MODELS_LOCALE } from '../data/values/write.ts';
import type { ChartRenderer } from '../delivery/sending/model-images.ts';
import { PLAIN_LOOK } from '../kinds/chart/look.ts';
import { prepare } from '../kinds/chart/server/prepare/prepare.ts';
import { isTooMuchWork } from '../kinds/chart/server/work-estimate.ts';
import { isChartJs } from '../kinds/chart/types.ts';
import { runFitted } from '../kinds/chart/vega/fit.ts';
import { lookFor } from '../kinds/chart/vega/theme.ts';
import { zonesFor } from '../store/time-zones.ts';
import type { PngOptions } from './options.ts';

const WIDTH = 640;
/** Models scale larger images down. */
const MAX_PIXELS = 1_500;
const FAMILIES = 'Inter, Helvetica, Arial, Segoe UI, Noto Sans, DejaVu Sans, Liberation Sans, sans-serif';

export async function makeRenderer({ fontFiles, fontFamily = FAMILIES }: PngOptions): Promise<ChartRenderer> {
  const font = { fontFiles: [...(fontFiles ?? [])], loadSystemFonts: !fontFiles };
  const settings: ResvgRenderOptions = { font, logLevel: 'off' };
  await requireFont(fontFamily, settings);
  return async (given, { timeZone } = {}) => {
    const { spec } = isChartJs(given) ? {} : await prepare(given, zonesFor(timeZone)());
    if (!spec || isTooMuchWork(spec)) return undefined;
    const { view, toSvg } = await runFitted(
      { ...spec, padding: 16 },
      {
        look: lookFor(spec, { ...PLAIN_LOOK, font: fontFamily }),
        locale: MODELS_LOCALE,
        width: WIDTH,
      },
    );
    const svg = await toSvg().finally(() => view.finalize());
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
