// Works out metrics for the steps of a brush from their cube, with no round trip.
import type { Json } from '../../../base/json.ts';
import { figuresIn } from '../../../data/cube.ts';
import type { Narrowing } from '../../../data/narrowing.ts';
import { figuresOverTime, startsOf } from '../periods.ts';
import type { Figures, MetricsCube, MetricsViewData, Plan } from '../types.ts';

/** What of a tile is still of other filters: all of it, or its trend and its change. */
export type Awaited = 'value' | 'trend' | undefined;

export interface Answer {
  figures: Figures[];
  notes: string[];
  /**
   * By plan, for an answer from a cube. The notes of such an answer are those of all the rows, since a new line would
   * move the chart under the pointer.
   */
  awaited?: Awaited[];
}

/** The narrowing is all that the metrics are filtered by. It tells which periods are cut short. */
export function fromCube(
  { plans = [], answer: unfiltered }: MetricsViewData,
  { pieces, notes: onPieces }: MetricsCube,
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
  // A cube has only the pieces of a ratio, and so lacks the doubts about the ratio itself.
  const notes = unfiltered?.notes ?? [];
  const isComplete = notes.length + onPieces.length === 0 && !awaited.some(Boolean);
  return { answer: { figures, notes, ...(!isComplete && { awaited }) }, isComplete };
}
