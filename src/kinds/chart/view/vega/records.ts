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
  /** How many of them came with the specification. */
  #followed: number | undefined;

  /** Numbers each record of a compiled specification, and has each aggregate keep the records of its groups. */
  follow(compiled: Spec): void {
    this.#records.length = 0;
    for (const data of compiled.data ?? []) {
      if (!('values' in data && Array.isArray(data.values)) || data.name.endsWith('_store')) continue;
      data.values = this.#numbered(data.values);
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

  /** Numbered copies of records that take the place of those from the last call. */
  replace(records: Json[]): Json[] {
    this.#followed ??= this.#records.length;
    this.#records.length = this.#followed;
    return this.#numbered(records);
  }

  #numbered(records: Json[]): Json[] {
    return records.map((record) =>
      isObject(record) ? { ...record, [PLACE]: this.#records.push(record) - 1 } : record,
    );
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
