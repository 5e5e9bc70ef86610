/**
 * What a cell says as a number, a date or a boolean. One cell cannot always tell which of two conventions it follows,
 * so it is read under both, and its table decides.
 */
export interface Reading {
  /** With a decimal point, or with the month first. NaN if it cannot be read so. */
  usual: number;
  /** With a decimal comma, or with the day first. */
  other: number;
  /** A number's currency or `%`. */
  unit?: string | undefined;
  /** A bank's sign for a debit or a credit. The readings take a debit for negative. */
  entry?: 'DR' | 'CR' | undefined;
  /** In milliseconds east of UTC, for a time that names its zone. The readings are its clock as written. */
  offset?: number | undefined;
  /** Why it may not be what it looks like, in words that follow the cell's text. */
  doubt?: string | undefined;
}

export function certain(amount: number): Reading {
  return { usual: amount, other: amount };
}

/** `loosely` is for a column or a value that is known to be a boolean. */
export function readBoolean(text: string, loosely = false): Reading | undefined {
  const [yes, no] = loosely ? [/^(true|t|yes|y|1)$/i, /^(false|f|no|n|0)$/i] : [/^true$/i, /^false$/i];
  const word = text.trim();
  return yes.test(word) ? certain(1) : no.test(word) ? certain(0) : undefined;
}
