const FIRST_MS = 1_000;
const LONGEST_MS = 60_000;

/** The rest after this many failures in a row. */
export function backoff(failures: number): number {
  return failures === 0 ? 0 : Math.min(LONGEST_MS, FIRST_MS * 2 ** (failures - 1));
}
