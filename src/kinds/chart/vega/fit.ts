// Vega-Lite cannot fit panels, names or legends to a width, so a chart is measured, and then resized or laid out again.
import { isObject, type Json, type JsonObject, listOf, objectOf } from '../../../base/json.ts';
import { KEEPS_FORM } from '../types.ts';
import { swapped } from './form.ts';
import { type Fitter, LayoutPass, type Setting } from './layout-pass.ts';
import { legendFitters } from './legends.ts';
import { nameFitters } from './names.ts';
import { marksIn, rootOf } from './scene.ts';
import { fillsWidth, LEAST_STEP, PANEL_HEIGHT, settle, sizeOf } from './sizes.ts';
import { finishTitles, titleCompositeMarks, titlerOf } from './titles.ts';
import { channelsOf, sizeChannel, subviews, unitsOf } from './units.ts';
import { dotLonePoints, setLinesApart, signFitters } from './unseen.ts';
import { valueLabelFitters } from './value-labels.ts';
import { type RunningChart, type RunOptions, runChart } from './view.ts';
import { writeValues } from './wording.ts';

/** The height of a sideways bar among others in one band. */
const GROUPED_BAR = 14;
const GROUP_WIDTH = 40;
const MAX_LAYOUTS = 5;

export interface FittedChart extends RunningChart {
  /** Its bars lie sideways only because their names had no room under them. */
  isTurned: boolean;
  /** Chooses anew which labels of marks have room, after the records have changed. */
  refitLabels(): Promise<void>;
}

interface Layout {
  width: number;
  isTurned?: boolean;
  /** Wraps panels that stand side by side after this many. */
  panelColumns?: number | undefined;
}

/** A chart that still does not fit, such as a wide grid of panels, is left as narrow as it can be read. */
export async function runFitted(spec: JsonObject, setting: Setting, options?: RunOptions): Promise<FittedChart> {
  const { look, width } = setting;
  const fieldTitle = objectOf(spec.config).fieldTitle ? undefined : titlerOf(spec);
  let layout: Layout = { width };
  for (let tried = 1; ; tried++) {
    const given = layout.isTurned ? swapped(spec) : spec;
    let pass!: LayoutPass;
    let [fitters, labels]: [Fitter[], Fitter[]] = [[], []];
    const laid = laidOut(given, layout);
    if (fieldTitle) titleCompositeMarks(laid, fieldTitle);
    setLinesApart(laid, look);
    const running = await runChart(laid, look, {
      ...options,
      fieldTitle,
      patch(compiled, normalized) {
        pass = new LayoutPass(compiled, normalized, given, setting);
        finishTitles(pass);
        writeValues(pass);
        fitters = [...nameFitters(pass), ...legendFitters(pass), ...signFitters(pass)];
        labels = valueLabelFitters(pass);
        dotLonePoints(pass);
        options?.patch?.(compiled, normalized);
      },
    });
    const lacking = await settle(running, pass, [...fitters, ...labels]);
    const next = tried < MAX_LAYOUTS && nextLayout(running, pass, layout, lacking);
    const refitLabels = async (): Promise<void> => {
      if (labels.filter((fitter) => fitter(running.view)).length > 0) await pass.redo(running.view);
    };
    if (!next) return { ...running, isTurned: layout.isTurned === true, refitLabels };
    running.view.finalize();
    layout = next;
  }
}

/** Nothing if the chart fits, or no other layout would help. */
function nextLayout(running: RunningChart, pass: LayoutPass, layout: Layout, lacking: number): Layout | undefined {
  const { view } = running;
  const { width, panelColumns = Infinity } = layout;
  if (fillsWidth(running)) {
    if ((lacking > 0 || pass.cutsNames) && mayTurn(pass.given)) return { width, isTurned: true };
    return lacking > 0 ? { width: width + Math.ceil(lacking) + LEAST_STEP } : undefined;
  }
  if (sizeOf(view).width <= width) return undefined;
  const panels = marksIn(rootOf(view))
    .filter(({ name }) => /(cell|group)$/.test(name ?? '') && !/path/.test(name ?? ''))
    .flatMap(({ items }) => items);
  const across = Math.min(panelColumns, new Set(panels.map(({ x }) => x)).size);
  const fewer = Math.max(1, Math.min(across - 1, Math.floor((across * width) / sizeOf(view).width)));
  return across > 1 ? { width, panelColumns: fewer } : undefined;
}

