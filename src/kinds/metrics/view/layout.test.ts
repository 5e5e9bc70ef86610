import { expect, test } from 'vitest';
import { rowDivisions } from './layout.ts';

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
