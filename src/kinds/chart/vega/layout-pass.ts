// What the steps that finish a compiled chart share: the channels behind its scales, what its author has set, the widths
// of its texts, and a way to have Vega call our functions as it draws.
import {
  field as accessor,
  expressionFunction,
  type Legend,
  type SignalRef,
  type Spec,
  type TextEncodeEntry,
  textMetrics,
  type View,
} from 'vega';
import { type Json, type JsonObject, listOf, objectOf } from '../../../base/json.ts';
import { linesWithin } from '../labels.ts';
import type { Look } from '../look.ts';
import { orNothing } from './readers.ts';
import { type Datum, type Item, marksIn, rootOf } from './scene.ts';
import { LABEL_SIZE } from './theme.ts';
import { type Channel, channelsOf, nameIn, type Unit, unescaped, unitsOf, valuesOf } from './units.ts';

type Callable = (...given: never[]) => unknown;

/** A channel with its unit. */
export interface UnitChannel extends Channel {
  unit: Unit;
}

/** An axis or a legend, as far as the two are alike. */
interface Guide {
  encode?: { labels?: { name?: string; update?: TextEncodeEntry } };
}

export interface Font {
  fontSize: number;
  fontWeight?: number;
}

/** The room that a chart is drawn in, and the person that it is drawn for. */
export interface Setting {
  look: Look;
  locale: string;
  width: number;
  /** Without one, the chart takes the height that it needs. */
  height?: number | undefined;
}

/**
 * Looks at a chart that is laid out, and chooses how one axis or legend is drawn. It gives a number of pixels if an axis
 * needs that many more, and else whether it has changed its choice.
 */
export type Fitter = (view: View) => boolean | number;

export const GUIDE_TITLE_FONT: Font = { fontSize: LABEL_SIZE, fontWeight: 500 };

const SIGNAL = 'vitrine_layout';
const FIXED_SIGNAL = 'vitrine_fixed';
const SAMPLED = 200;

// An expression gets only a key to the functions, so that one of the author's cannot call anything else.
const functionsByKey = new WeakMap<object, Callable[]>();
expressionFunction('callOurs', (key: object, index: number, ...given: never[]) =>
  functionsByKey.get(key)?.[Number(index)]?.(...given),
);

export class LayoutPass {
  readonly compiled: Spec;
  /** As its author gave it, with none of our defaults. */
  readonly given: JsonObject;
  readonly setting: Setting;
  readonly units: Unit[];
  /** Some names along x are too long even when they are turned. */
  cutsNames = false;
  readonly #normalized: JsonObject;
  readonly #functions: Callable[] = [];
  readonly #key = {};

