// Types a column as dates or times: surveys its cells, reads them in the chosen order of day and month, and settles
// whether they are days, clocks or instants.
import type { Json } from '../../base/json.ts';
import { inBatches, type Work } from '../../base/work.ts';
import { type Cells, cellAt } from '../cells/cells.ts';
import type { ColumnType, Zones } from '../column-info.ts';
import { dayStart, dayText, type Zone, zonedText, zoneNamed } from '../values/calendar.ts';
import { CENTURY_DOUBT, type DateReading, dateReader, readDate, readDateDigits } from '../values/dates.ts';
import { isFew } from './conventions.ts';
import {
  type Candidate,
  type Choice,
  joinDoubts,
  numbersByRow,
  type Refusal,
  Survey,
  type Uses,
  type Values,
} from './survey.ts';

const TESTED_PER_STEP = 512;
/** Part numbers and seasons are written like months, so only these years make such a cell one. */
const LIKE_MONTH = /^\s*\d{4}[-/]\d\d\s*$/;
const LIKELY_MONTH = /^\s*(1[7-9]\d\d|20\d\d|2100)[-/](0[1-9]|1[0-2])/;
const NO_MONTH: DateReading = { american: NaN, european: NaN, span: 'month', doubt: 'is not a month' };
/**
 * A date with a part of one digit, such as `1.2.24`, may as well be a version. It takes several that are all valid
 * dates to rule that out.
 */
const LIKE_VERSION = /^\s*(\d\.\d\d?|\d\d\.\d)\.\d\d\s*$/;
/** A version such as 20.10.17 is a valid date too. Only a long run of such cells that are all dates is no accident. */
const DOTTED_SHORT = /^\s*[1-9]\d?\.\d\d?\.[1-9]\d\s*$/;
const MOST_VERSIONS = 12;

/** Works something out from a cell's clock as written and its offset from UTC, which is NaN if it names no zone. */
type Convert<Result> = (clock: number, offset: number) => Result;

/** The clocks and offsets of a dictionary's texts, by code. */
interface Times {
  clocks: Float64Array;
  offsets: Float64Array;
}

/** What the cells of a column of dates say besides their clocks. */
interface Findings {
  /** Each code's offset from UTC, or NaN. */
  offsets: Float64Array;
  hasZoned: boolean;
  hasZoneless: boolean;
  hasDays: boolean;
}

export function* surveyDates(cells: Cells, uses: Uses, declared?: ColumnType, locale?: string): Work<Candidate> {
  const { shape } = cells;
  const found: Findings = {
    offsets: new Float64Array(uses.length),
    hasZoned: shape?.offset !== undefined,
    hasZoneless: shape !== undefined && shape.offset === undefined,
    hasDays: shape !== undefined,
  };
  const readText = dateReader(locale);
  let [likeVersions, dottedShort] = [0, 0];
  const readUndeclared = (text: string): DateReading | undefined => {
    if (LIKE_MONTH.test(text) && !LIKELY_MONTH.test(text)) return NO_MONTH;
    if (LIKE_VERSION.test(text)) likeVersions++;
    const reading = readText(text);
    if (reading && DOTTED_SHORT.test(text)) dottedShort++;
    return reading;
  };
  const read = (cell: string | number, code: number): DateReading | undefined => {
    const text = String(cell);
    const reading = declared ? (readText(text) ?? readDateDigits(text)) : readUndeclared(text);
    found.offsets[code] = reading?.offset ?? NaN;
    if (!reading) return undefined;
    found.hasZoned ||= reading.offset !== undefined;
    found.hasZoneless ||= reading.span === 'moment' && reading.offset === undefined;
    found.hasDays ||= reading.span !== 'month';
    return reading;
  };
  const survey = yield* new Survey(cells, uses).run(read, shape !== undefined, declared !== undefined);

  const { values, invalid } = survey;
  // Codes such as 20-11-45 look like dates with short years, until many of them turn out to be none.
  const hasOtherCodes = /^\d+[-./]\d/.test(invalid.example) && !isFew(invalid.cells, values.cells);
  const mayBeVersions = !locale && values.distinct < 5 && likeVersions > values.distinct / 2;
  const mayBeCodes = !declared && (hasOtherCodes || mayBeVersions);
  const doubt = survey.firstDoubt((each, count) =>
    each === CENTURY_DOUBT ? !mayBeCodes : found.hasDays && isFew(count, values.cells - count),
  );
  const allFitVersions = !locale && !shape && dottedShort > 0 && dottedShort === values.distinct;
  const versionDoubt =
    allFitVersions && (values.distinct <= MOST_VERSIONS || /^v?\d+\.\d/.test(invalid.example))
      ? `${values.example} is read as a date and may be a version`
      : undefined;
  return {
    family: 'date',
    survey,
    refusal: declared ? undefined : doubt,
    read: (choice, zones) =>
      readDates(survey, found, choice, { zones, declared, locale, doubt: doubt ?? versionDoubt }),
  };
}

