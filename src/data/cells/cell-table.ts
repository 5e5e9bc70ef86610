// A table's rows, packed by column. This is the form in which a result holds them.
import type { Json } from '../../base/json.ts';
import { Packed } from '../../base/packed.ts';
import { forEachIndex, type Work } from '../../base/work.ts';
import { type Cells, CellsBuilder, cellAt } from './cells.ts';

const CELLS_PER_STEP = 2_048;
/** A row as an array, besides its cells. */
const ROW_BYTES = 56;

/** A table's rows, held by column. It never changes, and its JSON is the rows that it was given. */
export class CellTable extends Packed {
  readonly columns: readonly Cells[];
  readonly length: number;
  readonly bytes: number;
  readonly unpackedBytes: number;

  constructor(columns: readonly Cells[], length: number) {
    super();
    this.columns = columns;
    this.length = length;
    this.bytes = columns.reduce((sum, { bytes }) => sum + bytes, 100);
    this.unpackedBytes = columns.reduce((sum, { unpackedBytes }) => sum + unpackedBytes, ROW_BYTES * length);
  }

  /** From rows that are known to be JSON, and `width` cells long. */
  static *from(rows: Iterable<readonly Json[]>, width: number): Work<CellTable> {
    const builder = new CellTableBuilder(width, Array.isArray(rows) ? rows.length : 0);
    yield* builder.add(rows);
    return yield* builder.build();
  }

  /** A fresh copy of one row. */
  at(row: number): Json[] {
    return this.columns.map((cells) => cellAt(cells, row));
  }

  /** Each column is packed anew, so that it is typed as if the other rows had never been there. */
  *only(keeps: (row: number) => boolean): Work<CellTable> {
    const columns: Cells[] = [];
    let length = 0;
    for (const cells of this.columns) {
      const builder = new CellsBuilder(this.length);
      length = 0;
      yield* forEachIndex(this.length, (row) => keeps(row) && builder.set(length++, cellAt(cells, row)), 1_024);
      columns.push(builder.build(length));
    }
    return new CellTable(columns, length);
  }

  toJSON(): Json[][] {
    const readers = this.columns.map(sharingReader);
    return Array.from({ length: this.length }, (_, row) => readers.map((read) => read(row)));
  }
}

/** Rows that were checked and packed before the rest of their table. A table's dict may have them as its `rows`. */
export class PackedRows {
  readonly cells: CellTable;
  /** Towards the limit on size. */
  readonly size: number;

  constructor(cells: CellTable, size: number) {
    this.cells = cells;
    this.size = size;
  }
}

/** Packs rows that come in several lots. */
export class CellTableBuilder {
  readonly #builders: CellsBuilder[];
  #length = 0;

  constructor(width: number, expectedRows = 0) {
    this.#builders = Array.from({ length: width }, () => new CellsBuilder(expectedRows));
  }

  *add(rows: Iterable<readonly Json[]>): Work {
    const builders = this.#builders;
    const rowsPerStep = Math.ceil(CELLS_PER_STEP / (builders.length || 1));
    for (const row of rows) {
      for (let column = 0; column < builders.length; column++) builders[column]?.set(this.#length, row[column] ?? null);
      if (++this.#length % rowsPerStep === 0) yield;
    }
  }

  *build(): Work<CellTable> {
    const columns: Cells[] = [];
    for (const builder of this.#builders) {
      columns.push(builder.build(this.#length));
      yield;
    }
    return new CellTable(columns, this.#length);
  }
}

/** Makes each distinct text once, however many rows have it. */
function sharingReader(cells: Cells): (row: number) => Json {
  const { dictionary } = cells;
  const made = new Array<Json | undefined>(dictionary?.texts.length ?? 0);
  return (row) => {
    const code = dictionary?.codes[row];
    if (!code || dictionary.jsonCodes[code]) return cellAt(cells, row);
    made[code] ??= cellAt(cells, row);
    return made[code];
  };
}
