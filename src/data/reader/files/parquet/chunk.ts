// Reads one stored column of one row group, a few rows at a time. hyparquet's own reader takes it all in one go.
import type { ColumnMetaData, PageHeader, SchemaTree } from 'hyparquet';
import { parquetHeader } from 'hyparquet/src/column.js';
import { readDataPage, readDataPageV2 } from 'hyparquet/src/datapage.js';
import { readRleBitPackedHybrid } from 'hyparquet/src/encoding.js';
import { readPlain } from 'hyparquet/src/plain.js';
import { getMaxDefinitionLevel, getMaxRepetitionLevel } from 'hyparquet/src/schema.js';
import type { AsyncPages, ColumnDecoder, DataReader } from 'hyparquet/src/types.js';
import { textBytes } from '../../../../base/own-copy.ts';
import type { Work } from '../../../../base/work.ts';
import { ARRAY_BYTES } from '../../../cells/cells.ts';
import type { FileIntake } from '../file-intake.ts';
import { unpack } from '../unpack.ts';
import { type Converter, converterFor, type Stored } from './values.ts';

/** Each entry of a page has two levels, which say where in its row it is, and whether it has a value. */
interface Page {
  length: number;
  repetitionLevels: ArrayLike<number>;
  definitionLevels: ArrayLike<number>;
  nextValue(): unknown;
}

const PACKINGS = { UNCOMPRESSED: 'none', SNAPPY: 'snappy', GZIP: 'gzip', ZSTD: 'zstd' } as const;
/** A multiple of 8, since plain booleans are bits. */
const VALUES_PER_STEP = 256;
/** A list is made in one step, as objects on the heap. */
const MAX_VALUES_IN_ROW = 250_000;

export class Chunk {
  readonly #reader: DataReader;
  readonly #meta: ColumnMetaData;
  readonly #path: SchemaTree[];
  readonly #intake: FileIntake;
  readonly #convert: Converter;
  readonly #packing: (typeof PACKINGS)[keyof typeof PACKINGS];
  readonly #dictionary: unknown[] = [];
  /** What the file's metadata, on which the limits were checked, still allows for the pages to come. */
  readonly #left: { entries: number; bytes: number };
  #page: Page = { length: 0, repetitionLevels: [], definitionLevels: [], nextValue: () => null };
  #at = 0;

  /** `path` leads from the schema's root to the column. */
  constructor(file: Uint8Array, meta: ColumnMetaData, path: SchemaTree[], intake: FileIntake) {
    const start = Number(meta.dictionary_page_offset || meta.data_page_offset);
    this.#reader = readerOf(file.subarray(start));
    this.#meta = meta;
    this.#path = path;
    this.#intake = intake;
    this.#convert = converterFor(path);
    this.#left = { entries: Number(meta.num_values), bytes: Number(meta.total_uncompressed_size) };
    this.#packing =
      PACKINGS[meta.codec as keyof typeof PACKINGS] ??
      intake.fail(`it is compressed with ${meta.codec}. Write it with snappy, gzip or zstd`);
  }

  get name(): string {
    return this.#meta.path_in_schema.join('.');
  }

