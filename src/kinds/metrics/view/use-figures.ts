// Keeps the figures of linked metrics those of the filters, and tells the model of them.
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { Json, JsonObject } from '../../../base/json.ts';
import { figuresIn } from '../../../data/cube.ts';
import { type Narrowing, narrows } from '../../../data/narrowing.ts';
import { type Membership, useMembership, useWaiting } from '../../../ui/linking.ts';
import { type Asker, useFiltered } from '../../../ui/use-filtered.ts';
import type { PartLink } from '../../../ui/view-props.ts';
import { openWhole } from '../../dashboard/view/whole-table.ts';
import type { TableViewData } from '../../table/types.ts';
import { describeMetrics } from '../for-model.ts';
import { figuresOverTime, startsOf } from '../periods.ts';
import { type Figures, type Metric, type MetricsCube, type MetricsViewData, metricsOf, type Plan } from '../types.ts';

/** What of a tile is still of other filters: all of it, or its trend and its change. */
export type Awaited = 'value' | 'trend' | undefined;

interface Answer {
  figures: Figures[];
  notes: string[];
  /** By plan, for an answer from a cube. The notes of such an answer may be about other rows too. */
  awaited?: Awaited[];
}

export interface ShownMetrics extends Pick<Answer, 'notes'> {
  metrics: Metric[];
  /** By metric. */
  awaited: Map<number, Awaited>;
  areNotesAwaited: boolean;
  isFiltered: boolean;
}

const NO_ANSWER: Answer = { figures: [], notes: [] };

export function useFigures(view: MetricsViewData, link: PartLink): ShownMetrics {
  const { plans = [] } = view;
  const membership = useMembership<TableViewData>(link, plans.length > 0);
  const member = membership?.member;
  const asker = useMemo(() => askerOf(view, link, membership), [view, link, membership]);
  const { answer, among, isWaiting, isOutdated, error, retry } = useFiltered(member, asker);
  useWaiting(member, isWaiting || isOutdated, { error, retry });

  // An answer from before a refresh belongs with the metrics of that time.
  const last = useRef({ view, answer, metrics: [] as Metric[] });
  const metrics = useMemo(() => {
    if (last.current.view !== view && last.current.answer === answer && narrows(among)) return last.current.metrics;
    const before = last.current.view === view ? last.current.metrics : [];
    const fresh = metricsOf(view, answer);
    for (const [index, { at }] of plans.entries()) {
      const [awaited, now] = [answer.awaited?.[index], fresh[at] as Metric];
      const old = before[at] ?? now;
      if (awaited) fresh[at] = awaited === 'value' ? old : { ...old, value: now.value };
    }
    last.current = { view, answer, metrics: fresh };
    return fresh;
  }, [view, answer]);

  const isFiltered = narrows(among);
  const isSettled = !isWaiting && !isOutdated && !answer.awaited;
  useLayoutEffect(() => {
    if (!isFiltered || !isSettled) return;
    const first = `With the person's filters, the metrics${link.address?.part ? ` (part "${link.address.part}")` : ''} are:`;
    const filtered = plans.map(({ at }) => metrics[at] as Metric);
    link.tell((room) => describeMetrics(first, filtered, answer.notes, room));
    return () => link.tell(undefined);
  }, [metrics, isFiltered, isSettled]);

  return {
    metrics,
    notes: answer.notes,
    awaited: new Map(plans.map(({ at }, index) => [at, answer.awaited?.[index]])),
    areNotesAwaited: answer.awaited !== undefined,
    isFiltered: member !== undefined && member.among.value !== '{}',
  };
}

function askerOf(
  { plans = [], answer = NO_ANSWER }: MetricsViewData,
  link: PartLink,
  { whole, member }: Partial<Membership<TableViewData>> = {},
): Asker<Answer, MetricsCube> {
  if (whole) {
    const ask = async (among: Narrowing): Promise<Answer> => {
      const { engine, source } = await openWhole(whole);
      return engine.figuresAmong(source, plans, among);
    };
    return { unfiltered: answer, ask };
  }
  return {
    unfiltered: answer,
    ask: (among, signal) => link.page(among as JsonObject, signal),
    askCube: (among, by, signal) => link.page({ ...among, by } as JsonObject, signal),
    fromCube: (cube, keeps) => fromCube(plans, cube, keeps, JSON.parse(member?.among.peek() ?? '{}')),
  };
}

function fromCube(
  plans: Plan[],
  { pieces, notes }: MetricsCube,
  keeps: (step: Json[]) => boolean,
  { filters }: Narrowing,
): { answer: Answer; isComplete: boolean } {
  const values = new Map<number, number | null>();
  const overTime = new Map<number, Omit<Figures, 'value'>>();
  for (const piece of pieces) {
    const groups = figuresIn(piece.cube, keeps);
    for (const [index, which] of piece.plans.entries()) {
      const plan = plans[which] as Plan;
      if (!piece.places || !plan.periods) {
        values.set(which, groups[0]?.figures[index] ?? null);
        continue;
      }
      const series = startsOf(plan.periods).map((): number | null => null);
      for (const [group, { rows, figures }] of groups.entries()) {
        const place = piece.places[group] as number;
        if (rows > 0 && place >= 0 && place < series.length) series[place] = figures[index] ?? null;
      }
      overTime.set(which, figuresOverTime(plan, series, filters));
    }
  }
  const figures = plans.map((_, which) => ({ value: values.get(which) ?? null, ...overTime.get(which) }));
  const awaited = plans.map(({ periods }, which): Awaited => {
    if (!values.has(which)) return 'value';
    return periods && !overTime.has(which) ? 'trend' : undefined;
  });
  const isComplete = notes.length === 0 && !awaited.some(Boolean);
  return { answer: { figures, notes, ...(!isComplete && { awaited }) }, isComplete };
}
