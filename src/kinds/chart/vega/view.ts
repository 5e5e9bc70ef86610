// Runs a prepared Vega-Lite specification with no eval, loading nothing. The server, the viewer and PNG share it.
import {
  Error as ERROR_LEVEL,
  type GroupMark,
  type Loader,
  logger,
  parse,
  type Renderers,
  randomLCG,
  type Spec,
  setRandom,
  type Transforms,
  View,
  type ViewOptions,
} from 'vega';
import { compile, type TopLevelSpec } from 'vega-lite';
import { type JsonObject, objectOf } from '../../../base/json.ts';
import type { Look } from '../look.ts';
import { spreadRamps } from './bins.ts';
import { keepToDomains, type Limits } from './domains.ts';
import { followListedOrders } from './listed-order.ts';
import { leaveOutPlaceless } from './placeless.ts';
import { hideUnsafe, restoreUnsafe, withStandIns } from './stand-ins.ts';
import { configOf } from './theme.ts';
import { unitsOf } from './units.ts';
import { interpreter, leaveEmptiesUncounted, moveToUtc } from './values.ts';

const BINDING_KEYS = ['input', 'name', 'options', 'labels', 'min', 'max', 'step', 'placeholder', 'debounce'];

export interface RunningChart {
  view: View;
  compiled: Spec;
  /** The specification with its repeats and composite marks written out. */
  normalized: JsonObject;
  /** By the name of a unit's marks. */
  limits: ReadonlyMap<string, Limits>;
  /** What has gone wrong since it first ran. Vega logs a failure in its dataflow and carries on. */
  failures: readonly unknown[];
  toSvg(): Promise<string>;
  /** Draws it. Until then it is only laid out, which is much quicker to do again. */
  show(container: HTMLElement, renderer: Renderers): Promise<void>;
}

export interface RunOptions extends Omit<ViewOptions, 'container' | 'renderer'> {
  /** Changes the compiled specification in place. */
  patch?(compiled: Spec, normalized: JsonObject): void;
  /** Gives the title of a channel that has none. */
  fieldTitle?(def: JsonObject): string;
}

/** Lays the chart out, and rejects if it cannot be drawn. */
export async function runChart(
  spec: JsonObject,
  look: Look,
  { patch, fieldTitle, ...options }: RunOptions = {},
): Promise<RunningChart> {
  // Vega writes on the records that it is given.
  const copy = structuredClone(spec);
  leaveOutPlaceless(copy);
  const config = configOf(look);
  const output = compile(hideUnsafe(copy) as unknown as TopLevelSpec, {
    config,
    fieldTitle: (fieldTitle && ((def: JsonObject) => withStandIns(fieldTitle(restoreUnsafe(def))))) as never,
    logger: logger(ERROR_LEVEL),
  });
  const [compiled, normalized] = [
    restoreUnsafe(output.spec),
    restoreUnsafe(output.normalized) as unknown as JsonObject,
  ];
  scopesOf(compiled).forEach(moveToUtc);
  scopesOf(compiled).forEach(leaveEmptiesUncounted);
  for (const { scales = [] } of scopesOf(compiled)) spreadRamps(scales, config as JsonObject, objectOf(spec.config));
  const limits = keepToDomains(scopesOf(compiled), unitsOf(normalized));
  followListedOrders(scopesOf(compiled), unitsOf(normalized));
  limitBindings(compiled);
  patch?.(compiled, normalized);
  const failures: unknown[] = [];
  let [isShown, isWritten] = [false, false];
  const view = new View(parse(compiled, undefined, { ast: true }), {
    ...options,
    renderer: 'none',
    logger: Object.assign(logger(ERROR_LEVEL), { error: (failure: unknown) => failures.push(failure) }),
    loader: offlineLoader(() => isWritten || !isShown),
    expr: interpreter,
  });
  const toSvg = (): Promise<string> => {
    isWritten = true;
    return view.toSVG().finally(() => {
      isWritten = false;
    });
  };
  const show = async (container: HTMLElement, renderer: Renderers): Promise<void> => {
    isShown = true;
    await view.renderer(renderer).initialize(container).runAsync();
  };
  await runSeeded(view);
  if (failures.length === 0) return { view, compiled, normalized, limits, failures, toSvg, show };
  view.finalize();
  throw failures[0];
}

let lastRun: Promise<unknown> = Promise.resolve();

/** A sample or a bootstrap must come out the same for the model and the person. All views share one generator. */
function runSeeded(view: View): Promise<unknown> {
  const run = (): Promise<View> => {
    setRandom(randomLCG(1));
    return view.runAsync();
  };
  lastRun = lastRun.then(run, run);
  return lastRun;
}

/** A compiled specification, and each group inside it. */
export function scopesOf(scope: Spec | GroupMark): (Spec | GroupMark)[] {
  return [scope, ...(scope.marks ?? []).flatMap((mark) => (mark.type === 'group' ? scopesOf(mark) : []))];
}

export function transformsIn(compiled: Spec): Transforms[] {
  return scopesOf(compiled).flatMap(({ data = [] }) => data.flatMap(({ transform = [] }) => transform));
}

/** Vega copies a binding's keys to its input as attributes, and can attach it anywhere on the page. */
function limitBindings({ signals = [] }: Spec): void {
  for (const signal of signals) {
    if (!('bind' in signal && signal.bind)) continue;
    const kept = Object.entries(signal.bind).filter(([key]) => BINDING_KEYS.includes(key));
    signal.bind = { input: 'text', ...Object.fromEntries(kept) };
  }
}

/** Vega's SVG writer ends the process if a link is refused, so a view that is being written out gets empty links. */
function offlineLoader(isWritten: () => boolean): Loader {
  const refuse = async (url: string): Promise<never> => {
    throw new Error(`A chart cannot load ${url}.`);
  };
  const sanitize = async (url: string, { context }: { context: string }): Promise<{ href: string }> => {
    if (context === 'href' && isWritten()) return { href: '' };
    return context === 'image' && /^data:image\//i.test(url) ? { href: url } : refuse(url);
  };
  return { load: refuse, http: refuse, file: refuse, sanitize } as unknown as Loader;
}
