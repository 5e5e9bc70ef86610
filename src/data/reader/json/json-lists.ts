// Finds the lists in a value that may be rows, whether an author made that value or it is still text.
import { type Fields, Intake, isRecord, jsonForm } from '../../../base/intake.ts';
import { isObject, type Json, type Step } from '../../../base/json.ts';
import type { Work } from '../../../base/work.ts';
import type { Shape } from '../shape.ts';
import { LongValue } from './json-pieces.ts';
import type { Batched } from './record-columns.ts';

/** Finds the data in a string of the value. */
export type ReadText = (text: string) => Work<Shape | undefined>;

export const MAX_TABLES = 12;
const WRAPPER_DEPTH = 8;
const WRAPPER_KEYS = 50;
/** A value with more objects than this outside its lists, or more long ones, is a document and no wrapper. */
const [MAX_WRAPPERS, MAX_LONG_WRAPPERS] = [500, 60];
const SAMPLE_LENGTH = 200;
const BATCH_LENGTH = 256;
/** A cell is packed in one step, so it must not be longer than this. */
const MAX_RECORD_LENGTH = 2_000_000;
/** A lone record with a list this long is a wrapper around that list, under whatever key. */
const MANY_ROWS = 20;
const PLAIN_DEPTH = 8;
const COLUMNS_KEY = /col(umn)?s|column|fields|head(er|ing)s?|schema|meta|row_?type|^(keys|names|description)$/i;
const MAX_DESCRIBED_COLUMNS = 2_000;
/** The most characters that describe the columns of a table. */
export const MAX_DESCRIPTION_LENGTH = 1_000_000;

/** Says that a list is rows, and nothing of what they are. */
export const ROWS_KEY: RegExp = /^(rows|data(_?array)?|records|results?|values|hits|text|content|output)$/i;

interface Located {
  path: Step[];
  /** The objects that it lies in, the nearest first. */
  around: Fields[];
}

export interface List extends Batched, Located {
  /** Its first items. */
  sample: Json[];
  /** Its last item, unless that is long. */
  last(): Json | undefined;
  /** By its key and its size, it may describe the columns of another list. Its sample is then all of it. */
  mayDescribe: boolean;
}

export interface TextData extends Located {
  shape: Shape;
}

/** A value in which the search has put plain objects and arrays in place of all that it opened. */
export interface Findings {
  outline: unknown;
  lists: List[];
  texts: TextData[];
}

/** Nothing if the value is no wrapper around rows. */
export function* findLists(value: unknown, readText: ReadText): Work<Findings | undefined> {
  const finder = new Finder(readText);
  const outline = yield* finder.search(value, [], []);
  return finder.isDocument ? undefined : { outline, lists: finder.lists, texts: finder.texts };
}

export function lastKeyOf({ path }: Located): string {
  return path.findLast((step) => typeof step === 'string') ?? '';
}

class Finder {
  readonly lists: List[] = [];
  readonly texts: TextData[] = [];
  isDocument = false;
  readonly #readText: ReadText;
  #wrappers = 0;
  #longWrappers = 0;

  constructor(readText: ReadText) {
    this.#readText = readText;
  }

