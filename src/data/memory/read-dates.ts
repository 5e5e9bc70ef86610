import type { Json } from '../../base/json.ts';
import { inBatches, type Work } from '../../base/work.ts';
import type { ColumnInfo, ColumnType, Zones } from '../column-info.ts';
import { dayStart, dayText, zonedText } from '../values/calendar.ts';
import { type DateReading, readDate, readDateDigits } from '../values/dates.ts';
import { type Zone, zoneNamed } from '../values/zone.ts';
import { type Cells, cellAt } from './cells.ts';
import { amountsByRow, type Refusal, type Values } from './read-values.ts';
import { Survey, type Uses } from './survey.ts';

/** A cell's clock as written, and its offset from UTC, which is NaN if it names no zone. */
type Convert<Result> = (clock: number, offset: number) => Result;

/** The clocks and offsets of a dictionary's texts, by code. */
interface Times {
  clocks: Float64Array;
  offsets: Float64Array;
}

export function* readDates(cells: Cells, uses: Uses, zones: Zones, declared?: ColumnType): Work<Values | Refusal> {
  const offsets = new Float64Array(uses.length);
  let zoned = cells.shape?.offset !== undefined;
  let zoneless = cells.shape !== undefined && !zoned;
  const read = (cell: Json, code: number): DateReading | undefined => {
    const reading = readDate(String(cell)) ?? (declared && readDateDigits(String(cell)));
    offsets[code] = reading?.offset ?? NaN;
    zoned ||= reading?.offset !== undefined;
    zoneless ||= reading?.span === 'moment' && reading.offset === undefined;
    return reading;
  };
  const survey = yield* new Survey(cells, uses, read).run(cells.shape !== undefined, declared !== undefined);
  if (!declared && !survey.mostlyValues) return {};

  const { onlyUsual, onlyOther, ambiguous, conflict, usual, other } = survey;
  const settled = onlyUsual.cells + onlyOther.cells > 0;
  const unsettled = ambiguous.cells > 0 && !settled;
  const orderDoubt = conflict ?? (unsettled ? `${ambiguous.example} may have the day or the month first` : undefined);
  const doubt = orderDoubt ?? survey.doubt;
  if (doubt && !declared) return { doubt };
  const dayFirst = onlyOther.cells > 0;
  const clocks = orderDoubt
    ? usual.map((clock, code) => certainOf(clock, other[code] as number))
    : dayFirst
      ? other
      : usual;
  const facts: Partial<ColumnInfo> = {
    ...(doubt && { doubt }),
    ...(!orderDoubt && settled && { convention: dayFirst ? 'day first' : 'month first' }),
  };
  const values = yield* typedTimes(cells, { clocks, offsets }, zoned ? zones : undefined, declared);
  const mixed = zoned && zoneless && values.info.type === 'datetime';
  const zoneFacts = mixed && { doubt: `some of its times name no zone, and are read in ${zones.timeZone}` };
  return { ...values, info: { ...values.info, ...zoneFacts, ...facts } };
}

/** A cell's clock if it can have only one. */
function certainOf(usual: number, other: number): number {
  return Number.isNaN(usual) ? other : Number.isNaN(other) || usual === other ? usual : NaN;
}

/** Days if every cell is at a midnight, and else times. `zones` is given if any cell names a zone. */
function* typedTimes(cells: Cells, times: Times, zones: Zones | undefined, declared?: ColumnType): Work<Values> {
  const zone = zones && zoneNamed(zones.timeZone);
  const days = declared === 'datetime' ? undefined : yield* midnightZone(cells, times, zones);
  const type = days || declared === 'date' ? 'date' : 'datetime';
  const readIn = days ? days.zone : zones?.timeZone;
  const instant: Convert<number> = (clock, offset) =>
    Number.isNaN(offset) ? (zone?.instantOf(clock) ?? clock) : clock - offset;
  const convert = type === 'date' ? dayIn(readIn === undefined ? undefined : zoneNamed(readIn)) : instant;

  const byCode = new Float64Array(times.clocks.length);
  yield* inBatches(
    byCode.length,
    (from, to) => {
      for (let code = from; code < to; code++) {
        const clock = times.clocks[code] as number;
        byCode[code] = Number.isNaN(clock) ? NaN : convert(clock, times.offsets[code] as number);
      }
    },
    256,
  );
  const heldOffset = cells.shape?.offset ?? NaN;
  const heldAsIs = type === 'date' ? days && !days.zone : heldOffset === 0 || !zone;
  const amounts = yield* amountsByRow(cells, byCode, heldAsIs ? undefined : (clock) => convert(clock, heldOffset));
  const info = { type, ...(readIn && { zone: readIn }) } as const;
  if (!zone) return { info, byCode, amounts };
  return {
    info,
    byCode,
    amounts,
    shown: instantWriter(cells, times.offsets, amounts, type === 'date' ? undefined : zone),
    bytes: times.offsets.byteLength,
  };
}

function dayIn(zone: Zone | undefined): Convert<number> {
  return (clock, offset) => dayStart(zone && !Number.isNaN(offset) ? zone.clockAt(clock - offset) : clock);
}

/**
 * Where every cell is the start of a day: as written, or else in one of the result's zones. That is how drivers give
 * a plain day. Nothing if there is no such place.
 */
function* midnightZone(cells: Cells, times: Times, zones: Zones | undefined): Work<{ zone?: string } | undefined> {
  const asWritten: Convert<boolean> = (clock) => clock === dayStart(clock);
  if (yield* everyTime(cells, times, asWritten)) return {};
  for (const name of [zones?.timeZone, zones?.processTimeZone]) {
    if (name === undefined) continue;
    const zone = zoneNamed(name);
    const day = dayIn(zone);
    const startsDay: Convert<boolean> = (clock, offset) =>
      Number.isNaN(offset) ? asWritten(clock, offset) : zone.instantOf(day(clock, offset)) === clock - offset;
    if (yield* everyTime(cells, times, startsDay)) return { zone: name };
  }
  return undefined;
}

function* everyTime({ numbers, shape }: Cells, { clocks, offsets }: Times, test: Convert<boolean>): Work<boolean> {
  const lists: [Float64Array, (index: number) => number][] = [[clocks, (code) => offsets[code] as number]];
  if (numbers) lists.push([numbers, () => shape?.offset ?? NaN]);
  for (const [list, offsetAt] of lists) {
    for (let from = 0; from < list.length; from += 256) {
      const passes = (clock: number, at: number): boolean => Number.isNaN(clock) || test(clock, offsetAt(from + at));
      if (!list.subarray(from, from + 256).every(passes)) return false;
      yield;
    }
  }
  return true;
}

/** Writes an instant by the clock of `zone`, or with no zone as its day. Other cells stay as they were written. */
function instantWriter(
  cells: Cells,
  offsets: Float64Array,
  amounts: Float64Array,
  zone: Zone | undefined,
): (row: number) => Json {
  return (row) => {
    const code = cells.dictionary?.codes[row];
    const written = code ? (offsets[code] as number) : (cells.shape?.offset ?? NaN);
    const amount = amounts[row] as number;
    if (Number.isNaN(amount) || Number.isNaN(written)) return cellAt(cells, row);
    if (!zone) return dayText(amount);
    const offset = zone.offsetAt(amount);
    const cell = String(cellAt(cells, row));
    return offset === written && cell.includes(':') ? cell : zonedText(amount, offset, cell);
  };
}
