// Pieces of SQL. Whatever is put into one, other than another piece, travels as a parameter.
import sql, { empty, join, raw, type Sql } from 'sql-template-tag';

export { empty, raw, type Sql, sql };

/** A statement as a driver takes it. */
export interface Rendered {
  sql: string;
  params: unknown[];
}

/** One parameter, however often it is used. PostgreSQL infers one type for it only if it has one number. */
export class SharedParam {
  readonly value: unknown;

  constructor(value: unknown) {
    this.value = value;
  }
}

const TRUE: Sql = raw('1 = 1');
export const FALSE: Sql = raw('1 = 0');

export function list(items: readonly unknown[], separator = ', '): Sql {
  return items.length > 0 ? join(items, separator) : empty;
}

/** For our own numbers, and for limits and offsets, which some drivers cannot bind. */
export function literal(number: number): Sql {
  if (!Number.isFinite(number)) throw new RangeError(`${number} cannot be written as SQL.`);
  return raw(String(number));
}

/** For our own text, and never a user's. It must have no backslash, which MySQL would read as an escape. */
export function ownText(text: string): Sql {
  return raw(`'${text.replaceAll("'", "''")}'`);
}

export function allOf(conditions: readonly (Sql | undefined)[]): Sql {
  const given = conditions.filter((condition) => condition !== undefined);
  if (given.includes(FALSE)) return FALSE;
  return given.length > 0 ? sql`(${join(given, ' and ')})` : TRUE;
}

/** In halves, since SQLite refuses a chain of a thousand. */
export function anyOf(given: readonly Sql[]): Sql {
  const conditions = given.filter((condition) => condition !== FALSE);
  if (conditions.length < 2) return conditions[0] ?? FALSE;
  const half = conditions.length >> 1;
  return sql`(${anyOf(conditions.slice(0, half))} or ${anyOf(conditions.slice(half))})`;
}

/** Unlike `not`, it holds where the condition is unknown. */
export function unless(condition: Sql): Sql {
  return sql`case when ${condition} then 0 else 1 end = 1`;
}

/** A select list whose columns are named `prefix0`, `prefix1` and so on. */
export function numbered(prefix: string, values: readonly Sql[]): Sql[] {
  return values.map((value, index) => sql`${value} as ${raw(prefix + index)}`);
}

export function render({ strings, values }: Sql, placeholder: '$' | '?'): Rendered {
  const params: unknown[] = [];
  const numbers = new Map<SharedParam, number>();
  const marks = values.map((given) => {
    const param = given instanceof SharedParam ? given : new SharedParam(given);
    if (placeholder === '?' || !numbers.has(param)) numbers.set(param, params.push(param.value));
    return placeholder === '?' ? '?' : `$${numbers.get(param)}`;
  });
  return { sql: strings.map((text, index) => text + (marks[index] ?? '')).join(''), params };
}
