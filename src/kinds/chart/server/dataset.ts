// One set of records that a chart draws: those in its specification, or a table that it refers to. The data layer types
// them, so that the chart reads `$1,200.50` and `31/01/2026` as a table does.
import { Intake } from '../../../base/intake.ts';
import type { Json } from '../../../base/json.ts';
import { oneLine } from '../../../base/text.ts';
import { forEachIndex, runInSlices } from '../../../base/work.ts';
import { CellTable } from '../../../data/cells/cell-table.ts';
import { RowsReader } from '../../../data/cells/rows-reader.ts';
import { type ColumnInfo, isTemporal, localeOf, typeNoun, type Zones } from '../../../data/column-info.ts';
import { MemorySource } from '../../../data/memory/memory-source.ts';
import type { TableSource } from '../../../data/table-source.ts';
import { originOf } from '../../../data/values/locale.ts';
import { MAX_GRID_COLUMNS, namesIn, PackedRecords, pathTo, type Records, stepsOf, valueAtPath } from './records.ts';
import { allRows, type Field, numbersOf, packRecords, type Rows, type Use } from './rows.ts';

type Cells = CellTable['columns'][number];

/** How a column is read again, where the chart needs another type than the column has. */
type Retyping = 'as numbers' | 'as dates' | 'numbers as times';

type Linking = Pick<Rows, 'among' | 'extents' | 'cubing'>;

/** The dataset's columns with their types. `records` has its rows as they were given, unless the table does. */
interface Typed {
  table: TableSource;
  columns: readonly ColumnInfo[];
  records?: Records;
}

export class Dataset {
  readonly names: readonly string[];
  readonly length: number;
  readonly zones: Zones;
  /** The table that the chart refers to. Absent for the specification's own records. */
  readonly table: TableSource | undefined;
  readonly #delimiter: string | undefined;
  /** A table's rows are copied here only if the chart needs a column that the table does not have as it is. */
  #records: Records | undefined;
  #linking: Linking = {};
  readonly #cells = new Map<string, Cells>();
  readonly #typed = new Map<string, Typed>();

  /** `delimiter` is given for records that were CSV. */
  static ofRecords(records: Records, zones: Zones, delimiter?: string): Dataset {
    return new Dataset(records, records.length, zones, delimiter);
  }

  /** `length` is that of the whole table. `linking` goes with the rows that are read. */
  static ofTable(table: TableSource, length: number, zones: Zones, linking: Linking = {}): Dataset {
    const dataset = new Dataset(table, length, zones);
    dataset.#linking = linking;
    return dataset;
  }

  private constructor(source: Records | TableSource, length: number, zones: Zones, delimiter?: string) {
    if ('query' in source) this.table = source;
    else this.#records = source;
    this.names = 'query' in source ? source.columns.map(({ name }) => name) : namesIn(source);
    this.length = length;
    this.zones = zones;
    this.#delimiter = delimiter;
  }

  /** It was CSV, so all of its cells are text whatever they mean. */
  get wasCsv(): boolean {
    return this.#delimiter !== undefined;
  }

