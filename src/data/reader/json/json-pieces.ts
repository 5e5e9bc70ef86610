// Parses JSON text piece by piece, so that a long list is never in memory all at once unless it has to be.
import { SLOT_BYTES } from '../../../base/intake.ts';
import { type Json, type JsonObject, setOwn } from '../../../base/json.ts';
import { changeTokens } from '../../../base/json-text.ts';
import { MIB } from '../../../base/limits.ts';
import { footprintOf, heapLimit, SHARED_BY_PARSE } from '../../../base/memory.ts';
import { oneLine } from '../../../base/text.ts';
import type { Work } from '../../../base/work.ts';

/** Its message says what is wrong, as a clause. */
export class BrokenJson extends Error {
  /** The index in the text. */
  readonly at: number;
  /** How far the text was read before the fault showed. */
  readonly reach: number;

  constructor(cause: string, at: number, reach: number = at) {
    super(cause);
    this.at = at;
    this.reach = reach;
  }
}

/** Some members of an array or an object, without the brackets. */
export interface Piece {
  from: number;
  to: number;
  /** How many keys it has at any depth. A value with fewer has lost one that was repeated. */
  keys: number;
  /** Pairs of a start and an end. The text between them is put in quotes, and an empty one is a missing comma. */
  edits: number[];
}

interface LongMember {
  from: number;
  key: string;
  value: LongValue | string;
}

/** Counts the memory that a value takes as it is parsed, and refuses one that might exhaust the heap. */
export class HeapBudget {
  bytes = 0;
  readonly #room = heapLimit() / 3;

  spend(bytes: number): void {
    this.bytes += bytes;
    if (this.bytes <= this.#room) return;
    throw new RangeError(`The JSON would take over ${Math.round(this.#room / MIB)} MiB, a third of the heap.`);
  }

  spendOn(value: Json): void {
    this.spend(footprintOf(value, SHARED_BY_PARSE).bytes);
  }
}

/** An array or an object that has been scanned and not parsed. Its methods throw `BrokenJson`. */
export class LongValue {
  readonly isArray: boolean;
  readonly start: number;
  end = 0;
  /** How many members it has. */
  length = 0;
  readonly parts: (Piece | LongMember)[] = [];
  readonly #text: string;

  constructor(text: string, start: number, isArray: boolean) {
    this.#text = text;
    this.start = start;
    this.isArray = isArray;
  }

  close(end: number, length: number): void {
    this.end = end;
    this.length = this.parts.length > 0 ? length : 0;
  }

  /** About how many characters its longest member has, or 0 if none is long. */
  get longest(): number {
    const lengthOf = ({ value }: LongMember): number =>
      typeof value === 'string' ? value.length : value.end - value.start;
    return this.parts.reduce((most, part) => Math.max(most, 'value' in part ? lengthOf(part) : 0), 0);
  }

