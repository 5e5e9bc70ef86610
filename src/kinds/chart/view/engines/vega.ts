// Draws a Vega-Lite specification, with tooltips, and reports what the person chooses in it.

import { changeset, type NumberLocale, type TooltipHandler } from 'vega';
import { Handler } from 'vega-tooltip';
import { isObject, type Json, type JsonObject, listOf, objectOf } from '../../../../base/json.ts';
import { clip } from '../../../../base/text.ts';
import { cellText } from '../../../../data/values/text.ts';
import { clamp } from '../../../../ui/clamp.ts';
import { isRepeat } from '../../../../ui/gestures.ts';
import { gridOfLayers } from '../../layers.ts';
import { layersAsSeen } from '../../seen.ts';
import { recordsIn } from '../../types.ts';
import { runFitted } from '../../vega/fit.ts';
import { readLayers } from '../../vega/marks.ts';
import { type Datum, type Item, marksIn, rootOf } from '../../vega/scene.ts';
import { lookFor } from '../../vega/theme.ts';
import { channelsOf, nameIn, type Unit, unitsOf, valuesOf } from '../../vega/units.ts';
import {
  type Chosen,
  DENSITY,
  type Drawing,
  painted,
  pick,
  type Ranges,
  type Surroundings,
  watchDrags,
} from '../drawing.ts';
import { brushesOf } from '../vega/brushes.ts';
import { LinkedChart, openLegends, withNamedRecords } from '../vega/linked-chart.ts';
import {
  highlighter,
  type LayerItems,
  markAt,
  markId,
  marksShown,
  pickedIn,
  type SeenLayer,
  seenIn,
  stopsOf,
} from '../vega/marks.ts';
import { AuthorsRecords, withoutOurKeys } from '../vega/records.ts';
import { type SelectionContents, selectedIn, selectionsOf, withBrush } from '../vega/selections.ts';
import { carryOver, inputsOf, restore, type SavedChoices, stateOf } from '../vega/state.ts';
import { Stillness } from '../vega/stillness.ts';

/** SVG keeps text sharp and readable by assistive tools, but slows down past this many marks. */
const MAX_SVG_MARKS = 3_000;

/** What a drawing leaves in the memory. `shown` is what each picked mark shows. */
type SavedState = SavedChoices & { shown: JsonObject[] };

