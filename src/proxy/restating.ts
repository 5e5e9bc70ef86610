// SDKs send most results twice, as text and as structured content. These tell a repeat from something new. They compare
// the JSON as it was written, and parse only the short values in which that differs.
import { isDeepStrictEqual } from 'node:util';
import type { ContentBlock } from '@modelcontextprotocol/server';
import type { Fields } from '../base/intake.ts';
import { isObject, type Json } from '../base/json.ts';
import { OPEN_ARRAY, OPEN_OBJECT, QUOTE } from '../base/json-text.ts';
import { cutPoint } from '../base/text.ts';
import type { Work } from '../base/work.ts';
import { readJson } from '../data/reader/json/json-scanner.ts';
import { MAX_NOTICE_LENGTH } from '../data/reader/partial-rows.ts';
import { JsonCursor, membersOf, PIECE_BYTES, piecesOfString } from './json-cursor.ts';
import type { WrittenJson } from './long-message.ts';
import { fieldsOf } from './message.ts';

/** A string this long is a document or an image, and no cell of data. */
const LONG_STRING = 1_000;
/** Each level of a long value costs a pass over it. Values that cannot be compared count as different. */
const MAX_DEPTH = 8;
/** Python's SDK also writes the items of lists inside a list as blocks. */
const MAX_LIST_DEPTH = 3;
const [MAX_WRAPPER_DEPTH, MAX_WRAPPER_KEYS] = [3, 50];
const ITEMS_PER_STEP = 64;
const NULL = 'n'.charCodeAt(0);

/** Structured content had to be an object, so SDKs put any other value under one key. */
export function unwrapped(structured: Json | undefined): Json | undefined {
  const values = isObject(structured) ? Object.values(structured) : [];
  return values.length === 1 ? values[0] : structured;
}

/** The JSON of what the structured content says that the blocks do not: all of it, some of its keys, or nothing. */
export function* notSaidIn(content: ContentBlock[], { bytes, strings }: WrittenJson): Work<Buffer | undefined> {
  const said = content.filter((block) => textIn(block) !== '' || block?.type === 'text');
  if (said.length === 0) return bytes;
  const blocks = new Blocks(said, strings);
  if (yield* blocks.say(bytes)) return undefined;
  if (bytes[0] !== OPEN_OBJECT) return bytes;
  const members = yield* membersOf(new JsonCursor(bytes));
  const others: Buffer[][] = [];
  for (const [key, value] of members) {
    if (yield* blocks.say(value)) continue;
    others.push([Buffer.from(`${others.length > 0 ? ',' : '{'}${JSON.stringify(key)}:`), value]);
  }
  if (others.length === 0) return undefined;
  return others.length === members.size ? bytes : Buffer.concat([...others.flat(), Buffer.from('}')]);
}

/** Whether the structured content is longer than this, without the documents and images that the blocks have too. */
export function* isLongerThan(most: number, { bytes, strings }: WrittenJson, content: ContentBlock[]): Work<boolean> {
  const long = content.map(textIn).filter((text) => text.length > LONG_STRING);
  const cursor = new JsonCursor(bytes);
  let length = 0;
  function* measure(depth: number): Work {
    const isObject = cursor.next === OPEN_OBJECT;
    if ((isObject || cursor.next === OPEN_ARRAY) && depth < MAX_DEPTH) {
      length++;
      for (let more = cursor.enter(); more; more = cursor.toNextItem()) {
        length += isObject ? JSON.stringify(cursor.key()).length + 2 : 1;
        yield* measure(depth + 1);
        if (length > most) return;
      }
      return;
    }
    const json = yield* cursor.take();
    if (json.length > PIECE_BYTES) {
      for (const text of long) if (yield* isString(json, text, strings)) return;
      length += json.length;
      return;
    }
    const value = parsed(json);
    if (typeof value !== 'string' || value.length <= LONG_STRING || !long.includes(value))
      length += JSON.stringify(value).length;
    yield;
  }
  yield* measure(0);
  return length > most;
}