/** Whether it is a plain chart of upright bars, whose author has said nothing that holds only for those. */
function mayTurn(spec: JsonObject): boolean {
  const [unit] = unitsOf(spec);
  if (unit?.spec !== spec || unit.mark !== 'bar' || spec[KEEPS_FORM]) return false;
  return sizeChannel(unit, channelsOf(unit))?.name === 'y' && !spec.params && spec.height === undefined;
}

/** Writes a layout into a specification. Only a single view can be told to fill the width, unless it asks for less. */
function laidOut(given: JsonObject, { width, panelColumns }: Layout): JsonObject {
  const spec = rearranged(given, panelColumns);
  const units = unitsOf(spec);
  const isFaceted = units.some(
    ({ facets, encoding }) => facets[0] || encoding.row || encoding.column || encoding.facet,
  );
  const keepsWidth = isObject(spec.width) || (typeof spec.width === 'number' && spec.width < width * 0.75);
  const fills = !isFaceted && Boolean(spec.mark || spec.layer) && !keepsWidth;
  const below = { direction: 'vertical', margin: 6 };
  const defaults = {
    legend: { layout: { top: below, bottom: below } },
    view: {
      ...(units.some(({ encoding }) => encoding.yOffset) && { step: GROUPED_BAR }),
      // Otherwise the step is that of the bars within a band, and has no signal by which it could be changed.
      ...(!fills &&
        units.some(({ encoding }) => encoding.xOffset) && { discreteWidth: { step: GROUP_WIDTH, for: 'position' } }),
      ...(isFaceted && { continuousHeight: PANEL_HEIGHT }),
    },
  };
  const config = objectOf(spec.config);
  const merged = Object.entries(defaults).map(([key, values]) => [key, { ...values, ...objectOf(config[key]) }]);
  return {
    ...spec,
    ...(fills && { width, autosize: { type: 'fit-x', contains: 'padding' } }),
    config: { ...config, ...Object.fromEntries(merged) },
  };
}

/** A view with its panels wrapped, and no size that needs a container of its own. */
function rearranged(given: JsonObject, columns: number | undefined): JsonObject {
  const inner = subviews(given);
  const visit = (value: Json): Json =>
    inner.includes(value as JsonObject) ? rearranged(value as JsonObject, columns) : value;
  const entries = Object.entries(given).filter(
    ([key, value]) => !(value === 'container' && /^(width|height)$/.test(key)),
  );
  const spec: JsonObject = Object.fromEntries(
    entries.map(([key, value]) => [key, Array.isArray(value) ? value.map(visit) : visit(value)]),
  );
  return columns ? wrapped(spec, columns) : spec;
}

/** A grid of rows and columns cannot be wrapped. */
function wrapped(spec: JsonObject, most: number): JsonObject {
  const { hconcat, ...rest } = spec;
  const columns = Math.min(most, Number(spec.columns ?? most));
  const { column, ...encoding } = objectOf(spec.encoding);
  const [facet, repeat] = [objectOf(spec.facet), objectOf(spec.repeat)];
  const isRow = (mapping: JsonObject): boolean => Object.keys(mapping).join() === 'column';
  if (hconcat) return { ...rest, concat: hconcat, columns };
  if (isRow(facet)) return { ...spec, facet: facet.column as Json, columns };
  if (isRow(repeat)) {
    const view = JSON.stringify(spec.spec).replaceAll('{"repeat":"column"}', '{"repeat":"repeat"}');
    return { ...spec, repeat: listOf(repeat.column), spec: JSON.parse(view), columns };
  }
  const panels = encoding.row ? undefined : objectOf(column ?? encoding.facet);
  if (panels?.field) {
    return {
      ...spec,
      encoding: { ...encoding, facet: { ...panels, columns: Math.min(most, Number(panels.columns ?? most)) } },
    };
  }
  return spec.concat || facet.field || Array.isArray(spec.repeat) ? { ...spec, columns } : spec;
}
