// Vega-Lite heeds a `sort` list on axes and in legends. But it stacks series by the alphabet, and forgets the order of
// panels whose marks aggregate. Here both follow the list. It also stacks a layer of labels by their texts, which puts
// them on the wrong bars, so here every stack goes by its series first.
import type { GroupMark, Spec, Transforms } from 'vega';
import { type Json, objectOf } from '../../../base/json.ts';
import { channelsOf, FACET_CHANNELS, type Unit, unescaped } from './units.ts';

const PLACE = '$stackPlace';

/** Changes a compiled specification in place. A unit with an `order` channel keeps that order in its stacks. */
export function followListedOrders(scopes: (Spec | GroupMark)[], units: Unit[]): void {
  const colors = units.filter(({ encoding }) => !encoding.order).map(({ encoding }) => encoding.color ?? encoding.fill);
  const panels = units.flatMap(channelsOf).filter(({ name, def }) => FACET_CHANNELS.includes(name) && isListed(def));
  const series = colors.map(objectOf).filter(({ field }) => field);

  const inOrder = (transform: Transforms): Transforms[] => {
    if (transform.type === 'aggregate') {
      const kept = panels.filter(({ def }) => [transform.groupby].flat().includes(def.field as string));
      return [
        transform,
        ...kept.map(({ name, def }) => placeIn(def, `${name}_${unescaped(String(def.field))}_sort_index`)),
      ];
    }
    const { field: fields, order } = ((transform.type === 'stack' && transform.sort) || {}) as Record<string, unknown>;
    const color = Array.isArray(fields) && series.find(({ field }) => fields.includes(field));
    if (!color) return [transform];
    const others = fields.filter((field) => field !== color.field);
    const sorted = (first: unknown): Transforms =>
      ({ ...transform, sort: { field: [first, ...others], order } }) as Transforms;
    return isListed(color) ? [placeIn(color, PLACE), sorted(PLACE)] : [sorted(color.field)];
  };
  for (const data of scopes.flatMap((scope) => scope.data ?? [])) data.transform &&= data.transform.flatMap(inOrder);
}

function isListed(def: Json | undefined): boolean {
  const { sort, timeUnit, type } = objectOf(def);
  return Array.isArray(sort) && !timeUnit && type !== 'temporal';
}

/** Gives each record the place of its value in a channel's list. A value that is not listed comes last. */
function placeIn(def: Json, as: string): Transforms {
  const { field, sort } = objectOf(def);
  const value = `datum[${JSON.stringify(unescaped(String(field)))}]`;
  const index = `indexof(${JSON.stringify(sort)}, ${value})`;
  return { type: 'formula', as, expr: `${index} < 0 ? ${(sort as Json[]).length} : ${index}` };
}
