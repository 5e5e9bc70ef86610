// Changes to the labels of a compiled specification, made in place.
import { expressionFunction, type GroupMark, type Spec } from 'vega';

/** A wide letter at the axes' font size. */
const LETTER_PIXELS = 7.5;
const GAP_PIXELS = 6;

expressionFunction('namesFit', (names: unknown[], [from = 0, to = 0]: number[]) =>
  names.every((name) => String(name).length * LETTER_PIXELS + GAP_PIXELS <= Math.abs(to - from) / names.length),
);

/** Vega-Lite stands every name along the x axis on end. They are easier to read level, wherever they have the room. */
export function levelNames({ axes = [] }: Spec | GroupMark): void {
  for (const axis of axes) {
    if (axis.orient !== 'bottom' || axis.labelAngle !== 270 || axis.format || axis.encode?.labels) continue;
    const scale = JSON.stringify(axis.scale);
    const either = (level: string | number, onEnd: unknown): { signal: string } => ({
      signal: `namesFit(domain(${scale}), range(${scale})) ? ${JSON.stringify(level)} : ${JSON.stringify(onEnd)}`,
    });
    Object.assign(axis, {
      labelAngle: either(0, axis.labelAngle),
      labelAlign: either('center', axis.labelAlign),
      labelBaseline: either('top', axis.labelBaseline),
    });
  }
}

/** Vega would call the group of empty cells `null`, or if it is a month, January. */
export function nameEmpties({ axes = [], legends = [] }: Spec | GroupMark): void {
  for (const guide of [...axes, ...legends]) {
    const { labels } = guide.encode ?? {};
    if (labels?.update?.text || ('labels' in guide && guide.labels === false)) continue;
    const text = { signal: "isValid(datum.value) ? datum.label : '(empty)'" };
    guide.encode = { ...guide.encode, labels: { ...labels, update: { ...labels?.update, text } } };
  }
}
