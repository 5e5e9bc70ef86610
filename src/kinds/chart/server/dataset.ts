import { type Json, type JsonObject, objectOf } from '../../../base/json.ts';
import { commaList, count, oneLine } from '../../../base/text.ts';
import { forEachIndex, runInSlices, type Work } from '../../../base/work.ts';
import { type Cells, CellsBuilder } from '../../../data/cells/cells.ts';
import { type ColumnType, isTemporal, typeNoun, type Zones } from '../../../data/column-info.ts';
import { profileOf } from '../../../data/memory/statistics.ts';
import { mixedUnitsRemark, otherDoubt } from '../../../data/messages.ts';
import { type Column, hasAmountAt, isWordAt, shownAt, valueAt } from '../../../data/typing/column.ts';
import { Conventions, dependsOnTable } from '../../../data/typing/conventions.ts';
import { type SurveyedColumn, surveyColumn, typeColumn, typeSurveyed } from '../../../data/typing/type-column.ts';
import { type Origin, originOf } from '../../../data/values/locale.ts';
import { GIVEN } from '../types.ts';
import type { Use } from './prepare/fields.ts';
import { MAX_GRID_COLUMNS, namesIn, PackedRecords, type Records, stepsOf, valueAtPath, withValue } from './records.ts';
import type { Remarks } from './remarks.ts';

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

// Writes records so that Vega reads each value as the data layer does.

type Writer = (row: number) => Json;

interface Field {
  steps: string[];
  column: Column;
  write: Writer | undefined;
}

/** A source, with each field that the chart uses read as the chart needs it. */
export class PlainRecords {
  readonly source: Source;
  readonly length: number;
  readonly #fields: Map<string, Field>;
  readonly #written: Field[];
  #keptNames: string[] = [];

  static async of(source: Source, uses: ReadonlyMap<string, Use>): Promise<PlainRecords> {
    const fields = new Map<string, Field>();
    for (const [field, use] of uses) {
      if (!(await source.has(field))) continue;
      const column = await columnFor(source, field, use);
      fields.set(field, { steps: stepsOf(field), column, write: writerOf(column, use, source.isText) });
    }
    return new PlainRecords(source, fields);
  }

  private constructor(source: Source, fields: Map<string, Field>) {
    this.source = source;
    this.length = source.records.length;
    this.#fields = fields;
    this.#written = [...fields.values()].filter(({ write }) => write);
  }

  /** Nothing for a field that the records do not have. */
  column(field: string): Column | undefined {
    return this.#fields.get(field)?.column;
  }

  /** Whether Vega may get this field otherwise than the author wrote it. */
  rewrites(field: string): boolean {
    return this.#fields.get(field)?.write !== undefined;
  }

  /** From now on each record keeps the author's form of these fields under `GIVEN`, even where we leave it as it is. */
  keepWritten(fields: Iterable<string>): void {
    this.#keptNames = [...fields].map((field) => stepsOf(field)[0] as string);
  }

  value(field: string, row: number): Json {
    const { column, write } = this.#fields.get(field) ?? {};
    return write ? write(row) : (column?.cell(row) ?? null);
  }

