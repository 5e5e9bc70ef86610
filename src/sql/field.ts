// A column as SQL. Every question goes by the same three things as in memory: a value, a stray word, or nothing.
import type { Json } from '../base/json.ts';
import type { ColumnInfo, ColumnType } from '../data/column-info.ts';
import { LEAST_DECIMALS } from '../data/values/write.ts';
import type { Dialect, Storage, Typing } from './dialects/dialect.ts';
import { valueIn } from './dialects/standard.ts';
import { FALSE, raw, type Sql, sql } from './fragment.ts';

/** A column of the table or of its groups. In its SQL, the table is named `t`. */
export interface Field {
  info: ColumnInfo;
  /** That of `plain`. A boolean is 0 or 1, and a column of the type text is text whatever it was made from. */
  storage: Storage;
  plain: Sql;
  /** Where this does not hold, `plain` is an empty cell. It is kept apart, so that a filter can use an index. */
  present?: Sql | undefined;
  /** What it is sorted by, if not its value. */
  rank?: Sql | undefined;
  /** The text of a cell that is neither empty nor of the column's type, and else null. */
  stray?: Sql | undefined;
  /** The cell as it is stored, where that says more than its value. */
  given?: Sql | undefined;
  /** The author said that it is text, so a point between its digits is no decimal point. */
  isDeclaredText?: boolean | undefined;
  /** Makes a cell of an amount that was worked out. */
  label?: ((amount: number) => Json) | undefined;
}

/** A column of the author's own query. */
export interface StoredField extends Field {
  /** Sort terms that break ties between rows. The last tells any two different cells apart. */
  ties: Sql[];
  readAs(type: ColumnType): Field;
}

const PLACEHOLDERS = raw(
  "'', '-', '--', '---', '.', 'n/a', 'na', '#n/a', '<na>', 'n.a.', 'nan', 'nat', 'null', 'none', 'nil', '0000-00-00'",
);
const NUMBERS: readonly Storage[] = ['integer', 'bits', 'decimal', 'money', 'double', 'single'];
const TIMES: readonly Storage[] = ['date', 'clock', 'instant'];
const RANKED: readonly Storage[] = ['ordered', 'uuid', 'time', 'interval'];

export { valueIn };

/** A time's value as a clock. That of an instant is by `zone`, or else by the column's own. */
export function clockIn(field: Field, dialect: Dialect, zone: string | undefined = field.info.zone): Sql {
  return field.storage === 'instant' ? dialect.clockOf(valueIn(field), zone as string) : valueIn(field);
}

export function typeOfStorage(storage: Storage): ColumnType {
  if (NUMBERS.includes(storage)) return 'number';
  if (storage === 'boolean' || storage === 'date') return storage;
  return TIMES.includes(storage) ? 'datetime' : 'text';
}

/** A column of text as the plain decimals that it has, and its other cells as stray words. */
export function numbersIn({ info, plain: text }: Field, dialect: Dialect): Field {
  const plain = dialect.numberIn(text, true);
  return { info: { name: info.name, type: 'number' }, storage: 'double', plain, stray: strayIn(text, plain) };
}

function strayIn(text: Sql, value: Sql): Sql {
  return sql`case when ${value} is null and lower(trim(${text})) not in (${PLACEHOLDERS}) then ${text} end`;
}