export async function draw(container: HTMLElement, given: JsonObject, surroundings: Surroundings): Promise<Drawing> {
  const { locale, zone, isReduced, memory, onSelect, onLink, linked } = surroundings;
  const look = lookFor(given, surroundings.look, painted);
  const authors = new AuthorsRecords();
  const stillness = linked && new Stillness(given);
  // A chart that filters other parts by its x axis has a brush of its own for that.
  const isLinkedOnX = Object.hasOwn(linked?.fields ?? {}, String(objectOf(objectOf(given.encoding).x).field));
  const brushed = onSelect && !isLinkedOnX ? withBrush(given) : given;
  const running = await runFitted(
    withTooltips(linked ? withNamedRecords(brushed) : brushed),
    { ...surroundings, look },
    {
      hover: true,
      locale: { number: numberLocale(locale) } as never,
      tooltip: tooltipHandler(),
      patch(compiled, normalized) {
        authors.follow(compiled);
        stillness?.patch(compiled);
        if (linked) openLegends(compiled, normalized, linked.fields);
      },
    },
  );
  await running.show(container, marksAtMost(given) > MAX_SVG_MARKS ? 'canvas' : 'svg');
  const { view, compiled, normalized } = running;
  const declared = selectionsOf(normalized).filter(({ name }) =>
    compiled.signals?.some((each) => each.name === nameIn('', name)),
  );
  const selections = declared.filter(({ isTransient }) => !isTransient);
  const brushes = brushesOf(running, selections);
  if (memory.state) await (memory.isOfOtherData ? carryOver : restore)(running, brushes, memory.state as SavedChoices);
  const highlight = highlighter(view, container);

  // Only the author's parameters can change what is drawn.
  const isStill = !JSON.stringify(unitsOf(given).map(({ path }) => path.map(({ params }) => params))).includes('name');
  let read: SeenLayer[] | undefined;
  function layers(): SeenLayer[] {
    if (!read || !isStill) read = seenIn(readLayers(running, zone));
    return read;
  }

  const link =
    linked &&
    stillness &&
    new LinkedChart(container, running, stillness, {
      ...linked,
      zone,
      layers,
      mayDrag: !declared.some(({ isRange, isTransient }) => isRange && isTransient),
      recordsFor: (records = recordsIn(given)) => authors.replace(records),
      onRedrawn() {
        read = undefined;
      },
      onChosen: () => report(),
      onCleared() {
        for (const { name } of selections)
          view.change(
            `${nameIn('', name)}_store`,
            changeset().remove(() => true),
          );
        setBrushes({});
      },
    });
  const filters = link?.keys.length ? link : undefined;
  const canPick = !filters && onSelect !== undefined && selections.every(({ isRange }) => isRange);

  if (memory.isOfOtherData && memory.picked.size > 0) {
    const found = pickedIn(layers(), memory.picked, (memory.state as Partial<SavedState> | undefined)?.shown);
    memory.picked = new Set(found.flatMap(({ layer, indexes }) => indexes.map((at) => markId(layers(), layer, at))));
  }

  function chosen(): Chosen | undefined {
    const own = filters?.selected();
    if (own) return chosenOf([], [own]);
    const isActive =
      memory.picked.size > 0 || selections.some(({ name }) => view.data(`${nameIn('', name)}_store`).length > 0);
    const all = isActive ? layers() : [];
    const selected = selections.flatMap((selection) => selectedIn(view, all, selection, surroundings) ?? []);
    const picked = pickedIn(all, memory.picked);
    highlight(picked);
    return picked.length + selected.length > 0 ? chosenOf(picked, selected) : undefined;
  }
  function chosenOf(picked: LayerItems[], selected: SelectionContents[]): Chosen {
    const items = [...picked, ...selected.flatMap((each) => each.items)];
    const records = items.flatMap(({ layer, indexes }) => indexes.map((index) => layer.records[index] as Datum));
    return {
      fields: Object.assign({}, ...selected.map(({ fields }) => fields)),
      readable: Object.assign({}, ...selected.map(({ readable }) => readable)),
      marks: items.flatMap(marksShown),
      records: isReduced ? undefined : authors.behind(records),
    };
  }
  let isDestroyed = false;
  let isReportDue = false;
  // A signal's listener is called while the marks are still being worked out, so this waits for that run to end. A timer
  // would not do: a browser lets the person's next click go first, and an action would get the selection from before.
  const report = async (): Promise<void> => {
    if (!onSelect || isReportDue) return;
    isReportDue = true;
    await Promise.resolve();
    await view.runAsync();
    isReportDue = false;
    if (!isDestroyed) onSelect(chosen());
  };
  // A control, or a pan along the axes, may take a chosen mark out of sight.
  const pans = declared.flatMap(({ name, isRange, isTransient }) => (isRange && isTransient ? nameIn('', name) : []));
  for (const name of [...inputsOf(running), ...pans]) view.addSignalListener(name, report);
  for (const { name } of selections) {
    view.addSignalListener(nameIn('', name), (_, value) => {
      if (Object.keys(value ?? {}).length > 0) memory.picked.clear();
      report();
    });
  }
  onSelect?.(chosen());

  function setBrushes(ranges: Ranges): void {
    for (const [index, brush] of brushes.entries()) brush.set(index === 0 ? ranges : {});
    void view.runAsync();
  }
  const endsDrag = watchDrags(container);
  view.addEventListener('click', (event, hit) => {
    const [click, item] = [event as MouseEvent, (hit ?? undefined) as Item | undefined];
    if (typeof item?.href === 'string' && !isRepeat(click)) onLink(item.href);
    if (endsDrag(click)) return;
    filters?.click(click, item);
    if (!canPick) return;
    const { left, top } = container.getBoundingClientRect();
    pick(memory.picked, markAt(view, layers(), item, [click.clientX - left, click.clientY - top]), click);
    if (memory.picked.size > 0) setBrushes({});
    report();
  });
  view.addEventListener('dblclick', () => {
    memory.picked.clear();
    filters?.clear();
    report();
  });

  // A finger that drags a range must not scroll the page instead.
  const stepped = filters?.axes.length ? filters : undefined;
  const axes = stepped?.axes ?? brushes[0]?.axes ?? [];
  if (stepped || declared.some(({ isRange }) => isRange))
    container.style.touchAction = axes.join() === 'x' ? 'pan-y' : 'none';
  // Vega gives a brush, or a mark with no items, a role but no name.
  for (const unnamed of container.querySelectorAll('[role="graphics-symbol"]:not([aria-label])'))
    unnamed.setAttribute('aria-hidden', 'true');

  /** A saved picture is of the chart, and not of what the person has picked or brushed in it. */
  async function withoutChoices<Picture>(take: () => Promise<Picture>): Promise<Picture> {
    const outlines = marksIn(rootOf(view)).flatMap(({ name, items }) =>
      /_brush(_bg)?$/.test(name ?? '') ? items : [],
    );
    highlight([]);
    filters?.fade(false);
    for (const item of outlines) item.opacity = 0;
    try {
      return await take();
    } finally {
      for (const item of outlines) item.opacity = undefined;
      filters?.fade(true);
      chosen();
    }
  }

  return {
    look,
    empty:
      (isStill || unitsOf(given).every((unit) => recordCount(unit, given) === 0)) &&
      !marksIn(rootOf(view)).some(
        ({ role, name, items }) => role === 'mark' && name?.endsWith('marks') && items.length > 0,
      ),
    chooses: canPick || filters !== undefined || selections.some(({ isRange }) => !isRange),
    isTurned: running.isTurned,
    axes,
    stops: () => stopsOf(running, container),
    ranges: () => brushes[0]?.get() ?? {},
    selectRanges(ranges) {
      filters?.clear();
      setBrushes(ranges);
    },
    stepRange: stepped && ((axis, by, resize) => stepped.step(axis, by, resize)),
    linked: link,
    grid: () => gridOfLayers(layersAsSeen(readLayers(running, zone))),
    toSvg: () => withoutChoices(running.toSvg),
    toCanvas: () => withoutChoices(() => view.toCanvas(DENSITY)),
    destroy() {
      isDestroyed = true;
      link?.destroy();
      const shown = memory.picked.size > 0 ? pickedIn(layers(), memory.picked).flatMap(marksShown) : [];
      memory.state = { ...stateOf(running, brushes), shown } satisfies SavedState;
      view.finalize();
    },
  };
}

