// The side of a Vega drawing that is linked to other parts. It draws other records in place, with no new layout, and
// turns clicks and drags into picks. What is picked shows by a brush, and by fading the other marks.
import { changeset, type Legend, type Spec } from 'vega';
import { type Json, type JsonObject, objectOf } from '../../../../base/json.ts';
import { lazy } from '../../../../base/kept.ts';
import { repeats } from '../../../../data/narrowing.ts';
import { MAX_VALUES, type Operand } from '../../../../data/query.ts';
import { startOfPeriod } from '../../gaps.ts';
import { caveatsOf } from '../../seen.ts';
import type { Linkable } from '../../types.ts';
import type { FittedChart } from '../../vega/fit.ts';
import { scaleOf } from '../../vega/layout-pass.ts';
import { readLayers } from '../../vega/marks.ts';
import type { Reader } from '../../vega/readers.ts';
import { type Datum, groupsAround, type Item, marksIn, PATHS, rootOf } from '../../vega/scene.ts';
import { channelsOf, typeOf, unitsOf } from '../../vega/units.ts';
import type { Axis, LinkedDrawing, LinkedSurroundings } from '../drawing.ts';
import { hasRanges, isPicked, isSameKey, type LinkKey, type Pick, widthAt } from '../picks.ts';
import { type DrawnKey, distinctKeys, drawnKeysOf, isOrdered, periodAfter, slotsOf, stepReader } from './link-keys.ts';
import { fader, itemAt, type SeenLayer } from './marks.ts';
import { plainValues, type SelectionContents } from './selections.ts';
import { type BrushedAxis, isOnSameAxis, rangeOver, StepBrush } from './step-brush.ts';
import type { Stillness } from './stillness.ts';

const RECORDS = 'vitrine_records';
const LEGEND_NAME = 'vitrine_legend_';

/** Gives the table's records a name, by which Vega can be told of others. */
export function withNamedRecords(spec: JsonObject): JsonObject {
  return { ...spec, data: { ...objectOf(spec.data), name: RECORDS } };
}

/** Lets the entries of each legend that names a linked field be clicked. Changes the compiled specification in place. */
export function openLegends({ legends = [] }: Spec, normalized: JsonObject, fields: Linkable['fields']): void {
  const named = unitsOf(normalized)
    .flatMap(channelsOf)
    .filter((each) => !each.def.aggregate && Object.hasOwn(fields, String(each.def.field)))
    .filter((each) => !/^(quantitative|temporal)$/.test(typeOf(each) ?? ''));
  for (const legend of legends.filter((each) => named.some(({ name }) => name === scaleOf(each)))) {
    const encode: NonNullable<Legend['encode']> = { ...legend.encode };
    for (const part of ['symbols', 'labels'] as const) {
      const update = { ...encode[part]?.update, cursor: { value: 'pointer' as const } };
      encode[part] = { ...encode[part], interactive: true, update } as never;
    }
    legend.encode = { ...encode, entries: { ...encode.entries, name: LEGEND_NAME + scaleOf(legend) } };
  }
}

/** What the drawing around it provides, and is told. */
interface Around extends LinkedSurroundings {
  zone: string | undefined;
  /** It is false where a drag pans the axes. */
  mayDrag: boolean;
  layers(): SeenLayer[];
  /** The records as Vega is to get them. Without any, those of all rows. */
  recordsFor(records?: JsonObject[]): Json[];
  onRedrawn(): void;
  /** Other marks are picked, or the picked ones have other figures. */
  onChosen(): void;
  onCleared(): void;
}

export class LinkedChart implements LinkedDrawing {
  readonly keys: LinkKey[];
  readonly axes: Axis[];
  readonly #container: HTMLElement;
  readonly #running: FittedChart;
  readonly #stillness: Stillness;
  readonly #around: Around;
  /** With the reader that each had among all rows, since a filter may leave a layer no marks to read. */
  readonly #drawn: (DrawnKey & { reader: Reader })[];
  readonly #brush: StepBrush | undefined;
  readonly #measure: () => BrushedAxis[];
  /** The steps stay where they are until other records are drawn. */
  #brushed: () => BrushedAxis[];
  readonly #fade: (items: Item[]) => void;
  #picks: Pick[] = [];
  #isDragging = false;
  #shown: { records: JsonObject[] | undefined; fitsAxes: boolean } = { records: undefined, fitsAxes: false };
  #isDue = false;
  #isWarm = false;
  #lastRun: Promise<void> = Promise.resolve();
  #isDestroyed = false;

