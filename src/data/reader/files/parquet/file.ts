// Reads a Parquet file as one table, column by column.
import type { ColumnMetaData, RowGroup, SchemaTree } from 'hyparquet';
import { assembleColumn } from 'hyparquet/src/assemble.js';
import { DEFAULT_PARSERS } from 'hyparquet/src/convert.js';
import { parquetMetadata, parquetSchema } from 'hyparquet/src/metadata.js';
import { isListLike, isMapLike } from 'hyparquet/src/schema.js';
import type { AsyncPages } from 'hyparquet/src/types.js';
import { type Fields, SLOT_BYTES } from '../../../../base/intake.ts';
import type { Work } from '../../../../base/work.ts';
import { CellTable, PackedRows } from '../../../cells/cell-table.ts';
import { type Cells, CellsBuilder } from '../../../cells/cells.ts';
import { checkTableSize } from '../../../cells/rows-reader.ts';
import { finished } from '../../finish.ts';
import type { Shape, TableShape } from '../../shape.ts';
import type { FileIntake } from '../file-intake.ts';
import { Chunk } from './chunk.ts';

/** The nodes from the schema's root to one of them. */
type Path = SchemaTree[];

/** A column of the table, with the stored columns that it is made of. Only a list or a map has several. */
interface Column {
  path: Path;
  leaves: Path[];
  /** The place of the first of them in a row group. */
  first: number;
}

const VALUES_PER_STEP = 1_024;
const [LONG_TEXT, UNCOUNTED_TEXTS] = [10_000, 256];
const BYTES_PER_STEP = 200_000;

export function* parquetShape(bytes: Uint8Array, intake: FileIntake): Work<Shape> {
  return yield* finished(yield* intake.decoding('Parquet file', readTable(bytes, intake)));
}

function* readTable(bytes: Uint8Array, intake: FileIntake): Work<TableShape> {
  const metadata = parquetMetadata(bytes);
  yield;
  const groups = metadata.row_groups;
  const columns = columnsOf(parquetSchema(metadata));
  const headers = columns.map(({ path }) => (path.at(-1) as SchemaTree).path.join('.'));
  const length = sumOf(groups, (group) => group.num_rows);
  const chunks = groups.flatMap((group) => metadataOf(group, intake));
  // It refuses too many rows, columns or cells.
  checkTableSize(length, headers.length, intake);
  intake.checkUnpacked(sumOf(chunks, (chunk) => chunk.total_uncompressed_size));
  intake.spend(SLOT_BYTES * sumOf(chunks, (chunk) => chunk.num_values));
  const packed: Cells[] = [];
  let textBytes = 0;
  for (const column of columns) {
    const builder = new CellsBuilder(length);
    const sizeBefore = intake.size;
    let [row, longest] = [0, 0];
    const add = (values: unknown[]): void => {
      for (const value of values) {
        const size = intake.size;
        const cell =
          typeof value === 'string' || Number.isFinite(value) ? (value as string | number) : intake.json(value);
        if (typeof value === 'string') intake.spend(value.length);
        longest = Math.max(longest, intake.size - size);
        // The builder does not count its latest texts, which matters only if they are long.
        const uncounted =
          longest > LONG_TEXT ? Math.min(UNCOUNTED_TEXTS * longest, intake.size - sizeBefore - builder.textBytes) : 0;
        intake.checkText(textBytes + builder.textBytes + uncounted);
        builder.set(row++, cell);
      }
    };
    for (const group of groups) yield* readGroup(bytes, group, column, add, intake);
    packed.push(builder.build(length));
    textBytes += builder.textBytes;
    yield;
  }
  return { kind: 'table', headers, rows: new PackedRows(new CellTable(packed, length), intake.size) };
}

/** The fields of a struct are columns of their own. */
function columnsOf(root: SchemaTree): Column[] {
  const isStruct = (node: SchemaTree): boolean =>
    node.element.repetition_type !== 'REPEATED' &&
    node.element.logical_type?.type !== 'VARIANT' &&
    !(isListLike(node) || isMapLike(node));
  const endsOf = (path: Path, opens: (node: SchemaTree) => boolean): Path[] => {
    const node = path.at(-1) as SchemaTree;
    const goesOn = node === root || (node.children.length > 0 && opens(node));
    return goesOn ? node.children.flatMap((child) => endsOf([...path, child], opens)) : [path];
  };
  let stored = 0;
  return endsOf([root], isStruct).map((path) => {
    const leaves = endsOf(path, () => true);
    stored += leaves.length;
    return { path, leaves, first: stored - leaves.length };
  });
}

function* readGroup(
  bytes: Uint8Array,
  group: RowGroup,
  { path, leaves, first }: Column,
  add: (values: unknown[]) => void,
  intake: FileIntake,
): Work {
  const rows = Number(group.num_rows);
  const stored = leaves.map((_, index) => group.columns[first + index]?.meta_data as ColumnMetaData);
  const chunks = leaves.map((leaf, index) => new Chunk(bytes, stored[index] as ColumnMetaData, leaf, intake));
  const steps = Math.max(
    sumOf(stored, (chunk) => chunk.num_values) / VALUES_PER_STEP,
    sumOf(stored, (chunk) => chunk.total_uncompressed_size) / BYTES_PER_STEP,
  );
  const rowsPerStep = Math.min(VALUES_PER_STEP, Math.ceil(rows / steps));
  // The structs around the column are assembled with no other field.
  const schema = path.slice(1).reduceRight((child, parent) => ({ ...parent, children: [child] }));
  const names = path.slice(2).map(({ element }) => element.name);
  for (let row = 0; row < rows; row += rowsPerStep) {
    const length = Math.min(rowsPerStep, rows - row);
    const taken = new Map<string, AsyncPages>();
    for (const chunk of chunks) taken.set(chunk.name, yield* chunk.take(length));
    let values: unknown[] = assembleColumn(schema, taken, DEFAULT_PARSERS, 0, length);
    for (const name of names) values = values.map((struct) => (struct as Fields | null)?.[name]);
    add(values);
    yield;
  }
}

function metadataOf(group: RowGroup, intake: FileIntake): ColumnMetaData[] {
  return group.columns.map(({ meta_data, file_path, crypto_metadata }) => {
    if (file_path) intake.fail('its rows are in other files');
    return meta_data && !crypto_metadata ? meta_data : intake.fail('it has encrypted columns');
  });
}

function sumOf<Item>(items: Item[], read: (item: Item) => bigint): number {
  return items.reduce((sum, item) => {
    if (!(read(item) >= 0)) throw new Error('a count in its metadata is negative');
    return sum + Number(read(item));
  }, 0);
}
