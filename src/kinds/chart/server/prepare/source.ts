import { forEachIndex, runInSlices, type Work } from '../../../../base/work.ts';
import type { ColumnType, Zones } from '../../../../data/column-info.ts';
import { type Cells, CellsBuilder } from '../../../../data/memory/cells.ts';
import type { Column } from '../../../../data/memory/column.ts';
import { typeColumn } from '../../../../data/memory/type-column.ts';
import { PackedRecords, type Records } from '../records.ts';
import { namesIn } from '../records-grid.ts';
import { stepsOf, valueAtPath } from './field-paths.ts';

/** One set of a chart's records. A field is typed by the data layer when it is first asked for. */
export class Source {
  readonly records: Records;
  readonly names: readonly string[];
  readonly zones: Zones;
  /** It was CSV, so all of its cells are text whatever they mean. */
  readonly isText: boolean;
  readonly #columns = new Map<string, Promise<Column>>();

  constructor(records: Records, zones: Zones, isText = false) {
    this.records = records;
    this.names = namesIn(records);
    this.zones = zones;
    this.isText = isText;
  }

  async has(field: string): Promise<boolean> {
    const [name = '', ...inner] = stepsOf(field);
    return this.names.includes(name) && (inner.length === 0 || !(await this.column(field)).info.blank);
  }

  column(field: string, declared?: ColumnType): Promise<Column> {
    const key = `${declared} ${field}`;
    if (!this.#columns.has(key)) this.#columns.set(key, runInSlices(this.#typed(stepsOf(field), declared)));
    return this.#columns.get(key) as Promise<Column>;
  }

  *#typed(steps: string[], declared: ColumnType | undefined): Work<Column> {
    return yield* typeColumn(steps.join('.'), yield* this.#cells(steps), declared, this.zones);
  }

  *#cells(steps: string[]): Work<Cells> {
    const { records } = this;
    const packed = records instanceof PackedRecords && steps.length === 1;
    const cells = packed && records.table.columns[records.headers.indexOf(steps[0] as string)];
    if (cells) return cells;
    const builder = new CellsBuilder(records.length);
    yield* forEachIndex(records.length, (row) => builder.set(row, valueAtPath(records.at(row), steps) ?? null));
    return builder.build(records.length);
  }
}
