// One column of a table as records of a stored text. `result-text.ts` describes them. Cells are packed anew when they
// are read, so the text does not depend on how they are held in memory.
import type { Json } from '../base/json.ts';
import { inBatches, type Work } from '../base/work.ts';
import { type Cells, CellsBuilder, type Dictionary } from '../data/cells/cells.ts';
import { NumeralShape } from '../data/cells/numeral-shape.ts';
import { TextList } from '../data/cells/text-list.ts';
import { TimeShape } from '../data/cells/time-shape.ts';
import { characterRecords, PIECE_LENGTH, record, type TextRecord } from './text-records.ts';

const ROWS_PER_RECORD = 32_768;
const ROWS_PER_STEP = 2_048;
const ARRAYS = { u8: Uint8Array, u16: Uint16Array, i32: Int32Array, f64: Float64Array };

/** What a column's numbers stand for, if not for themselves. */
type Spelling = { timeLike?: string; mark?: string; decimals?: number };

export function* columnRecords({ length, numbers, shape, numerals, dictionary }: Cells): Generator<string> {
  const spelling: Spelling = {
    ...(shape && { timeLike: shape.write(0) }),
    ...(numerals && { mark: numerals.hasComma ? ',' : '.', decimals: numerals.padding }),
  };
  yield record('column', spelling);
  if (dictionary) yield* dictionaryRecords(dictionary);
  for (let from = 0; from < length; from += ROWS_PER_RECORD) {
    if (dictionary) yield listRecord('codes', dictionary.codes.subarray(from, from + ROWS_PER_RECORD));
    if (numbers) yield listRecord('numbers', numbers.subarray(from, from + ROWS_PER_RECORD));
    yield record('rows', Math.min(ROWS_PER_RECORD, length - from));
  }
  yield record('end');
}

function* dictionaryRecords({ texts, jsonCodes }: Dictionary): Generator<string> {
  for (let code = 1; code < texts.length; ) {
    const [from, lot]: [number, string[]] = [code, []];
    for (let length = 0; code < texts.length && length < PIECE_LENGTH && lot.length < ROWS_PER_RECORD; code++) {
      const text = texts.at(code);
      lot.push(text);
      length += text.length;
    }
    yield* characterRecords(lot.join(''));
    const isJson = jsonCodes.subarray(from, code);
    if (isJson.includes(1)) yield listRecord('isJson', isJson);
    yield listRecord(
      'lengths',
      lot.map((text) => text.length),
    );
  }
}

/** In the smallest type that has every item. */
function listRecord(name: string, items: ArrayLike<number>): string {
  let bits = 0;
  let isWhole = true;
  for (let index = 0; index < items.length && isWhole; index++) {
    const item = items[index] as number;
    bits |= item;
    isWhole = (item | 0) === item;
  }
  const type = !isWhole ? 'f64' : bits >>> 16 ? 'i32' : bits >>> 8 ? 'u16' : 'u8';
  const { buffer, byteOffset, byteLength } = items instanceof ARRAYS[type] ? items : new ARRAYS[type](items);
  return `${name} ${type} ${Buffer.from(buffer, byteOffset, byteLength).toString('base64')}\n`;
}

function listIn(argument: string): ArrayLike<number> {
  const [type, base64] = argument.split(' ') as [keyof typeof ARRAYS, string];
  // The copy starts at a multiple of the items' size.
  return new ARRAYS[type](new Uint8Array(Buffer.from(base64, 'base64')).buffer);
}

/** Takes the records of one column, between its first and its last. */
export class ColumnReader {
  readonly #builder: CellsBuilder;
  readonly #write: (number: number) => Json;
  readonly #texts = new TextList();
  readonly #isJson: number[] = [0];
  #characters = '';
  /** The lists that have come since the last record that used them up. */
  #lists: Partial<Record<string, ArrayLike<number>>> = {};
  #row = 0;

  constructor(spelling: Spelling, rows: number) {
    this.#builder = new CellsBuilder(rows);
    this.#write = writerFor(spelling);
    this.#texts.add('');
  }

  *add({ name, argument, characters }: TextRecord): Work {
    if (characters !== undefined) this.#characters += characters;
    else if (name === 'lengths') yield* this.#addTexts(listIn(argument));
    else if (name === 'rows') yield* this.#addRows(Number(argument));
    else this.#lists[name] = listIn(argument);
  }

  build(): Cells {
    return this.#builder.build(this.#row);
  }

  *#addTexts(lengths: ArrayLike<number>): Work {
    const [characters, { isJson }] = [this.#characters, this.#lists];
    [this.#characters, this.#lists] = ['', {}];
    let start = 0;
    yield* inBatches(lengths.length, (from, to) => {
      for (let index = from; index < to; index++) {
        const end = start + (lengths[index] as number);
        this.#texts.add(characters.slice(start, end));
        this.#isJson.push(isJson?.[index] ?? 0);
        start = end;
      }
    });
  }

  *#addRows(length: number): Work {
    const { codes, numbers } = this.#lists;
    this.#lists = {};
    const addRange = (from: number, to: number): void => {
      for (let index = from; index < to; index++, this.#row++) {
        const code = codes?.[index] ?? 0;
        const number = numbers?.[index] ?? NaN;
        if (code > 0 && this.#isJson[code]) this.#builder.set(this.#row, JSON.parse(this.#texts.at(code)));
        else if (code > 0) this.#builder.setText(this.#row, this.#texts.at(code));
        else if (!Number.isNaN(number)) this.#builder.set(this.#row, this.#write(number));
      }
    };
    yield* inBatches(
      length,
      addRange,
      Math.max(1, Math.min(ROWS_PER_STEP, Math.floor(PIECE_LENGTH / this.#texts.longest))),
    );
  }
}

function writerFor({ timeLike, mark, decimals = 0 }: Spelling): (number: number) => Json {
  if (timeLike) {
    const shape = TimeShape.of(timeLike) as TimeShape;
    return (clock) => shape.write(clock);
  }
  if (!mark) return (number) => number;
  // A shape takes its mark and its padding from the first numeral that it reads.
  const numerals = new NumeralShape();
  numerals.read(`0${mark}${'0'.repeat(decimals) || '5'}`);
  return (number) => numerals.write(number);
}
