// Keeps the figures of linked metrics those of the filters, and tells the model of them.
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { JsonObject } from '../../../base/json.ts';
import { type Narrowing, narrows } from '../../../data/narrowing.ts';
import { type Membership, useMembership, useWaiting } from '../../../ui/linking.ts';
import { type Asker, useFiltered } from '../../../ui/use-filtered.ts';
import type { PartLink } from '../../../ui/view-props.ts';
import type { TableViewData } from '../../table/types.ts';
import { openWhole } from '../../table/view/whole-table.ts';
import { describeMetrics } from '../for-model.ts';
import { type Metric, type MetricsCube, type MetricsViewData, metricsOf } from '../types.ts';
import { type Answer, type Awaited, fromCube } from './from-cube.ts';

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
    link.tellLinked('figures', (room) => describeMetrics(first, filtered, answer.notes, room));
    return () => link.tellLinked('figures', undefined);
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
  view: MetricsViewData,
  link: PartLink,
  { whole, member }: Partial<Membership<TableViewData>> = {},
): Asker<Answer, MetricsCube> {
  const { plans = [], answer = NO_ANSWER } = view;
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
    fromCube: (cube, keeps) => fromCube(view, cube, keeps, JSON.parse(member?.among.peek() ?? '{}')),
  };
}
