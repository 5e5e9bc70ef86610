// Estimates of what V8 spends on a 64-bit machine. store/memory.process.test.ts holds them to measurements.
import { MIB } from './limits.ts';
import { textBytes } from './own-copy.ts';
import { Packed } from './packed.ts';
import { TextMap } from './text-map.ts';
import { runNow, type Work } from './work.ts';

const VALUES_PER_STEP = 4_096;
const SLOT = 8;
const BOXED_NUMBER = 16;
const ARRAY = 48;
const TYPED_ARRAY = 200;
/** An object has a slot for each key, often a spare one or two, and past `MAX_LISTED_KEYS` a hash table. */
const OBJECT = 32;
const MAX_LISTED_KEYS = 128;
/** A key's share of the hidden classes, besides its text. */
const KEY = 64;
/** Where the heap's limit cannot be asked for, as in workerd. */
const ASSUMED_HEAP = 128 * MIB;

/** `JSON.parse` shares equal strings of up to this length, and gives each longer one its own copy. */
export const SHARED_BY_PARSE = 10;

export interface Footprint {
  bytes: number;
  /** With each `Packed` as plain JSON. */
  unpackedBytes: number;
}

/**
 * What a value takes in memory. Equal strings of up to `sharedLength` characters are known to be one string. `measured`
 * has the objects inside it whose footprint is known.
 */
export function footprintOf(root: unknown, sharedLength: number, measured?: ReadonlyMap<object, Footprint>): Footprint {
  return runNow(measure(root, sharedLength, measured));
}

/** `footprintOf` as work that can pause. */
export function* measure(
  root: unknown,
  sharedLength: number,
  measured?: ReadonlyMap<object, Footprint>,
): Work<Footprint> {
  const [texts, keys] = [new TextMap<true>(), new Set<string>()];
  /** The arrays and objects that are being gone through, the innermost last. An object has `names`. */
  const open: { container: object; names?: string[]; length: number; next: number }[] = [];
  /** Parts may share one, which then counts once. */
  const packed = new Set<Packed>();
  let [bytes, growth] = [0, 0];
  const add = (value: unknown): void => {
    if (typeof value === 'string') {
      if (value.length <= sharedLength && texts.get(value)) return;
      if (value.length <= sharedLength) texts.set(value, true);
      bytes += textBytes(value);
    } else if (typeof value === 'number') bytes += (value | 0) === value ? 0 : BOXED_NUMBER;
    else if (value instanceof Packed) packed.add(value);
    else if (ArrayBuffer.isView(value)) bytes += TYPED_ARRAY + value.byteLength;
    else if (typeof value !== 'object' || value === null || measured?.has(value)) return;
    else if (Array.isArray(value)) addArray(value);
    else addObject(value);
  };
  const include = (part: Footprint): void => {
    bytes += part.bytes;
    growth += part.unpackedBytes - part.bytes;
  };
  const addArray = (items: unknown[]): void => {
    bytes += ARRAY + SLOT * items.length;
    // An array of nothing but numbers holds them unboxed.
    if (!items.every((item) => typeof item === 'number'))
      open.push({ container: items, length: items.length, next: 0 });
  };
  const addObject = (object: object): void => {
    const names = Object.keys(object);
    const hashed = names.length > MAX_LISTED_KEYS;
    bytes +=
      OBJECT +
      SLOT * (hashed ? 5 * names.length : names.length + (names.length > 4 ? 3 : 0) + Number(names.length < 2));
    open.push({ container: object, names, length: names.length, next: 0 });
  };
  const addSome = (): void => {
    for (let count = 0; count < VALUES_PER_STEP; count++) {
      const last = open.at(-1);
      if (!last) return;
      if (last.next === last.length) {
        open.pop();
        continue;
      }
      const index = last.next++;
      const name = last.names?.[index];
      if (name !== undefined && !keys.has(name)) {
        keys.add(name);
        bytes += (last.length > MAX_LISTED_KEYS ? 0 : KEY) + textBytes(name);
      }
      add((last.container as Record<string, unknown>)[name ?? index]);
    }
  };
  add(root);
  while (open.length > 0) {
    addSome();
    yield;
  }
  packed.forEach(include);
  measured?.forEach(include);
  return { bytes, unpackedBytes: bytes + growth };
}

/** The most that this process's heap may grow to. */
export function heapLimit(): number {
  try {
    // Not an import, which a bundler for another runtime would try to resolve.
    return globalThis.process?.getBuiltinModule?.('node:v8')?.getHeapStatistics().heap_size_limit || ASSUMED_HEAP;
  } catch {
    return ASSUMED_HEAP;
  }
}
