// Finds where JSON text may be cut, so that `JSON.parse` can take it in pieces, and notes what that would get wrong.

import type { Json } from '../../../base/json.ts';
import {
  BACKSLASH,
  CLOSE_ARRAY,
  CLOSE_OBJECT,
  COLON,
  COMMA,
  OPEN_ARRAY,
  OPEN_OBJECT,
  outsideEscape,
  QUOTE,
  SPACE,
} from '../../../base/json-text.ts';
import { MAX_NESTING } from '../../../base/limits.ts';
import { keepCompiled } from '../../../base/packed.ts';
import { runNow, type Work } from '../../../base/work.ts';
import { BrokenJson, HeapBudget, LongValue, type Piece, parsePiece } from './json-pieces.ts';

const PIECE_LENGTH = 65_536;
/** Half the limit leaves room for a result around the value. */
export const MAX_DEPTH: number = MAX_NESTING / 2;
/** A double holds any whole number of this many digits, and programs print doubles with up to two more. */
const [SAFE_DIGITS, DOUBLE_DIGITS] = [15, 17];
const [PLUS, MINUS, POINT, ZERO, NINE] = [43, 45, 46, 48, 57];
const [LOWER_CASE, A, E, F, N, T, U] = [32, 97, 101, 102, 110, 116, 117];
const NOT_FINITE = /NaN|Infinity/y;
const BLANKS = /[ \t\r\n]*/y;
/** Tells one more value from words in brackets, such as `[truncated]`. */
const NEXT_VALUE = /\{\s*["}]|\[\s*(?:[[\]{"]|(?:-?\d[\d.eE+-]*|true|false|null|NaN)\s*[,\]])/y;

/**
 * Scans the array or object at `start`, and any others that follow it with only white space between, as in JSON Lines.
 * They are the members of the list that it gives. Throws `BrokenJson`, though some faults show only in parsing a piece.
 */
function scanJson(text: string, start: number): Work<LongValue> {
  return new Scanner(text, start).scan();
}

/** The index of the first character from `at` on that is no white space. */
export function afterBlanks(text: string, at: number): number {
  BLANKS.lastIndex = at;
  return BLANKS.test(text) ? BLANKS.lastIndex : text.length;
}

/** An array or an object that is not closed yet. One of these serves all containers at its depth. */
class Level {
  start = 0;
  commas = 0;
  lastComma = -1;
  /** How many keys the whole text had up to that comma. */
  keysAtComma = 0;
}

class Scanner {
  readonly #text: string;
  /** By depth. The list of the values at the top is at depth 0. */
  readonly #levels = [new Level()];
  /** The open containers that are too long for one piece, by depth. */
  readonly #long: LongValue[];
  #depth = 0;
  #at: number;
  #keys = 0;
  /** Where the text starts that is in no piece yet, how many keys come before that, and its edits. */
  #from: number;
  #keysBefore = 0;
  #edits: number[] = [];

  constructor(text: string, start: number) {
    this.#text = text;
    this.#at = this.#from = start;
    this.#long = [new LongValue(text, start, true)];
  }

