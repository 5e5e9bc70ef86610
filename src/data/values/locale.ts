import type { Intake } from '../../base/intake.ts';

export const DELIMITERS = [',', ';', '\t', '|'] as const;

export type Delimiter = (typeof DELIMITERS)[number];

/** What is known of the document that a table's cells were written in. */
export interface Origin {
  /** The locale in which its numbers and dates were written. */
  locale?: string | undefined;
  delimiter?: Delimiter | undefined;
}

/** Intl would take a locale that it does not know for the machine's own, so such a one is refused. */
export function readLocale(value: unknown, intake: Intake): string {
  const known = typeof value === 'string' ? knownLocale(value) : undefined;
  return known ?? intake.expected('a locale that Intl knows, such as "de-DE"', value);
}

function knownLocale(tag: string): string | undefined {
  try {
    return Intl.NumberFormat.supportedLocalesOf(tag)[0];
  } catch {
    return undefined;
  }
}