  *search(given: unknown, path: Step[], around: Fields[]): Work<unknown> {
    const value = jsonForm(given, path.at(-1));
    if (this.isDocument || path.length > WRAPPER_DEPTH) return value;
    if (typeof value === 'string') {
      const shape = /[\r\n]|[[{]\s*["'[{(]/.test(value.slice(0, 4_000)) ? yield* this.#readText(value) : undefined;
      if (shape && shape.kind !== 'code') this.texts.push({ shape, path, around });
      return given;
    }
    const isLong = value instanceof LongValue;
    if (isLong ? value.isArray : Array.isArray(value)) return yield* this.#searchList(value as unknown[], path, around);
    if (!isRecord(value) || (isLong ? value.length : Object.keys(value).length) > WRAPPER_KEYS) return given;
    if (++this.#wrappers > MAX_WRAPPERS) this.isDocument = true;
    const entries = Object.entries(yield* this.#opened(value));
    const outline: Record<string, unknown> = Object.fromEntries(entries);
    for (const [key, member] of entries)
      outline[key] = yield* this.search(member, [...path, key], [outline, ...around]);
    return outline;
  }

  *#searchList(value: unknown[] | LongValue, path: Step[], around: Fields[]): Work<unknown> {
    const wrappers =
      value.length <= MAX_TABLES &&
      !/^rows$/i.test(String(path.at(-1))) &&
      (yield* this.#asWrappers(value, path, around));
    if (wrappers) return wrappers;
    if (value instanceof LongValue && value.longest > MAX_RECORD_LENGTH) this.isDocument = true;
    if (this.isDocument) return value;
    const batches = (): Iterable<Json[]> => (value instanceof LongValue ? value.batches() : checked(value, path));
    const mayDescribe =
      value.length > 0 &&
      value.length <= MAX_DESCRIBED_COLUMNS &&
      path.slice(-2).some((step) => COLUMNS_KEY.test(String(step))) &&
      !(value instanceof LongValue && value.end - value.start > MAX_DESCRIPTION_LENGTH);
    const wanted = mayDescribe ? value.length : SAMPLE_LENGTH;
    const sample: Json[] = [];
    for (const batch of batches()) {
      yield;
      if (sample.push(...batch.slice(0, wanted - sample.length)) === wanted) break;
    }
    const last = (): Json | undefined =>
      value instanceof LongValue ? value.last : [...checked(value, path, value.length - 1)][0]?.[0];
    this.lists.push({ length: value.length, batches, sample, last, mayDescribe, path, around });
    return mayDescribe ? sample : value;
  }

  /** The items if each only wraps rows, as the results of several statements do. Else it takes back what it found. */
  *#asWrappers(value: unknown[] | LongValue, path: Step[], around: Fields[]): Work<unknown[] | undefined> {
    const before = { lists: this.lists.length, texts: this.texts.length, wrappers: this.#wrappers };
    const items = (yield* this.#opened(value)) as unknown[];
    const outlines: unknown[] = [];
    for (const [index, item] of items.entries()) {
      if (!isRecord(item) || (item instanceof LongValue && item.isArray)) break;
      outlines.push(yield* this.search(item, [...path, index], around));
    }
    const lists = this.lists
      .slice(before.lists)
      .filter(({ sample }) => sample.every((item) => typeof item === 'object'));
    const texts = this.texts.slice(before.texts).filter(({ shape }) => shape.kind !== 'json');
    const wrapped = [...lists, ...texts].filter((found) => isWrapped(found, items.length === 1));
    const wrapping = new Set(wrapped.map((found) => found.path[path.length]));
    const areAllRecords = outlines.length === items.length;
    if (lists.some((list) => list.length >= MANY_ROWS && isBranch(list))) this.isDocument = true;
    if (areAllRecords && wrapping.size > 0 && wrapping.size >= items.length / 2) return outlines;
    [this.lists.length, this.texts.length, this.#wrappers] = [before.lists, before.texts, before.wrappers];
    return undefined;
  }

  *#opened(value: object): Work<object> {
    if (!(value instanceof LongValue)) return value;
    if (++this.#longWrappers > MAX_LONG_WRAPPERS) this.isDocument = true;
    return this.isDocument ? [] : yield* value.open();
  }
}

/** Whether the record that has it is only a wrapper, and not a thing in its own right such as an order with its lines. */
function isWrapped(found: List | TextData, isInLoneRecord: boolean): boolean {
  const [key, keys] = [lastKeyOf(found), Object.keys(found.around[0] ?? {})];
  if ('length' in found && found.length >= MANY_ROWS) return isInLoneRecord || ROWS_KEY.test(key);
  const isThing = keys.some((each) => /^(_?id|name|title|label|role)$/i.test(each)) && !keys.includes('columns');
  return key === 'rows' || (ROWS_KEY.test(key) && !isThing);
}

/** Whether its records are like the one that holds it, as the files in a folder are. That is a tree, and no table. */
function isBranch({ sample: [first], around: [parent = {}], path }: List): boolean {
  const isLike = isObject(first) && Object.keys(first).every((key) => Object.hasOwn(parent, key));
  return isLike && !ROWS_KEY.test(String(path.at(-1)));
}

/** An author's items as JSON. Most are that already, and need no copy. */
function* checked(items: unknown[], path: Step[], start = 0): Generator<Json[]> {
  for (let from = start; from < items.length; from += BATCH_LENGTH) {
    const intake = new Intake('data');
    yield Array.from(items.slice(from, from + BATCH_LENGTH), (item, index) =>
      isPlain(item, 0) ? (item as Json) : intake.within([...path, from + index], () => intake.json(item)),
    );
  }
}

function isPlain(value: unknown, depth: number): boolean {
  if (typeof value !== 'object')
    return typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value);
  if (value === null) return true;
  if (depth > PLAIN_DEPTH || 'toJSON' in value) return false;
  if (Array.isArray(value)) return value.findIndex((item) => !isPlain(item, depth + 1)) < 0;
  if (Object.getPrototypeOf(value) !== Object.prototype) return false;
  for (const key in value) if (!isPlain((value as Fields)[key], depth + 1)) return false;
  return true;
}