  *scan(): Work<LongValue> {
    for (let limit = this.#at + PIECE_LENGTH; ; ) {
      const stop = this.#advance(Math.min(limit, this.#text.length));
      if (stop === 'string') yield* this.#takeLongString();
      else if (stop === 'closed' && this.#close()) return this.#long[0] as LongValue;
      else if (stop === 'limit' && this.#at >= this.#text.length) throw this.#cutShort();
      if (this.#at < limit) continue;
      while (this.#at - this.#from >= PIECE_LENGTH && this.#cut());
      limit = this.#at + PIECE_LENGTH / 2;
      yield;
    }
  }

  /**
   * Goes on to the limit, to a long string, or to the end of a long container or of a value at the top. It runs for each
   * character outside a string.
   */
  #advance(limit: number): 'limit' | 'string' | 'closed' {
    const text = this.#text;
    const levels = this.#levels;
    const floor = Math.max(1, this.#long.length - 1);
    let stop: 'limit' | 'string' | 'closed' = 'limit';
    let at = this.#at;
    let depth = this.#depth;
    let keys = this.#keys;
    let level = levels[depth] as Level;
    while (at < limit) {
      const code = text.charCodeAt(at);
      if (code === QUOTE) {
        let end = text.indexOf('"', at + 1);
        if (text.charCodeAt(end - 1) === BACKSLASH) end = closingQuote(text, at + 1, at + PIECE_LENGTH);
        if (end < 0 || end - at > PIECE_LENGTH) {
          stop = 'string';
          break;
        }
        at = end + 1;
      } else if (code === COLON) {
        keys++;
        at++;
      } else if (code === COMMA) {
        level.commas++;
        level.lastComma = at++;
        level.keysAtComma = keys;
      } else if (code <= SPACE || code === MINUS) at++;
      else if (code >= ZERO && code <= NINE) at = this.#afterNumber(at);
      else if (code === OPEN_OBJECT || code === OPEN_ARRAY) {
        level = levels[++depth] ?? this.#addLevel(at);
        level.start = at++;
        level.commas = 0;
      } else if (code === CLOSE_OBJECT || code === CLOSE_ARRAY) {
        if (depth === floor) {
          stop = 'closed';
          break;
        }
        level = levels[--depth] as Level;
        at++;
      } else at = this.#afterWord(at, code);
    }
    this.#at = at;
    this.#depth = depth;
    this.#keys = keys;
    return stop;
  }

  #addLevel(at: number): Level {
    if (this.#levels.length > MAX_DEPTH) throw new BrokenJson(`it nests deeper than ${MAX_DEPTH} levels`, at);
    const level = new Level();
    this.#levels.push(level);
    return level;
  }

  #afterNumber(start: number): number {
    const text = this.#text;
    let end = start + 1;
    let points = 0;
    let code = text.charCodeAt(end);
    for (; (code >= ZERO && code <= NINE) || code === POINT; code = text.charCodeAt(++end))
      if (code === POINT) points++;
    if ((code | LOWER_CASE) === E) {
      do code = text.charCodeAt(++end);
      while ((code >= ZERO && code <= NINE) || code === PLUS || code === MINUS);
    } else if (end - start <= (points > 0 ? DOUBLE_DIGITS + 1 : SAFE_DIGITS)) return end;
    else if (points > 0 && end - afterZeros(text, start) <= DOUBLE_DIGITS) return end;
    if (isChangedByDouble(text.slice(start, end))) this.#quote(start, end);
    return end;
  }

  #afterWord(at: number, code: number): number {
    const text = this.#text;
    // `JSON.parse` checks the rest of the spelling. Python's `nan` and `np.int64` must not pass for null.
    if ((code === N && text.charCodeAt(at + 1) === U) || code === T) return at + 'null'.length;
    if (code === F && text.charCodeAt(at + 1) === A) return at + 'false'.length;
    NOT_FINITE.lastIndex = at;
    if (!NOT_FINITE.test(text)) throw new BrokenJson(`it has an unexpected ${JSON.stringify(text[at])}`, at);
    this.#quote(at, NOT_FINITE.lastIndex);
    return NOT_FINITE.lastIndex;
  }

  #quote(start: number, end: number): void {
    const text = this.#text;
    // Quotes must not make a key of it.
    if (text[afterBlanks(text, end)] !== ':') this.#edits.push(text[start - 1] === '-' ? start - 1 : start, end);
  }

  /** Ends a piece at the last comma of the innermost long container, or failing that makes its member long too. */
  #cut(): boolean {
    const { lastComma, keysAtComma } = this.#levels[this.#long.length - 1] as Level;
    if (lastComma >= this.#from) this.#addPiece(lastComma, keysAtComma);
    else if (this.#depth >= this.#long.length) {
      const { start } = this.#levels[this.#long.length] as Level;
      const value = new LongValue(this.#text, start, this.#text[start] === '[');
      this.#addMember(start, value);
      this.#long.push(value);
      this.#from = start + 1;
    } else return false;
    return true;
  }

  #addPiece(to: number, keys: number): void {
    let count = 0;
    while (count < this.#edits.length && (this.#edits[count] as number) < to) count += 2;
    const piece: Piece = { from: this.#from, to, keys: keys - this.#keysBefore, edits: this.#edits.splice(0, count) };
    const parent = this.#long.at(-1) as LongValue;
    if (afterBlanks(this.#text, piece.from) < to) parent.parts.push(piece);
    else if (parent.parts.length > 0 || this.#text[to] === ',') throw new BrokenJson('it lacks a value', to);
    // Values at the top have no comma between them to leave out.
    this.#from = this.#long.length === 1 ? to : to + 1;
    this.#keysBefore = keys;
    if (this.#long.length > 1) return;
    (this.#levels[0] as Level).lastComma = -1;
    if (this.#edits[0] === to) this.#edits.splice(0, 2);
  }

  /** For a long value that starts at `start`. Only its key comes between that and the last piece. */
  #addMember(start: number, value: LongValue | string): void {
    const parent = this.#long.at(-1) as LongValue;
    const head = { from: this.#from, to: start, keys: 0, edits: [] };
    const [key = ''] = Object.keys(parsePiece(this.#text, head, parent.isArray ? '[null]' : '{null}') as object);
    parent.parts.push({ from: this.#from, key, value });
    if (!parent.isArray) this.#keysBefore++;
  }

  /** Says whether that was the last value at the top. */
  #close(): boolean {
    const [text, end] = [this.#text, this.#at + 1];
    const { start, commas } = this.#levels[this.#depth] as Level;
    const isLong = this.#depth < this.#long.length;
    if (isLong) {
      const isArray = text[start] === '[';
      if (text[this.#at] !== (isArray ? ']' : '}'))
        throw new BrokenJson(`it has an unexpected "${text[this.#at]}"`, this.#at);
      if (this.#from <= this.#at) this.#addPiece(this.#at, this.#keys);
      this.#long.pop()?.close(end, commas + 1);
    }
    if (--this.#depth > 0) {
      this.#afterMember(end);
      return false;
    }
    const top = this.#levels[0] as Level;
    const next = text.charCodeAt(end) === 10 && text.charCodeAt(end + 1) > SPACE ? end + 1 : afterBlanks(text, end);
    NEXT_VALUE.lastIndex = next;
    const isLast = !NEXT_VALUE.test(text);
    top.commas++;
    this.#at = next;
    if (isLong) this.#from = next;
    else if (isLast) this.#addPiece(end, this.#keys);
    else {
      this.#edits.push(next, next);
      [top.lastComma, top.keysAtComma] = [next, this.#keys];
    }
    if (isLast) this.#long[0]?.close(end, top.commas);
    return isLast;
  }

  /** A long member is in no piece, so the comma after it is checked here. */
  #afterMember(end: number): void {
    const next = afterBlanks(this.#text, end);
    const mark = this.#text[next];
    if (mark === undefined) throw this.#cutShort();
    if (!',]}'.includes(mark)) throw new BrokenJson('it lacks a comma', next);
    if (mark === ',') (this.#levels[this.#depth] as Level).commas++;
    this.#at = mark === ',' ? next + 1 : next;
    this.#from = next + 1;
  }

  *#takeLongString(): Work {
    const start = this.#at;
    const { value, end } = yield* readString(this.#text, start);
    this.#at = end;
    if (this.#text[afterBlanks(this.#text, end)] === ':') return;
    while (this.#cut());
    this.#addMember(start, value);
    this.#afterMember(end);
  }

  #cutShort(): BrokenJson {
    const { start } = this.#levels[1] as Level;
    return new BrokenJson(`it is cut short, as nothing closes the ${this.#text[start]}`, start, this.#text.length);
  }
}

keepCompiled(new Scanner('', 0));

/** The string whose opening quote is at `start`, however long it is. */
export function* readString(text: string, start: number): Work<{ value: string; end: number }> {
  const parts: string[] = [];
  for (let from = start + 1; from < text.length; yield) {
    const quote = closingQuote(text, from, from + PIECE_LENGTH);
    const to = quote < 0 ? outsideEscape((at) => text.charCodeAt(at), from, from + PIECE_LENGTH) : quote;
    if (to >= text.length) break;
    parts.push(parsePiece(text, { from, to, keys: 0, edits: [] }, '""') as string);
    if (quote >= 0) return { value: parts.join(''), end: quote + 1 };
    from = to;
  }
  throw new BrokenJson('it is cut short, as nothing closes the string', start, text.length);
}

/** -1 if there is none before `limit`. `from` must not be inside an escape. */
function closingQuote(text: string, from: number, limit: number): number {
  const end = Math.min(limit, text.length);
  for (let at = from; at < end; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) return at;
    if (code === BACKSLASH) at++;
  }
  return -1;
}

function afterZeros(text: string, start: number): number {
  let at = start;
  while (text.charCodeAt(at) === ZERO || text.charCodeAt(at) === POINT) at++;
  return at;
}

function isChangedByDouble(token: string): boolean {
  const amount = Number(token);
  if (!/[.eE]/.test(token)) return !Number.isSafeInteger(amount);
  const digits = token.replace(/[eE].*|\D/g, '').replace(/^0+|(?<!0)0+$/g, '');
  return amount === Infinity || digits.length > DOUBLE_DIGITS || (amount === 0 && digits !== '');
}

export interface JsonInText {
  /** If it is long, it is yet to be parsed. */
  value: Json | LongValue;
  end: number;
  /** It is the list of several values that follow one another. */
  isSeveral: boolean;
}

/**
 * The array or object at `start`, or the list of those that follow one another there. A number that a double would change
 * becomes its text, as do Python's NaN and Infinity. Throws `BrokenJson`, also if a repeated key would lose a value.
 */
export function* jsonAt(text: string, start: number): Work<JsonInText> {
  const top = yield* scanJson(text, start);
  const isSeveral = top.length > 1;
  if (top.parts.length > 1) return { value: top, end: top.end, isSeveral };
  const values = (yield* top.open()) as (Json | LongValue)[];
  return { value: (isSeveral ? values : values[0]) as Json | LongValue, end: top.end, isSeveral };
}

/** The same for a whole text, parsed. Nothing if it is not JSON. */
export function* wholeJsonIn(text: string): Work<Json | undefined> {
  const start = afterBlanks(text, 0);
  if (text[start] !== '{' && text[start] !== '[') return undefined;
  try {
    const { value, end } = yield* jsonAt(text, start);
    if (afterBlanks(text, end) < text.length) return undefined;
    return value instanceof LongValue ? yield* value.whole(new HeapBudget()) : value;
  } catch (error) {
    if (error instanceof BrokenJson) return undefined;
    throw error;
  }
}

export function readJson(text: string): Json | undefined {
  return runNow(wholeJsonIn(text));
}