  /** The next rows, in the form from which hyparquet assembles lists and maps. */
  *take(rows: number): Work<AsyncPages> {
    const [values, repetitions, definitions]: [unknown[], number[], number[]] = [[], [], []];
    const defined = getMaxDefinitionLevel(this.#path);
    let [begun, inRow] = [0, 0];
    while (this.#at < this.#page.length || this.#left.entries > 0) {
      if (this.#at === this.#page.length) {
        yield* this.#readPage();
        continue;
      }
      const page = this.#page;
      const repetition = page.repetitionLevels[this.#at] ?? 0;
      if (repetition === 0 && begun === rows) break;
      if (repetition === 0) begun++;
      inRow = repetition === 0 ? 1 : inRow + 1;
      if (inRow > MAX_VALUES_IN_ROW) this.#intake.fail('a list in it has more than the limit of 250,000 items');
      const definition = page.definitionLevels[this.#at++] ?? defined;
      if (definition === defined) values.push(page.nextValue());
      definitions.push(definition);
      if (repetitions.push(repetition) % VALUES_PER_STEP === 0) yield;
    }
    if (begun < rows) throw new Error('a column has too few rows');
    const [repetitionLevels, definitionLevels] = [new Uint8Array(repetitions), new Uint8Array(definitions)];
    return { skipped: 0, data: [values], repetitionLevels, definitionLevels };
  }

  *#readPage(): Work {
    const [reader, left] = [this.#reader, this.#left];
    const header = parquetHeader(reader);
    const { compressed_page_size: packedSize, uncompressed_page_size: size, data_page_header_v2: second } = header;
    const { num_values: length = 0 } = header.data_page_header ?? second ?? {};
    left.bytes -= size;
    left.entries -= length;
    if (!(packedSize >= 0 && size >= 0 && length >= 0 && left.bytes >= 0 && left.entries >= 0)) {
      throw new Error('a page is larger than its column');
    }
    const stored = new Uint8Array(reader.view.buffer, reader.view.byteOffset + reader.offset, packedSize);
    reader.offset += packedSize;
    // The second version of a page has its levels before the part that is compressed.
    const start = second ? second.repetition_levels_byte_length + second.definition_levels_byte_length : 0;
    const packing = second?.is_compressed === false || size === start ? 'none' : this.#packing;
    const body = yield* unpack(stored.subarray(start), packing, size - start);
    yield;
    if (header.dictionary_page_header) yield* this.#readDictionary(body, header.dictionary_page_header.num_values);
    if (length === 0) return;
    this.#page = this.#pageOf(header, stored, body, length);
    this.#at = 0;
    yield;
  }

  *#readDictionary(body: Uint8Array, length: number): Work {
    const next = this.#plainValues(readerOf(body), length);
    let heapBytes = 0;
    while (this.#dictionary.length < length) {
      const value = next();
      heapBytes += 8 + textBytes(typeof value === 'string' ? value : '');
      this.#intake.checkText(heapBytes);
      if (this.#dictionary.push(value) % VALUES_PER_STEP === 0) yield;
    }
  }

  /** A page may have millions of values. In the usual encodings, none is on the heap until it is asked for. */
  #pageOf(header: PageHeader, stored: Uint8Array, body: Uint8Array, length: number): Page {
    const second = header.data_page_header_v2;
    const reader = readerOf(body);
    const source = second ? readerOf(stored) : reader;
    const readLevels = (most: number, bytes: number | undefined): Uint8Array => {
      const levels = new Uint8Array(most > 0 ? length : 0);
      if (most > 0) readRleBitPackedHybrid(source, 32 - Math.clz32(most), levels, bytes);
      else source.offset += bytes ?? 0;
      return levels;
    };
    const defined = getMaxDefinitionLevel(this.#path);
    const repetitionLevels = readLevels(getMaxRepetitionLevel(this.#path), second?.repetition_levels_byte_length);
    const definitionLevels = readLevels(defined, second?.definition_levels_byte_length);
    let values = length;
    for (let at = 0; at < definitionLevels.length; at++) if (definitionLevels[at] !== defined) values--;
    const page = { length, repetitionLevels, definitionLevels };
    const encoding = (second ?? header.data_page_header)?.encoding ?? '';
    if (values === 0) return { ...page, nextValue: () => null };
    if (encoding === 'PLAIN') return { ...page, nextValue: this.#plainValues(reader, values) };
    if (/^RLE$|_DICTIONARY$/.test(encoding)) return { ...page, nextValue: this.#codedValues(reader, values) };
    return { ...page, nextValue: this.#otherValues(header, stored, body, values) };
  }

  /** Each is a place in the dictionary, or a bit that stands for a boolean. */
  #codedValues(reader: DataReader, length: number): () => unknown {
    const codes = new Uint32Array(length);
    const isBoolean = this.#meta.type === 'BOOLEAN';
    const bits = isBoolean ? 1 : reader.view.getUint8(reader.offset++);
    if (bits > 0)
      readRleBitPackedHybrid(reader, bits, codes, isBoolean ? undefined : reader.view.byteLength - reader.offset);
    const values = isBoolean ? [false, true] : this.#dictionary;
    let at = 0;
    return () => {
      const value = values[codes[at++] as number];
      if (value === undefined) throw new Error('a value is missing from its dictionary');
      return value;
    };
  }

  #plainValues(reader: DataReader, length: number): () => unknown {
    const { element } = this.#path.at(-1) as SchemaTree;
    let values: ArrayLike<Stored> = [];
    let [at, left] = [0, length];
    return () => {
      if (at === values.length) {
        values = readPlain(reader, this.#meta.type, Math.min(left, VALUES_PER_STEP), element.type_length);
        if (reader.offset > reader.view.byteLength) throw new Error('a page ends early');
        left -= values.length;
        at = 0;
      }
      return this.#cellOf(values[at++]);
    };
  }

  /** hyparquet decodes a whole page of these, with an object for each value that is bytes. */
  #otherValues(header: PageHeader, stored: Uint8Array, body: Uint8Array, length: number): () => unknown {
    const { type, codec } = this.#meta;
    if (type.endsWith('BYTE_ARRAY')) this.#intake.checkText(length * ARRAY_BYTES);
    const { element } = this.#path.at(-1) as SchemaTree;
    const compressors = { [codec]: () => body };
    const decoder = { type, codec, element, schemaPath: this.#path, compressors } as unknown as ColumnDecoder;
    const first = header.data_page_header;
    const { dataPage } = first ? readDataPage(body, first, decoder) : readDataPageV2(stored, header, decoder);
    let at = 0;
    return () => this.#cellOf(dataPage[at++]);
  }

  #cellOf(value: Stored | undefined): unknown {
    if (value === undefined) throw new Error('a page ends early');
    if (value instanceof Uint8Array) this.#intake.checkText(2 * value.length);
    return this.#convert(value);
  }
}

function readerOf(bytes: Uint8Array): DataReader {
  return { view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length), offset: 0 };
}
