// An author's parameters as JSON, so that a query runs with the same values after a restart or on another node.

import { toUint8Array } from 'js-base64';
import { toBase64 } from '../base/bytes.ts';
import type { Intake } from '../base/intake.ts';
import type { Json, JsonObject } from '../base/json.ts';

/** A value that is not plain JSON is an object with one key, which names its type. */
export function storedParam(value: unknown, intake: Intake): Json {
  if (value === undefined) intake.fail('it is undefined. For no value, pass null');
  if (typeof value === 'bigint') return { bigint: String(value) };
  if (typeof value === 'number' && !Number.isFinite(value)) return { number: String(value) };
  if (value instanceof Date) return { date: intake.json(value) };
  if (value instanceof Uint8Array) return { bytes: intake.string(toBase64(value)) };
  if (Array.isArray(value)) return intake.list(value, (item) => storedParam(item, intake));
  if (typeof value !== 'object' || value === null) return intake.json(value);
  const isPlain = [Object.prototype, null].includes(Object.getPrototypeOf(value));
  return isPlain ? { json: intake.json(value) } : intake.fail("a driver's own class cannot be stored. Pass it as text");
}

export function paramOf(stored: Json): unknown {
  if (Array.isArray(stored)) return stored.map(paramOf);
  if (typeof stored !== 'object' || stored === null) return stored;
  const { bigint, number, date, bytes, json } = stored as JsonObject;
  if (typeof bigint === 'string') return BigInt(bigint);
  if (typeof number === 'string') return Number(number);
  if (typeof date === 'string') return new Date(date);
  if (typeof bytes !== 'string') return json;
  // Node's drivers bind bytes only as a Buffer.
  return globalThis.Buffer?.from(bytes, 'base64') ?? toUint8Array(bytes);
}
