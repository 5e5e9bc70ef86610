import fc from 'fast-check';
import { expect, test } from 'vitest';
import { numberWriter, shownNumber } from './write.ts';

test.each(['en', 'en-US', 'en-GB', 'en-IN', 'de'])('in %s, typed numbers are written as Intl writes them', (locale) => {
  const numbers = fc
    .tuple(fc.integer({ min: -999_999_999_999, max: 999_999_999_999 }), fc.nat(12))
    .map(([digits, places]) => Number(`${digits}e-${places}`))
    .filter((number) => number === 0 || Math.abs(number) >= 1e-6);
  fc.assert(
    fc.property(numbers, fc.integer({ min: 2, max: 4 }), fc.boolean(), (number, decimals, grouped) => {
      const options = { minimumFractionDigits: decimals, maximumFractionDigits: 20, useGrouping: grouped };
      expect(numberWriter({ decimals, grouped }, locale)(number)).toBe(number.toLocaleString(locale, options));
    }),
    { seed: 1, numRuns: 1_000 },
  );
});

test.each([
  [1 / 3, 0.3333],
  [3 * 19.99, 59.97],
  [1234.5600000000209, 1234.56],
  [99.999_999_612_345_68, 99.999_999_6],
  [0.001_234_567_890_123_4, 0.001_235],
  [0.001_234_56 * 3, 0.003_703_68],
  [1_234_567_890_123.45, 1_234_567_890_123.45],
  [1.234e-7, 1.234e-7],
  [2 ** 70, 2 ** 70],
])('%d is shown as %d', (amount, shown) => {
  expect(shownNumber(amount)).toBe(shown);
});
