// The result of reading one cell's text, which the readers of numbers, dates and booleans share.

/**
 * What a cell says as a number, a date or a boolean. A cell such as `1,200` or `03/04/2024` cannot tell which
 * convention it follows, so it is read under both, and its table decides.
 */
export interface Reading {
  /** Its number with a decimal point, or with the month first. NaN if it cannot be read so. */
  american: number;
  /** Its number with a decimal comma, or with the day first. NaN if it cannot be read so. */
  european: number;
  /** A number's currency or `%`. */
  unit?: string | undefined;
  /** A bank's sign for a debit or a credit. The readings take a debit for negative. */
  entry?: 'DR' | 'CR' | undefined;
  /** In milliseconds east of UTC, for a time that names its zone. The readings are its clock as written. */
  offset?: number | undefined;
  /** Why it may not be what it looks like, in words that follow the cell's text. */
  doubt?: string | undefined;
}

export function certain(number: number): Reading {
  return { american: number, european: number };
}

/** Reads `true` or `false`. With `loosely`, where a boolean is expected, it also takes such texts as `yes` and `0`. */
export function readBoolean(text: string, loosely = false): Reading | undefined {
  const [yes, no] = loosely ? [/^(true|t|yes|y|1)$/i, /^(false|f|no|n|0)$/i] : [/^true$/i, /^false$/i];
  const word = text.trim();
  return yes.test(word) ? certain(1) : no.test(word) ? certain(0) : undefined;
}