  /** An array's last item, unless that is long. */
  get last(): Json | undefined {
    const part = this.parts.at(-1);
    return !part || 'value' in part ? undefined : (parsePiece(this.#text, part, '[]') as Json[]).at(-1);
  }

  /** An array's items in order, some at a time. An empty batch is a chance to pause. */
  *batches(): Generator<Json[]> {
    for (const part of this.parts) {
      if (!('value' in part)) yield parsePiece(this.#text, part, '[]') as Json[];
      else if (typeof part.value === 'string') yield [part.value];
      else {
        const work = part.value.whole(new HeapBudget());
        let step = work.next();
        for (; !step.done; step = work.next()) yield [];
        yield [step.value];
      }
    }
  }

  /** The array or object, in which long members are still `LongValue`. */
  open(): Work<object> {
    return this.#build(undefined);
  }

  whole(budget: HeapBudget): Work<Json> {
    return this.#build(budget);
  }

  *#build(budget: HeapBudget | undefined): Work<Json[] | JsonObject> {
    // An array's slots are paid for before it is made, and an object of many keys is a hash table with spare room.
    const slots = SLOT_BYTES * this.length;
    budget?.spend(slots);
    const built: Json[] | JsonObject = this.isArray ? new Array(this.length) : {};
    let filled = 0;
    for (const part of this.parts) {
      const members = yield* this.#membersOf(part, budget);
      if (Array.isArray(built)) {
        for (const item of members as Json[]) built[filled++] = item;
        budget?.spend(-SLOT_BYTES * (members as Json[]).length);
      } else addMembers(built, members as JsonObject, part.from);
      yield;
    }
    return built;
  }

  *#membersOf(part: Piece | LongMember, budget: HeapBudget | undefined): Work<Json> {
    if (!('value' in part)) {
      const members = parsePiece(this.#text, part, this.isArray ? '[]' : '{}');
      budget?.spendOn(members);
      return members;
    }
    if (typeof part.value === 'string') budget?.spendOn(part.value);
    const value = (budget && part.value instanceof LongValue ? yield* part.value.whole(budget) : part.value) as Json;
    return this.isArray ? [value] : { [part.key]: value };
  }
}

/** A parsed value that nothing else refers to, which a JSON result can take with no copy. */
export class OwnedJson {
  readonly value: Json;
  /** What it takes in memory. */
  readonly bytes: number;

  constructor(value: Json, bytes: number) {
    this.value = value;
    this.bytes = bytes;
  }
}

export function* ownedJson(long: LongValue): Work<OwnedJson> {
  const budget = new HeapBudget();
  return new OwnedJson(yield* long.whole(budget), budget.bytes);
}

function addMembers(object: JsonObject, members: JsonObject, at: number): void {
  for (const [key, value] of Object.entries(members)) {
    if (Object.hasOwn(object, key)) throw repeated(key, at);
    setOwn(object, key, value);
  }
}

/** The piece goes after the first character of `around`. */
export function parsePiece(text: string, piece: Piece, around: string): Json {
  const { from, to, keys, edits } = piece;
  let [json, copied] = [around[0] as string, from];
  for (let index = 0; index < edits.length; index += 2) {
    const [start, end] = [edits[index] as number, edits[index + 1] as number];
    json += text.slice(copied, start) + (start === end ? ',' : `"${text.slice(start, end)}"`);
    copied = end;
  }
  json += text.slice(copied, to) + around.slice(1);
  let value: Json;
  try {
    value = JSON.parse(json);
  } catch (error) {
    throw faultIn(json, piece, error as Error);
  }
  if (keys > 0 && keysIn(value as object) !== keys) throw firstRepeat(json, piece);
  return value;
}

function keysIn(container: object): number {
  let keys = 0;
  if (Array.isArray(container)) {
    for (const item of container) if (typeof item === 'object' && item !== null) keys += keysIn(item);
    return keys;
  }
  for (const key in container) {
    // biome-ignore lint/suspicious/noPrototypeBuiltins: V8 compiles this form away inside for-in, and not Object.hasOwn.
    if (!Object.prototype.hasOwnProperty.call(container, key)) continue;
    const member = (container as JsonObject)[key];
    keys += typeof member === 'object' && member !== null ? 1 + keysIn(member) : 1;
  }
  return keys;
}

/** Engines word their errors differently, so the fault is found by the shortest start of the text that has it too. */
function faultIn(json: string, piece: Piece, { message }: Error): BrokenJson {
  const gist = (words: string): string => words.replace(/, (\.\.\.)?".*/s, '');
  const hasFault = (length: number): boolean => {
    try {
      JSON.parse(json.slice(0, length));
      return false;
    } catch (error) {
      return gist((error as Error).message) === gist(message);
    }
  };
  let [sound, broken] = [0, json.length];
  while (broken - sound > 1) {
    const middle = (sound + broken) >> 1;
    if (hasFault(middle)) broken = middle;
    else sound = middle;
  }
  return new BrokenJson('it breaks the rules of JSON', placeOf(sound, piece));
}

function firstRepeat(json: string, piece: Piece): BrokenJson {
  const open: Set<string>[] = [];
  let fault: BrokenJson | undefined;
  changeTokens(json, /[{}:]/, (token, index, lastString) => {
    if (token === '{') open.push(new Set());
    else if (token === '}') open.pop();
    else {
      const key = JSON.parse(json.slice(lastString, index));
      if (open.at(-1)?.has(key)) fault ??= repeated(key, placeOf(lastString, piece));
      open.at(-1)?.add(key);
    }
    return token;
  });
  return fault as BrokenJson;
}

function repeated(key: string, at: number): BrokenJson {
  return new BrokenJson(`a value would be lost, as the key "${oneLine(key, 40)}" is repeated`, at);
}

/** The index in the whole text for one in a piece's JSON. */
function placeOf(index: number, { from, edits }: Piece): number {
  let at = from + index - 1;
  for (let edit = 0; edit < edits.length && (edits[edit] as number) < at; edit += 2) {
    at -= edits[edit] === edits[edit + 1] ? 1 : 2;
  }
  return at;
}
