// Makes a table of what DuckDB answers. Its columns are drawn as those that they come from, and it carries the notes of
// the columns that the SQL read.
import { Intake } from '../base/intake.ts';
import type { Json } from '../base/json.ts';
import { forEachIndex, type Work } from '../base/work.ts';
import { CellTable, PackedRows } from '../data/cells/cell-table.ts';
import { type Cells, CellsBuilder, cellAt } from '../data/cells/cells.ts';
import { checkTextBytes, RowsReader } from '../data/cells/rows-reader.ts';
import { type ColumnInfo, type ColumnType, type Format, isTemporal, type Zones } from '../data/column-info.ts';
import { differingUnits, isPercent, plainFormat, unitOf } from '../data/format.ts';
import { quotedName } from '../data/messages.ts';
import type { SqlAnswer } from '../data/sql-engine.ts';
import { dayStart, dayText, type Zone, zoneNamed } from '../data/values/calendar.ts';
import { declaredAddsUp } from '../kinds/chart/adds-up.ts';
import type { AnswerStart } from './child/database.ts';
import { type Descent, isPassedOn, type Place } from './child/descent.ts';
import { type ColumnFacts, factsOf } from './column-facts.ts';
import { doubtsOfAnswer, isInstant } from './doubts.ts';
import type { StackedColumn, StackedTable } from './stacked-table.ts';

const MAX_NAMED = 4;
const FIGURE_DECIMALS = 2;

/** Takes in an answer piece by piece, within the limits of any table. */
export class AnswerReader {
  readonly #start: AnswerStart;
  readonly #tables: readonly StackedTable[];
  readonly #intake = new Intake('answer of the SQL');
  readonly #rows: RowsReader;

  constructor(start: AnswerStart, tables: readonly StackedTable[]) {
    this.#start = start;
    this.#tables = tables;
    this.#rows = new RowsReader(start.headers, 0, this.#intake);
  }

