// Remembers by name which series and slices the person has hidden or shown, for the next drawing and for a saved picture.
import type { Chart, Plugin } from 'chart.js';
import type { JsonObject } from '../../../../base/json.ts';
import { commaList, oneLine } from '../../../../base/text.ts';
import { keysOf } from '../../../../ui/counterparts.ts';
import { hasSlices } from './style.ts';

/** Whether each entry of the legend that the person has pressed is hidden. */
export type Hidden = ReadonlyMap<string, boolean>;

/** Adds what the person has done in `chart` to what was known before, since an entry may miss a refresh. */
export function hiddenIn(chart: Chart, spec: JsonObject, before: Hidden | undefined): Hidden {
  const hidden = new Map(before);
  for (const [index, key] of entryKeys(chart, spec).entries()) {
    // A series that was never pressed has no setting of its own, and follows the author's.
    const isHidden = hasSlices(spec) ? !chart.getDataVisibility(index) : chart.getDatasetMeta(index).hidden;
    if (typeof isHidden === 'boolean') hidden.set(key, isHidden);
  }
  return hidden;
}

/** How the legend differs from the one that the author gave, such as `hidden "North" and shown "Plan"`. */
export function legendChanges(chart: Chart, spec: JsonObject): string {
  const { labels = [], datasets } = chart.data;
  const entries = hasSlices(spec)
    ? labels.map((label, at) => ({ label, was: false, is: !chart.getDataVisibility(at) }))
    : datasets.map(({ label, hidden }, at) => ({
        label: label ?? `Series ${at + 1}`,
        was: Boolean(hidden),
        is: !chart.isDatasetVisible(at),
      }));
  const changes = (['hidden', 'shown'] as const).flatMap((verb) => {
    const changed = entries.filter(({ was, is }) => was !== is && is === (verb === 'hidden'));
    return changed.length > 0
      ? `${verb} ${commaList(changed.map(({ label }) => `"${oneLine(String(label), 60)}"`))}`
      : [];
  });
  return changes.join(' and ');
}

/** Starts a chart with these entries hidden or shown. */
export function hider(spec: JsonObject, hidden: Hidden | undefined): Plugin {
  return {
    id: 'hide',
    afterInit(chart) {
      // Without a legend, the person could not bring anything back.
      if (!hidden || !chart.legend?.options.display) return;
      for (const [index, key] of entryKeys(chart, spec).entries()) {
        const isHidden = hidden.get(key);
        if (isHidden === undefined) continue;
        if (!hasSlices(spec)) chart.setDatasetVisibility(index, !isHidden);
        else if (isHidden) chart.toggleDataVisibility(index);
      }
    },
  };
}

function entryKeys({ data: { labels = [], datasets } }: Chart, spec: JsonObject): string[] {
  return keysOf(
    hasSlices(spec) ? labels.map((label) => `slice ${label}`) : datasets.map(({ label }) => `series ${label}`),
  );
}
