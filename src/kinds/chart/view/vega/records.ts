// Follows a mark back to the author's records, through whatever Vega has made of them.
import type { Spec } from 'vega';
import type { Json, JsonObject } from '../../../../base/json.ts';
import { isObject, objectOf } from '../../../../base/json.ts';
import { GIVEN } from '../../types.ts';
import type { Datum } from '../../vega/scene.ts';
import { transformsIn } from '../../vega/view.ts';

const PLACE = '$place';
const MEMBERS = '$members';
const OUR_KEY = /^(\$(given|pooled|unit|place|stackPlace|members|(empties)?\d+)|_vgsid_)$/;

export class AuthorsRecords {
  readonly #records: JsonObject[] = [];

  /** Numbers each record of a compiled specification, and has each aggregate keep the records of its groups. */
  follow(compiled: Spec): void {
    this.#records.length = 0;
    for (const data of compiled.data ?? []) {
      if (!('values' in data && Array.isArray(data.values)) || data.name.endsWith('_store')) continue;
      data.values = data.values.map((record: Json) =>
        isObject(record) ? { ...record, [PLACE]: this.#records.push(record) - 1 } : record,
      );
    }
    for (const transform of transformsIn(compiled)) {
      if (transform.type !== 'aggregate' || !Array.isArray(transform.ops) || transform.ops.length === 0) continue;
      Object.assign(transform, {
        ops: [...transform.ops, 'values'],
        fields: [...(transform.fields as unknown[]), PLACE],
        as: [...(transform.as as unknown[]), MEMBERS],
      });
    }
  }

  /** In the author's order and form. Nothing if a transform has lost track of any. */
  behind(marks: readonly Datum[]): Json[] | undefined {
    const places = new Set(marks.flatMap(sourcesOf).map((datum) => datum[PLACE] as number | undefined));
    if (places.has(undefined)) return undefined;
    return [...(places as Set<number>)]
      .sort((one, other) => one - other)
      .map((place) => {
        const { [GIVEN]: given, ...record } = this.#records[place] as JsonObject;
        return { ...record, ...objectOf(given) };
      });
  }
}

/** The records that were aggregated into this one, or itself. */
export function sourcesOf(datum: Datum): Datum[] {
  return (datum[MEMBERS] as Datum[] | undefined)?.flatMap(sourcesOf) ?? [datum];
}

export function withoutOurKeys<Value>(record: Record<string, Value>): Record<string, Value> {
  return Object.fromEntries(Object.entries(record).filter(([key]) => !OUR_KEY.test(key)));
}
