// JSON's types, and ways to read JSON whose shape nobody has checked.

export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function objectOf(value: Json | undefined): JsonObject {
  return isObject(value) ? value : {};
}

export function listOf(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : [];
}

export function stringOf(value: Json | undefined): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

/** Never an inherited member, such as `constructor`. */
export function own(object: JsonObject, key: string): Json | undefined {
  return Object.hasOwn(object, key) ? object[key] : undefined;
}

/** An assignment to `__proto__` would change the object's prototype instead. */
export function setOwn(object: JsonObject, key: string, value: Json): void {
  if (key !== '__proto__') object[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}

/** JSON text that is the same for equal values, whatever the order of their keys. */
export function sortedJson(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(sortedJson).join()}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const members = Object.entries(value).map(([key, member]) => `${JSON.stringify(key)}:${sortedJson(member)}`);
  return `{${members.sort().join()}}`;
}

// The one form in which paths are written: `a.b[0]["odd key"]`. The path of the whole value is empty, and shown as `$`.

/** An object's key, or an array's index. */
export type Step = string | number;

const PLAIN_KEY = /^[\p{L}_][\p{L}\p{N}_-]*$/u;

export function pathTo(parent: string, step: Step): string {
  if (typeof step === 'number' || !PLAIN_KEY.test(step)) return `${parent}[${JSON.stringify(step)}]`;
  return parent === '' ? step : `${parent}.${step}`;
}

export function shownPath(path: string): string {
  return path || '$';
}
