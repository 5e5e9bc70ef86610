import { expect, test } from 'vitest';
import { areInOrder } from './label-order.ts';

test.each([
  ['2024-01-30|2024-01-31|2024-02-01', true],
  ['Nov 2023|Dec 2023|Jan 2024', true],
  ['Q4 2023|Q1 2024', true],
  ['Mon|Tuesday|Wed', true],
  ['März|Okt.|Dez.', true],
  ['23:00|00:00|01:00', true],
  ['0-10|10-20|20-30', true],
  ['2024|2023|2022', true],
  ['94110|10001|60601', false],
  ['Store 1|Store 2|Store 3', false],
  ['March|Marketing', false],
  ['101|107|230', false],
  ['2024-03|2024-01|2024-02', false],
  ['H|Q|T', false],
])('whether %s are in order is %s', (labels, expected) => {
  expect(areInOrder(labels.split('|'), 'de-DE')).toBe(expected);
});