export function storedField(
  name: string,
  typing: Typing,
  declared: ColumnType | undefined,
  dialect: Dialect,
  timeZone: string,
): StoredField {
  const { storage = 'text', loose } = typing;
  const stored = sql`t.${dialect.quote(name)}`;
  const text = loose ? dialect.text(stored) : textOf(stored, storage, dialect, timeZone);
  const own = (wanted: readonly Storage[]): boolean => !loose && wanted.includes(storage);

  /** For a type that the database does not hold the cells to. */
  function converted(info: ColumnInfo, to: Storage, plain: Sql): Field {
    const isText = to === 'boolean' ? FALSE : loose && dialect.isText?.(stored);
    const given = isText ? sql`case when ${isText} or ${plain} is null then ${text} end` : text;
    return { info, storage: to, plain, stray: strayIn(text, plain), given };
  }

  function asNumber(): Field {
    const fractional = typing.fractional ?? (storage !== 'integer' && storage !== 'bits');
    const info: ColumnInfo = { name, type: 'number', ...(fractional && { decimals: LEAST_DECIMALS }) };
    const present = dialect.isNumber?.(stored, storage);
    if (own(['integer'])) return { info, storage, plain: stored };
    if (own(['bits'])) return { info, storage: 'integer', plain: numberOfBits(stored) };
    if (own(['decimal'])) return { info, storage, plain: stored, present };
    if (own(['money'])) return { info, storage: 'decimal', plain: sql`cast(${stored} as numeric)` };
    if (own(['boolean'])) return { info, storage: 'integer', plain: sql`cast(${stored} as integer)` };
    const isKnown = declared !== undefined || !loose;
    if (!own(NUMBERS)) return converted(info, 'double', dialect.numberIn(loose ? stored : text, isKnown));
    // Through its text, a single of 0.1 is the double 0.1.
    const plain = storage === 'single' ? (dialect.single?.(stored) ?? dialect.double(text)) : stored;
    return { info, storage: 'double', plain, present };
  }

  function asBoolean(): Field {
    const info: ColumnInfo = { name, type: 'boolean' };
    if (own(['boolean'])) return { info, storage, plain: sql`cast(${stored} as integer)` };
    const plain = sql`case when lower(trim(${text})) in ('1', '1.0', 'true', 't', 'yes', 'y', '0x1', '0x01') then 1
      when lower(trim(${text})) in ('0', '0.0', 'false', 'f', 'no', 'n', '0x0', '0x00') then 0 end`;
    return converted(info, 'boolean', plain);
  }

  function asTime(type: ColumnType): Field {
    const isInstant = storage === 'instant' || (loose === true && storage === 'double');
    const info: ColumnInfo = { name, type, ...(isInstant && { zone: timeZone }) };
    // A cell that says more than those that gave the column its type would be misread, so it is a stray.
    const most = type === 'date' && !declared ? type : type === 'date' || isInstant ? 'instant' : 'clock';
    const time = own(TIMES) ? stored : dialect.timeIn(loose ? stored : text, most);
    const hasHours = type === 'datetime' || own(['date']);
    const plain = hasHours ? time : dialect.unit(isInstant ? dialect.clockOf(time, timeZone) : time, 'day');
    const to = type === 'date' ? type : isInstant ? 'instant' : 'clock';
    return own(TIMES) ? { info, storage: to, plain, present: dialect.isTime?.(stored) } : converted(info, to, plain);
  }

  function asText(): Field {
    const info: ColumnInfo = { name, type: 'text' };
    if (own(['json', 'binary'])) return { info, storage, plain: text };
    if (loose || storage === 'text') return { info, storage: 'text', plain: text, present: dialect.isFilled(text) };
    return { info, storage: own(RANKED) ? storage : 'ordered', plain: text, rank: stored };
  }

  const readAs = (type: ColumnType): Field =>
    ({ number: asNumber, boolean: asBoolean, date: asTime, datetime: asTime, text: asText })[type](type);
  const ties = own(['text', 'json']) ? [text, ...(dialect.exact ? [dialect.exact(text)] : [])] : [stored];
  return { ...readAs(declared ?? typeOfStorage(storage)), ties, isDeclaredText: declared === 'text', readAs };
}

function numberOfBits(bits: Sql): Sql {
  return sql`(${bits} + 0)`;
}

function textOf(stored: Sql, storage: Storage, dialect: Dialect, timeZone: string): Sql {
  if (storage === 'json') return dialect.jsonText(stored);
  if (storage === 'binary') return dialect.hex(stored);
  if (storage === 'bits') return dialect.text(numberOfBits(stored));
  if (storage === 'ordered' && dialect.shownText) return dialect.shownText(stored);
  if (!TIMES.includes(storage)) return dialect.text(stored);
  return dialect.writeTime(storage === 'instant' ? dialect.clockOf(stored, timeZone) : stored);
}
