// Lays out a stored value as frames (see frames.ts), so that no step of writing or reading it stalls other requests,
// and so that a column is read back as the arrays that memory uses.
//
// All the frames together are one list. A list is any number of `items` frames and values, and then an `end` frame. An
// `items` frame is a JSON array of those items that are short and plain. Any other item is a value, which is one of:
//
//   utf8            a string
//   array           then the list of its items
//   object          then the list of its keys and members, in turn
//   string          then the list of the pieces of a long string
//   again           the same as an earlier long string. Its body is that one's index, in decimal.
//   u8, u32, f64    a typed array. Its body is its length, in decimal. `data` frames follow with its bytes.
//   table           then a list of its count of rows and its columns, each as an object (see stored-column.ts)
//   records         then a list of their keys and their table
import { setOwn } from '../base/json.ts';
import { Packed } from '../base/packed.ts';
import { cutPoint } from '../base/text.ts';
import { forEachIndex, runInSlices, type Work } from '../base/work.ts';
import { CellTable } from '../data/cells/cell-table.ts';
import { PackedRecords } from '../kinds/chart/server/records.ts';
import type { Frame, FrameReader } from './frames.ts';
import { UnreadableError } from './store.ts';
import { cellsOf, type StoredColumn, storedColumnOf } from './stored-column.ts';

/** The types of frame. These numbers are part of the format. */
const TYPE = {
  end: 0,
  items: 1,
  utf8: 2,
  array: 3,
  object: 4,
  string: 5,
  again: 6,
  u8: 7,
  u32: 8,
  f64: 9,
  data: 10,
  table: 11,
  records: 12,
} as const;

const TYPED_ARRAYS = new Map<number, Uint8ArrayConstructor | Uint32ArrayConstructor | Float64ArrayConstructor>([
  [TYPE.u8, Uint8Array],
  [TYPE.u32, Uint32Array],
  [TYPE.f64, Float64Array],
]);

/** This many characters or bytes are written or read in about a millisecond. */
const FRAME_LENGTH = 256 * 1024;
/** What any value counts for, in characters, since it takes longer to write than one character of a string. */
const VALUE_WEIGHT = 24;
/** From this length a string is quicker in a frame of its own than in JSON, which has to escape it. */
const LEAST_UNESCAPED = 1_024;
const NO_BODY = new Uint8Array();

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** The items are JSON, in which there may be tables and typed arrays. */
export function framesOf(items: readonly unknown[]): Generator<Frame> {
  return new ValueWriter().list(items);
}

export function itemsIn(frames: FrameReader): Promise<unknown[]> {
  return new ValueReader(frames).list();
}

class ValueWriter {
  /** The long strings so far. The proxy's original is often the very text of a part. */
  readonly #strings: string[] = [];

  *list(items: Iterable<unknown>): Generator<Frame> {
    let [run, runWeight]: [unknown[], number] = [[], 0];
    for (const item of items) {
      const weight = weightOf(item, FRAME_LENGTH);
      const standsAlone = weight > FRAME_LENGTH || isUnescaped(item);
      if (run.length > 0 && (standsAlone || runWeight + weight > FRAME_LENGTH)) {
        yield frame(TYPE.items, JSON.stringify(run));
        [run, runWeight] = [[], 0];
      }
      if (standsAlone) yield* this.#value(item);
      else {
        run.push(item);
        runWeight += weight;
      }
    }
    if (run.length > 0) yield frame(TYPE.items, JSON.stringify(run));
    yield frame(TYPE.end);
  }

  #value(value: unknown): Iterable<Frame> {
    if (typeof value === 'string') return this.#string(value);
    if (ArrayBuffer.isView(value)) return typedArrayFrames(value as Uint8Array);
    if (value instanceof PackedRecords) return this.#listAs(TYPE.records, [value.headers, value.table]);
    if (value instanceof CellTable) {
      return this.#listAs(TYPE.table, [value.length, ...value.columns.map(storedColumnOf)]);
    }
    if (value instanceof Packed) return this.#value(value.toJSON());
    if (Array.isArray(value)) return this.#listAs(TYPE.array, value);
    return this.#listAs(TYPE.object, keysAndMembers(value as Record<string, unknown>));
  }

  *#listAs(type: number, items: Iterable<unknown>): Generator<Frame> {
    yield frame(type);
    yield* this.list(items);
  }

  *#string(text: string): Generator<Frame> {
    if (text.length <= FRAME_LENGTH) return yield pieceFrame(text);
    const earlier = this.#strings.indexOf(text);
    if (earlier >= 0) return yield frame(TYPE.again, String(earlier));
    this.#strings.push(text);
    yield frame(TYPE.string);
    for (let from = 0; from < text.length; ) {
      const piece = text.slice(from, cutPoint(text, from + FRAME_LENGTH));
      yield pieceFrame(piece);
      from += piece.length;
    }
    yield frame(TYPE.end);
  }
}