  /** The rows, with each of these fields typed for its use. A field that no record has is left out. */
  async read(uses: ReadonlyMap<string, Use>): Promise<Rows> {
    const wanted = [...uses].filter(([path]) => this.names.includes(stepsOf(path)[0] as string));
    // Other columns settle the decimal mark and the order of dates, so they are typed too.
    const own = this.names.slice(0, this.table ? Infinity : MAX_GRID_COLUMNS).map(pathTo);
    const paths = [...new Set([...own, ...wanted.map(([path]) => path)])];
    const first: Typed =
      this.table && paths.length === own.length
        ? { table: this.table, columns: this.table.columns }
        : await this.#typedCopy(paths, new Map(), 'it reads a field inside a cell');

    const retypings = new Map<number, Retyping>();
    const reasons: string[] = [];
    for (const [path, use] of wanted) {
      const info = first.columns[paths.indexOf(path)] as ColumnInfo;
      const retyping = retypingFor(info, use, this.zones);
      if (!retyping) continue;
      retypings.set(paths.indexOf(path), retyping);
      const now = info.zone ? `in ${info.zone}` : typeNoun(info.type);
      reasons.push(`"${oneLine(info.name, 60)}" is ${now} there, and has to be converted`);
    }
    const { table, columns, records } = reasons[0] ? await this.#typedCopy(paths, retypings, reasons[0]) : first;

    const fields = new Map<string, Field>();
    for (const [path, use] of wanted) {
      const column = paths.indexOf(path);
      const isAbsent = stepsOf(path).length > 1 && first.columns[column]?.blank;
      if (!isAbsent) fields.set(path, { column, info: columns[column] as ColumnInfo, use, wasCsv: this.wasCsv });
    }
    // A copy has only the rows that the filters leave, and its columns may not be those that a cube's keys mean.
    const linking = records ? { extents: this.#linking.extents } : this.#linking;
    const rows = allRows(table, records?.length ?? this.length, this.zones);
    return { ...rows, ...linking, names: this.names, records, fields };
  }

  /** `reason` says why a table's rows have to be copied, for the error if they are too many. */
  async #typedCopy(paths: string[], retypings: ReadonlyMap<number, Retyping>, reason: string): Promise<Typed> {
    const key = JSON.stringify([paths, [...retypings]]);
    const known = this.#typed.get(key);
    if (known) return known;
    this.#records ??= await packRecords(
      { ...allRows(this.table as TableSource, this.length, this.zones), among: this.#linking.among },
      { reason },
    );
    const records = this.#records;
    const cells = await this.#cellsAt(paths, records);
    const doubts = new Map<number, string | undefined>();
    for (const [column, retyping] of retypings) {
      if (retyping !== 'numbers as times') continue;
      const { table } = await this.#typedCopy(paths, new Map(), reason);
      const steps = stepsOf(paths[column] as string);
      const times = await numbersAsTimes(
        allRows(table, records.length, this.zones),
        column,
        (row) => valueAtPath(records.at(row), steps) ?? null,
      );
      cells[column] = times.cells;
      doubts.set(column, times.doubt);
    }

    // A copy of a table's column is told how the table read it.
    const original = paths.map((_, column) => (retypings.has(column) ? undefined : this.table?.columns[column]));
    const types = paths.map((_, column) => {
      const retyping = retypings.get(column);
      if (retyping)
        return ({ 'as numbers': 'number', 'as dates': 'datetime', 'numbers as times': null } as const)[retyping];
      return original[column]?.blank ? null : (original[column]?.type ?? null);
    });
    const grid = {
      headers: paths.map((path) => stepsOf(path).join('.')),
      rows: new CellTable(cells, records.length),
      types,
      locales: original.map((info) => info && (info.writtenIn ?? localeOf(info))),
      ...originOf(this.#delimiter),
    };
    const table = await runInSlices(MemorySource.of(grid, { zones: this.zones }));
    const columns = table.columns.map((info, column) => {
      const doubt = doubts.get(column);
      return original[column] ?? (doubt ? { ...info, doubt } : info);
    });
    this.#typed.set(key, { table, columns, records });
    return { table, columns, records };
  }

  /** Each column is packed once, and one that came packed is shared. */
  async #cellsAt(paths: string[], records: Records): Promise<Cells[]> {
    if (records instanceof PackedRecords) {
      for (const [column, name] of records.headers.entries())
        this.#cells.set(pathTo(name), records.table.columns[column] as Cells);
    }
    const missing = paths.filter((path) => !this.#cells.has(path));
    const steps = missing.map(stepsOf);
    function* rows(): Generator<Json[]> {
      for (let row = 0; row < records.length; row++) {
        const record = records.at(row);
        yield steps.map((each) => valueAtPath(record, each) ?? null);
      }
    }
    const packed = missing.length > 0 ? await runInSlices(CellTable.from(rows(), missing.length)) : undefined;
    for (const [column, path] of missing.entries()) this.#cells.set(path, packed?.columns[column] as Cells);
    return paths.map((path) => this.#cells.get(path) as Cells);
  }
}

/** These rows, or a copy of them if they are in a database. `reason` says why, for the error if they are too many. */
export async function inMemory(rows: Rows, reason: string): Promise<Rows> {
  if (rows.table.numbers) return rows;
  const uses = new Map([...rows.fields].map(([path, { use }]) => [path, use]));
  return Dataset.ofRecords(await packRecords(rows, { reason }), rows.zones).read(uses);
}

/** Nothing if the column serves this use as it is. */
function retypingFor(info: ColumnInfo, use: Use, { timeZone }: Zones): Retyping | undefined {
  if (info.blank) return undefined;
  // A specification may ask for UTC where its table is in another zone.
  if (info.type === 'datetime' && (info.zone ?? timeZone) !== timeZone) return 'as dates';
  if (use === 'time' && !isTemporal(info)) return info.type === 'number' ? 'numbers as times' : 'as dates';
  // A transform computes with several currencies as it does with one.
  const needsNumbers = use === 'number' || (use === 'computed' && info.doubt?.includes('it mixes'));
  return info.type === 'text' && needsNumbers ? 'as numbers' : undefined;
}

/** Vega takes a number for milliseconds since 1970, which would put years, `20240315` and seconds all on one day. */
async function numbersAsTimes(
  rows: Rows,
  column: number,
  givenAt: (row: number) => Json,
): Promise<{ cells: Cells; doubt: string | undefined }> {
  const numbers = (await numbersOf(rows, [{ column }])).columns[0] as Float64Array;
  const allWithin = (least: number, most: number): boolean =>
    numbers.every((number) => Number.isNaN(number) || (number >= least && number <= most));
  const areYears = allWithin(1_000, 9_999);
  const areDays = allWithin(10_000_101, 29_991_231);
  const scale = allWithin(1e8, 1e10) ? 1_000 : 1;
  const timeAt = (row: number): Json | Date => {
    const number = numbers[row] as number;
    const date = new Date(number * scale);
    if (Number.isNaN(date.getTime())) return givenAt(row);
    if (areYears) return `${number}-01-01`;
    return areDays ? String(number).replace(/(....)(..)/, '$1-$2-') : date;
  };
  const reader = new RowsReader(['time'], numbers.length, new Intake('chart'));
  await runInSlices(forEachIndex(numbers.length, (row) => reader.addRow([timeAt(row)])));
  const isNear1970 = !areYears && !areDays && allWithin(-1e8, 1e8);
  const example = numbers.find((number) => !Number.isNaN(number));
  return {
    cells: reader.build().columns[0] as Cells,
    doubt: isNear1970 ? `numbers such as ${example} are read as milliseconds since 1970` : undefined,
  };
}
