// Describes a column by the SQL that reads it. As in memory, each cell has a value, or is text, or is empty, and text
// in a column of another type is called invalid.
import type { Json } from '../base/json.ts';
import type { ColumnInfo, ColumnType } from '../data/column-info.ts';
import type { FilterColumn } from '../data/filters.ts';
import type { ComputedColumn, Expression } from '../data/query.ts';
import { NOT_A_NUMBER, PLACEHOLDERS } from '../data/values/text.ts';
import { LEAST_DECIMALS } from '../data/values/write.ts';
import type { Dialect, Storage, Typing } from './dialects/dialect.ts';
import { valueIn } from './dialects/standard.ts';
import { empty, FALSE, list, ownText, raw, type Sql, sql } from './fragment.ts';

/** A column of the table or of its groups. In its SQL, the table is named `t`. */
export interface Field extends FilterColumn {
  /**
   * The sort of value that `plain` gives. A boolean is 0 or 1, and a column of the type text is text whatever it was
   * made from.
   */
  storage: Storage;
  plain: Sql;
  /** Where this does not hold, `plain` is an empty cell. It is kept apart, so that a filter can use an index. */
  present?: Sql | undefined;
  /** What it is sorted by, if not its value. */
  rank?: Sql | undefined;
  /** The text of a cell that is neither empty nor of the column's type, and else null. */
  invalid?: Sql | undefined;
  /** The cell as it is stored, where that says more than its value. */
  given?: Sql | undefined;
  /** Makes a cell from a number that was worked out. */
  label?: ((number: number) => Json) | undefined;
}

/** A column of the author's own query. */
export interface StoredField extends Field {
  /** The cell as the database has it. */
  stored: Sql;
  /** Sort terms that break ties between rows. The last tells any two different cells apart. */
  ties: Sql[];
  readAs(type: ColumnType): Field;
}

const NUMBERS: readonly Storage[] = ['integer', 'bits', 'decimal', 'money', 'double', 'single'];
const TIMES: readonly Storage[] = ['date', 'clock', 'instant'];
const RANKED: readonly Storage[] = ['ordered', 'uuid', 'time', 'interval'];

export { valueIn };

/** A date or time as a clock. An instant is turned into one by `zone`, or else by the column's own. */
export function clockIn(field: Field, dialect: Dialect, zone: string | undefined = field.info.zone): Sql {
  return field.storage === 'instant' ? dialect.clockOf(valueIn(field), zone as string) : valueIn(field);
}

export function typeOfStorage(storage: Storage): ColumnType {
  if (NUMBERS.includes(storage)) return 'number';
  if (storage === 'boolean' || storage === 'date') return storage;
  return TIMES.includes(storage) ? 'datetime' : 'text';
}

/** Whether a cell of a text column is not empty. This is the opposite of `isBlank`. */
export function isFilled(text: Sql, dialect: Dialect): Sql {
  const nothing = ownText(NOT_A_NUMBER);
  // A collation may take the name Nan for NaN, so the bytes decide.
  const isOther = dialect.exact ? sql` or ${dialect.exact(text)} <> ${dialect.exact(nothing)}` : empty;
  return sql`(${dialect.isVisible(text)} and (${text} <> ${nothing}${isOther}))`;
}

/** Whether a text is blank, or stands for no value as `N/A` does. */
export function isPlaceholder(text: Sql, dialect: Dialect): Sql {
  const trimmed = dialect.trim(text);
  // A driver may take a question mark in a string for a parameter, and MySQL a backslash for an escape.
  const listed = PLACEHOLDERS.map((each) => (/[?\\]/.test(each) ? sql`${each}` : ownText(each)));
  return sql`(lower(${trimmed}) in (${list(listed)}) or ${dialect.trimmed(trimmed, 'leading', '-')} = '')`;
}

/** A query's computed columns, which may use the table's own and each other. */
export function computedFields(
  table: readonly Field[],
  computed: readonly ComputedColumn[],
  dialect: Dialect,
): StoredField[] {
  const made: StoredField[] = [];
  const write = (expression: Expression): Sql => {
    if ('value' in expression) {
      return dialect.double(Number.isNaN(expression.value) ? raw('null') : dialect.number(String(expression.value)));
    }
    if ('column' in expression) {
      const field = (table[expression.column] ?? made[expression.column - table.length]) as Field;
      const value = dialect.double(field.info.blank ? raw('null') : valueIn(field));
      return expression.ifEmpty === undefined
        ? value
        : sql`coalesce(${value}, ${write({ value: expression.ifEmpty })})`;
    }
    const [left, right] = [write(expression.left), write(expression.right)];
    return sql`(${left} ${raw(expression.op)} ${expression.op === '/' ? sql`nullif(${right}, 0)` : right})`;
  };
  for (const { name, expression } of computed) {
    const plain = write(expression);
    const present = dialect.isNumber?.(plain, 'double');
    const field: Field = { info: { name, type: 'number' }, storage: 'double', plain, present };
    made.push({ ...field, stored: plain, ties: [], readAs: () => field });
  }
  return made;
}

export function storedField(
  name: string,
  stored: Sql,
  typing: Typing,
  declared: ColumnType | undefined,
  dialect: Dialect,
  timeZone: string,
): StoredField {
  const { storage = 'text', loose } = typing;
  const text = loose ? dialect.text(stored) : textOf(stored, storage, dialect, timeZone);
  const own = (wanted: readonly Storage[]): boolean => !loose && wanted.includes(storage);

  /** Makes a field of a type that the database does not hold the cells to, so that some may be invalid. */
  function converted(info: ColumnInfo, to: Storage, plain: Sql): Field {
    const isText = to === 'boolean' ? FALSE : loose && dialect.isText?.(stored);
    const given = isText ? sql`case when ${isText} or ${plain} is null then ${text} end` : text;
    const invalid = sql`case when ${plain} is null and not ${isPlaceholder(text, dialect)} then ${text} end`;
    return { info, storage: to, plain, invalid, given };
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
    // A cell with hours or a zone would be misread in a column that was typed by cells without them, so it counts as
    // invalid.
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
    if (loose || storage === 'text') return { info, storage: 'text', plain: text, present: isFilled(text, dialect) };
    return { info, storage: own(RANKED) ? storage : 'ordered', plain: text, rank: stored };
  }

  const readAs = (type: ColumnType): Field =>
    ({ number: asNumber, boolean: asBoolean, date: asTime, datetime: asTime, text: asText })[type](type);
  const ties = own(['text', 'json']) ? [text, ...(dialect.exact ? [dialect.exact(text)] : [])] : [stored];
  // The databases that have a type for each cell keep booleans as numbers.
  const traits = { hasNaturalOrder: declared === 'text', takesBooleans: dialect.typesByCell };
  return { ...readAs(declared ?? typeOfStorage(storage)), ...traits, stored, ties, readAs };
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