  *add(rows: Json[][]): Work {
    yield* forEachIndex(rows.length, (index) => this.#rows.addRow(rows[index]));
    checkTextBytes(this.#rows.textBytes, this.#intake);
  }

  *finish(zones: Zones): Work<SqlAnswer> {
    const { headers, types, lineage } = this.#start;
    const packed: Cells[] = [];
    const columns: SqlAnswer['columns'] = [];
    for (const [index, name] of headers.entries()) {
      const descent = lineage.columns[index] as Descent;
      const origins = descent.origins.map((place) => this.#columnAt(place).info);
      const cells = this.#rows.build([index]).columns[0] as Cells;
      const mayBeDays = types[index] === 'datetime' && !origins.some(({ type }) => type === 'datetime');
      const days = mayBeDays ? yield* asDays(cells, zoneNamed(zones.timeZone)) : undefined;
      packed.push(days ?? cells);
      columns.push(answerColumnOf(name, days ? 'date' : (types[index] as ColumnType), descent, origins));
      yield;
    }
    const facts = new Map<StackedColumn, ColumnFacts>();
    for (const use of lineage.read) {
      const prefix = this.#tables.length > 1 ? `${this.#tables[use.table]?.name}.` : '';
      facts.set(this.#columnAt(use), yield* factsOf(this.#columnAt(use), prefix, use.isNamed));
      yield;
    }
    return {
      headers,
      rows: new PackedRows(new CellTable(packed, this.#rows.length), this.#intake.size),
      columns,
      doubts: yield* doubtsOfAnswer(lineage, (place) => facts.get(this.#columnAt(place)), zones.timeZone),
      remarks: remarksOn(
        [...facts.values()].map(({ info }) => info),
        zones,
      ),
      keys: [...headers.keys()].filter((index) => lineage.columns[index]?.isKey),
      isSorted: lineage.isSorted,
      hasLimit: lineage.hasLimit,
    };
  }

  #columnAt({ table, column }: Place): StackedColumn {
    return this.#tables[table]?.columns[column] as StackedColumn;
  }
}

/** `date_trunc('month', …)` gives times. If each starts a day, this gives those days. */
function* asDays(cells: Cells, zone: Zone): Work<Cells | undefined> {
  const builder = new CellsBuilder(cells.length);
  for (let row = 0; row < cells.length; row++) {
    const cell = cellAt(cells, row);
    if (typeof cell !== 'string') continue;
    const time = Date.parse(cell.endsWith('Z') ? cell : `${cell}Z`);
    if (Number.isNaN(time)) return undefined;
    const clock = cell.endsWith('Z') ? zone.clockAt(time) : time;
    if (clock !== dayStart(clock) || cell.includes('.')) return undefined;
    builder.setText(row, dayText(clock));
    if (row % 256 === 0) yield;
  }
  return builder.build(cells.length);
}

/** How SQL has taken these columns, where a model may expect otherwise. */
function remarksOn(read: ColumnInfo[], { timeZone }: Zones): string[] {
  const percentages = read.filter(({ unit }) => unit === '%').slice(0, MAX_NAMED);
  return [
    read.some(isInstant) && `Times are in ${timeZone}.`,
    percentages.length > 0 && `SQL reads 12% in ${percentages.map(quotedName).join(' and ')} as 12, and not as 0.12.`,
  ].filter((remark) => remark !== false);
}

/** How a column of an answer is drawn, given the columns that it comes from. */
export function answerColumnOf(
  name: string,
  type: ColumnType,
  descent: Descent,
  origins: ColumnInfo[],
): SqlAnswer['columns'][number] {
  const isNumber = type === 'number';
  const plain = { name, type, ...(isNumber && { locale: 'en-US', addsUp: addsUpOf(descent, origins) }) };
  const isAlike = (origin: ColumnInfo): boolean => origin.type === type || (isTemporal(origin) && isTemporal({ type }));
  const [origin] = origins;
  if (!origin || !origins.every(isAlike) || differingUnits(origins)) return plain;
  // Columns in one currency may differ in their decimals.
  const looks = origins.map((each) => JSON.stringify([unitOf(each) !== undefined || each.format]));
  if (looks.some((look) => look !== looks[0])) return plain;
  const format = plainFormat(origin);
  // The cells are plain numbers, so a unit that no format can draw has to be said above them.
  const withUnit = origin.unit && !format ? `${name} (${origin.unit})` : undefined;
  if (!isPassedOn(descent)) return { ...plain, format: isNumber ? withoutRounding(format) : format, label: withUnit };
  const { link, tones } = origin;
  const label = (name === origin.name ? origin.label : undefined) ?? withUnit;
  return { ...plain, label, format, link, tones, hidden: (descent.by === 'star' && origin.hidden) || undefined };
}

/** Digits that suit the cells may hide all that there is to a mean or a difference of them. */
function withoutRounding(format: Intl.NumberFormatOptions | undefined): Format | undefined {
  const { style, minimumFractionDigits: least = 0, maximumFractionDigits: given } = format ?? {};
  const most = given ?? (style === 'percent' ? least : FIGURE_DECIMALS);
  const isRough = most < FIGURE_DECIMALS && !(format && 'roundingIncrement' in format);
  return isRough ? { ...format, maximumFractionDigits: FIGURE_DECIMALS } : format;
}

/** Nothing if it is not known, and then a chart does not stack the column. */
function addsUpOf(descent: Descent, origins: ColumnInfo[]): boolean | undefined {
  const declared = origins.map(declaredAddsUp);
  // A sum of means or of rates adds up no better than they do.
  if (descent.addsUp === false || declared.includes(false)) return false;
  if (descent.isRepeated) return undefined;
  if (isPassedOn(descent)) return declared[0];
  return origins.some(isPercent) && !declared.includes(true) ? undefined : descent.addsUp;
}
