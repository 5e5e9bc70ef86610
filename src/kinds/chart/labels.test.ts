import fc from 'fast-check';
import { expect, test } from 'vitest';
import { linesWithin, tickWriter } from './labels.ts';

const dollars = { style: 'currency', currency: 'USD', minimumFractionDigits: 2 };

test.each([
  [[0, 80e6], 'en-US', undefined, 60e6, '60M'],
  [[0, 80e6], 'de-DE', undefined, 60e6, '60 Mio.'],
  [[0, 80e6], 'ja-JP', undefined, 60e6, '6,000万'],
  [[0, 80e3], 'de-DE', undefined, 60e3, '60.000'],
  [[0, 2e6], 'en-US', dollars, 1_250_000, '$1.25M'],
  [[0, 8_000], 'en-US', dollars, 2_000, '$2,000'],
  [[-50e3, 0], 'en-US', undefined, -0, '0'],
  [[1_000_000, 1_000_200], 'en-US', undefined, 1_000_050, '1,000,050'],
  [[0, 0.5], 'en-US', { style: 'percent' }, 0.1 + 0.2, '30%'],
  [[1990, 2030], 'en-US', undefined, 2020, '2020'],
  [[0, 4e-9], 'en-US', undefined, 2e-9, '2E-9'],
])('along %j in %s with %j, %d is %s', (ends, locale, format, tick, text) => {
  expect(tickWriter(ends, locale, format)(tick).replace(/\s/g, ' ')).toBe(text);
});

const lines = (text, width, most) => linesWithin(text, width, most, (each) => [...each].length);

test('names break between words, and keep both ends', () => {
  expect(lines('North East', 10, 2)).toEqual(['North East']);
  expect(lines('North East', 9, 2)).toEqual(['North', 'East']);
  expect(lines('customer_success', 12, 2)).toEqual(['customer_', 'success']);
  expect(lines('Customer success team for the north', 16, 2)).toEqual(['Customer success', 'team for…e north']);
  expect(lines('Warehouse number 12', 11, 1)).toEqual(['Wareh…er 12']);
});

test('no line is too wide, and only an ellipsis stands for lost letters', () => {
  const words = fc.array(fc.stringMatching(/^[a-c😀]{1,14}$/u), { minLength: 1, maxLength: 8 });
  fc.assert(
    fc.property(words, fc.integer({ min: 2, max: 30 }), fc.integer({ min: 1, max: 3 }), (all, width, most) => {
      const found = lines(all.join(' '), width, most);
      expect(found.length).toBeLessThanOrEqual(most);
      for (const line of found) expect([...line].length).toBeLessThanOrEqual(width);
      expect(all.join('')).toMatch(new RegExp(`^${found.join('').replaceAll(' ', '').replace('…', '.+')}$`, 'u'));
    }),
    { seed: 1 },
  );
});
