import fc from 'fast-check';
import { expect, test } from 'vitest';
import { clip, count, listWithin, oneLine } from './text.ts';

test('clip never passes its length or halves a character', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme' }), fc.nat(20), (text, length) => {
      const clipped = clip(text, length);
      expect(clipped.length).toBeLessThanOrEqual(length);
      expect(clipped.isWellFormed()).toBe(true);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('inline keeps a value on one line, and marks a cut', () => {
  expect(oneLine('a\r\nb\nc', 20)).toBe('a\\nb\\nc');
  expect(oneLine({ a: [1, 2, 3] }, 8)).toBe('{"a":[1…');
});

test('count groups digits and agrees in number', () => {
  expect([count(1, 'row'), count(1234567, 'row'), count(2, 'child', 'children')]).toEqual([
    '1 row',
    '1,234,567 rows',
    '2 children',
  ]);
});

test('listWithin says how many items it left out', () => {
  const items = ['alpha', 'beta', 'gamma', 'delta', 'epsilon'];
  expect(listWithin('Items:', items, 100, String)).toBe('Items:\nalpha\nbeta\ngamma\ndelta\nepsilon');
  expect(listWithin('Items:', items, 30, String)).toBe('Items:\nalpha\nbeta\n… and 3 more');
});