/** The decimal and thousands marks that a table uses in the same locale. */
function numberLocale(locale: string): NumberLocale {
  const parts = new Intl.NumberFormat(locale, { numberingSystem: 'latn' }).formatToParts(1_000_000.5);
  const mark = (name: string): string => parts.find(({ type }) => type === name)?.value ?? '';
  return { decimal: mark('decimal'), thousands: mark('group'), grouping: [3], currency: ['$', ''] };
}

function withTooltips(spec: JsonObject): JsonObject {
  const config = objectOf(spec.config);
  return { ...spec, config: { ...config, mark: { tooltip: true, ...objectOf(config.mark) } } };
}

/** A line is one element however long it is, and an aggregate seldom has many marks. */
function marksAtMost(spec: JsonObject): number {
  const lengths = unitsOf(spec).map((unit) => {
    const isFew = /^(line|area)$/.test(unit.mark) && !objectOf(unit.spec.mark).point;
    return isFew || (unit.mark !== 'rect' && channelsOf(unit).some(({ def }) => def.aggregate))
      ? 0
      : recordCount(unit, spec);
  });
  return lengths.reduce((sum, length) => sum + length, 0);
}

function recordCount({ data }: Unit, spec: JsonObject): number {
  return listOf(valuesOf(data ?? {}, spec)).length;
}

export function tooltipHandler(): TooltipHandler {
  const { call } = new Handler({ disableDefaultStyle: true, formatTooltip });
  return (...hovered) => {
    call(...hovered);
    // In a small frame the library finds no corner with room, and goes over the edge.
    const tooltip = document.getElementById('vg-tooltip-element') as HTMLElement;
    const { left, top, width, height } = tooltip.getBoundingClientRect();
    tooltip.style.left = `${clamp(left, 0, innerWidth - width)}px`;
    tooltip.style.top = `${clamp(top, 0, innerHeight - height)}px`;
  };
}

/** The library's own format makes a picture of any field named `image`, and a heading of one named `title`. */
function formatTooltip(value: unknown, escaped: (text: string) => string): string {
  const text = (cell: unknown): string => escaped(clip(cellText(cell as Json), 300));
  if (!isObject(value)) return text(value);
  const rows = Object.entries(withoutOurKeys(value)).map(
    ([key, cell]) => `<tr><td class="key">${text(key)}</td><td>${text(cell)}</td></tr>`,
  );
  return `<table>${rows.join('')}</table>`;
}
