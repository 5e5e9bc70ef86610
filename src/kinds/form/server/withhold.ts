// Takes prefilled passwords out of forms before anything is held or sent. `HIDDEN` stays in the place of each, so the
// view can say that there is one. Doing it twice changes nothing more.

import { isObject, type Json, type JsonObject, listOf, objectOf } from '../../../base/json.ts';
import type { Work } from '../../../base/work.ts';
import { readJson } from '../../../data/reader/json/json-scanner.ts';
import { HIDDEN } from '../../../protocol/view-protocol.ts';
import { mapSchema, type Schema } from '../flatten.ts';
import { hasSecrets, isSecret, itemSchemas, keySchemas, SecretFinder } from '../secrets.ts';
import { FALLBACK } from '../types.ts';

/** References can combine in more ways than there is time to follow. Past this, every default counts as a secret. */
const MAX_STEPS = 500_000;
const VALUES_PER_STEP = 8_192;
/** Stands among the schemas of a place that is inside a secret. */
const INSIDE_SECRET: Schema = { writeOnly: true };

/** Content in which `lookForForms` met none. Content never changes. */
const formless = new WeakSet<object>();

/** Goes through content with pauses, so that `withoutFormSecrets` need not go through it at once if it has no form. */
export function* lookForForms(content: { kind: string }): Work {
  const waiting: object[] = formless.has(content) ? [] : [content];
  for (let seen = 0, next = waiting.pop(); next; next = waiting.pop()) {
    const members = next as Record<string, unknown>;
    if (members.kind === 'form') return;
    if (typeof members.toJSON === 'function') continue;
    for (const key of Array.isArray(next) ? next.keys() : Object.keys(next)) {
      const member = members[key];
      if (typeof member === 'object' && member !== null) waiting.push(member);
      if (++seen % VALUES_PER_STEP === 0) yield;
    }
  }
  formless.add(content);
}

/** The value with no secret in any form's dict inside it, at any depth. What has none is shared, and not copied. */
export function withoutFormSecrets<Value>(value: Value): Value {
  if (typeof value !== 'object' || value === null) return value;
  const members = value as Record<string, Json>;
  if (members.kind === 'form' && isObject(members.schema)) return withheldForm(members, members.schema) as Value;
  if (members.kind !== undefined && formless.has(members)) return value;
  // Such an object, as packed rows are, has something else in its own keys than what it stands for.
  if (typeof members.toJSON === 'function') return value;
  let copy: Value | undefined;
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(members)) {
    const member = withoutFormSecrets(members[key]);
    if (Object.is(member, members[key])) continue;
    copy ??= (Array.isArray(value) ? [...value] : { ...value }) as Value;
    Reflect.set(copy as object, key, member);
  }
  return copy ?? value;
}

/** The same for JSON text, whose strings may be JSON in their turn. Nothing if it is not JSON. */
export function textWithoutFormSecrets(text: string): string | undefined {
  const value = readJson(text);
  const inStrings = (_key: string, item: Json): Json =>
    typeof item === 'string' && item.includes('schema') ? (textWithoutFormSecrets(item) ?? item) : item;
  return value === undefined ? undefined : JSON.stringify(withoutFormSecrets(value), inStrings);
}

function withheldForm(form: JsonObject, schema: Schema): JsonObject {
  if (!hasSecrets(schema)) return form;
  // A box that is ticked or not is no password, and has no way to look empty.
  const finder = new SecretFinder(schema, (secret) => (typeof secret === 'boolean' ? secret : HIDDEN));
  const values = isObject(form.values) && { values: finder.inValues(form.values) };
  const withheld = { ...form, schema: withheldSchema(schema, finder), ...values };
  return JSON.stringify(withheld) === JSON.stringify(form) ? form : withheld;
}

function withheldSchema(root: Schema, finder: SecretFinder): Json {
  const places = placesIn(root, finder);
  return mapSchema(root, (copy, original) =>
    (places ? (places.get(original) ?? []) : [[original, INSIDE_SECRET]]).reduce(
      (schema, place) => withheldKeywords(schema, place, finder),
      copy,
    ),
  );
}

/**
 * For each schema, the places of the form's value that it describes. A place is given as all the schemas that may apply
 * there, since one may have the default while another says that it is a secret. Nothing if there are too many.
 */
function placesIn(root: Schema, finder: SecretFinder): Map<Schema, Schema[][]> | undefined {
  const ids = new Map<Schema, number>([[INSIDE_SECRET, 0]]);
  mapSchema(root, (copy, original) => ids.set(original, ids.size) && copy);
  // A definition that nothing refers to is sent too, so each schema is a start of its own.
  const waiting: (Json | undefined)[][] = [...ids.keys()].map((schema) => [schema]);
  const places = new Map<Schema, Schema[][]>();
  const seen = new Set<string>();
  let steps = 0;
  for (const given of waiting) {
    const place = finder.applicable(given);
    const name = String(place.map((schema) => ids.get(schema)).sort());
    steps += place.length;
    if (seen.has(name)) continue;
    seen.add(name);
    for (const schema of place) if (!places.get(schema)?.push(place)) places.set(schema, [place]);
    const picks = memberPicks(place);
    steps += picks.length * place.length;
    if (steps > MAX_STEPS) return undefined;
    const around = place.some(isSecret) ? [INSIDE_SECRET] : [];
    for (const pick of picks) waiting.push([...place.flatMap(pick), ...around]);
  }
  return places;
}

/** For each key and index that the schemas name, and for all others, a way to get the schemas of that member. */
function memberPicks(place: Schema[]): ((schema: Schema) => (Json | undefined)[])[] {
  const keys = new Set(place.flatMap(({ properties }) => Object.keys(objectOf(properties))));
  const indexes = new Set(place.flatMap(({ prefixItems, items }) => [...listOf(prefixItems ?? items).keys()]));
  return [...[...keys, undefined].map(keySchemas), ...[...indexes, Infinity].map(itemSchemas)];
}

/** The schema without what its own keywords tell of the secrets at one of its places. */
function withheldKeywords(schema: Schema, place: Schema[], finder: SecretFinder): Schema {
  const withheld = { ...schema };
  const hide = (value: Json): Json => finder.inValue(value, place);
  const tells = (value: Json): boolean => JSON.stringify(hide(value)) !== JSON.stringify(value);
  if (schema.default !== undefined) withheld.default = hide(schema.default);
  for (const key of ['examples', 'example']) {
    const examples = schema[key] ?? [];
    if (tells(examples) || listOf(examples).some(tells)) delete withheld[key];
  }
  const fallback = schema[FALLBACK];
  if (typeof fallback === 'string' && tells(readJson(fallback) ?? fallback)) withheld[FALLBACK] = HIDDEN;

  // A write-only menu, or the constant that marks a branch, does not tell which value was chosen, and the form needs it.
  const allowed = schema.const === undefined ? listOf(schema.enum) : [schema.const];
  const isPassword = place.some(({ format }) => format === 'password');
  const isOnlyValue = allowed.length === 1 && (isSecret(schema) || typeof allowed[0] === 'object');
  if ((isPassword || isOnlyValue) && allowed.some(tells)) {
    delete withheld.const;
    delete withheld.enum;
    if (typeof allowed[0] === 'string') withheld.type ??= 'string';
  }
  return withheld;
}