  at(row: number): JsonObject {
    const given = this.source.records.at(row) as JsonObject;
    let record = given;
    const changed: JsonObject = {};
    for (const name of this.#keptNames) changed[name] = given[name] ?? null;
    for (const { steps, write } of this.#written) {
      const [before, after] = [valueAtPath(given, steps), write?.(row) ?? null];
      if (before === after || (before === undefined && steps.length > 1)) continue;
      record = withValue(record, steps, after) as JsonObject;
      changed[steps[0] as string] = given[steps[0] as string] ?? null;
    }
    const isSame = record === given && this.#keptNames.length === 0;
    return isSame ? record : { ...record, [GIVEN]: { ...changed, ...objectOf(given[GIVEN]) } };
  }

  /** Those at `rows`, or all. */
  async list(rows?: ArrayLike<number>): Promise<JsonObject[]> {
    const records: JsonObject[] = [];
    await runInSlices(forEachIndex((rows ?? this).length, (index) => records.push(this.at(rows?.[index] ?? index))));
    return records;
  }

  /** Says which cells are left out or in doubt, and which zone the times are in. */
  async remark(uses: ReadonlyMap<string, Use>, remarks: Remarks): Promise<void> {
    for (const [field, { column }] of this.#fields) {
      const { name, type, mixedUnits, zone } = column.info;
      const doubt = otherDoubt(column.info);
      if (type === 'datetime' && zone) remarks.zone = zone;
      if (uses.get(field) === 'label' || !(type === 'number' || isTemporal(column.info))) continue;
      const { words, range, empty } = await runInSlices(profileOf(column, this.length));
      const quoted = `"${oneLine(name, 60)}"`;
      if (mixedUnits) remarks.doubts.add(mixedUnitsRemark(quoted, mixedUnits));
      const samples = words.first.slice(0, 3).map((word) => oneLine(word, 24));
      const cause = doubt && !doubt.startsWith('no cell') ? doubt : `it has ${commaList(samples)}`;
      if (!range && words.cells > 0) remarks.problems.add(`${quoted} cannot be drawn as ${typeNoun(type)}: ${cause}.`);
      else if (doubt) remarks.doubts.add(`In ${quoted}, ${doubt}.`);
      if (range && empty > 0 && uses.get(field) === 'time')
        remarks.notes.add(`${count(empty, 'record')} with no ${quoted} cannot be placed in time.`);
      if (!range || words.cells === 0) continue;
      remarks.notes.add(
        `Left out for not being ${typeNoun(type)}: ${count(words.cells, 'cell')} of ${quoted} (${commaList(samples)}).`,
      );
    }
  }
}

/** The column as a table would type it, or read again as numbers or times if the chart needs those. */
async function columnFor(source: Source, field: string, use: Use): Promise<Column> {
  const found = await source.column(field);
  const { type } = found.info;
  if (use === 'number') return type === 'text' ? source.column(field, 'number') : found;
  // A transform computes with amounts in several currencies as it does with those in one.
  if (use === 'computed' && type === 'text' && found.info.doubt) {
    const amounts = await source.column(field, 'number');
    if (amounts.info.mixedUnits) return amounts;
  }
  if (use !== 'time' || isTemporal(found.info)) return found;
  return type === 'number' ? runInSlices(numbersAsTimes(found, source.zones)) : source.column(field, 'datetime');
}

/** Vega takes a number for milliseconds since 1970, which puts years, `20240315` and seconds all on one day. */
function* numbersAsTimes(column: Column, zones: Zones): Work<Column> {
  const amounts = column.amounts as Float64Array;
  const all = (least: number, most: number): boolean =>
    amounts.every((amount) => Number.isNaN(amount) || (amount >= least && amount <= most));
  const [areYears, areDays, scale] = [all(1_000, 9_999), all(10_000_101, 29_991_231), all(1e8, 1e10) ? 1_000 : 1];
  const builder = new CellsBuilder(amounts.length);
  yield* forEachIndex(amounts.length, (row) => {
    const amount = amounts[row] as number;
    const date = new Date(amount * scale);
    if (Number.isNaN(date.getTime())) builder.set(row, column.cell(row));
    else if (areYears) builder.setText(row, `${amount}-01-01`);
    else if (areDays) builder.setText(row, String(amount).replace(/(....)(..)/, '$1-$2-'));
    else builder.setDate(row, date);
  });
  const cells = builder.build(amounts.length);
  const found = yield* typeColumn(column.info.name, cells, undefined, zones);
  const typed = isTemporal(found.info) ? found : yield* typeColumn(column.info.name, cells, 'datetime', zones);
  const sample = amounts.find((amount) => !Number.isNaN(amount));
  const isNear1970 = !areYears && !areDays && all(-1e8, 1e8);
  const doubt = isNear1970 ? `numbers such as ${sample} are read as milliseconds since 1970` : undefined;
  return {
    ...typed,
    info: { ...typed.info, ...(doubt && { doubt }) },
    cell: column.cell,
    shown: (row) => shownAt(typed, row),
  };
}

/** Nothing if the cells can stay as they are. */
function writerOf(column: Column, use: Use, isText: boolean): Writer | undefined {
  const { info, amounts, words } = column;
  const value: Writer = (row) => (hasAmountAt(column, row) ? valueAt(column, row) : null);
  if (isTemporal(info)) {
    const isRead = use === 'time' || use === 'number' || (use === 'computed' && info.convention);
    return isRead ? value : column.shown;
  }
  // Blanks, nulls and missing cells are one group.
  if (info.type === 'text' && use === 'label') return (row) => (isWordAt(column, row) ? column.cell(row) : null);
  if (!(info.type === 'number' && (words || column.hasNumerals) && amounts)) return undefined;
  if (use !== 'label') return (row) => (Number.isFinite(amounts[row]) ? (amounts[row] as number) : null);
  return isText ? (row) => (String(amounts[row]) === column.cell(row) ? value(row) : column.cell(row)) : undefined;
}