  constructor(container: HTMLElement, running: FittedChart, stillness: Stillness, around: Around) {
    this.#container = container;
    this.#running = running;
    this.#stillness = stillness;
    this.#around = around;
    const { view, normalized } = running;
    this.#fade = fader(view);
    const layers = around.layers();
    this.#drawn = drawnKeysOf(running, layers, around.fields).map((drawn) => ({
      ...drawn,
      reader: layers[drawn.layer]?.readers[drawn.column] as Reader,
    }));
    this.keys = distinctKeys(this.#drawn);
    const isOnePlot = Boolean(normalized.mark ?? normalized.layer) && around.mayDrag;
    const along = (isOnePlot ? (['x', 'y'] as const) : []).flatMap((axis) => {
      const drawn = this.#drawn.find((each) => each.channels.includes(axis) && isOrdered(each, layers));
      return drawn && slotsOf(view, axis, drawn).length > 0 ? { axis, drawn } : [];
    });
    this.axes = along.map(({ axis }) => axis);
    this.#measure = () => along.map(({ axis, drawn }) => ({ axis, key: drawn.key, slots: slotsOf(view, axis, drawn) }));
    this.#brushed = lazy(this.#measure);
    if (along.length > 0) this.#brush = new StepBrush(container, view, () => this.#brushed(), this.#pick);
  }

  readonly #pick = (picks: Pick[], isDragging = false): void => {
    const hasEnded = this.#isDragging && !isDragging;
    this.#isDragging = isDragging;
    this.#around.onPick(picks, isDragging);
    if (hasEnded) this.#around.onChosen();
  };

  showPicks(picks: Pick[]): void {
    if (picks.length + this.#picks.length === 0) return;
    this.#picks = picks;
    if (picks.length === 0) this.#around.onCleared();
    this.#afterLastRun(() => this.#mark());
  }

  showRecords(records: JsonObject[] | undefined, fitsAxes: boolean): void {
    if (records === this.#shown.records && fitsAxes === this.#shown.fitsAxes) return;
    this.#shown = { records, fitsAxes };
    this.#redrawSoon();
  }

  warmUp(): void {
    if (!this.#isWarm) this.#redrawSoon();
  }

  caveats(): string[] {
    return caveatsOf(readLayers(this.#running, this.#around.zone));
  }

  /** A click picks one mark, or unpicks the only one. With Shift, Ctrl or Command it adds or removes. */
  click(event: MouseEvent, hit: Item | undefined): void {
    const adds = event.shiftKey || event.ctrlKey || event.metaKey;
    const entry = hit && this.#legendEntry(hit);
    const steps = entry ? [entry] : this.#stepsOfMarkAt(event, hit);
    const isClicked = (key: LinkKey): boolean => steps.some((each) => isOnSameAxis(each.key, key));
    // A legend leaves the range alone, so that the two can be used together.
    const others = entry || adds ? this.#picks.filter(({ key }) => !isClicked(key)) : [];
    const own = steps.flatMap(({ key, step }) => {
      const before = this.#picks.find((each) => isOnSameAxis(each.key, key));
      return adds && before ? withStep(before, key, step, steps.length === 1) : pickOf(key, step);
    });
    const next = [...others, ...own];
    const isAgain = own.every((pick) => this.#picks.some((each) => JSON.stringify(each) === JSON.stringify(pick)));
    this.#pick(isAgain && !adds && next.length === this.#picks.length ? others : next);
  }

  clear(): void {
    this.#pick([]);
  }

  step(axis: Axis, by: number, resize: boolean): void {
    this.#brush?.step(axis, by, resize);
  }

  /** The marks that the picks keep, and the picked values by their fields. Nothing if there are no picks. */
  selected(): SelectionContents | undefined {
    if (this.#picks.length === 0) return undefined;
    const items = this.#around.layers().flatMap((layer, place) => {
      const isKept = this.#testOf(place);
      return isKept ? { layer, indexes: layer.records.flatMap((record, at) => (isKept(record) ? at : [])) } : [];
    });
    const [fields, readable]: [JsonObject, JsonObject] = [{}, {}];
    for (const pick of this.#picks) {
      const { column, unit } = pick.key;
      const reader = this.#drawn.find(({ key }) => isOnSameAxis(key, pick.key))?.reader;
      const name = repeats(unit) ? `${unit} of ${column}` : column;
      if ('values' in pick) fields[name] = readable[name] = pick.values.map((value) => (value === '' ? null : value));
      else [fields[name], readable[name]] = plainValues(endsOfPick(pick), true, reader, this.#around.zone);
    }
    return { items, fields, readable };
  }

  /** Fades the marks and the legend's entries that are not picked, or with false shows them all. */
  fade(isOn: boolean): void {
    this.#fade(isOn && this.#picks.length > 0 ? this.#unpicked() : []);
  }

  destroy(): void {
    this.#isDestroyed = true;
  }

  /** Vega must not be changed while it runs. */
  #afterLastRun(work: () => Promise<void>): void {
    this.#lastRun = this.#lastRun.then(() => (this.#isDestroyed ? undefined : work()));
  }

  #redrawSoon(): void {
    if (!this.#isDue) this.#afterLastRun(() => this.#redraw());
    this.#isDue = true;
    this.#isWarm = true;
  }

  async #redraw(): Promise<void> {
    this.#isDue = false;
    const { view } = this.#running;
    const { records, fitsAxes } = this.#shown;
    const isOfKey = (scale: string): boolean => this.#drawn.some(({ channels }) => channels.includes(scale));
    this.#stillness.hold(view, fitsAxes ? this.#stillness.continuous.filter((scale) => !isOfKey(scale)) : []);
    this.fade(false);
    await view
      .change(
        RECORDS,
        changeset()
          .remove(() => true)
          .insert(this.#around.recordsFor(records)),
      )
      .runAsync();
    // An axis that has changed may have labels that need other margins.
    if (this.#stillness.takeChange()) await view.resize().runAsync();
    await this.#running.refitLabels();
    this.#around.onRedrawn();
    this.#brushed = lazy(this.#measure);
    if (this.#picks.length > 0) await this.#mark();
  }

  async #mark(): Promise<void> {
    this.#brush?.show(this.#picks);
    this.fade(true);
    await this.#running.view.runAsync();
    if (!this.#isDragging) this.#around.onChosen();
  }

  /** Whether the picks keep a mark of a layer. Nothing for a layer that none of them is about. */
  #testOf(layer: number, picks = this.#picks): ((record: Datum) => boolean) | undefined {
    const tests = picks.flatMap((pick) => {
      const drawn = this.#drawn.find((each) => each.layer === layer && isOnSameAxis(each.key, pick.key));
      if (!drawn) return [];
      // The pick may be in the steps that the axis had before a refresh.
      const stepOf = hasRanges(pick.key) ? stepReader(pick.key) : drawn.stepOf;
      return (record: Datum): boolean => isPicked(pick, stepOf(drawn.reader.value(record)));
    });
    return tests.length > 0 ? (record) => tests.every((test) => test(record)) : undefined;
  }

  #unpicked(): Item[] {
    const marks = this.#around.layers().flatMap(({ items, records }, layer) => {
      // A line is one shape, so only what holds for all of it can fade it.
      const isPath = PATHS.includes(items[0]?.mark.marktype ?? '');
      const isOnAxis = ({ key }: Pick): boolean =>
        this.#drawn.some((each) => isOnSameAxis(each.key, key) && each.channels.some((name) => /^[xy]$/.test(name)));
      const isKept = this.#testOf(layer, isPath ? this.#picks.filter((pick) => !isOnAxis(pick)) : this.#picks);
      const faded = isKept ? items.filter((_, at) => !isKept(records[at] as Datum)) : [];
      return isPath ? [...new Set(faded.map(({ mark }) => mark.items[0] as Item))] : faded;
    });
    const entries = marksIn(rootOf(this.#running.view))
      .flatMap(({ role, items }) => (/^legend-(symbol|label)$/.test(role) ? items : []))
      .filter((item) => {
        const entry = this.#legendEntry(item);
        const pick = entry && this.#picks.find(({ key }) => isOnSameAxis(key, entry.key));
        return pick && !isPicked(pick, entry.step);
      });
    return [...marks, ...entries];
  }

  #legendEntry(item: Item): { key: LinkKey; step: Operand } | undefined {
    const name = groupsAround(item).find(({ mark }) => mark.name?.startsWith(LEGEND_NAME))?.mark.name;
    const drawn = name && this.#drawn.find(({ channels }) => channels.includes(name.slice(LEGEND_NAME.length)));
    const step = drawn ? drawn.stepOf(item.datum?.value) : null;
    return drawn && step !== null ? { key: drawn.key, step } : undefined;
  }

  #stepsOfMarkAt({ clientX, clientY }: MouseEvent, hit: Item | undefined): { key: LinkKey; step: Operand }[] {
    const { left, top } = this.#container.getBoundingClientRect();
    const layers = this.#around.layers();
    const found = itemAt(this.#running.view, layers, hit, [clientX - left, clientY - top]);
    const record = found?.layer.records[found.index];
    const own = record ? this.#drawn.filter(({ layer }) => layers[layer] === found.layer) : [];
    return own.flatMap(({ key, stepOf, reader }, at) => {
      const step = stepOf(reader.value(record as Datum));
      return step === null || own.findIndex((each) => isOnSameAxis(each.key, key)) < at ? [] : { key, step };
    });
  }
}

function pickOf(key: LinkKey, step: Operand): Pick {
  return hasRanges(key) ? { key, from: step, to: step } : { key, values: [step] };
}

/** A range grows to take in the step. A list loses a value that it has, if `mayRemove`. */
function withStep(before: Pick, key: LinkKey, step: Operand, mayRemove: boolean): Pick[] {
  if (!('values' in before))
    return [isSameKey(before.key, key) ? rangeOver(key, [before.from, before.to, step]) : pickOf(key, step)];
  const others = before.values.filter((value) => value !== step);
  const values = mayRemove && before.values.includes(step) ? others : [...others, step].slice(-MAX_VALUES);
  return values.length > 0 ? [{ key, values }] : [];
}

/** The first and the last number or clock of a range. */
function endsOfPick(pick: Pick & { from: Operand; to: Operand }): number[] {
  const { unit } = pick.key;
  if (!unit) return [Number(pick.from), Number(pick.to) + widthAt(pick.key, Number(pick.to))];
  return [startOfPeriod(String(pick.from)), periodAfter(unit, startOfPeriod(String(pick.to))) - 1];
}