  constructor(compiled: Spec, normalized: JsonObject, given: JsonObject, setting: Setting) {
    this.compiled = compiled;
    this.given = given;
    this.setting = setting;
    this.units = unitsOf(normalized);
    this.#normalized = normalized;
    functionsByKey.set(this.#key, this.#functions);
    compiled.signals = [
      ...(compiled.signals ?? []),
      ...[SIGNAL, FIXED_SIGNAL].map((name) => ({ name, value: this.#key })),
    ];
  }

  /** A value that Vega gets by calling the function with what these expressions give. */
  call(callable: Callable, ...expressions: string[]): SignalRef {
    return this.#callOn(SIGNAL, callable, expressions);
  }

  /** The same for a function that no layout changes, so that `redo` need not go through every mark that uses it. */
  callFixed(callable: Callable, ...expressions: string[]): SignalRef {
    return this.#callOn(FIXED_SIGNAL, callable, expressions);
  }

  #callOn(signal: string, callable: Callable, expressions: string[]): SignalRef {
    return { signal: `callOurs(${[signal, this.#functions.push(callable) - 1, ...expressions].join(', ')})` };
  }

  /** Lays the chart out again, and has `call`'s functions called anew. */
  async redo(view: View): Promise<void> {
    // Vega tells a signal's new value from its old one by identity.
    const key = {};
    functionsByKey.set(key, this.#functions);
    await view.signal(SIGNAL, key).resize().runAsync();
  }

  /** Vega-Lite names a scale after its channel, and the view that has it unless that is the outermost. */
  channelsOn(scale: string): UnitChannel[] {
    return this.units.flatMap((unit) =>
      channelsOf(unit).flatMap((channel) => {
        const name = channel.name.replace(/2$/, '');
        const view = scale.slice(0, -name.length);
        const isOnIt = scale.endsWith(name) && /(^|_)$/.test(view) && nameIn(unit.name, '').startsWith(view);
        return isOnIt ? { ...channel, unit } : [];
      }),
    );
  }

  /** Whether the author has set one of these for the scale's guide, in a channel or in the configuration. */
  isSet(guide: 'axis' | 'legend', scale: string, ...keys: string[]): boolean {
    const channels = this.channelsOn(scale);
    const otherAxis = channels.some(({ name }) => name === 'x') ? /^axis(Y|Left|Right)/ : /^axis(X|Top|Bottom)/;
    const configured = Object.entries(objectOf(this.given.config)).flatMap(([name, settings]) =>
      name.startsWith(guide) && !otherAxis.test(name) ? [settings] : [],
    );
    const all = [...channels.map(({ def }) => def[guide]), ...configured].map(objectOf);
    return all.some((settings) => keys.some((key) => key in settings));
  }

  /** Some of the values in a channel's field. There are none if a transform makes it. */
  sampleOf({ def, unit }: UnitChannel): Json[] {
    const records = listOf(valuesOf(unit.data ?? {}, this.#normalized));
    const read = orNothing(accessor(String(def.field)));
    const stride = Math.ceil(records.length / SAMPLED);
    return records.flatMap((record, at) => (at % stride === 0 ? ((read(record as Datum) as Json) ?? []) : []));
  }

  widthOf(text: string, font: Font = { fontSize: LABEL_SIZE }): number {
    return textMetrics.width({ font: objectOf(this.given.config).font ?? this.setting.look.font, ...font }, text);
  }

  /** The text in lines, as Vega takes them. */
  wrap(text: unknown, width: number, most: number, font?: Font): string | string[] {
    const lines = linesWithin(String(text), width, most, (line) => this.widthOf(line, font));
    return lines.length > 1 ? lines : lines.join();
  }

  /** Gives a way to find the guide's labels once they are drawn. There is a list for each copy of an axis, and each entry of a legend. */
  watchLabels(guide: Guide): (view: View) => Item[][] {
    const name = `vitrine_labels_${this.#functions.push(() => undefined)}`;
    guide.encode = { ...guide.encode, labels: { ...guide.encode?.labels, name } };
    return (view) => marksIn(rootOf(view)).flatMap((mark) => (mark.name === name ? [mark.items] : []));
  }
}

/** The expression for the text of a guide's labels. */
export function labelText({ encode }: Guide): string {
  return (encode?.labels?.update?.text as SignalRef | undefined)?.signal ?? 'datum.label';
}

export function setLabels(guide: Guide, update: Record<string, SignalRef | { value: Json }>): void {
  const { labels } = guide.encode ?? {};
  guide.encode = { ...guide.encode, labels: { ...labels, update: { ...labels?.update, ...update } } };
}

export function isAcross({ orient }: { orient?: unknown }): boolean {
  return orient === 'top' || orient === 'bottom';
}

export function scaleOf({ fill, stroke, size, shape, opacity, strokeDash, strokeWidth }: Legend): string {
  return fill ?? stroke ?? size ?? shape ?? opacity ?? strokeDash ?? strokeWidth ?? '';
}

/** The expression for what a scale makes of a record's field. */
export function scaled({ scale, field }: JsonObject): string {
  return `scale(${JSON.stringify(scale)}, datum[${JSON.stringify(unescaped(String(field)))}])`;
}
