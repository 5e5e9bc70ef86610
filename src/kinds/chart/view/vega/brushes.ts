// Reads and moves the rectangles of interval selections, through their signals in pixels.
import { clamp } from '../../../../ui/clamp.ts';
import { type Item, marksIn, rootOf } from '../../vega/scene.ts';
import { nameIn } from '../../vega/units.ts';
import { type RunningChart, scopesOf } from '../../vega/view.ts';
import type { Axis, AxisRange, Ranges } from '../drawing.ts';
import type { SelectionParameter } from './selections.ts';

export interface Brush {
  /** Of its selection. */
  name: string;
  axes: Axis[];
  get(): Ranges;
  /** It shows once the view has run. */
  set(ranges: Ranges): void;
  /** Gives a function that puts the range over the same values in a drawing of other data, or clears it. */
  carrier(): (other: Brush) => void;
  scaleOf(axis: Axis): { scale: Scale; length: number } | undefined;
}

interface Scale {
  (value: unknown): number;
  invert(pixel: number): unknown;
  domain(): unknown[];
  bandwidth?: unknown;
}

/** One for each panel that a range can be dragged in. */
export function brushesOf({ view, compiled }: RunningChart, selections: SelectionParameter[]): Brush[] {
  const root = rootOf(view);
  const names = selections.flatMap(({ name, isRange, isTransient }) =>
    isRange && !isTransient ? nameIn('', name) : [],
  );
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
        const scale = /scale\(\\"(.+?)\\"/.exec(JSON.stringify(found?.on ?? ''))?.[1];
        return found ? { axis, signal: found.name, scale } : [];
      });
      return signals.length > 0 ? panels.map((panel) => brushIn(name, panel, signals)) : [];
    });
  });

  function brushIn(
    name: string,
    panel: Item,
    signals: { axis: Axis; signal: string; scale: string | undefined }[],
  ): Brush {
    const context = panel.context ?? Reflect.get(view, '_runtime');
    const operator = (signal: string): object => context.signals[signal];
    const length = (axis: Axis): number => (axis === 'x' ? panel.width : panel.height) || 1;
    return {
      name,
      axes: signals.map(({ axis }) => axis),
      scaleOf(axis) {
        const scale = context.scales[signals.find((each) => each.axis === axis)?.scale ?? '']?.value;
        return scale && { scale, length: length(axis) };
      },
      carrier() {
        const moves = Object.entries(this.get()).map(([axis, span]) =>
          spanCarrier(this, axis as Axis, span as AxisRange),
        );
        return (other) => {
          const spans = moves.map((move) => move(other));
          other.set(spans.every(Boolean) ? Object.assign({}, ...spans) : {});
        };
      },
      get() {
        const spans = signals.flatMap(({ axis, signal }): [Axis, AxisRange][] => {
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

/** On an axis of names, a range only means the same if the names are the same. */
function spanCarrier(brush: Brush, axis: Axis, span: AxisRange): (other: Brush) => Ranges | undefined {
  const from = brush.scaleOf(axis);
  const names = from?.scale.bandwidth ? JSON.stringify(from.scale.domain()) : undefined;
  const values = names ? [] : span.map((end) => from?.scale.invert(end * from.length));
  return (other) => {
    const to = other.scaleOf(axis);
    if (!to) return undefined;
    if (names) return names === JSON.stringify(to.scale.domain()) ? { [axis]: span } : undefined;
    const [start = 0, end = 0] = values.map((value) => clamp(to.scale(value) / to.length, 0, 1));
    return start < end ? { [axis]: [start, end] } : undefined;
  };
}