interface Context {
  zones: Zones;
  declared: ColumnType | undefined;
  locale: string | undefined;
  /** What the survey left in doubt. */
  doubt: string | undefined;
}

function* readDates(survey: Survey, found: Findings, choice: Choice, context: Context): Work<Values | Refusal> {
  const { cells, onlyAmerican, onlyEuropean, ambiguous, doubts } = survey;
  const { zones, declared, locale } = context;
  const isOpen = choice.convention === undefined && ambiguous.cells > 0;
  const orderDoubt =
    choice.conflict ?? (isOpen ? `${ambiguous.example} may have the day or the month first` : undefined);
  if (orderDoubt && !declared) return { doubt: orderDoubt };
  const convention = orderDoubt ? undefined : (choice.convention ?? 'american');
  const clocks = convention
    ? survey[convention]
    : survey.american.map((clock, code) => onlyReading(clock, survey.european[code] as number));
  const values = yield* typedTimes(
    cells,
    { clocks, offsets: found.offsets },
    found.hasZoned ? zones : undefined,
    declared,
  );

  const order = convention === 'european' ? 'day first' : 'month first';
  const hasOrder = convention && onlyAmerican.cells + onlyEuropean.cells + ambiguous.cells > 0;
  const shortYear = doubts.get(CENTURY_DOUBT)?.example;
  const shortClock = shortYear && convention ? readDate(shortYear, locale)?.[convention] : undefined;
  const example =
    shortClock === undefined || Number.isNaN(shortClock) ? '' : `, so ${shortYear} is ${dayText(shortClock)}`;
  const isMixed = found.hasZoned && found.hasZoneless && values.info.type === 'datetime';
  const doubt = joinDoubts(
    orderDoubt ?? context.doubt,
    convention &&
      ambiguous.cells > 0 &&
      choice.basis !== 'settled' &&
      `${ambiguous.example} is read with the ${order}, and may have the ${convention === 'european' ? 'month' : 'day'} first`,
    shortYear && `years of two digits are taken to be from 1969 to 2068${example}`,
    isMixed && `some of its times name no zone, and are read in ${zones.timeZone}`,
  );
  return {
    ...values,
    info: { ...values.info, ...(hasOrder && { convention: order }), ...(locale && { writtenIn: locale }), ...doubt },
  };
}

/**
 * Reads a cell in a column whose order of day and month is unknown. A cell such as 03/04/2024, for which the order
 * matters, gives NaN.
 */
function onlyReading(american: number, european: number): number {
  if (Number.isNaN(american)) return european;
  return Number.isNaN(european) || american === european ? american : NaN;
}

/**
 * Types the cells as days if every one is at a midnight, and else as times. `zones` is given if any cell names a zone.
 */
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
  const numbers = yield* numbersByRow(cells, byCode, heldAsIs ? undefined : (clock) => convert(clock, heldOffset));
  const info = { type, ...(readIn && { zone: readIn }) } as const;
  if (!zone) return { info, byCode, numbers };
  return {
    info,
    byCode,
    numbers,
    shown: instantWriter(cells, times.offsets, numbers, type === 'date' ? undefined : zone),
    bytes: times.offsets.byteLength,
  };
}

function dayIn(zone: Zone | undefined): Convert<number> {
  return (clock, offset) => dayStart(zone && !Number.isNaN(offset) ? zone.clockAt(clock - offset) : clock);
}

/**
 * Finds the zone in which every cell is at midnight, which is how drivers give a plain day. It tries the cells as
 * written, for which it gives no `zone`, and then the result's zones. It gives nothing if none fits.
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
  const heldOffset = shape?.offset ?? NaN;
  const passes = (list: Float64Array, from: number): boolean => {
    const to = Math.min(list.length, from + TESTED_PER_STEP);
    for (let at = from; at < to; at++) {
      const clock = list[at] as number;
      if (!Number.isNaN(clock) && !test(clock, list === clocks ? (offsets[at] as number) : heldOffset)) return false;
    }
    return true;
  };
  for (const list of numbers ? [clocks, numbers] : [clocks]) {
    for (let from = 0; from < list.length; from += TESTED_PER_STEP) {
      if (!passes(list, from)) return false;
      yield;
    }
  }
  return true;
}

/** Writes an instant by the clock of `zone`, or with no zone as its day. Other cells stay as they were written. */
function instantWriter(
  cells: Cells,
  offsets: Float64Array,
  numbers: Float64Array,
  zone: Zone | undefined,
): (row: number) => Json {
  return (row) => {
    const code = cells.dictionary?.codes[row];
    const written = code ? (offsets[code] as number) : (cells.shape?.offset ?? NaN);
    const number = numbers[row] as number;
    if (Number.isNaN(number) || Number.isNaN(written)) return cellAt(cells, row);
    if (!zone) return dayText(number);
    const offset = zone.offsetAt(number);
    const cell = String(cellAt(cells, row));
    return offset === written && cell.includes(':') ? cell : zonedText(number, offset, cell);
  };
}
