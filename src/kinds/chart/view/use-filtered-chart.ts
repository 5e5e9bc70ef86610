// Gets a linked chart's records among the rows that the other parts leave: from the page's own rows, from a cube, or from
// the server.
import { useMemo } from 'preact/hooks';
import type { Json, JsonObject } from '../../../base/json.ts';
import { figuresIn } from '../../../data/cube.ts';
import type { Narrowing } from '../../../data/narrowing.ts';
import { type Membership, useMembership } from '../../../ui/linking.ts';
import { type Asker, type Filtered, useFiltered } from '../../../ui/use-filtered.ts';
import { useOutdated } from '../../../ui/use-handover.ts';
import type { PartLink } from '../../../ui/view-props.ts';
import type { TableViewData } from '../../table/types.ts';
import { openWhole } from '../../table/view/whole-table.ts';
import { withRows } from '../shared-rows.ts';
import { type ChartCube, type FilteredChart, type PreparedChart, recordsIn } from '../types.ts';

/** `chart` has the records of all rows. It is laid out with those, and then draws the `filtered` ones in their place. */
interface Answer {
  chart: PreparedChart;
  filtered?: FilteredChart;
}

export type ChartFiltering = Answer &
  Omit<Filtered<Answer>, 'answer'> & { membership: Membership<TableViewData> | undefined };

export function useFilteredChart(view: PreparedChart, link: PartLink): ChartFiltering {
  const membership = useMembership<TableViewData>(link, view.linkable !== undefined);
  const { member, columns, whole } = membership ?? {};
  const asker = useMemo((): Asker<Answer, ChartCube> => {
    if (!view.linkable?.isRowByRow) return askerOfRecords(view, link);
    if (!whole || !columns) {
      const asker = askerOfPlaces(view, (among, signal) => link.page({ ...among, places: true }, signal));
      return { ...asker, askCube: async () => null };
    }
    const names = columns.map(({ name }) => name);
    const rows = whole.rows.map(({ cells }) => cells);
    return askerOfPlaces(withRows(view, names, rows), async (among) => {
      const { engine, source } = await openWhole(whole);
      return engine.placesAmong(source, among);
    });
  }, [view, link, whole]);
  const { answer, ...state } = useFiltered(member, asker);
  useOutdated(link, state.isOutdated);
  return { ...answer, ...state, membership };
}

/** A chart that has a record for each row needs only to hear which rows are left. */
function askerOfPlaces(
  chart: PreparedChart,
  placesOf: (among: Narrowing, signal: AbortSignal) => Promise<number[]>,
): Asker<Answer, ChartCube> {
  const all = recordsIn(chart.spec ?? {});
  async function ask(among: Narrowing, signal: AbortSignal): Promise<Answer> {
    const records = (await placesOf(among, signal)).map((place) => all[place] as JsonObject);
    return { chart, filtered: { records, notes: [] } };
  }
  return { unfiltered: { chart }, ask };
}

function askerOfRecords(chart: PreparedChart, link: PartLink): Asker<Answer, ChartCube> {
  return {
    unfiltered: { chart },
    async ask(among, signal) {
      const filtered = await link.page<FilteredChart>(among, signal);
      return { chart: filtered.spec ? { ...chart, spec: filtered.spec, forms: undefined } : chart, filtered };
    },
    askCube: async (among, by, signal) => (chart.linkable?.hasCube ? link.page({ ...among, by }, signal) : null),
    fromCube: (cube, keeps) => ({
      answer: { chart, filtered: { records: recordsFrom(cube, keeps), notes: [] } },
      isComplete: !cube.hasNotes,
    }),
  };
}

/** A group that has no row in these steps has no record, as it would have none in the server's answer. */
function recordsFrom({ records, runs }: ChartCube, keeps: (step: Json[]) => boolean): JsonObject[] {
  const groups = runs.flatMap(({ keys, cube }) => figuresIn(cube, keeps).map((group) => ({ keys, ...group })));
  return groups.flatMap(({ keys, rows, figures }, index) => {
    const own = Object.fromEntries(keys.map((key, at) => [key, figures[at] ?? null]));
    return rows > 0 ? [{ ...records[index], ...own }] : [];
  });
}
