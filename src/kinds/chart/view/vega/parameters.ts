// The selections in a specification: the author's, and the range that a plain chart is given.
import type { JsonObject } from '../../../../base/json.ts';
import { listOf, objectOf, stringOf } from '../../../../base/json.ts';
import { allViews, channelsOf, sizeChannel, typeOf, unitsOf } from '../../vega/units.ts';

const BRUSHED_MARKS = ['line', 'area', 'point', 'circle', 'square', 'tick', 'bar'];

export interface SelectionParameter {
  name: string;
  isRange: boolean;
  /** It follows the pointer or pans the axes. That is no choice, so the model does not hear of it. */
  isTransient: boolean;
  /** Its values are chosen by name, in a legend or a control, and not through marks. */
  isBound: boolean;
  /** The views that declare it. */
  views: JsonObject[];
}

export function selectionsOf(spec: JsonObject): SelectionParameter[] {
  const found = new Map<string, SelectionParameter>();
  for (const view of allViews(spec)) {
    for (const { name, select, bind } of listOf(view.params).map(objectOf)) {
      if (!select || typeof name !== 'string') continue;
      const isTransient = bind === 'scales' || /over|move/.test(stringOf(objectOf(select).on) ?? '');
      const isRange = (objectOf(select).type ?? select) === 'interval';
      found.set(name, {
        name,
        isRange,
        isTransient: isTransient && (!isRange || bind === 'scales'),
        isBound: Boolean(bind),
        views: [...(found.get(name)?.views ?? []), view],
      });
    }
  }
  return [...found.values()];
}

/** A plain chart along a continuous x axis gets a range to drag, unless its author gave it parameters. */
export function withBrush(spec: JsonObject): JsonObject {
  const { x, row, column, facet } = objectOf(spec.encoding);
  const { field, aggregate, bin } = objectOf(x);
  const type = typeOf({ name: 'x', def: objectOf(x) });
  const mark = stringOf(spec.mark) ?? stringOf(objectOf(spec.mark).type) ?? '';
  // A range goes by a record's own value, which is not where a sideways bar or a stacked area lies.
  const isSideways = unitsOf(spec).some((unit) => sizeChannel(unit, channelsOf(unit))?.name === 'x');
  const continuous = type === 'temporal' || (type === 'quantitative' && !isSideways);
  const plain = !(spec.params || row || column || facet || aggregate || bin);
  if (!(field && continuous && plain && BRUSHED_MARKS.includes(mark))) return spec;
  return { ...spec, params: [{ name: 'range', select: { type: 'interval', encodings: ['x'] } }] };
}
