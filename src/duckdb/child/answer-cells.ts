// Turns DuckDB's values into the cells of a table, so that each comes out exact and readable.
import {
  type DuckDBDateValue,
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
import { losesDigits, numberCell, withoutNoise } from '../../data/values/numbers.ts';
import { cellText } from '../../data/values/text.ts';

type Writer = (value: never, type: never) => Json;

const SECONDS_IN_DAY = 86_400n;

/** A whole number that a double cannot hold keeps its digits, as text. */
function wholeCell(value: bigint | number): Json {
  return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
}

function decimalCell(value: DuckDBValue): Json {
  const text = String(value);
  return losesDigits(text, Number(text)) ? text : Number(text);
}

/** The shortest number that is the same FLOAT, so 0.1 and not 0.10000000149. */
function floatCell(value: number): Json {
  const candidates = [6, 7, 8, 9].map((digits) => Number(value.toPrecision(digits)));
  return numberCell(candidates.find((candidate) => Math.fround(candidate) === value) ?? value);
}

/** Writes a time that DuckDB counts since 1970 in the member `unit`. An instant is written in UTC, with `Z`. */
function timeWriter(unit: string, perSecond: bigint, ending = ''): Writer {
  const perDay = SECONDS_IN_DAY * perSecond;
  const nanosecondsEach = 1e9 / Number(perSecond);
  return (value: Record<string, bigint> & { isFinite: boolean }) => {
    const ticks = value[unit] as bigint;
    if (!value.isFinite) return ticks < 0n ? '-infinity' : 'infinity';
    const inDay = ((ticks % perDay) + perDay) % perDay;
    const time = timeText(Number(inDay / perSecond), Number(inDay % perSecond) * nanosecondsEach);
    return `${dateText(Number((ticks - inDay) / perDay))}T${time}${ending}`;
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
  [DuckDBTypeId.TIMESTAMP_S]: ['datetime', timeWriter('seconds', 1n)],
  [DuckDBTypeId.TIMESTAMP_MS]: ['datetime', timeWriter('millis', 1_000n)],
  [DuckDBTypeId.TIMESTAMP]: ['datetime', timeWriter('micros', 1_000_000n)],
  [DuckDBTypeId.TIMESTAMP_NS]: ['datetime', timeWriter('nanos', 1_000_000_000n)],
  [DuckDBTypeId.TIMESTAMP_TZ]: ['datetime', timeWriter('micros', 1_000_000n, 'Z')],
  [DuckDBTypeId.TIMESTAMP_TZ_NS]: ['datetime', timeWriter('nanos', 1_000_000_000n, 'Z')],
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
