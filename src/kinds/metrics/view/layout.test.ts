import { expect, test } from 'vitest';
import { labelLines, rowDivisions } from './layout.ts';

test.each([
  [0, 4, ''],
  [1, 4, '1'],
  [4, 7, '4444'],
  [4, 3, '2222'],
  [5, 4, '33322'],
  [7, 3, '3332222'],
  [5, 2, '22222'],
  [3, 2, '111'],
])('%i tiles with room for %i across divide their rows by %s', (total, across, divisions) => {
  expect(rowDivisions(total, across).join('')).toBe(divisions);
});

test('a comparison of two days takes two lines in a narrow tile, and one in a wide one', () => {
  expect([330, 900].map((width) => labelLines(width, 2, ['2025-10-27 vs 2025-10-26']))).toEqual([2, 1]);
});
