// Reads and moves the rectangles of interval selections, through their signals in pixels.
import { type Item, marksIn, rootOf } from '../../vega/scene.ts';
import { nameIn } from '../../vega/units.ts';
import { type RunningChart, scopesOf } from '../../vega/view.ts';
import type { Axis, Ranges, Span } from '../drawing.ts';
import type { SelectionParameter } from './parameters.ts';

export interface Brush {
  axes: Axis[];
  get(): Ranges;
  /** It shows once the view has run. */
  set(ranges: Ranges): void;
}

/** One for each panel that a range can be dragged in. */
export function brushesOf({ view, compiled }: RunningChart, selections: SelectionParameter[]): Brush[] {
  const root = rootOf(view);
  const names = selections.flatMap(({ name, isRange, isPassing }) => (isRange && !isPassing ? nameIn('', name) : []));
  return scopesOf(compiled).flatMap((scope) => {
    const panels =
      scope === compiled
        ? root.items
        : marksIn(root).flatMap((mark) => (mark.name === (scope as { name?: string }).name ? mark.items : []));
    return names.flatMap((name) => {
      // The signal takes a suffix if a field is itself named x or y.
      const signals = (['x', 'y'] as const).flatMap((axis) => {
        const found = scope.signals?.find(
          (each) =>
            new RegExp(`^${name}_${axis}(_\\d+)?$`).test(each.name) &&
            JSON.stringify(each.on).includes(`${axis}(unit)`),
        );
        return found ? { axis, signal: found.name } : [];
      });
      return signals.length > 0 ? panels.map((panel) => brushIn(panel, signals)) : [];
    });
  });

  function brushIn(panel: Item, signals: { axis: Axis; signal: string }[]): Brush {
    const operator = (signal: string): object => (panel.context ?? Reflect.get(view, '_runtime')).signals[signal];
    const length = (axis: Axis): number => (axis === 'x' ? panel.width : panel.height) || 1;
    return {
      axes: signals.map(({ axis }) => axis),
      get() {
        const spans = signals.flatMap(({ axis, signal }): [Axis, Span][] => {
          const [from = 0, to = 0] = ((Reflect.get(operator(signal), 'value') ?? []) as number[]).map(
            (pixel) => pixel / length(axis),
          );
          return from === to ? [] : [[axis, [Math.min(from, to), Math.max(from, to)]]];
        });
        return Object.fromEntries(spans);
      },
      set(ranges) {
        const rest = Object.keys(ranges).length > 0 ? [0, 1] : [0, 0];
        for (const { axis, signal } of signals) {
          Reflect.get(view, 'update').call(
            view,
            operator(signal),
            (ranges[axis] ?? rest).map((end) => end * length(axis)),
          );
        }
      },
    };
  }
}
