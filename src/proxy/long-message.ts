// Parses a long message in pieces, so that other requests go on meanwhile, and so that one too large for the heap is
// refused before it fills that.
import { getHeapStatistics } from 'node:v8';
import { OPEN_ARRAY, OPEN_OBJECT, QUOTE } from '../base/json-text.ts';
import { MIB } from '../base/limits.ts';
import { heapLimit } from '../base/memory.ts';
import { textBytes } from '../base/own-copy.ts';
import type { Work } from '../base/work.ts';
import { markNumbers } from './exact-numbers.ts';
import { JsonCursor, PIECE_BYTES, piecesOfString, textOfBytes } from './json-cursor.ts';

/** The rest is for a second copy while its texts are joined, for what is read from it, and for earlier results. */
const HEAP_SHARE = 1 / 4;
/** V8 collects its garbage well before the heap is this full, unless most of it is in use. */
const FULL_SHARE = 3 / 4;
/** What a parsed value takes besides its text, by estimate. */
const VALUE_BYTES = 24;
/** Each level of a long value looks through one piece again. */
const MAX_DEPTH = 256;
/** In an answer, and in the state of a task. */
const STRUCTURED_PATHS = ['result', 'result,result', 'params,result'].map((path) => `${path},structuredContent`);

/**
 * A result's structured content as the server wrote it. It mostly repeats the result's text, and is then never parsed.
 */
export class WrittenJson {
  readonly bytes: Buffer;
  /** The long strings of the same message, each with its JSON. A repeat of one is known by its bytes. */
  readonly strings: readonly [text: string, json: Buffer][];
  #text: string | undefined;

  constructor(bytes: Buffer, strings: WrittenJson['strings'] = []) {
    this.bytes = bytes;
    this.strings = strings;
  }

  /** It is decoded once. Throws if it is too large for the heap. */
  *text(): Work<string> {
    checkRoom(this.bytes.length);
    this.#text ??= yield* textOfBytes(this.bytes);
    return this.#text;
  }

  toJSON(): unknown {
    return JSON.parse(markNumbers(this.bytes.toString()));
  }
}

/** As `JSON.parse` of the line with its numbers marked, but a result's structured content is a `WrittenJson`. */
export function* parseLongMessage(line: Buffer): Work<unknown> {
  const cursor = new JsonCursor(line);
  const message = yield* new MessageParser(cursor).value([]);
  if (cursor.next !== undefined) throw new SyntaxError('More follows the message on its line.');
  return message;
}

/** Throws if a message may not take this many bytes of the heap. */
function checkRoom(bytes: number): void {
  const room = heapLimit() * HEAP_SHARE;
  if (bytes <= room) return;
  throw new RangeError(`It takes over ${Math.round(room / MIB)} MiB of memory, a quarter of the proxy's heap.`);
}

/** Runs a job whose signal is aborted if the heap comes near its limit, at which the process would end. */
export async function whileHeapHasRoom<Value>(job: (signal: AbortSignal) => Promise<Value>): Promise<Value> {
  const full = new AbortController();
  const timer = setInterval(() => {
    const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics();
    if (used < FULL_SHARE * limit) return;
    full.abort(new RangeError(`It does not fit in the proxy's heap of ${Math.round(limit / MIB)} MiB.`));
  }, 1);
  return job(full.signal).finally(() => clearInterval(timer));
}

class MessageParser {
  readonly #cursor: JsonCursor;
  readonly #strings: [string, Buffer][] = [];
  #heapBytes = 0;

  constructor(cursor: JsonCursor) {
    this.#cursor = cursor;
  }

  /** `path` has the keys that lead to the value. */
  *value(path: string[]): Work<unknown> {
    const cursor = this.#cursor;
    if (STRUCTURED_PATHS.includes(String(path))) return new WrittenJson(yield* cursor.take(), this.#strings);
    if (cursor.next === QUOTE) return yield* this.#string();
    if (cursor.next !== OPEN_ARRAY && cursor.next !== OPEN_OBJECT) throw new SyntaxError('A value is not JSON.');
    if (path.length > MAX_DEPTH) throw new RangeError(`It nests deeper than the limit of ${MAX_DEPTH} levels.`);
    return yield* this.#container(path);
  }

  *#string(): Work<string> {
    const { bytes: line, at: start } = this.#cursor;
    const reading = piecesOfString(line, start);
    const pieces: string[] = [];
    let [length, isWide, bytes] = [0, false, 0];
    let step = reading.next();
    for (; !step.done; step = reading.next()) {
      const piece = step.value;
      pieces.push(piece);
      // One wide character makes all of the joined text take two bytes a character.
      isWide ||= textBytes(piece) > 1.5 * piece.length + 32;
      length += piece.length;
      bytes = isWide ? 2 * length : length;
      checkRoom(this.#heapBytes + bytes);
      yield;
    }
    this.#heapBytes += bytes;
    const text = pieces.join('');
    this.#strings.push([text, line.subarray(start, step.value)]);
    this.#cursor.moveTo(step.value);
    yield;
    return text;
  }

  /** Short items are parsed many at a time, and each long one by itself. */
  *#container(path: string[]): Work<unknown> {
    const cursor = this.#cursor;
    const isArray = cursor.next === OPEN_ARRAY;
    const items: unknown[] = [];
    let run: { from: number; to: number; values: number } | undefined;
    const parseRun = (): void => {
      if (!run) return;
      const json = markNumbers(cursor.bytes.toString('utf8', run.from, run.to));
      this.#heapBytes += textBytes(json) + VALUE_BYTES * run.values;
      checkRoom(this.#heapBytes);
      for (const item of isArray ? JSON.parse(`[${json}]`) : Object.entries(JSON.parse(`{${json}}`))) items.push(item);
      run = undefined;
    };
    for (let more = cursor.enter(); more; more = cursor.toNextItem()) {
      const { at: from, values } = cursor;
      const key = isArray ? '' : cursor.key();
      if (cursor.skipShort()) {
        run ??= { from, to: from, values: 0 };
        run.to = cursor.at;
        run.values += cursor.values - values;
        if (run.to - run.from < PIECE_BYTES) continue;
        parseRun();
      } else {
        parseRun();
        const value = yield* this.value([...path, key]);
        items.push(isArray ? value : [key, value]);
      }
      yield;
    }
    parseRun();
    return isArray ? items : Object.fromEntries(items as [string, unknown][]);
  }
}
