// A result as text that is written and read in pieces, so that neither stalls other requests. A small result is plain
// JSON. A large one is the line `vitrine-records 1`, and then these records (see text-records.ts) for one value:
//
//   object               then `members {…}` for short members, and `key "name"` with a value for each long one; `end`
//   array                then `items […]` for short items, and a value for each long one; `end`
//   string               then `characters` and `escaped` records; `end`
//   again N              the same string as the Nth `string`, counted from 0
//   table ROWS           an array of rows, given as a `column` for each of their cells; `end`
//
// A column is `column {…}`, then its distinct texts, then its rows, then `end`. A list is a type (u8, u16, i32 or f64)
// and the base64 of its items, little-endian.
//
//   lengths LIST         cuts the characters before it into texts, which have the codes 1, 2, 3 and so on
//   isJson LIST          before `lengths`: 1 for each of those texts that is the JSON of its cell
//   rows COUNT           that many cells, from the `codes LIST` and the `numbers LIST` before it
//
// A cell is the text of its code. With no code or code 0 it is its number, and with no number or NaN it is null. With
// `"timeLike"` in the column, a number is the milliseconds since 1970 of a clock, and the cell is that clock written like
// the example. With `"mark"` and `"decimals"`, the cell is the number written with that mark and at least those decimals.
import type { Fields } from '../base/intake.ts';
import { Packed } from '../base/packed.ts';
import { runInSlices, Slices } from '../base/work.ts';
import { CellTable } from '../data/cells/cell-table.ts';
import type { Cells } from '../data/cells/cells.ts';
import { ColumnReader, columnRecords } from './column-text.ts';
import { parseJsonText } from './json-text.ts';
import type { PackedResult } from './store.ts';
import { characterRecords, PIECE_LENGTH, type Pieces, record, recordsOf, type TextRecord } from './text-records.ts';

const MARK = 'vitrine-records';
const VERSION = '1';
/** What any value counts for, in characters. It takes longer to write than that many of a string do. */
const VALUE_WEIGHT = 24;
/** Up to this a result takes only a few milliseconds as JSON, which any program can read. */
const MAX_PLAIN_WEIGHT = 4 * PIECE_LENGTH;

/** Each piece takes a few milliseconds at most to make. The owner and the expiry are near the start. */
export function* resultText({ format, owner, expiresAt, ...rest }: PackedResult): Generator<string> {
  const result = { format, owner, expiresAt, ...rest };
  if (weightOf(result, MAX_PLAIN_WEIGHT) <= MAX_PLAIN_WEIGHT) return yield JSON.stringify(result);
  let piece = `${MARK} ${VERSION}\n`;
  for (const each of recordsFor(result, [])) {
    piece += each;
    if (piece.length < PIECE_LENGTH / 8) continue;
    yield piece;
    piece = '';
  }
  yield piece;
}

/** For a value that is too long for one record. `strings` has those that were written before it. */
function* recordsFor(value: unknown, strings: string[]): Generator<string> {
  if (typeof value === 'string' && strings.includes(value)) return yield record('again', strings.indexOf(value));
  if (typeof value === 'string') {
    strings.push(value);
    yield record('string');
    yield* characterRecords(value);
  } else if (value instanceof CellTable) {
    yield record('table', value.length);
    for (const cells of value.columns) yield* columnRecords(cells);
  } else if (value instanceof Packed) return yield* recordsFor(value.toJSON(), strings);
  else if (Array.isArray(value)) yield* arrayRecords(value, strings);
  else yield* objectRecords(value as Fields, strings);
  yield record('end');
}

function* arrayRecords(items: unknown[], strings: string[]): Generator<string> {
  yield record('array');
  for (const { from, to, isLong } of runsOf(items.length, (index) => weightOf(items[index], PIECE_LENGTH))) {
    if (isLong) yield* recordsFor(items[from], strings);
    else yield record('items', items.slice(from, to));
  }
}

function* objectRecords(object: Fields, strings: string[]): Generator<string> {
  yield record('object');
  const keys = Object.keys(object).filter((key) => object[key] !== undefined);
  const valueAt = (index: number): unknown => object[keys[index] as string];
  const member = (key: string): string => `${JSON.stringify(key)}:${JSON.stringify(object[key])}`;
  for (const { from, to, isLong } of runsOf(keys.length, (index) => weightOf(valueAt(index), PIECE_LENGTH))) {
    yield isLong ? record('key', keys[from]) : `members {${keys.slice(from, to).map(member).join()}}\n`;
    if (isLong) yield* recordsFor(valueAt(from), strings);
  }
}

