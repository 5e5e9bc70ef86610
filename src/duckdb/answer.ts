// Makes a table of what DuckDB answers. Its columns are drawn as those that they come from, and it carries the notes of
// the columns that the SQL read.
import { Intake } from '../base/intake.ts';
import type { Json } from '../base/json.ts';
import { forEachIndex, type Work } from '../base/work.ts';
import { CellTable, PackedRows } from '../data/cells/cell-table.ts';
import { type Cells, CellsBuilder, cellAt } from '../data/cells/cells.ts';
import { checkTextBytes, RowsReader } from '../data/cells/rows-reader.ts';
import { type ColumnInfo, type ColumnType, isTemporal, type Zones } from '../data/column-info.ts';
import { isPercent } from '../data/format.ts';
import type { SqlAnswer } from '../data/sql-engine.ts';
import { dayStart, dayText, type Zone, zoneNamed } from '../data/values/calendar.ts';
import type { AnswerStart } from './child/database.ts';
import { type Descent, isPassedOn, type Place } from './child/lineage.ts';
import { doubtsAbout } from './doubts.ts';
import type { SqlColumn, SqlTable } from './sql-table.ts';

/** Takes in an answer piece by piece, within the limits of any table. */
export class AnswerReader {
  readonly #start: AnswerStart;
  readonly #tables: readonly SqlTable[];
  readonly #intake = new Intake('answer of the SQL');
  readonly #rows: RowsReader;

  constructor(start: AnswerStart, tables: readonly SqlTable[]) {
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
      const origin = descent.origin && this.#columnAt(descent.origin).info;
      const cells = this.#rows.build([index]).columns[0] as Cells;
      const mayBeDays = types[index] === 'datetime' && origin?.type !== 'datetime';
      const days = mayBeDays ? yield* asDays(cells, zoneNamed(zones.timeZone)) : undefined;
      packed.push(days ?? cells);
      columns.push(declarationOf(name, days ? 'date' : (types[index] as ColumnType), descent, origin));
      yield;
    }
    const doubts: string[] = [];
    for (const { isNamed, ...place } of lineage.read) {
      const table = this.#tables[place.table] as SqlTable;
      const prefix = this.#tables.length > 1 ? `${table.name}.` : '';
      doubts.push(...(yield* doubtsAbout(this.#columnAt(place), prefix, isNamed)));
    }
    const hasInstants = lineage.read.some((place) => this.#columnAt(place).type === 'TIMESTAMPTZ');
    return {
      headers,
      rows: new PackedRows(new CellTable(packed, this.#rows.length), this.#intake.size),
      columns,
      doubts,
      remarks: hasInstants ? [`Times are in ${zones.timeZone}.`] : [],
      keys: [...headers.keys()].filter((index) => lineage.columns[index]?.isKey),
      isSorted: lineage.isSorted,
    };
  }

  #columnAt({ table, column }: Place): SqlColumn {
    return this.#tables[table]?.columns[column] as SqlColumn;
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

/** How a column of an answer is drawn, given the column that it comes from. */
export function declarationOf(
  name: string,
  type: ColumnType,
  descent: Descent,
  origin: ColumnInfo | undefined,
): SqlAnswer['columns'][number] {
  const plain = { name, type, ...(type === 'number' && { locale: 'en-US', addsUp: descent.addsUp }) };
  if (!origin || (origin.type !== type && !(isTemporal(origin) && isTemporal({ type })))) return plain;
  const { format, link, tones, hidden, unit } = origin;
  // The cells are plain numbers, so a unit that they were written with has to be said above them.
  const withUnit = unit && !format ? `${name} (${unit})` : undefined;
  if (!isPassedOn(descent)) {
    // A sum of means or of rates adds up no better than they do.
    const addsUp = descent.addsUp && (origin.addsUp ?? (isPercent(origin) ? undefined : true));
    return { ...plain, format, label: withUnit, addsUp };
  }
  const label = (name === origin.name ? origin.label : undefined) ?? withUnit;
  return {
    ...plain,
    label,
    format,
    link,
    tones,
    addsUp: origin.addsUp,
    hidden: descent.by === 'star' && hidden ? true : undefined,
  };
}
