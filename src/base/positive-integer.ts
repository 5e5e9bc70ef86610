/** Checks a numeric option where it is given, so that a mistake does not wait for the first request. */
export function positiveInteger(name: string, value: number): number {
  if (Number.isSafeInteger(value) && value > 0) return value;
  throw new RangeError(`${name} must be a positive whole number, not ${String(value)}.`);
}