/** Cuts the items of an array or object into runs that fit in one record, and single ones that are too long for that. */
function* runsOf(
  length: number,
  weightAt: (index: number) => number,
): Generator<{ from: number; to: number; isLong?: boolean }> {
  let [from, runWeight] = [0, 0];
  for (let index = 0; index < length; index++) {
    const weight = weightAt(index);
    runWeight += weight;
    if (runWeight <= PIECE_LENGTH) continue;
    if (index > from) yield { from, to: index };
    [from, runWeight] = [index, weight];
    if (weight <= PIECE_LENGTH) continue;
    yield { from, to: index + 1, isLong: true };
    [from, runWeight] = [index + 1, 0];
  }
  if (from < length) yield { from, to: length };
}

/** About the work of writing a value, in characters. The count stops once it is past `limit`. */
function weightOf(value: unknown, limit: number): number {
  if (typeof value === 'string') return VALUE_WEIGHT + value.length;
  if (typeof value !== 'object' || value === null) return VALUE_WEIGHT;
  if (value instanceof CellTable) {
    const weightOfColumn = ({ length, dictionary }: Cells): number =>
      length * (VALUE_WEIGHT + (dictionary?.texts.longest ?? 0));
    return value.columns.reduce((sum, cells) => sum + weightOfColumn(cells), VALUE_WEIGHT * (value.length + 1));
  }
  if (value instanceof Packed) return value.unpackedBytes;
  let weight = VALUE_WEIGHT;
  // For an object with very many keys, `Object.values` takes several times as long.
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    weight += weightOf((value as Fields)[key], limit - weight);
    if (weight > limit) break;
  }
  return weight;
}

/** Reads a result's text, however it is cut into pieces. Its large tables come back packed. */
export async function parseResultText(pieces: Pieces): Promise<PackedResult> {
  const rest = (async function* () {
    yield* pieces;
  })();
  let start = '';
  while (start.length < MARK.length) {
    const { done, value } = await rest.next();
    if (done) break;
    start += value;
  }
  async function* whole(): AsyncGenerator<string> {
    yield start;
    yield* rest;
  }
  try {
    return await (start.startsWith(MARK) ? new RecordReader(recordsOf(whole())).result() : parseJsonText(whole()));
  } finally {
    // This closes a file that was not read to its end.
    await rest.return();
  }
}

class RecordReader {
  readonly #records: AsyncIterator<TextRecord>;
  readonly #strings: string[] = [];
  readonly #slices = new Slices();

  constructor(records: AsyncIterator<TextRecord>) {
    this.#records = records;
  }

  async result(): Promise<PackedResult> {
    const { argument } = await this.#next();
    if (argument !== VERSION)
      throw new Error(`The result is stored in layout ${argument}, which needs a newer mcp-vitrine.`);
    return (await this.#value(await this.#next())) as PackedResult;
  }

  async #value({ name, argument }: TextRecord): Promise<unknown> {
    if (name === 'again') return this.#strings[Number(argument)];
    if (name === 'string') return this.#string();
    if (name === 'table') return this.#table(Number(argument));
    if (name === 'array') return this.#array();
    if (name === 'object') return this.#object();
    throw new SyntaxError('The stored result is damaged.');
  }

  async #string(): Promise<string> {
    const pieces: string[] = [];
    for await (const { characters = '' } of this.#untilEnd()) pieces.push(characters);
    const text = pieces.join('');
    this.#strings.push(text);
    return text;
  }

  async #array(): Promise<unknown[]> {
    const items: unknown[] = [];
    for await (const each of this.#untilEnd()) {
      if (each.name === 'items') items.push(...JSON.parse(each.argument));
      else items.push(await this.#value(each));
    }
    return items;
  }

  async #object(): Promise<object> {
    const object = {};
    // An assignment would take the key `__proto__` for the prototype.
    const put = (key: string, value: unknown): object =>
      Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
    for await (const { name, argument } of this.#untilEnd()) {
      if (name === 'key') put(JSON.parse(argument), await this.#value(await this.#next()));
      else for (const [key, value] of Object.entries(JSON.parse(argument))) put(key, value);
    }
    return object;
  }

  async #table(rows: number): Promise<CellTable> {
    const columns: Cells[] = [];
    for await (const { argument } of this.#untilEnd()) {
      const column = new ColumnReader(JSON.parse(argument), rows);
      for await (const each of this.#untilEnd()) await runInSlices(column.add(each));
      columns.push(column.build());
    }
    return new CellTable(columns, rows);
  }

  async *#untilEnd(): AsyncGenerator<TextRecord> {
    for (let next = await this.#next(); next.name !== 'end'; next = await this.#next()) yield next;
  }

  async #next(): Promise<TextRecord> {
    if (this.#slices.due()) await this.#slices.pause();
    const { done, value } = await this.#records.next();
    if (done) throw new SyntaxError('The stored result is cut short.');
    return value;
  }
}