/** An object without its long lists and texts, which leaves what it says about them. Nothing for any other value. */
export function* shortMembersOf(json: Buffer, depth = 1): Work<Fields | undefined> {
  if (json[0] !== OPEN_OBJECT || depth > MAX_WRAPPER_DEPTH) return undefined;
  const members = yield* membersOf(new JsonCursor(json));
  const entries: [string, unknown][] = [];
  for (const [key, value] of members.size > MAX_WRAPPER_KEYS ? [] : members) {
    entries.push([key, value.length <= MAX_NOTICE_LENGTH ? parsed(value) : yield* shortMembersOf(value, depth + 1)]);
  }
  return Object.fromEntries(entries);
}

/** Some blocks of a result, in each form in which structured content may repeat them. */
class Blocks {
  readonly #said: ContentBlock[];
  readonly #strings: WrittenJson['strings'];
  #text: string | undefined;
  #bytes: Buffer | undefined;

  constructor(said: ContentBlock[], strings: WrittenJson['strings']) {
    this.#said = said;
    this.#strings = strings;
  }

  /** Whether this JSON is their text, the value or values that it spells, or a list with an item for each. */
  *say(json: Buffer): Work<boolean> {
    yield;
    this.#text ??= this.#said.map(textIn).join('\n');
    yield;
    if (json[0] === QUOTE) return yield* isString(json, this.#text, this.#strings);
    if (/^\s*[{[]/.test(this.#text)) {
      this.#bytes ??= yield* bytesOf(this.#text);
      if (json.equals(this.#bytes) || (yield* unlessInvalid(spells(this.#bytes, json)))) return true;
    }
    return json[0] === OPEN_ARRAY && (yield* unlessInvalid(this.#areListedIn(json)));
  }

  /** Python's SDK gives each item of a list a block of its own, and leaves out those that are None. */
  *#areListedIn(list: Buffer): Work<boolean> {
    const items: Buffer[] = [];
    yield* addItems(new JsonCursor(list), items, this.#said.length);
    if (items.length !== this.#said.length) return false;
    for (const [index, item] of items.entries()) {
      if (!(yield* this.#isItem(item, this.#said[index] as ContentBlock))) return false;
      yield;
    }
    return true;
  }

  *#isItem(item: Buffer, block: ContentBlock): Work<boolean> {
    const text = textIn(block);
    if (item[0] === QUOTE && (yield* isString(item, text, this.#strings))) return true;
    if (yield* this.#isBlock(item, block)) return true;
    // A text that does not start as the item does is not made into bytes only to find that.
    if (item[0] === OPEN_OBJECT && !/^\s*\{/.test(text)) return false;
    return yield* unlessInvalid(spells(yield* bytesOf(text), item));
  }

  /** The filesystem server repeats whole blocks. */
  *#isBlock(json: Buffer, block: unknown): Work<boolean> {
    if (typeof block === 'string') return yield* isString(json, block, this.#strings);
    if (!isObject(block)) return json.length <= PIECE_BYTES && isDeepStrictEqual(parsed(json), block);
    if (json[0] !== OPEN_OBJECT) return false;
    for (const [key, value] of yield* membersOf(new JsonCursor(json))) {
      if (!Object.hasOwn(block, key) || !(yield* this.#isBlock(value, block[key]))) return false;
    }
    return true;
  }
}

/** A block's text, or the base64 of its image or file. */
function textIn(block: ContentBlock): string {
  const { text, data, resource } = fieldsOf(block);
  const said = text ?? data ?? fieldsOf(resource).text ?? fieldsOf(resource).blob;
  return typeof said === 'string' ? said : '';
}

/** Adds the items of a list and of the lists inside it, but for null, until there are more than `most`. */
function* addItems(cursor: JsonCursor, items: Buffer[], most: number, depth = 1): Work {
  for (let more = cursor.enter(); more; more = cursor.toNextItem()) {
    if (cursor.next === OPEN_ARRAY && depth < MAX_LIST_DEPTH) yield* addItems(cursor, items, most, depth + 1);
    else if (cursor.next === NULL) yield* cursor.take();
    else items.push(yield* cursor.take());
    if (items.length > most) return;
    yield;
  }
}

/** Whether a text has just this value or, if that is a list, its items one after the other. */
function* spells(text: Buffer, json: Buffer): Work<boolean> {
  const [whole, written] = [new JsonCursor(json), new JsonCursor(text)];
  if ((yield* isSame(whole, written, 0)) && written.next === undefined) return true;
  if (json[0] !== OPEN_ARRAY) return false;
  const [list, lines] = [new JsonCursor(json), new JsonCursor(text)];
  for (let more = list.enter(), count = 1; more; more = list.toNextItem(), count++) {
    if (!list.skipAlike(lines) && !(yield* isSame(list, lines, 1))) return false;
    if (count % ITEMS_PER_STEP === 0) yield;
  }
  return lines.next === undefined;
}

/** Whether the values at two cursors are equal. If so, both have stepped over them. */
function* isSame(one: JsonCursor, other: JsonCursor, depth: number): Work<boolean> {
  if (one.skipAlike(other)) return true;
  yield;
  const [start, otherStart, first] = [one.at, other.at, one.next];
  const isLikeFirst = first === other.next;
  if (one.skipShort() && other.skipShort()) {
    const [json, otherJson] = [one.bytes.subarray(start, one.at), other.bytes.subarray(otherStart, other.at)];
    return isDeepStrictEqual(parsed(json), parsed(otherJson));
  }
  one.moveTo(start);
  if (!isLikeFirst || depth > MAX_DEPTH) return false;
  if (first === OPEN_ARRAY) return yield* haveSameItems(one, other, depth);
  if (first === OPEN_OBJECT) return yield* haveSameMembers(one, other, depth);
  const [json, otherJson] = [yield* one.take(), yield* other.take()];
  if (first !== QUOTE || json.equals(otherJson)) return first === QUOTE;
  let text = '';
  for (const piece of piecesOfString(otherJson)) {
    text += piece;
    yield;
  }
  return yield* isString(json, text, []);
}

function* haveSameItems(one: JsonCursor, other: JsonCursor, depth: number): Work<boolean> {
  let [more, otherMore] = [one.enter(), other.enter()];
  for (let count = 1; more && otherMore; count++) {
    if (!one.skipAlike(other) && !(yield* isSame(one, other, depth + 1))) return false;
    more = one.toNextItem();
    otherMore = other.toNextItem();
    if (count % ITEMS_PER_STEP === 0) yield;
  }
  return more === otherMore;
}

/** In any order. Members are looked up only from the first one on that is out of step. */
function* haveSameMembers(one: JsonCursor, other: JsonCursor, depth: number): Work<boolean> {
  const otherStart = other.at;
  let members: Map<string, Buffer> | undefined;
  let [more, otherMore, count] = [one.enter(), other.enter(), 0];
  for (; more; more = one.toNextItem(), count++) {
    const key = one.key();
    if (!members && !(otherMore && other.key() === key)) {
      other.moveTo(otherStart);
      members = yield* membersOf(other);
    }
    const value = members?.get(key);
    if ((members && !value) || !(yield* isSame(one, value ? new JsonCursor(value) : other, depth + 1))) return false;
    if (!members) otherMore = other.toNextItem();
    yield;
  }
  return members ? members.size === count : !otherMore;
}

function* isString(json: Buffer, text: string, strings: WrittenJson['strings']): Work<boolean> {
  if (json[0] !== QUOTE || json.length < text.length) return false;
  if (strings.some(([known, written]) => written.equals(json) && known === text)) return true;
  let at = 0;
  for (const piece of piecesOfString(json)) {
    if (text.slice(at, at + piece.length) !== piece) return false;
    at += piece.length;
    yield;
  }
  return at === text.length;
}

/** As the reader would have it, so that two long ids that differ in their last digit are different. */
export function parsed(json: Buffer): unknown {
  const list = `[${json.toString()}]`;
  return ((readJson(list) ?? JSON.parse(list)) as unknown[])[0];
}

function* bytesOf(text: string): Work<Buffer> {
  // Memory is taken only for the part that is written.
  const bytes = Buffer.allocUnsafe(3 * text.length);
  let length = 0;
  for (let from = 0; from < text.length; ) {
    const to = cutPoint(text, from + PIECE_BYTES);
    length += bytes.write(text.slice(from, to), length);
    from = to;
    yield;
  }
  return bytes.subarray(0, length);
}

/** A text that is not JSON is equal to none. */
function* unlessInvalid(comparing: Work<boolean>): Work<boolean> {
  try {
    return yield* comparing;
  } catch (error) {
    if (error instanceof SyntaxError) return false;
    throw error;
  }
}
