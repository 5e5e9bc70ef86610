// Turns Vega-Lite into a Vega view that uses no eval and loads nothing. The viewer and mcp-vitrine/png share it.
import {
  Error as ERROR_LEVEL,
  expressionFunction,
  // @ts-expect-error Vega's types leave this export out.
  formats,
  type Loader,
  logger,
  parse,
  View,
  type ViewOptions,
} from 'vega';
import { expressionInterpreter } from 'vega-interpreter';
import { type Config, compile, type TopLevelSpec } from 'vega-lite';
import type { JsonObject } from '../../../base/json.ts';
import { registerDelimited } from '../delimited.ts';
import { type Look, paletteOf } from '../look.ts';

registerDelimited(formats);
// The interpreter's own takes a lone timestamp for a year.
expressionFunction('datetime', (...parts: [number]) => new Date(...parts));

const BINDING_KEYS = ['input', 'name', 'options', 'labels', 'min', 'max', 'step', 'placeholder', 'debounce'];

const refuse = async (url: string): Promise<never> => {
  throw new Error(`A chart cannot load ${url}.`);
};

/** Vega's SVG writer ends the process if a link is refused, so a view that is only written out gets empty links. */
function offlineLoader(headless: boolean): Loader {
  const sanitize = async (url: string, { context }: { context: string }): Promise<{ href: string }> => {
    if (context === 'href' && headless) return { href: '' };
    return context === 'image' && /^data:image\//i.test(url) ? { href: url } : refuse(url);
  };
  return { load: refuse, http: refuse, file: refuse, sanitize } as unknown as Loader;
}

export function vegaView(spec: JsonObject, look: Look, options: ViewOptions): View {
  // Vega writes on the records that it is given.
  const compiled = compile(structuredClone(spec) as unknown as TopLevelSpec, {
    config: configOf(look),
    logger: logger(ERROR_LEVEL),
  }).spec;
  // Vega copies a binding's keys to its input as attributes, and can attach it anywhere on the page.
  for (const signal of compiled.signals ?? []) {
    if (!('bind' in signal && signal.bind)) continue;
    const kept = Object.entries(signal.bind).filter(([key]) => BINDING_KEYS.includes(key));
    signal.bind = { input: 'text', ...Object.fromEntries(kept) };
  }
  return new View(parse(compiled, undefined, { ast: true }), {
    ...options,
    loader: offlineLoader(options.renderer === 'none'),
    expr: expressionInterpreter,
  });
}

function configOf(look: Look): Config {
  const { font, text, muted, line, surface } = look;
  const palette = paletteOf(look);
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
