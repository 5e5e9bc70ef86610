// Turns the values that Parquet stores into cells. hyparquet's own would round decimals and times, and lose their zones.
import type { SchemaTree } from 'hyparquet';
import { convert, DEFAULT_PARSERS } from 'hyparquet/src/convert.js';
import type { ColumnDecoder } from 'hyparquet/src/types.js';
import { toHex } from '../../../../base/hashes.ts';
import { dateText, timeText } from '../time-text.ts';

export type Stored = number | bigint | boolean | Uint8Array;
export type Converter = (value: Stored) => unknown;

const PER_SECOND = { MILLIS: 1_000n, MICROS: 1_000_000n, NANOS: 1_000_000_000n };
type Unit = keyof typeof PER_SECOND;
const DAY_SECONDS = 86_400;
const JULIAN_DAY_OF_1970 = 2_440_588n;
/** A double keeps any decimal of this many digits. */
const EXACT = 10n ** 15n;
/** Databases write an endless time as the largest number there is. */
const ENDLESS = 2n ** 63n - 1n;

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** `path` leads from the schema's root to the column. */
export function converterFor(path: SchemaTree[]): Converter {
  const { element } = path.at(-1) as SchemaTree;
  const { type, converted_type: old = '', logical_type: logical } = element;
  const usual: Converter = (value) =>
    convert([value], { element, parsers: DEFAULT_PARSERS, schemaPath: path } as ColumnDecoder)[0];
  if (path.some((node) => node.element.logical_type?.type === 'VARIANT')) return usual;
  if (logical?.type === 'DECIMAL') return (value) => decimal(value, logical.scale);
  if (old === 'DECIMAL') return (value) => decimal(value, element.scale ?? 0);
  if (logical?.type === 'DATE' || old === 'DATE') return (days) => dateText(days as number);
  const timed = logical?.type === 'TIMESTAMP' || logical?.type === 'TIME' ? logical : undefined;
  const [oldType, oldUnit] = old.split('_');
  const unit = timed?.unit ?? (oldUnit as Unit);
  if ((timed?.type ?? oldType) === 'TIME') return (ticks) => timeText(...secondsOf(BigInt(ticks as number), unit));
  if (timed || oldType === 'TIMESTAMP') {
    return (ticks) => timestamp(ticks as bigint, unit, timed?.isAdjustedToUTC === false ? '' : 'Z');
  }
  if (type === 'INT96') return (value) => timestamp(nanosecondsOfInt96(value as bigint), 'NANOS', '');
  if (old === 'INTERVAL') return (bytes) => interval(bytes as Uint8Array);
  if (old.startsWith('UINT') || (logical?.type === 'INTEGER' && !logical.isSigned)) {
    return (value) => (typeof value === 'bigint' ? whole(BigInt.asUintN(64, value)) : (value as number) >>> 0);
  }
  if (type === 'INT64') return (value) => whole(value as bigint);
  if (type === 'FLOAT') return (value) => shortest(value as number);
  if (/^(UUID|FLOAT16|GEOMETRY|GEOGRAPHY)$/.test(logical?.type ?? '')) return usual;
  if (old === 'UTF8' || logical?.type === 'STRING') return (bytes) => decoder.decode(bytes as Uint8Array);
  return type?.endsWith('BYTE_ARRAY') ? (bytes) => textOrHex(bytes as Uint8Array) : (value) => value;
}

function whole(value: bigint): number | string {
  const number = Number(value);
  return Number.isSafeInteger(number) ? number : String(value);
}

/** A number if that keeps every digit, and else text. */
function decimal(stored: Stored, scale: number): number | string {
  const value =
    stored instanceof Uint8Array ? BigInt.asIntN(8 * stored.length, BigInt(`0x0${toHex(stored)}`)) : BigInt(stored);
  const size = value < 0n ? -value : value;
  if (scale === 0) return whole(value);
  if (size < EXACT) return Number(`${value}e${-scale}`);
  const digits = String(size).padStart(scale + 1, '0');
  const text = `${value < 0n ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`.replace(/\.?0*$/, '');
  return String(Number(text)) === text ? Number(text) : text;
}

/** The fewest digits that give the same 32-bit float: 0.1, and not 0.10000000149011612. */
function shortest(value: number): number {
  for (let digits = 6; digits <= 9 && !Number.isInteger(value); digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return short;
  }
  return value;
}

function secondsOf(ticks: bigint, unit: Unit): [seconds: number, nanoseconds: number] {
  const perSecond = PER_SECOND[unit];
  const seconds = Number(ticks / perSecond);
  const nanoseconds = Number(ticks % perSecond) * (1e9 / Number(perSecond));
  return nanoseconds < 0 ? [seconds - 1, nanoseconds + 1e9] : [seconds, nanoseconds];
}

function timestamp(ticks: bigint, unit: Unit, zone: string): string {
  if (ticks === ENDLESS || ticks === -ENDLESS) return dateText(Number(ticks));
  const [seconds, nanoseconds] = secondsOf(ticks, unit);
  const days = Math.floor(seconds / DAY_SECONDS);
  return `${dateText(days)}T${timeText(seconds - days * DAY_SECONDS, nanoseconds)}${zone}`;
}

/** Spark's old form has a Julian day above the nanoseconds of that day. */
function nanosecondsOfInt96(value: bigint): bigint {
  return ((value >> 64n) - JULIAN_DAY_OF_1970) * BigInt(DAY_SECONDS) * PER_SECOND.NANOS + BigInt.asUintN(64, value);
}

/** As a duration of ISO 8601. */
function interval(bytes: Uint8Array): string {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  return `P${view.getUint32(0, true)}M${view.getUint32(4, true)}DT${view.getUint32(8, true) / 1000}S`;
}

/** Some writers do not mark their text as such. */
function textOrHex(bytes: Uint8Array): string {
  const text = decoder.decode(bytes);
  return /\ufffd|(?![\t\n\r])\p{Cc}/u.test(text) ? `\\x${toHex(bytes)}` : text;
}
