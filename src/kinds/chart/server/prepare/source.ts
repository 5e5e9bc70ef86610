import { forEachIndex, runInSlices, type Work } from '../../../../base/work.ts';
import { type Cells, CellsBuilder } from '../../../../data/cells/cells.ts';
import type { ColumnType, Zones } from '../../../../data/column-info.ts';
import type { Column } from '../../../../data/typing/column.ts';
import { Conventions, dependsOnTable } from '../../../../data/typing/conventions.ts';
import { type SurveyedColumn, surveyColumn, typeSurveyed } from '../../../../data/typing/type-column.ts';
import { type Origin, originOf } from '../../../../data/values/locale.ts';
import { PackedRecords, type Records } from '../records.ts';
import { MAX_GRID_COLUMNS, namesIn } from '../records-grid.ts';
import { stepsOf, valueAtPath } from './field-paths.ts';

/** One set of a chart's records. A field is typed by the data layer when it is first asked for. */
export class Source {
  readonly records: Records;
  readonly names: readonly string[];
  readonly zones: Zones;
  /** It was CSV, so all of its cells are text whatever they mean. */
  readonly isText: boolean;
  readonly #columns = new Map<string, Promise<Column>>();
  readonly #origin: Origin;
  /** The sets of records that were written together, and their conventions once a field has needed those. */
  #document: { sources: readonly Source[]; conventions?: Promise<Conventions> } = { sources: [this] };

  /** From now on, the fields of all these settle one another's conventions. */
  static join(sources: readonly Source[]): void {
    const document = { sources };
    for (const source of sources) source.#document = document;
  }

  /** `delimiter` is given for records that were CSV. */
  constructor(records: Records, zones: Zones, delimiter?: string) {
    this.records = records;
    this.names = namesIn(records);
    this.zones = zones;
    this.isText = delimiter !== undefined;
    this.#origin = originOf(delimiter);
  }

  async has(field: string): Promise<boolean> {
    const [name = '', ...inner] = stepsOf(field);
    return this.names.includes(name) && (inner.length === 0 || !(await this.column(field)).info.blank);
  }

  column(field: string, declared?: ColumnType): Promise<Column> {
    const key = `${declared} ${field}`;
    if (!this.#columns.has(key)) this.#columns.set(key, this.#typed(field, declared));
    return this.#columns.get(key) as Promise<Column>;
  }

  async #typed(field: string, type: ColumnType | undefined): Promise<Column> {
    const steps = stepsOf(field);
    const surveyed = await runInSlices(this.#surveyed(steps, type));
    // The other fields are surveyed only if they can make a difference.
    const needsOthers = surveyed.candidate && dependsOnTable(surveyed.candidate);
    if (needsOthers) this.#document.conventions ??= runInSlices(this.#conventionsOfAll());
    const conventions = (needsOthers && (await this.#document.conventions)) || new Conventions(this.#origin);
    return runInSlices(typeSurveyed(steps.join('.'), surveyed, conventions, this.zones));
  }

  *#surveyed(steps: string[], type?: ColumnType): Work<SurveyedColumn> {
    return yield* surveyColumn(yield* this.#cells(steps), { type });
  }

  *#conventionsOfAll(): Work<Conventions> {
    const columns: SurveyedColumn[] = [];
    for (const source of this.#document.sources) {
      for (const name of source.names.slice(0, MAX_GRID_COLUMNS)) columns.push(yield* source.#surveyed([name]));
    }
    return new Conventions(this.#origin, columns);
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