function frame(type: number, text?: string): Frame {
  return { type, body: text === undefined ? NO_BODY : encoder.encode(text) };
}

/** Half a surrogate pair cannot be written as UTF-8, so a piece that has one goes as JSON. */
function pieceFrame(piece: string): Frame {
  const isWellFormed = (piece as string & { isWellFormed(): boolean }).isWellFormed();
  return isWellFormed ? frame(TYPE.utf8, piece) : frame(TYPE.items, JSON.stringify([piece]));
}

function isUnescaped(item: unknown): boolean {
  return typeof item === 'string' && item.length >= LEAST_UNESCAPED;
}

function* keysAndMembers(object: Record<string, unknown>): Generator<unknown> {
  for (const key of Object.keys(object)) if (object[key] !== undefined) yield* [key, object[key]];
}

function* typedArrayFrames(array: Uint8Array | Uint32Array | Float64Array): Generator<Frame> {
  const [type] = [...TYPED_ARRAYS].find(([, Class]) => array instanceof Class) as [number, unknown];
  yield frame(type, String(array.length));
  const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
  for (let from = 0; from < bytes.length; from += FRAME_LENGTH) {
    yield { type: TYPE.data, body: bytes.subarray(from, from + FRAME_LENGTH) };
  }
}

/** About the work of writing a value as JSON, in characters. It is infinite for what JSON cannot hold. */
function weightOf(value: unknown, limit: number): number {
  if (typeof value === 'string') return VALUE_WEIGHT + value.length;
  if (typeof value !== 'object' || value === null) return VALUE_WEIGHT;
  if (value instanceof Packed || ArrayBuffer.isView(value)) return Infinity;
  let weight = VALUE_WEIGHT;
  // For an object with very many keys, `Object.values` takes several times as long.
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    weight += weightOf((value as Record<string, unknown>)[key], limit - weight);
    if (weight > limit) break;
  }
  return weight;
}

class ValueReader {
  readonly #frames: FrameReader;
  readonly #strings: string[] = [];

  constructor(frames: FrameReader) {
    this.#frames = frames;
  }

  async list(): Promise<unknown[]> {
    const items: unknown[] = [];
    for (let next = await this.#frames.next(); next.type !== TYPE.end; next = await this.#frames.next()) {
      const text = decoder.decode(next.body);
      if (next.type === TYPE.items) items.push(...JSON.parse(text));
      else items.push(await this.#value(next.type, text));
    }
    return items;
  }

  async #value(type: number, body: string): Promise<unknown> {
    const TypedArray = TYPED_ARRAYS.get(type);
    if (TypedArray) return this.#filled(new TypedArray(Number(body)));
    if (type === TYPE.utf8) return body;
    if (type === TYPE.again) return this.#strings[Number(body)];
    const items = await this.list();
    switch (type) {
      case TYPE.array:
        return items;
      case TYPE.object:
        return runInSlices(objectOf(items));
      case TYPE.string:
        this.#strings.push(items.join(''));
        return this.#strings.at(-1);
      case TYPE.table: {
        const [length, ...columns] = items as [number, ...StoredColumn[]];
        return new CellTable(
          columns.map((column) => cellsOf(column, length)),
          length,
        );
      }
      case TYPE.records:
        return new PackedRecords(...(items as [string[], CellTable]));
      default:
        throw UnreadableError.damaged();
    }
  }

  async #filled(array: ArrayBufferView): Promise<ArrayBufferView> {
    const bytes = new Uint8Array(array.buffer);
    for (let at = 0; at < bytes.length; ) {
      const { body } = await this.#frames.next();
      bytes.set(body, at);
      at += body.length;
    }
    return array;
  }
}

function* objectOf(keysAndMembers: unknown[]): Work<object> {
  const object = {};
  yield* forEachIndex(keysAndMembers.length / 2, (index) =>
    setOwn(object, keysAndMembers[2 * index] as string, keysAndMembers[2 * index + 1] as never),
  );
  return object;
}
