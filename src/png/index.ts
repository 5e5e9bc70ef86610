// The entry that draws charts as images. The renderer is optional and heavy, so it is loaded at the first chart.
import { checkOptions, STRING, STRINGS } from '../base/options.ts';
import type { ChartRenderer } from '../delivery/sending/model-images.ts';
import type { PngOptions } from './options.ts';

export type { PngOptions };

/**
 * For the `renderChart` option: draws Vega-Lite charts as PNG, in this process, for clients without MCP Apps.
 * It needs @resvg/resvg-js, which it loads at the first chart.
 */
export function pngRenderer(options: PngOptions = {}): ChartRenderer {
  checkOptions('options of pngRenderer', options, { fontFiles: STRINGS, fontFamily: STRING });
  let renderer: Promise<ChartRenderer> | undefined;
  const load = async (): Promise<ChartRenderer> => {
    const { makeRenderer } = await import('./render.ts').catch((cause: unknown) => {
      throw new Error('mcp-vitrine/png needs: npm install @resvg/resvg-js', { cause });
    });
    return makeRenderer(options);
  };
  return async (spec, setting) => {
    renderer ??= load();
    return (await renderer)(spec, setting);
  };
}
