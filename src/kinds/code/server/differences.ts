// A log's summary lists errors that differ only in their numbers once. This tells the model which numbers those are.
import { clip, withSeparators } from '../../../base/text.ts';

/** Repeats are expected to differ in these. */
const TIME = /\d{4}[-/]\d\d[-/]\d\d|\d\d:\d\d:\d\d(?:[.,]\d+)?/g;
/** Counts, codes and ids. */
const NUMBER = /\b[0-9a-f]{8}[0-9a-f-]*\b|\d+/g;
/** A number that takes more values than this is a count or an id, and they are not listed. */
const MAX_VALUES = 4;
const LISTED_PLACES = 2;

/** For each place in a message, how often each number stands there, and the index of the first line with it. */
export type Tallies = Map<string, { times: number; first: number }>[];

/** Messages of one shape have their numbers in the same places. */
export function takeApart(message: string): { shape: string; numbers: string[] } {
  const timeless = message.replace(TIME, '\0');
  return { shape: timeless.replace(NUMBER, '0'), numbers: timeless.match(NUMBER) ?? [] };
}

export function tally(tallies: Tallies, numbers: string[], index: number): void {
  for (const [place, number] of numbers.entries()) {
    const values = tallies[place] ?? new Map();
    tallies[place] = values;
    const known = values.get(number);
    if (known) known.times++;
    else if (values.size <= MAX_VALUES) values.set(number, { times: 1, first: index });
  }
}

/** Such as `; numbers differ: 503 ×199, 401 at line 58`. Empty if none do. */
export function differences(tallies: Tallies): string {
  const varying = tallies.filter(({ size }) => size > 1);
  if (varying.length === 0) return '';
  const listed = varying
    .filter(({ size }) => size <= MAX_VALUES)
    .sort((one, other) => one.size - other.size)
    .slice(0, LISTED_PLACES)
    .map((values) =>
      [...values]
        .map(
          ([number, { times, first }]) =>
            `${clip(number, 12)} ${times > 1 ? `×${withSeparators(times)}` : `at line ${first + 1}`}`,
        )
        .join(', '),
    );
  if (listed.length === 0) return '; numbers differ';
  return `; numbers differ: ${listed.join('; ')}${listed.length < varying.length ? '; and others' : ''}`;
}
