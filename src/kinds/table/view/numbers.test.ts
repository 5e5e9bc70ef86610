import fc from 'fast-check';
import { expect, test } from 'vitest';
import { numberFormatter } from './numbers.ts';

test.each(['en', 'en-US', 'en-GB', 'en-IN', 'de'])('numbers in %s are written as Intl writes them', (locale) => {
  const format = numberFormatter(locale);
  const numbers = fc
    .tuple(fc.oneof(fc.integer(), fc.maxSafeInteger()), fc.nat(6))
    .map(([whole, places]) => whole / 10 ** places)
    .filter((number) => number === 0 || Math.abs(number) >= 0.001);
  fc.assert(
    fc.property(numbers, fc.nat(4), fc.boolean(), (number, decimals, useGrouping) => {
      const options = { minimumFractionDigits: decimals, maximumFractionDigits: 4, useGrouping };
      expect(format(number, decimals, useGrouping)).toBe(number.toLocaleString(locale, options));
    }),
    { seed: 1, numRuns: 1_000 },
  );
});
