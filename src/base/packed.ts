// Large JSON, such as a table's rows, is held in a smaller form, and made plain again only when someone asks for it.
import type { Json } from './json.ts';

/** JSON that is held in a smaller form. It never changes. */
export abstract class Packed {
  /** What it takes in memory. */
  abstract readonly bytes: number;
  /** What its JSON would take in memory. */
  abstract readonly unpackedBytes: number;
  /** A fresh copy each time. */
  abstract toJSON(): Json;
}

/** A fresh copy of a value that is JSON but for the `Packed` inside it. */
export function unpack(value: unknown): Json {
  if (typeof value !== 'object' || value === null) return value as Json;
  if (value instanceof Packed) return value.toJSON();
  if (Array.isArray(value)) return value.map(unpack);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, unpack(item)]));
}

const specimens: object[] = [];

/**
 * V8 drops the compiled code of a class at a full garbage collection that finds no instance of it, and the next table
 * would then be packed at half the speed. An instance that is given here stays for the life of the process.
 */
export function keepCompiled(...instances: object[]): void {
  specimens.push(...instances);
}
