// Whether a sum of a chart's figures means something. That of sales does, and that of mean temperatures does not.

import { type Json, type JsonObject, listOf, objectOf, stringOf } from '../../base/json.ts';
import type { ColumnInfo } from '../../data/column-info.ts';
import { totalFigure } from '../../data/figures.ts';
import { mixedIn } from '../../data/messages.ts';
import { POOLED } from './types.ts';
import { transformsOf, type Unit, unescaped } from './vega/units.ts';

/**
 * In a channel, it says whether the field's values add up, where the specification itself does not show that. With
 * `unknown`, they may, but are not to be stacked.
 */
export const ADDS_UP = '$addsUp';

const ADDING = /^(sum|count|valid|missing)$/;
const NOT_ADDING = /^(mean|average|median|min|max|distinct|q[13]|p\d\d|ci[01]|stderr|stdevp?|variancep?|product)$/;

/** For an aggregate of Vega-Lite or of a question. Nothing for one that only picks a record's own value. */
export function aggregateAddsUp(op: string): boolean | undefined {
  return ADDING.test(op) ? true : NOT_ADDING.test(op) ? false : undefined;
}

/** Nothing for values that come from the author as they are. */
export function channelAddsUp(def: JsonObject, unit: Unit): boolean | undefined {
  const stated = def[ADDS_UP];
  if (typeof stated === 'boolean') return stated;
  const op = stringOf(def[POOLED])?.split(' ')[0] ?? stringOf(def.aggregate) ?? aggregateBehind(def, unit);
  return op === undefined ? undefined : aggregateAddsUp(op);
}

/** The aggregate by which a transform made a channel's field. */
function aggregateBehind({ field }: JsonObject, unit: Unit): string | undefined {
  const makers = transformsOf(unit).flatMap((transform) => {
    const { aggregate, joinaggregate, window } = transform;
    return [transform, ...listOf(aggregate ?? joinaggregate ?? window).map(objectOf)];
  });
  return stringOf(makers.findLast(({ as }) => as === unescaped(String(field)))?.op);
}

/** Rates do not add up, and nor do the figures of a chart whose `doubts` say that it mixes units. */
export function unitsForbidSums(format: Json | undefined, doubts: readonly string[]): boolean {
  const { style, unit } = objectOf(format);
  return style === 'percent' || unit === 'percent' || doubts.some((doubt) => mixedIn(doubt));
}

/** What a table's author has said of a column, in so many words or by the total that it shows. */
export function declaredAddsUp(info: ColumnInfo): boolean | undefined {
  const { op, column, per } = totalFigure(info) ?? {};
  const own = column === info.name ? op : undefined;
  const isAverage = per !== undefined || own === 'mean' || own === 'median';
  return info.addsUp ?? (isAverage ? false : own === 'sum' || undefined);
}
