// Turns DuckDB's values into the cells of a table, so that each comes out exact and readable.
import {
  type DuckDBDateValue,
  type DuckDBDecimalValue,
  type DuckDBMapType,
  type DuckDBMapValue,
  type DuckDBType,
  DuckDBTypeId,
  type DuckDBUnionType,
  type DuckDBUnionValue,
  type DuckDBValue,
  JsonDuckDBValueConverter,
} from '@duckdb/node-api';
import type { Json } from '../../base/json.ts';
import type { ColumnType } from '../../data/column-info.ts';
import { dateText, timeText } from '../../data/reader/files/time-text.ts';
import { losesDigits, numberCell, POWERS_OF_TEN, SURE_DIGITS, withoutNoise } from '../../data/values/numbers.ts';
import { cellText } from '../../data/values/text.ts';

type Writer = (value: never, type: never) => Json;

const SECONDS_IN_DAY = 86_400;

/** A whole number that a double cannot hold keeps its digits, as text. */
function wholeCell(value: bigint | number): Json {
  const number = Number(value);
  return Number.isSafeInteger(number) ? number : String(value);
}

function decimalCell(value: DuckDBDecimalValue): Json {
  const steps = Number(value.value);
  // Both numbers are exact, so their quotient is the double that is nearest to the decimal.
  if (Math.abs(steps) < 10 ** SURE_DIGITS && value.scale <= SURE_DIGITS)
    return steps / (POWERS_OF_TEN[value.scale] as number);
  const text = String(value);
  return losesDigits(text, Number(text)) ? text : Number(text);
}

/** The shortest number that is the same FLOAT, so 0.1 and not 0.10000000149. */
function floatCell(value: number): Json {
  const candidates = [6, 7, 8, 9].map((digits) => Number(value.toPrecision(digits)));
  return numberCell(candidates.find((candidate) => Math.fround(candidate) === value) ?? value);
}

/** Writes a time that DuckDB counts since 1970 in the member `unit`. An instant is written in UTC, with `Z`. */
function timeWriter(unit: string, perSecond: number, ending = ''): Writer {
  const ticksInDay = SECONDS_IN_DAY * perSecond;
  const perDay = BigInt(ticksInDay);
  return (value: Record<string, bigint> & { isFinite: boolean }) => {
    const ticks = value[unit] as bigint;
    if (!value.isFinite) return ticks < 0n ? '-infinity' : 'infinity';
    // Before 1970, the division rounds towards the next day.
    const rest = Number(ticks % perDay);
    const [days, inDay] = rest < 0 ? [Number(ticks / perDay) - 1, rest + ticksInDay] : [Number(ticks / perDay), rest];
    const time = timeText(Math.floor(inDay / perSecond), (inDay % perSecond) * (1e9 / perSecond));
    return `${dateText(days)}T${time}${ending}`;
  };
}

const WRITERS: Partial<Record<DuckDBTypeId, [ColumnType, Writer]>> = {
  [DuckDBTypeId.BOOLEAN]: ['boolean', Boolean],
  [DuckDBTypeId.VARCHAR]: ['text', String],
  [DuckDBTypeId.TINYINT]: ['number', Number],
  [DuckDBTypeId.SMALLINT]: ['number', Number],
  [DuckDBTypeId.INTEGER]: ['number', Number],
  [DuckDBTypeId.UTINYINT]: ['number', Number],
  [DuckDBTypeId.USMALLINT]: ['number', Number],
  [DuckDBTypeId.UINTEGER]: ['number', Number],
  [DuckDBTypeId.BIGINT]: ['number', wholeCell],
  [DuckDBTypeId.UBIGINT]: ['number', wholeCell],
  [DuckDBTypeId.HUGEINT]: ['number', wholeCell],
  [DuckDBTypeId.UHUGEINT]: ['number', wholeCell],
  [DuckDBTypeId.BIGNUM]: ['number', wholeCell],
  [DuckDBTypeId.DECIMAL]: ['number', decimalCell],
  [DuckDBTypeId.FLOAT]: ['number', floatCell],
  [DuckDBTypeId.DOUBLE]: ['number', numberCell],
  [DuckDBTypeId.DATE]: ['date', ({ days }: DuckDBDateValue) => dateText(days)],
  [DuckDBTypeId.TIMESTAMP_S]: ['datetime', timeWriter('seconds', 1)],
  [DuckDBTypeId.TIMESTAMP_MS]: ['datetime', timeWriter('millis', 1e3)],
  [DuckDBTypeId.TIMESTAMP]: ['datetime', timeWriter('micros', 1e6)],
  [DuckDBTypeId.TIMESTAMP_NS]: ['datetime', timeWriter('nanos', 1e9)],
  [DuckDBTypeId.TIMESTAMP_TZ]: ['datetime', timeWriter('micros', 1e6, 'Z')],
  [DuckDBTypeId.TIMESTAMP_TZ_NS]: ['datetime', timeWriter('nanos', 1e9, 'Z')],
  [DuckDBTypeId.MAP]: [
    'text',
    ({ entries }: DuckDBMapValue, { keyType, valueType }: DuckDBMapType) =>
      Object.fromEntries(entries.map(({ key, value }) => [cellText(cellOf(key, keyType)), cellOf(value, valueType)])),
  ],
  [DuckDBTypeId.UNION]: [
    'text',
    ({ tag, value }: DuckDBUnionValue, type: DuckDBUnionType) => cellOf(value, type.memberTypeForTag(tag)),
  ],
  [DuckDBTypeId.INTERVAL]: ['text', String],
};

export function columnTypeOf({ typeId }: DuckDBType): ColumnType {
  return WRITERS[typeId]?.[0] ?? 'text';
}

/** A list or a struct becomes JSON, and any other type that a table lacks becomes its text. */
export function cellOf(value: DuckDBValue, type: DuckDBType): Json {
  if (value === null) return null;
  const write = WRITERS[type.typeId]?.[1];
  return write ? write(value as never, type as never) : (JsonDuckDBValueConverter(value, type, cellOf) as Json);
}

/** The same for a value that the SQL has worked out. As in any other answer, it keeps only the digits that are sure. */
export function figureOf(value: DuckDBValue, type: DuckDBType): Json {
  const isDouble = typeof value === 'number' && type.typeId === DuckDBTypeId.DOUBLE;
  return isDouble ? numberCell(withoutNoise(value)) : cellOf(value, type);
}
